"""Every answer ever given, and which of them count now."""

from array import array
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import isnan, nan
from statistics import median
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ds_widget._base.sorting import stable_order
from ds_widget._model.answers import NONE, Codes

COLUMNS = ("id", "item", "worker", "label", "time", "seconds", "imported")
Saw = Literal["people", "models"]  # whose answers a person had in view; "models" is theirs alone
GONE = -2  # the label of an answer whose class was removed
_TIMED = 100  # a worker's latest timed answers, which give their pace


class AnswerTable:
    """Answers as columns of codes, with a row for each answer in the order of the log.

    Flat arrays keep a million answers in tens of megabytes. Of a worker's answers on an item, the
    last that was not retracted is the current one.
    """

    def __init__(self) -> None:
        self.id = array("q")
        self.item = array("q")
        self.worker = array("q")
        self.label = array("q")
        self.time = array("d")
        self.seconds = array("d")  # NaN where unknown
        self.imported = array("b")
        self.notes: dict[int, str] = {}  # by row
        self.probabilities: dict[int, dict[int, float]] = {}  # a model's own, by row and class
        self.saw: dict[int, Saw] = {}  # by row
        self.mirrored: dict[int, bool] = {}  # by row, where a coin chose how the item was shown
        self.retracted: set[int] = set()  # rows, also those that a removal or a relabel withdrew
        self.current = _CurrentRows(self)  # for each worker, item -> row
        self.count = 0  # of current answers
        self.answered_here: set[int] = set()  # workers with an answer that was not imported
        self._previous = array("q")  # the row of the worker's answer on the item before this one
        self._is_current = array("b")
        self._recent_seconds: dict[int, deque[float]] = {}  # by worker

    def add_worker(self) -> None:
        self.current.n_workers += 1

    def extend(self, *columns: list[Any]) -> None:
        """Append answers, as a list for each of `COLUMNS`. They count from the next `link`."""
        for name, values in zip(COLUMNS, columns, strict=True):
            getattr(self, name).fromlist(values)

    def link(self) -> None:
        """Let each new answer replace its worker's earlier one on that item."""
        start, end = len(self._previous), len(self.id)
        if end - start > 100 + start // 50:
            self._link_all()
            return
        for row in range(start, end):
            worker, item = self.worker[row], self.item[row]
            earlier = self.current.find(worker, item)
            self.current.put(worker, item, row)
            self._previous.append(earlier)
            self._is_current.append(True)
            if earlier == NONE:
                self.count += 1
            else:
                self._is_current[earlier] = False
            if not self.imported[row]:
                self.answered_here.add(worker)
            if not isnan(seconds := self.seconds[row]):
                self._recent_seconds.setdefault(worker, deque(maxlen=_TIMED)).append(seconds)
            if row in self.retracted:
                self.retract(row)

    def _link_all(self) -> None:
        """Do what `link` does, for all rows at once."""
        item, worker, seconds = np.array(self.item), np.array(self.worker), np.array(self.seconds)
        pair = worker * (item.max(initial=0) + 1) + item
        order = stable_order(pair)
        if self.retracted:
            order = order[~np.isin(order, list(self.retracted))]
        in_order = pair[order]
        repeats = np.flatnonzero(in_order[1:] == in_order[:-1])
        previous, is_current = np.full(len(pair), NONE), np.zeros(len(pair), np.int8)
        previous[order[repeats + 1]] = order[repeats]
        current = np.delete(order, repeats)
        is_current[current] = True
        self._previous = array("q", previous.tobytes())
        self._is_current = array("b", is_current.tobytes())
        self.count = len(current)
        self.current.start_from(current, np.bincount(worker[current]))
        self.answered_here = set(pd.unique(worker[np.array(self.imported) == 0]).tolist())
        timed = np.flatnonzero(~np.isnan(seconds))
        self._recent_seconds = {
            int(worker[timed[rows[0]]]): deque(seconds[timed[rows[-_TIMED:]]].tolist(), _TIMED)
            for rows in pd.Series(timed).groupby(worker[timed]).indices.values()
        }

    def retract(self, row: int) -> None:
        """Withdraw an answer. If it counted, the one that it replaced counts again."""
        self.retracted.add(row)
        if row >= len(self._is_current) or not self._is_current[row]:
            return
        self._is_current[row] = False
        answers, item = self.current[self.worker[row]], self.item[row]
        while row in self.retracted:
            row = self._previous[row]
        if row == NONE:
            del answers[item]
            self.count -= 1
        else:
            answers[item] = row
            self._is_current[row] = True

    def standing_on(self, items: Iterable[int]) -> list[int]:
        """Return the rows on some items that were not retracted, replaced ones too."""
        rows = np.flatnonzero(np.isin(self.item, list(items))).tolist()
        return [row for row in rows if row not in self.retracted]

    def withdraw(self, rows: Sequence[int]) -> list[int]:
        """Retract some rows, and return their ids."""
        for row in rows:
            self.retract(row)
        return [self.id[row] for row in rows]

    def reinstate(self, ids: Sequence[int]) -> list[int]:
        """Undo `withdraw`, but for answers whose class has gone since. Return the rows."""
        rows = [row for row in np.searchsorted(self.id, ids).tolist() if self.label[row] != GONE]
        if rows:
            self.retracted.difference_update(rows)
            self._link_all()
        return rows

    def recode_labels(self, new_code: list[int]) -> None:
        """Renumber the labels. Where the new code is NONE, the answer is withdrawn for good."""
        codes = np.array([GONE if code == NONE else code for code in new_code] + [GONE, GONE])
        labels = codes.astype(np.int64)[self.label]
        self.label = array("q", labels.tobytes())
        self.withdraw(np.flatnonzero(labels == GONE).tolist())

    def recode_probabilities(self, new_code: list[int]) -> None:
        """Renumber the classes in models' probabilities. Where two become one, they add up."""
        for row, odds in self.probabilities.items():
            self.probabilities[row] = new = dict[int, float]()
            for code, value in odds.items():
                if new_code[code] != NONE:
                    new[new_code[code]] = min(new.get(new_code[code], 0) + value, 1)

    def recode_workers(self, new_code: list[int]) -> None:
        """Renumber the workers. Where two become one, the later answer on an item counts."""
        self.worker = array("q", np.take(new_code, self.worker).tobytes())
        self.current.n_workers = len(set(new_code))
        self._link_all()

    def columns(self) -> dict[str, NDArray[Any]]:
        """Return a copy of the columns."""
        return {name: np.array(getattr(self, name)) for name in COLUMNS}

    def fill_in(self, columns: Mapping[str, NDArray[Any]]) -> None:
        """Take the `columns` of a whole table, of which this one has some rows."""
        new_row = np.searchsorted(columns["id"], self.id).tolist()
        self.notes = {new_row[row]: note for row, note in self.notes.items()}
        self.probabilities = {new_row[row]: odds for row, odds in self.probabilities.items()}
        self.saw = {new_row[row]: saw for row, saw in self.saw.items()}
        self.mirrored = {new_row[row]: side for row, side in self.mirrored.items()}
        self.retracted = {new_row[row] for row in self.retracted}
        for name in COLUMNS:
            setattr(self, name, array(getattr(self, name).typecode, columns[name].tobytes()))
        self._link_all()

    def row_of(self, id: int) -> int | None:
        row = bisect_left(self.id, id)
        return row if row < len(self.id) and self.id[row] == id else None

    def label_of(self, item: int, worker: int) -> int:
        """Return a worker's current answer on an item, or NONE."""
        row = self.current.find(worker, item)
        return NONE if row == NONE else self.label[row]

    def current_rows(self) -> Codes:
        return np.flatnonzero(np.array(self._is_current).view(bool))

    def rows_on(self, item: int) -> list[int]:
        """Return the rows of an item's current answers."""
        rows = np.flatnonzero(np.asarray(self.item) == item).tolist()
        return [row for row in rows if self._is_current[row]]

    def last_among(self, rows: Codes, item: Codes, worker: Codes) -> Codes:
        """Return, for each `item` and `worker`, the last of `rows` that is theirs, or NONE."""
        width = self.current.n_workers + 1  # a worker who is NONE matches nobody
        own_item, own_worker, _ = self.codes(rows)
        pairs = pd.Index(own_item * width + own_worker)
        last = ~pairs.duplicated(keep="last")
        return np.append(rows[last], NONE)[pairs[last].get_indexer(pd.Index(item * width + worker))]

    def codes(self, rows: Codes) -> tuple[Codes, Codes, Codes]:
        """Return the item, worker and label of some rows."""
        item, worker, label = (np.asarray(c)[rows] for c in (self.item, self.worker, self.label))
        return item, worker, label

    def pace(self, worker: int) -> float:
        """Return a worker's median seconds on their latest timed answers, or NaN."""
        return median(self._recent_seconds.get(worker, [nan]))


