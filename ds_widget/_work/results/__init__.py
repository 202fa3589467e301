"""The tables that come out of a project, and their export."""
