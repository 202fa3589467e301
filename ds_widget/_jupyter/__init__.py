"""The card and the panels."""