class _CurrentRows:
    """For each worker, the row of their current answer on each item.

    A dictionary is built when it is first asked for, so opening a project builds almost none.
    `find` and `put` need none, so a worker's next answer costs the same however many they have.
    """

    def __init__(self, table: AnswerTable) -> None:
        self.n_workers = 0
        self._table = table
        self._built: dict[int, dict[int, int]] = {}
        self._rows: Sequence[Codes] = []  # by worker, at the last `start_from`
        self._since: dict[int, dict[int, int]] = {}  # later rows, of workers not yet built

    def start_from(self, rows: Codes, counts: Codes) -> None:
        """Start again from all current rows, sorted by worker and item, and each worker's count."""
        self._built, self._since, self._rows = {}, {}, np.split(rows, np.cumsum(counts))

    def find(self, worker: int, item: int) -> int:
        """Return the row of a worker's current answer on an item, or NONE."""
        if worker in self._built:
            return self._built[worker].get(item, NONE)
        if item in (since := self._since.get(worker, {})) or worker >= len(self._rows):
            return since.get(item, NONE)
        rows, items = self._rows[worker], self._table.item
        at = bisect_left(rows, item, key=items.__getitem__)
        return int(rows[at]) if at < len(rows) and items[rows[at]] == item else NONE

    def put(self, worker: int, item: int, row: int) -> None:
        (self._built if worker in self._built else self._since).setdefault(worker, {})[item] = row

    def __getitem__(self, worker: int) -> dict[int, int]:
        if worker not in self._built:
            rows = np.sort(self._rows[worker]).tolist() if worker < len(self._rows) else []
            own = dict(zip(map(self._table.item.__getitem__, rows), rows, strict=True))
            own.update(self._since.get(worker, {}))
            self._built[worker] = own
        return self._built[worker]

    def __iter__(self) -> Iterator[dict[int, int]]:
        return map(self.__getitem__, range(self.n_workers))
