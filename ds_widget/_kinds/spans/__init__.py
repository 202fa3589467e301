"""The kind of question `Spans`."""
