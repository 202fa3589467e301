"""Making a project, and changing its classes, workers and rules."""
