"""The current answers, found by item or by worker."""

import bisect

import numpy as np

from ds_widget._base.growing import RowLists, roomy
from ds_widget._model.answers import NONE, Answers, Codes


class AnswerIndex:
    """A row for each answer, in arrival order. A removed answer's row is in no list."""

    def __init__(self, answers: Answers) -> None:
        self.item, self.worker, self.label = (
            column.copy() for column in (answers.item, answers.worker, answers.label)
        )
        self.n_asked = None if answers.n_asked is None else answers.n_asked.copy()
        self.n_items, self.n_workers = answers.n_items, answers.n_workers
        self.n_classes = answers.n_classes
        self.n_rows = len(answers)
        self.by_item = RowLists(self.item, self.n_items)
        self.by_worker = RowLists(self.worker, self.n_workers)
        self._removed: list[int] = []  # rows, in order

    def __len__(self) -> int:
        return self.n_rows - len(self._removed)

    def grow(self, n_items: int, n_workers: int) -> None:
        """Make room for more items and workers."""
        self.n_items, self.n_workers = max(n_items, self.n_items), max(n_workers, self.n_workers)
        self.by_item.grow(n_items)
        self.by_worker.grow(n_workers)

    def find(self, item: int, worker: int) -> int:
        """Return the row of a worker's answer on an item, or NONE."""
        rows = self.by_item.of(item)
        workers = self.worker[rows].tolist()
        return rows.item(workers.index(worker)) if worker in workers else NONE

    def add(self, item: int, worker: int, label: int, n_asked: int) -> None:
        """Add an answer, by a worker who has none on that item."""
        row = self.n_rows
        if row == len(self.item):
            self.item, self.worker, self.label = (
                roomy(column, row + 1) for column in (self.item, self.worker, self.label)
            )
        self.item[row], self.worker[row], self.label[row] = item, worker, label
        if self.n_asked is not None:
            self.n_asked = roomy(self.n_asked, row + 1)
            self.n_asked[row] = n_asked
        self.by_item.append(item, row)
        self.by_worker.append(worker, row)
        self.n_rows += 1

    def remove(self, row: int) -> None:
        """Take an answer away."""
        self.by_item.remove(self.item.item(row), row)
        self.by_worker.remove(self.worker.item(row), row)
        bisect.insort(self._removed, row)

    def answers_on(self, items: Codes) -> tuple[Codes, Answers]:
        """Return the rows and answers on some items. An item's code is its place in `items`."""
        rows, owner = self.by_item.gather(items)
        sizes = len(items), self.n_workers, self.n_classes
        n_asked = None if self.n_asked is None else self.n_asked[rows]
        return rows, Answers(owner, self.worker[rows], self.label[rows], *sizes, n_asked)

    def answers_in(self, rows: Codes) -> Answers:
        """Return the answers in some rows, under the codes of the whole."""
        sizes = self.n_items, self.n_workers, self.n_classes
        return Answers(self.item, self.worker, self.label, *sizes, self.n_asked).take(rows)

    def steps(self, rows: Codes) -> Codes:
        """Return the place of some rows among the current answers, counted from 1."""
        return rows + 1 - np.searchsorted(np.array(self._removed, np.intp), rows)
