"""Unordered classes, of which an item has one."""

from collections.abc import Callable
from typing import Any, ClassVar

from ds_widget._base.ids import Id
from ds_widget._base.questions import Label, Names
from ds_widget._kinds.cells import CellReader
from ds_widget._kinds.classes.cells import ClassReader
from ds_widget._kinds.classes.form import ClassesForm
from ds_widget._kinds.classes.modelling import ClassModelling
from ds_widget._kinds.classes.replies import ClassReplies
from ds_widget._kinds.classes.results import ClassResults
from ds_widget._kinds.kind import CodeOf, Kind
from ds_widget._kinds.modelling import Modelling
from ds_widget._kinds.replies import ReplyFormat
from ds_widget._kinds.results import Results
from ds_widget._kinds.terms import Terms


class OneClass(Kind):
    """A kind whose label is one of its classes."""

    one_class = True
    results: ClassVar[type[Results]] = ClassResults
    cells: ClassVar[type[CellReader]] = ClassReader
    replies: ClassVar[type[ReplyFormat]] = ClassReplies
    modelling: ClassVar[type[Modelling]] = ClassModelling

    def check(self, given: Any, code_of: CodeOf, content: Any = None) -> Label:
        return code_of(given)

    def map_classes(self, label: Any, new: Callable[[Any], Id | None]) -> Label | None:
        return new(label)


class Classes(OneClass):
    """What a plain list, or a mapping from class to description, stands for."""

    name = "classes"
    terms = Terms(task="labelled with one of {:,} classes")
    form = ClassesForm

    def as_declared(self) -> Names:
        return self.names
