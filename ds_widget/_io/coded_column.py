"""A column of items, workers or classes, cleaned one distinct value at a time."""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from ds_widget._base import cells
from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id, as_id, id_index
from ds_widget._base.messages import message_of
from ds_widget._base.questions import Label

Mask = npt.NDArray[np.bool_]


class CodedColumn:
    """Row `i` holds `values[codes[i]]`; the code -1 is an empty cell. Never changed in place.

    The values are ids, or tuples of them where the labels are tags.
    """

    def __init__(self, codes: npt.NDArray[np.intp], values: list[Any]) -> None:
        self.codes, self.values = codes, values

    @staticmethod
    def read(
        column: pd.Series, what: str, file: str, convert: Callable[[Any], Any] | None = None
    ) -> "CodedColumn":
        """Read a column. `what` is "item id", "worker" or "class". `convert` reads one cell."""
        try:
            codes, distinct = pd.factorize(column.to_numpy() if column.dtype == object else column)
        except (TypeError, NotImplementedError):  # lists cannot be hashed
            codes, distinct = np.arange(len(column)), column.to_numpy(object)
        raw = CodedColumn(codes, distinct.tolist())
        if _are_clean(raw.values, what):
            return raw
        values: list[Id | None] = []
        try:
            values.extend(map(convert or partial(cells.plain, what=what), raw.values))
        except InputError as error:
            row = column.index[codes == len(values)][0]
            raise InputError(f"Row {row} of {file}: " + message_of(error)) from error
        return raw.recode(values)

    @cached_property
    def missing(self) -> Mask:
        """Which rows are empty."""
        return self.codes < 0

    def among(self, values: Iterable[Label]) -> Mask:
        """Which rows hold one of these values."""
        wanted = set(values)
        if wanted.isdisjoint(self.values):
            return np.zeros(len(self.missing), bool)
        return np.array([*(value in wanted for value in self.values), False])[self.codes]

    def recode(self, values: Iterable[Label | None], empty: Id | None = None) -> "CodedColumn":
        """Replace each value, and the empty cell. Equal replacements become one; None is empty."""
        values = list(values)
        # Most stay as they are. Identity is quick to see, and holds for cells that are arrays too.
        if empty is None and all(map(operator.is_, values, self.values)):
            return CodedColumn(self.codes, values)
        found: dict[Label, int] = {}
        codes = [-1 if v is None else found.setdefault(v, len(found)) for v in (*values, empty)]
        if codes == [*range(len(codes) - 1), -1]:
            return CodedColumn(self.codes, list(found))
        return CodedColumn(np.array(codes, dtype=np.intp)[self.codes], list(found))

    def without(self, rows: Mask) -> "CodedColumn":
        """Empty some rows, and forget the values that only they held."""
        if not rows.any():
            return self
        rest = CodedColumn(np.where(rows, -1, self.codes), self.values)
        return rest.recode(v if n else None for v, n in zip(self.values, rest.uses(), strict=True))

    def as_numbers(self, what: str) -> "CodedColumn":
        """Give the values one type: numbers if each of them is one, and otherwise text."""
        if not any(issubclass(own, str) for own in set(map(type, self.values))):
            return self
        with suppress(ValueError, TypeError, OverflowError):  # plain integers, at once
            if list(map(str, whole := list(map(int, self.values)))) == self.values:
                return CodedColumn(self.codes, list(whole))
        numbers = []
        for value in self.values:
            if (found := cells.number(value, what)) is None:
                is_text = set(map(type, self.values)) == {str}
                return self if is_text else self.recode(map(str, self.values))
            numbers.append(found)
        return self.recode(numbers)

    def mapped(self, mapping: Mapping[Any, Any], what: str) -> tuple["CodedColumn", list[Any]]:
        """Rename by a user's mapping. Also return its keys that name nothing here."""
        new = {old: None if to is None else as_id(to, what) for old, to in mapping.items()}
        loose = {cells.name_key(old): old for old in new if old is not None}
        keys = [v if v in new else loose.get(cells.name_key(v), v) for v in self.values]
        values = [new.get(key, value) for key, value in zip(keys, self.values, strict=True)]
        unused = [old for old in new if old is not None and old not in keys]
        return self.recode(values, new.get(None)), unused

    def spellings(self, key: Callable[[Id], str]) -> list[list[Id]]:
        """Return each set of values that share a key, the most used first."""
        groups = defaultdict(list)
        for code, value in enumerate(self.values):
            groups[key(value)].append(code)
        shared = [group for group in groups.values() if len(group) > 1]
        uses = self.uses() if shared else []
        for group in shared:
            group.sort(key=lambda code: (-uses[code], str(self.values[code])))
        return [[self.values[code] for code in group] for group in shared]

    def merged(self, groups: list[list[Id]]) -> "CodedColumn":
        """Replace the values of each group by its first."""
        first = {value: group[0] for group in groups for value in group}
        return self.recode(first.get(value, value) for value in self.values) if first else self

    def array(self, rows: Any = slice(None)) -> Any:
        """Return the values of some rows, none of them empty, each with its exact type."""
        return id_index(self.values).take(self.codes[rows])

    def uses(self) -> list[int]:
        """Count the rows that hold each value."""
        return np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:].tolist()


def _are_clean(values: list[Any], what: str) -> bool:
    """Whether `cells.plain` would leave all of these alone. Item ids are too many to ask it."""
    if what != "item id" or (types := set(map(type, values))) not in ({int}, {str}):
        return False
    return types == {int} or (
        all(values) and "".join(values).isascii() and list(map(str.strip, values)) == values
    )
