"""The table of items: its protocol and its queries. An item goes by its `key`, as on the card."""
