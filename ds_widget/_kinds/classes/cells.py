"""Reads classes from files."""

from ds_widget._kinds.cells import CellReader


class ClassReader(CellReader):
    pass
