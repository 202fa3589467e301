"""The kind of question `Tags`."""
