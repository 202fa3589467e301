"""Growing arrays, and many growing lists in one array."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ds_widget._model.answers import NONE, Codes, Floats

Scalar = TypeVar("Scalar", bound=np.generic)


def roomy(array: NDArray[Scalar], size: int, fill: float = 0) -> NDArray[Scalar]:
    """Return `array`, or a copy with at least `size` rows and some to spare."""
    if size <= len(array):
        return array
    larger = np.zeros((max(size, len(array) * 3 // 2 + 8), *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    if fill:
        larger[len(array) :] = fill
    return larger


def add_rows(table: Floats, rows: Codes, values: Floats) -> None:
    """`np.add.at` on rows of the table's last axis, in the flat form that has a fast path."""
    width = table.shape[-1]
    places = (rows * width)[:, None] + np.arange(width)
    np.add.at(table.ravel(), places.ravel(), values.ravel())


class Lists:
    """For each key, a list of rows in arrival order. Many lists can be read in one go.

    Row `r` is put in the list of `keys[r]`, but counts only once it has been revealed.
    """

    def __init__(self, keys: Codes, n_keys: int) -> None:
        shift = len(keys).bit_length()
        # Several times quicker than a stable argsort.
        self._pool = np.sort(keys << shift | np.arange(len(keys))) & ((1 << shift) - 1)
        self._used = len(keys)
        self._room = np.bincount(keys, minlength=n_keys)
        self._start = np.cumsum(self._room) - self._room
        self.size: Codes = np.zeros(n_keys, np.intp)

    def reveal(self, keys: Codes) -> None:
        """Let the next rows of the first load count. These are their keys."""
        np.add.at(self.size, keys, 1)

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

    def gather(self, keys: Codes) -> tuple[Codes, Codes, Codes]:
        """Return some lists end to end, each row's place in `keys`, and where each list begins."""
        sizes = self.size[keys]
        begins = np.add.accumulate(sizes) - sizes
        owner = np.arange(len(keys)).repeat(sizes)
        places = (self._start[keys] - begins)[owner] + np.arange(len(owner))
        return self._pool[places], owner, begins

    def latest(self, keys: Codes, n: int) -> Codes:
        """Return each list's last `n` rows, newest first and padded with NONE: (keys, n)."""
        if not self._used:
            return np.full((len(keys), n), NONE)
        if len(keys) == 1:  # as after each answer, where a slice is much quicker
            own, rows = self.of(keys.item())[: -n - 1 : -1], np.empty((1, n), np.intp)
            rows[0, : len(own)], rows[0, len(own) :] = own, NONE
            return rows
        places = self.size[keys, None] - np.arange(1, n + 1)
        rows = self._pool.take(self._start[keys, None] + places, mode="clip")
        return np.where(places >= 0, rows, NONE)
