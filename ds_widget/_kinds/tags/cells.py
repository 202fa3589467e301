"""Reads tags from files."""

from ds_widget._kinds.cells import CellReader


class TagReader(CellReader):
    pass
