"""The current answers, found by item or by worker."""

import numpy as np

from ds_widget._model.answers import NONE, Answers, Codes
from ds_widget._model.running.lists import Lists, roomy


class Sheet:
    """A row for each answer, in arrival order. A removed answer's row is in no list.

    The first answers count only once they are revealed, so that a load can pass through time.
    """

    def __init__(self, answers: Answers) -> None:
        self.item, self.worker, self.label = (
            column.astype(np.intp) for column in (answers.item, answers.worker, answers.label)
        )
        self.n_items, self.n_workers = answers.n_items, answers.n_workers
        self.n_classes = answers.n_classes
        self.n_rows = 0
        self.n_answers = 0
        self.by_item = Lists(self.item, self.n_items)
        self.by_worker = Lists(self.worker, self.n_workers)

    def reveal(self, end: int) -> slice:
        """Let the first answers count up to row `end`, and return the rows that this adds."""
        rows = slice(self.n_rows, end)
        self.by_item.reveal(self.item[rows])
        self.by_worker.reveal(self.worker[rows])
        self.n_rows = self.n_answers = end
        return rows

    def grow(self, n_items: int, n_workers: int) -> None:
        """Make room for more items and workers."""
        self.n_items, self.n_workers = n_items, n_workers
        self.by_item.grow(n_items)
        self.by_worker.grow(n_workers)

    def find(self, item: int, worker: int) -> int:
        """Return the row of a worker's answer on an item, or NONE."""
        rows = self.by_item.of(item)
        workers = self.worker[rows].tolist()
        return rows.item(workers.index(worker)) if worker in workers else NONE

    def add(self, item: int, worker: int, label: int) -> None:
        """Add an answer that the worker has not given before."""
        row = self.n_rows
        if row == len(self.item):
            self.item, self.worker, self.label = (
                roomy(column, row + 1) for column in (self.item, self.worker, self.label)
            )
        self.item[row], self.worker[row], self.label[row] = item, worker, label
        self.by_item.append(item, row)
        self.by_worker.append(worker, row)
        self.n_rows += 1
        self.n_answers += 1

    def remove(self, row: int) -> None:
        """Take an answer away."""
        self.by_item.remove(self.item.item(row), row)
        self.by_worker.remove(self.worker.item(row), row)
        self.n_answers -= 1

    def answers_on(self, items: Codes) -> Answers:
        """Return the answers on some items. Each item's code is its place in `items`."""
        rows, owner, _ = self.by_item.gather(items)
        sizes = len(items), self.n_workers, self.n_classes
        return Answers(owner, self.worker[rows], self.label[rows], *sizes)
