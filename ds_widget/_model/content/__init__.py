"""Learns the classes from the items' content. docs/content.md describes the method."""
