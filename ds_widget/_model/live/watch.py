"""Looks for copying among the latest answers, now and then."""

from dataclasses import replace

import numpy as np

from ds_widget._model.answers import NONE, Answers, Codes, Floats
from ds_widget._model.copying import Copying, find_copying
from ds_widget._model.running.statistics import Statistics

SAMPLE = 6000  # answers in one look, which bounds its cost
MIN_SHARED = 30  # items that a pair must share to be worth the look


class CopyWatch:
    """Keeps the voices' copying pairs up to date."""

    def __init__(self, statistics: Statistics) -> None:
        self._statistics = statistics
        self._shared: dict[tuple[int, int], int] = {}  # the items on which each pair was found

    def look(self, probabilities: Floats, end: int) -> bool:
        """Examine the items answered just before row `end`. Return whether the pairs changed."""
        sheet, voices = self._statistics.sheet, self._statistics.voices
        items = self._sample(end)
        answers = sheet.answers_on(items)
        found = {}
        if np.count_nonzero(answers.per_worker() >= MIN_SHARED) > 1:
            for pair in _among_the_active(answers, probabilities[items]):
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

    def _sample(self, end: int) -> Codes:
        sheet = self._statistics.sheet
        latest = sheet.item[max(end - SAMPLE, 0) : end][::-1]
        items = latest[np.sort(np.unique(latest, return_index=True)[1])]
        items = items[sheet.by_item.size[items] > 1]
        return items[np.cumsum(sheet.by_item.size[items]) <= SAMPLE]


def _among_the_active(answers: Answers, probabilities: Floats) -> list[Copying]:
    """Run `find_copying` without the workers who have no answer here."""
    present, worker = np.unique(answers.worker, return_inverse=True)
    pairs = find_copying(replace(answers, worker=worker, n_workers=len(present)), probabilities)
    return [replace(p, first=present.item(p.first), second=present.item(p.second)) for p in pairs]


def _count_shared(answers: Answers, pair: Copying) -> int:
    theirs = (answers.worker == pair.first) | (answers.worker == pair.second)
    return int(np.count_nonzero(np.bincount(answers.item[theirs]) == 2))
