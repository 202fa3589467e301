"""The ways in which people lay annotations out in a table of their own."""
