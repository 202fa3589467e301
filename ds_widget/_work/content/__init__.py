"""Learning from the items' content."""
