"""What the dashboard's panels read of a project."""
