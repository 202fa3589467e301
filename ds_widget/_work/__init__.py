"""What can be done with a project, a folder a feature. Each function takes a session."""
