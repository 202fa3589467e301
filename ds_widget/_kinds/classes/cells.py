"""Reads one class from a cell."""

from typing import Any, ClassVar

from ds_widget._base import cells
from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id, as_id
from ds_widget._base.questions import Label
from ds_widget._kinds.cells import CellReader


class ClassReader(CellReader):
    """A cell is a class, or a list that holds one."""

    pooled_as: ClassVar[str | None] = None

    def parse(self, cell: Any, joiner: str | None = None) -> Label | None:
        return cells.plain(cell, "class")

    def label(self, answer: Any) -> Label:
        name = as_id(answer, "class")
        if (found := self.one(name)) is None:
            raise InputError(f"The answer {self.lacks(name)}")
        return found

    def lacks(self, value: Id) -> str:
        return self._lacks(value, "is none of")
