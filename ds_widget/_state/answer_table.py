"""Every answer ever given, and which of them count now."""

from array import array
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Sequence
from math import isnan, nan
from statistics import median

import numpy as np

from ds_widget._model.answers import NONE, Codes


class AnswerTable:
    """Answers as columns of codes, a row an answer in the order of the log.

    Flat arrays keep a million answers in tens of megabytes.
    """

    def __init__(self) -> None:
        self.id = array("q")
        self.item = array("q")
        self.worker = array("q")
        self.label = array("q")
        self.time = array("d")
        self.seconds = array("d")  # NaN where unknown
        self.imported = bytearray()
        self.notes: dict[int, str] = {}  # by row
        self.retracted: set[int] = set()  # rows
        self.current: list[dict[int, int]] = []  # for each worker, item -> row
        self.last_import: list[dict[int, int]] = []  # for each worker, item -> row
        self.count = 0  # of current answers
        self._replaced = array("q")  # the row that was current before this one
        self._counts_now = bytearray()
        self._recent_seconds: list[deque[float]] = []  # for each worker

    def add_worker(self) -> None:
        self.current.append({})
        self.last_import.append({})
        self._recent_seconds.append(deque(maxlen=100))

    def extend(
        self,
        ids: Sequence[int],
        items: list[int],
        workers: list[int],
        labels: list[int],
        times: Sequence[float],
        seconds: list[float],
        imported: bool,
    ) -> None:
        """Append answers. They count from the next `link`."""
        self.id.fromlist(list(ids))
        self.item.fromlist(items)
        self.worker.fromlist(workers)
        self.label.fromlist(labels)
        self.time.fromlist(list(times))
        self.seconds.fromlist(seconds)
        self.imported += bytes([imported]) * len(ids)

    def link(self) -> None:
        """Let each new answer replace its worker's earlier one on that item."""
        start, n = len(self._replaced), len(self.id) - len(self._replaced)
        if not n:
            return
        self._replaced += array("q", [NONE]) * n
        self._counts_now += b"\1" * n
        self.count += n
        current, imported, recent = self.current, self.imported, self._recent_seconds
        for row, item, worker, spent in self._by_worker(start):
            earlier = current[worker].setdefault(item, row)
            if earlier != row:
                current[worker][item] = row
                self._replaced[row] = earlier
                self._counts_now[earlier] = False
                self.count -= 1
            if imported[row]:
                self.last_import[worker][item] = row
            if not isnan(spent):
                recent[worker].append(spent)
        for row in self.retracted.intersection(range(start, start + n)):
            self.retract(row)

    def _by_worker(self, start: int) -> Iterable[tuple[int, int, int, float]]:
        """Return the row, item, worker and seconds of each answer from `start`, worker by worker.

        In that order, each worker's dictionary stays in the processor's cache.
        """
        if start + 1 == len(self.id):
            return [(start, self.item[start], self.worker[start], self.seconds[start])]
        rows = start + np.argsort(self.worker[start:], kind="stable")
        columns = (np.asarray(c)[rows].tolist() for c in (self.item, self.worker, self.seconds))
        return zip(rows.tolist(), *columns, strict=True)

    def retract(self, row: int) -> None:
        """Withdraw an answer. If it counted, the one that it replaced counts again."""
        self.retracted.add(row)
        if row >= len(self._counts_now) or not self._counts_now[row]:
            return
        self._counts_now[row] = False
        answers, item = self.current[self.worker[row]], self.item[row]
        while row in self.retracted:
            row = self._replaced[row]
        if row == NONE:
            del answers[item]
            self.count -= 1
        else:
            answers[item] = row
            self._counts_now[row] = True

    def recode_labels(self, new_code: list[int]) -> None:
        self.label = array("q", [new_code[label] for label in self.label])

    def recode_workers(self, new_code: list[int]) -> None:
        """Renumber the workers. Where two become one, `link` keeps the later answer on an item."""
        self.worker = array("q", [new_code[worker] for worker in self.worker])
        self.current, self.last_import, self.count = [], [], 0
        self._replaced, self._counts_now, self._recent_seconds = array("q"), bytearray(), []
        for _ in set(new_code):
            self.add_worker()

    def row_of(self, id: int) -> int | None:
        row = bisect_left(self.id, id)
        return row if row < len(self.id) and self.id[row] == id else None

    def label_of(self, item: int, worker: int) -> int:
        """Return a worker's current answer on an item, or NONE."""
        row = self.current[worker].get(item)
        return NONE if row is None else self.label[row]

    def current_rows(self) -> Codes:
        return np.flatnonzero(np.frombuffer(bytes(self._counts_now), dtype=np.bool_))

    def codes(self, rows: Codes) -> tuple[Codes, Codes, Codes]:
        """Return the item, worker and label of some rows."""
        item, worker, label = (np.asarray(c)[rows] for c in (self.item, self.worker, self.label))
        return item, worker, label

    def pace(self, worker: int) -> float:
        """Return a worker's median seconds on their latest timed answers, or NaN."""
        return median(self._recent_seconds[worker] or [nan])
