"""What the card, the table, the dashboard and the report show. None of it knows Jupyter."""
