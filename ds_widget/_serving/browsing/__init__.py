"""What the table of items asks of a project. An item goes by its `key`, as on the card."""
