"""A column of items, workers or classes, cleaned one distinct value at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import numpy.typing as npt
import pandas as pd

from ds_widget._errors import InputError
from ds_widget._ids import Id, as_id
from ds_widget._readers import cells

Mask = npt.NDArray[np.bool_]


@dataclass(frozen=True)
class Names:
    """Row `i` holds `values[codes[i]]`; the code -1 is an empty cell."""

    codes: npt.NDArray[np.intp]
    distinct: list[Id] | npt.NDArray[np.integer]  # a million integers stay in their array

    @cached_property
    def values(self) -> list[Id]:
        """The distinct values."""
        return self.distinct if isinstance(self.distinct, list) else self.distinct.tolist()

    @classmethod
    def read(cls, column: pd.Series, what: str, file: str) -> Self:
        """Read a column. `what` is "item id", "worker" or "class"."""
        try:
            codes, distinct = pd.factorize(column)
        except (TypeError, NotImplementedError):  # lists cannot be hashed
            codes, distinct = np.arange(len(column)), column
        if column.dtype.kind in "iu":
            return cls(codes, np.asarray(distinct))
        raw = cls(codes, distinct.tolist())
        values: list[Id | None] = []
        try:
            values.extend(cells.plain(cell, what) for cell in raw.values)
        except InputError as error:
            row = column.index[np.argmax(codes == len(values))]
            raise InputError(f"Row {row} of {file}: {error}") from error
        return raw.recode(values)

    @property
    def missing(self) -> Mask:
        """Which rows are empty."""
        return self.codes < 0

    def among(self, values: Iterable[Id]) -> Mask:
        """Which rows hold one of these values."""
        wanted = set(values)
        return np.array([*(value in wanted for value in self.values), False])[self.codes]

    def recode(self, values: Iterable[Id | None], empty: Id | None = None) -> Self:
        """Replace each value, and the empty cell. Equal replacements become one; None is empty."""
        found: dict[Id, int] = {}
        codes = [-1 if v is None else found.setdefault(v, len(found)) for v in (*values, empty)]
        return type(self)(np.array(codes, dtype=np.intp)[self.codes], list(found))

    def without(self, rows: Mask) -> Self:
        """Empty some rows, and forget the values that only they held."""
        if not rows.any():
            return self
        rest = type(self)(np.where(rows, -1, self.codes), self.values)
        return rest.recode(v if n else None for v, n in zip(self.values, rest._uses(), strict=True))

    def as_numbers(self, what: str) -> Self:
        """Turn text into numbers, if every value is one."""
        if not any(isinstance(value, str) for value in self.values):
            return self
        numbers = []
        for value in self.values:
            if (found := cells.number(value, what)) is None:
                return self
            numbers.append(found)
        return self.recode(numbers)

    def mapped(self, mapping: Mapping[Any, Any], what: str) -> tuple[Self, list[Any]]:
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
        uses = self._uses() if shared else []
        for group in shared:
            group.sort(key=lambda code: (-uses[code], str(self.values[code])))
        return [[self.values[code] for code in group] for group in shared]

    def merged(self, groups: list[list[Id]]) -> Self:
        """Replace the values of each group by its first."""
        first = {value: group[0] for group in groups for value in group}
        return self.recode(first.get(value, value) for value in self.values) if first else self

    def array(self, rows: Any = slice(None)) -> Any:
        """Return the values of some rows, none of them empty, each with its exact type."""
        if not isinstance(self.distinct, list):
            return pd.Index(self.distinct[self.codes[rows]], copy=False)
        mixed = len(set(map(type, self.values))) != 1
        return pd.Index(self.values, dtype=object if mixed else None).take(self.codes[rows])

    def _uses(self) -> list[int]:
        return np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:].tolist()
