"""Reads scale from files."""

from ds_widget._kinds.cells import CellReader


class StepReader(CellReader):
    pass
