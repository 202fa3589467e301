"""How a kind of question reads its labels from the cells of a file."""

from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from ds_widget._base import cells
from ds_widget._base.errors import InputError, did_you_mean, listing
from ds_widget._base.ids import Id, as_id, is_missing
from ds_widget._base.lazy import lazy
from ds_widget._base.questions import LONE_QUESTION, Label

if TYPE_CHECKING:
    from ds_widget._kinds.kind import Kind

ItemFields = Mapping[str, Any]  # an item's fields, as a file has them
ToolReader = Callable[[Any, ItemFields], Any]

_SAMPLE = 200


class CellReader:
    """Reads one question's answers. As it stands, it takes any label as a list or as JSON.

    That is how the writers put a label in a cell, so every kind reads its own exports. The kind
    may have no classes yet. `former` maps names that were renamed or merged away.
    """

    columns: ClassVar[tuple[str, ...]] = ()  # what people call the column, the likeliest first
    empty: ClassVar[Label | None] = None  # the answer of a worker who handed in nothing
    is_closed: ClassVar[bool] = False  # a file can bring no class of its own
    # Answers with many spellings all count as this value, where columns are compared.
    pooled_as: ClassVar[str | None] = "(answers)"
    # An answer may come as one tick for each class, in a column or a row each. See `from_ticks`.
    takes_ticks: ClassVar[bool] = False
    # An answer may come as a row for each part, which is the cells under such names and a class.
    part_columns: ClassVar[tuple[tuple[str, ...], ...]] = ()

    def __init__(
        self, kind: "Kind", name: str = LONE_QUESTION, former: Mapping[Id, Id] = {}
    ) -> None:
        self.kind, self.name = kind, name
        self.classes = tuple(kind.names)
        self.aliases = dict(former)

    # Classes

    @classmethod
    def shorthand(cls, text: str) -> range | list[Id] | None:
        """Return the classes that one typed line stands for, if it does not list them."""
        return None

    def find(self, value: Id) -> Id | None:
        """Return the one class that a value names, whatever its case and spaces."""
        if value in self._by_name:
            return self._by_name[value]
        fits = self._by_key.get(cells.name_key(value), [])
        return fits[0] if len(fits) == 1 else None

    def one(self, value: Id) -> Id | None:
        """Return the one class that a value stands for, in any way that people write it."""
        return self.find(value)

    def lacks(self, value: Id) -> str:
        """Say that a value is none of the classes."""
        return self._lacks(value, f"is none of the {self.kind.terms.many}")

    def doubts(self, values: Iterable[Id], file: str) -> list[str]:
        """Return notices of values that were read as classes, and may not have meant that."""
        return []

    # Labels

    def parse(self, cell: Any, joiner: str | None = None) -> Label | None:
        """Return the label in a cell, or None if it is empty. Its classes stay as they are spelt.

        `joiner` is what the file's tool writes between several choices.
        """
        if is_missing(cell):
            return None
        positions, spelt = {name: at for at, name in enumerate(self.classes)}, dict[int, Id]()

        def code_of(value: Any) -> int:
            name = as_id(value, self.kind.terms.one)
            known = self.one(name)
            code = positions.setdefault(name if known is None else known, len(positions))
            spelt[code] = name
            return code

        coded = self.kind.check(_as_lists(cells.nested(cell)), code_of)
        return self.kind.map_classes(coded, spelt.get)

    def in_item(self, cell: Any, content: ItemFields) -> Any:
        """Return a cell that `parse` can read alone. Asked only of a kind that `reads_content`."""
        return cell

    def label(self, answer: Any) -> Label:
        """Return the label that one answer stands for, or say why it stands for none."""
        if (label := self.parse(answer)) is None:
            raise InputError(f"The answer is empty ({answer!r}).")
        for name in self.names_in([label]):
            if self.one(name) is None:
                raise InputError(f"The answer {self.lacks(name)}")
        own = self.respelt(label, self.one)
        assert own is not None
        return own

    def respelt(self, label: Label, new: Callable[[Any], Id | None]) -> Label | None:
        """Return a label with other names for its classes. None takes a class out."""
        return self.kind.map_classes(label, new)

    def from_ticks(self, ticked: Iterable[Id]) -> Label:
        """Return the label of a worker who ticked these classes, if the kind `takes_ticks`."""
        return tuple(ticked)

    def names_in(self, labels: Iterable[Label]) -> list[Id]:
        """Return each class that some labels hold, once."""
        return list({name: None for label in labels for name in self.kind.classes_in(label)})

    def of_tool(self, tool: str) -> ToolReader | None:
        """Return what makes a cell of a tool's own answer, where that is more than a choice.

        It gets the answer and the item's content, and returns None for an answer of another
        kind. The answer is a list of one control's values from "label-studio", a response's value
        from "argilla", and the whole record from "doccano" and "prodigy".
        """
        return None

    # Columns

    def share_in(self, column: Iterable[Any]) -> float:
        """Return the share of a column's first filled cells that answer this question."""
        filled = list(islice((cell for cell in column if not is_missing(cell)), _SAMPLE))
        return sum(map(self._fits, filled)) / max(len(filled), 1)

    def _fits(self, cell: Any) -> bool:
        try:
            label = self.parse(cell)
        except InputError:
            return False
        names = [] if label is None else self.names_in([label])
        return label is not None and (not names or any(self.one(n) is not None for n in names))

    def _lacks(self, value: Id, problem: str, hint: str = "") -> str:
        asked = "" if self.name == LONE_QUESTION else f" of {self.name!r}"
        hint = hint or (did_you_mean(value, self.classes) if isinstance(value, str) else "")
        return f"{value!r:.80} {problem} {listing(self.classes, 20)}{asked}.{hint}"

    @lazy
    def _by_name(self) -> dict[Id, Id]:
        return {**self.aliases, **{name: name for name in self.classes}}

    @lazy
    def _by_key(self) -> dict[str, list[Id]]:
        found: dict[str, list[Id]] = {}
        for name in self.classes:
            found.setdefault(cells.name_key(name), []).append(name)
        for alias, name in self.aliases.items():
            found.setdefault(cells.name_key(alias), [name])
        return found


def _as_lists(value: Any) -> Any:
    """Parquet gives a list of lists as an array of arrays."""
    value = value.tolist() if isinstance(value, np.ndarray) else value
    return list(map(_as_lists, value)) if isinstance(value, list) else value
