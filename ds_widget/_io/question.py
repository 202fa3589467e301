"""A question that answers are read for."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ds_widget._base.ids import Id
from ds_widget._base.lazy import lazy
from ds_widget._base.questions import LONE_QUESTION
from ds_widget._kinds.cells import CellReader
from ds_widget._kinds.kind import Kind
from ds_widget._kinds.registry import KINDS


@dataclass(frozen=True)
class FileQuestion:
    """What is known of a question before a file is read. If it has no classes, any will do."""

    name: str = LONE_QUESTION
    kind: Kind = field(default_factory=lambda: without_classes(next(iter(KINDS))))
    former: Mapping[Id, Id] = field(default_factory=dict)  # names that were renamed or merged away

    @classmethod
    def declared(cls, name: str, kind: Kind, former: Mapping[Id, Id] = {}) -> "FileQuestion":
        """Describe a question whose classes are known."""
        return cls(name, kind, former)

    @lazy
    def cells(self) -> CellReader:
        """What reads its answers."""
        return self.kind.cells(self.kind, self.name, self.former)

    @property
    def classes(self) -> tuple[Id, ...]:
        """Its classes, if they are known."""
        return self.cells.classes


def without_classes(kind: str) -> Kind:
    """Return the kind of some name, for a file that is to tell its classes."""
    return KINDS[kind].restore({}, {})
