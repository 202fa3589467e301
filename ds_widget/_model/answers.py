"""Answers as integer codes: the input of every model."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.intp]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

NONE = -1  # in an array of codes: no gold, no label, no vote


@dataclass(frozen=True)
class Answers:
    """At most one answer for each item and worker. Items and workers may have none."""

    item: Codes  # (answers,)
    worker: Codes  # (answers,)
    label: Codes  # (answers,)
    n_items: int
    n_workers: int
    n_classes: int
    # (answers,): how many of the question's decisions existed when each was given. None is all.
    n_asked: Codes | None = None

    def __len__(self) -> int:
        return len(self.item)

    def take(self, rows: Codes | Mask | slice) -> "Answers":
        """Return some of the answers, under the same codes."""
        sizes = self.n_items, self.n_workers, self.n_classes
        n_asked = None if self.n_asked is None else self.n_asked[rows]
        return Answers(self.item[rows], self.worker[rows], self.label[rows], *sizes, n_asked)

    def per_item(self) -> Codes:
        """Count each item's answers."""
        return np.bincount(self.item, minlength=self.n_items)

    def per_worker(self, values: Floats | Mask | None = None) -> NDArray[Any]:
        """Count each worker's answers, or sum values over them."""
        return np.bincount(self.worker, values, self.n_workers)

    def per_item_and_class(self, values: Floats | None = None) -> Floats:
        """Count each item's answers of each class, or sum values over them: (items, classes)."""
        shape = self.n_items, self.n_classes
        sums = np.bincount(self.item * shape[1] + self.label, values, shape[0] * shape[1])
        return sums.astype(np.float64, copy=False).reshape(shape)

    def cells(self, extra: Floats | None = None) -> tuple[Codes, Codes, Codes]:
        """Number the cells: each (worker, given class) that occurs, here or in `extra` counts.

        Returns each cell's worker and class, and each answer's cell.
        """
        keys = self.worker * self.n_classes + self.label
        used = np.bincount(keys, minlength=self.n_workers * self.n_classes) > 0
        if extra is not None:
            used |= extra.any(axis=1).ravel()
        worker, given = np.divmod(np.flatnonzero(used), max(self.n_classes, 1))
        return worker, given, (np.cumsum(used) - 1)[keys]
