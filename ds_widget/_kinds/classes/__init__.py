"""The kind of question `Classes`."""
