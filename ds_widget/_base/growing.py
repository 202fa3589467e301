"""NumPy containers that grow at a flat cost for each addition."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ds_widget._base.sorting import stable_order

Scalar = TypeVar("Scalar", bound=np.generic)
Codes = NDArray[np.intp]


def roomy(array: NDArray[Scalar], size: int) -> NDArray[Scalar]:
    """Return `array`, or a copy with at least `size` rows and some to spare."""
    if size <= len(array):
        return array
    larger = np.zeros((max(size, len(array) * 3 // 2 + 8), *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


class RowLists:
    """For each key, a list of rows in arrival order. Many lists can be read in one go."""

    def __init__(self, keys: Codes, n_keys: int) -> None:
        self._pool = stable_order(keys)
        self._used = len(keys)
        self.size: Codes = np.bincount(keys, minlength=n_keys)
        self._room = self.size.copy()
        self._start = np.cumsum(self._room) - self._room

    def grow(self, n_keys: int) -> None:
        """Make room for more keys."""
        self._room, self._start = roomy(self._room, n_keys), roomy(self._start, n_keys)
        self.size = roomy(self.size, n_keys)

    def of(self, key: int) -> Codes:
        """Return a view of one list."""
        start = self._start.item(key)
        return self._pool[start : start + self.size.item(key)]

    def append(self, key: int, row: int) -> None:
        """Add a row, which is later than all before it."""
        size = self.size.item(key)
        if size == self._room.item(key):
            room = size + size // 2 + 4
            self._pool = roomy(self._pool, self._used + room)
            self._pool[self._used : self._used + size] = self.of(key)
            self._start[key], self._room[key] = self._used, room
            self._used += room
        self._pool[self._start.item(key) + size] = row
        self.size[key] = size + 1

    def remove(self, key: int, row: int) -> None:
        """Take a row out of its list."""
        rows = self.of(key)
        place = rows.searchsorted(row)
        rows[place:-1] = rows[place + 1 :]
        self.size[key] -= 1

    def gather(self, keys: Codes) -> tuple[Codes, Codes]:
        """Return some lists end to end, and each row's place in `keys`."""
        if len(keys) == 1:  # as after each answer, where a slice is much quicker
            rows = self.of(keys.item()).copy()
            return rows, np.zeros(len(rows), np.intp)
        sizes = self.size[keys]
        owner = np.arange(len(keys)).repeat(sizes)
        places = (self._start[keys] - np.cumsum(sizes) + sizes)[owner] + np.arange(len(owner))
        return self._pool[places], owner
