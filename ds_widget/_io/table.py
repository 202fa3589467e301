"""The table that every container gives and every source takes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import pandas as pd

from ds_widget._base.errors import InputError, did_you_mean, listing
from ds_widget._base.messages import fix, term
from ds_widget._io.options import ColumnName
from ds_widget._io.vocabulary import Tiers, beside, key


@dataclass
class Table:
    """Cells as the file has them, under distinct names. The index holds the row numbers."""

    name: str
    frame: pd.DataFrame
    typed: bool = False  # whether the container tells the number 7 from the text "7"
    part: str | None = None  # the sheet, or the file in an archive
    has_header: bool = True
    notes: list[str] = field(default_factory=list)
    untouched: Sequence[int] = ()  # the rows that answer none of several questions
    is_numbered: bool = False  # whether its ids were made up from the order of its rows
    not_asked: Sequence[str] = ()  # the columns that a survey marks as no question

    @property
    def columns(self) -> list[str]:
        """The columns' names."""
        return list(self.frame.columns)

    def has(self, *names: str) -> bool:
        """Whether all of these columns are there."""
        return set(map(key, names)) <= set(map(key, self.columns))

    def get(self, *names: str) -> pd.Series | None:
        """Return the first of these columns that is there."""
        for name in names:
            if found := self._like(name):
                return self.frame[found[0]]
        return None

    def cells(self, *names: str) -> pd.Series:
        """Return the first of these columns that is there, or else empty cells."""
        column = self.get(*names)
        return self.blank() if column is None else column

    def blank(self) -> pd.Series:
        """Return a column of empty cells."""
        return pd.Series([None] * len(self.frame), index=self.frame.index, dtype=object)

    def row_numbers(self) -> pd.Series:
        """Return each row's number, counted from the first row of data. A frame keeps its own."""
        numbers = self.frame.index.to_series()
        return numbers if self.typed or numbers.empty else numbers - numbers.min()

    def prefixed(self, prefix: str) -> dict[str, pd.Series]:
        """Return the columns that start with `prefix`, under the rest of their names."""
        found = [name for name in self.columns if name.casefold().startswith(prefix)]
        return {name[len(prefix) :].strip(): self.frame[name] for name in found}

    def fitting(self, tiers: Tiers, taken: Iterable[object] = ()) -> list[str]:
        """Return the columns in the first tier that has any."""
        used = set(taken)
        keys = {name: key(name.partition(" (#")[0]) for name in self.columns if name not in used}
        found = ([name for name in keys if keys[name] in tier] for tier in tiers)
        return next(filter(None, found), [])

    def find(self, keyword: str, tiers: Tiers, taken: Iterable[object] = ()) -> str | None:
        """Return the one column that fits a role, and ask where two do."""
        found = self.fitting(tiers, taken)
        if len(found) > 1:
            raise self.ambiguous(keyword, found)
        return found[0] if found else None

    def named(self, keyword: str, column: ColumnName, prefix: str = "") -> str:
        """Return the column that a keyword names. The user may leave out `prefix`."""
        if isinstance(column, int):
            if 0 <= column < len(self.columns):
                return self.columns[column]
            raise InputError(
                term(keyword, column)
                + f" is no position in {self.name}, whose columns are counted "
                f"from 0 to {len(self.columns) - 1}."
            )
        found = self._like(column) or self._like(prefix + column)
        if len(found) > 1:
            raise self.ambiguous(keyword, found)
        if not found:
            raise InputError(
                term(keyword, column) + f" is no column of {self.name}, which has: "
                f"{listing(self.columns, 30)}.{did_you_mean(column, self.columns)}"
            )
        return found[0]

    def chosen(self, keyword: str, column: ColumnName | None, *usual: str) -> pd.Series:
        """Return the column that a keyword names, or else the source's usual one."""
        return self.cells(*usual) if column is None else self.frame[self.named(keyword, column)]

    def gold_of(self, name: str) -> list[str]:
        """Return the columns that are named as the gold of a question or of another column."""
        return [
            c for c in self.columns if key(beside(c, name)) in ("gold", "golden", "truth", "true")
        ]

    def ambiguous(self, keyword: str, candidates: list[str]) -> InputError:
        """Return the error that asks which column is meant."""
        return InputError(
            f"In {self.name}, more than one column could hold the {keyword}: "
            f"{listing(candidates, 30)}."
            + fix("Say which, as in {}.", term(keyword, candidates[0]), screen="Choose which.")
        )

    def _like(self, name: str) -> list[str]:
        if name in self.frame.columns:
            return [name]
        close = [other for other in self.columns if other.casefold() == name.casefold()]
        return close or [other for other in self.columns if key(other) == key(name)]


def distinct_names(header: Iterable[object]) -> list[str]:
    """Name each column once: a blank name by its position, and a repeat as `label (#3)`."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header):
        name = "" if cell is None else str(cell).strip()
        while not name or name in names:
            name = f"{name} (#{position})".lstrip()
        names[name] = None
    return list(names)


def is_unnamed(name: str) -> bool:
    """Whether the header left this column blank, or pandas filled in for it."""
    return name.startswith(("(#", "Unnamed: "))
