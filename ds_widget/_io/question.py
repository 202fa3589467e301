"""A question that answers are read for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ds_widget._base.ids import Id
from ds_widget._base.lazy import lazy
from ds_widget._base.questions import LONE_QUESTION
from ds_widget._kinds.cells import CellReader
from ds_widget._kinds.kind import Kind
from ds_widget._kinds.registry import KINDS


@dataclass(frozen=True)
class FileQuestion:
    """What is known of a question before a file is read. Without a `kind`, any class will do."""

    name: str = LONE_QUESTION
    kind_name: str = next(iter(KINDS))
    kind: Kind | None = None
    former: Mapping[Id, Id] = field(default_factory=dict)  # names that were renamed or merged away

    @classmethod
    def declared(cls, name: str, kind: Kind, former: Mapping[Id, Id] = {}) -> "FileQuestion":
        """Describe a question whose classes are known."""
        return cls(name, kind.name, kind, former)

    @lazy
    def cells(self) -> CellReader:
        """What reads its answers."""
        kind = KINDS[self.kind_name].restore({}, {}) if self.kind is None else self.kind
        return kind.cells(kind, self.name, self.former)

    @property
    def classes(self) -> tuple[Id, ...]:
        """Its classes, if they are known."""
        return self.cells.classes

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.cells, {"step": "one", "in_order": "from_ticks"}.get(name, name))
