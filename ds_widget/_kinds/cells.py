"""How a kind of question reads its labels from files."""


class CellReader:
    """Reads a label from a cell."""
