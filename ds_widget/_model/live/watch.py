"""Looks for copying among the latest answers, now and then."""

from dataclasses import replace

import numpy as np

from ds_widget._model.answers import NONE, Answers, Codes
from ds_widget._model.copying import Copying, find_copying
from ds_widget._model.running.statistics import Statistics

SAMPLE = 6000  # answers in one look, which bounds its cost
WIDE_SAMPLE = 30_000
MIN_SHARED = 50  # items that a pair must share to be worth the look


class CopyWatch:
    """Keeps the voices' copying pairs up to date."""

    def __init__(self, statistics: Statistics) -> None:
        self._statistics = statistics
        self._shared: dict[tuple[int, int], int] = {}  # the items on which each pair was found

    def look_at_latest(self) -> bool:
        """Examine the items that were answered last. Return whether the pairs have changed."""
        sheet = self._statistics.sheet
        latest = sheet.item[max(sheet.n_rows - SAMPLE, 0) : sheet.n_rows][::-1]
        items = latest[np.sort(np.unique(latest, return_index=True)[1])]
        items = items[sheet.by_item.size[items] > 1]
        return self._look(items[np.cumsum(sheet.by_item.size[items]) <= SAMPLE])

    def look_over_all(self) -> None:
        """Examine a larger sample, spread over all items."""
        size = self._statistics.sheet.by_item.size
        items = np.flatnonzero(size > 1)
        self._look(items[:: 1 + size[items].sum() // WIDE_SAMPLE])

    def _look(self, items: Codes) -> bool:
        sheet, voices = self._statistics.sheet, self._statistics.voices
        answers = sheet.answers_on(items)
        found = {}
        if np.count_nonzero(answers.per_worker() >= MIN_SHARED) > 1:
            for pair in _among_the_active(answers, self._statistics.gold[items]):
                if not voices.declared[pair.first] == voices.declared[pair.second] != NONE:
                    found[pair.first, pair.second] = pair
                    self._shared[pair.first, pair.second] = _count_shared(answers, pair)
        before = {(pair.first, pair.second): pair for pair in voices.copying}
        for key, pair in before.items():
            # A smaller sample cannot clear a pair, but taking the answers back does.
            needed = 0.9 * self._shared[key]
            if _count_shared(answers, pair) < needed <= sheet.by_worker.size[list(key)].min():
                found.setdefault(key, pair)
        if found or before:
            voices.discount(found.values())
        return found.keys() != before.keys()


def _among_the_active(answers: Answers, gold: Codes) -> list[Copying]:
    """Run `find_copying` without the workers who have no answer here."""
    present, worker = np.unique(answers.worker, return_inverse=True)
    pinned = (gold[:, None] == np.arange(answers.n_classes)).astype(float)
    pairs = find_copying(replace(answers, worker=worker, n_workers=len(present)), pinned)
    return [
        Copying(present.item(min(p.first, p.second)), present.item(max(p.first, p.second)), p.share)
        for p in pairs
    ]


def _count_shared(answers: Answers, pair: Copying) -> int:
    theirs = (answers.worker == pair.first) | (answers.worker == pair.second)
    return int(np.count_nonzero(np.bincount(answers.item[theirs]) == 2))
