"""The protocol of the table of items, `Project.browse`. It imports nothing from Jupyter."""
