"""Answers as integer codes: the input of every model."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.intp]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

NONE = -1  # in an array of codes: no gold, no label, no voice


@dataclass(frozen=True)
class Answers:
    """At most one answer for each item and worker. Items and workers may have none."""

    item: Codes  # (answers,)
    worker: Codes  # (answers,)
    label: Codes  # (answers,)
    n_items: int
    n_workers: int
    n_classes: int

    def __len__(self) -> int:
        return len(self.item)

    def take(self, rows: Codes | Mask | slice) -> "Answers":
        """Return some of the answers, under the same codes."""
        sizes = self.n_items, self.n_workers, self.n_classes
        return Answers(self.item[rows], self.worker[rows], self.label[rows], *sizes)

    def per_item(self) -> Codes:
        """Count each item's answers."""
        return np.bincount(self.item, minlength=self.n_items)

    def per_worker(self) -> Codes:
        """Count each worker's answers."""
        return np.bincount(self.worker, minlength=self.n_workers)

    def per_worker_and_class(self) -> Codes:
        """Count how often each worker gives each class: (workers, given)."""
        shape = self.n_workers, self.n_classes
        keys = self.worker * self.n_classes + self.label
        return np.bincount(keys, minlength=shape[0] * shape[1]).reshape(shape)

    def cells(self, extra: Mask | None = None) -> tuple[Codes, Codes, Codes]:
        """Number the cells: each (worker, given class) that occurs, or that `extra` asks for.

        Returns each cell's worker and class, and each answer's cell.
        """
        keys = self.worker * self.n_classes + self.label
        used = np.bincount(keys, minlength=self.n_workers * self.n_classes) > 0
        if extra is not None:
            used |= extra.ravel()
        worker, given = np.divmod(np.flatnonzero(used), max(self.n_classes, 1))
        return worker, given, (np.cumsum(used) - 1)[keys]
