"""What a form asks of somebody who sets up a question of one kind."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import pandas as pd

from ds_widget._base.ids import Id

if TYPE_CHECKING:
    from ds_widget._kinds.kind import Kind


class ColumnField(NamedTuple):
    """A choice among the items' columns. One that is not `required` may be left at None."""

    name: str
    label: str
    required: bool = True


class Recipe(NamedTuple):
    """A way to make the items from a table whose rows are not the items yet."""

    offer: str  # beside its box
    columns: tuple[ColumnField, ...]
    guess: Callable[[Sequence[str]], dict[str, str]]  # the columns, from the table's names
    make: Callable[..., pd.DataFrame]  # takes the table, the columns by name, and the most as `n`


class KindForm:
    """As it stands, it asks for a list of classes. It is made before there is a `Kind` object."""

    title: ClassVar[str] = ""  # of its tile, if not the kind's own
    summary: ClassVar[str] = ""  # two or three words below that
    hint: ClassVar[str] = "One a line. A description may follow a colon."
    asks_for_classes: ClassVar[bool] = True  # otherwise they are fixed, and cannot be edited
    columns: ClassVar[tuple[ColumnField, ...]] = ()
    recipe: ClassVar[Recipe | None] = None

    def __init__(self, kind: "type[Kind]") -> None:
        self.kind = kind

    def make(self, classes: Mapping[Id, str], columns: Mapping[str, str | None]) -> "Kind":
        """Return the question that the fields declare, or raise what is wrong with them."""
        return self.kind(classes, **columns)

    def guess_columns(self, names: Sequence[str]) -> dict[str, str]:
        """Return the column that each of `columns` starts with, where their names tell."""
        return {}

    def suits(self, cells: Sequence[object]) -> bool:
        """Whether a column of labels can only be of this kind."""
        return False

    def suggestion(self, classes: Sequence[Id]) -> str | None:
        """Return a sentence that offers this kind, if a file's classes look like its own."""
        return None
