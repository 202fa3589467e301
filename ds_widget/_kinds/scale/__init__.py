"""The kind of question `Scale`."""
