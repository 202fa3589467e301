"""Takes in a long log quickly, by steps of many answers in arrival order."""

from collections.abc import Callable, Iterator

import numpy as np

from ds_widget._model.answers import NONE, Codes
from ds_widget._model.live.history import Recorder
from ds_widget._model.live.watch import CopyWatch
from ds_widget._model.running.statistics import Statistics

EXACT = 400  # the latest answers, which are left to be taken one at a time
GROWTH = 0.1  # a step's length, as a share of the way to the nearer end
FIRST_STEPS = 200  # the first step takes one such part of the answers
UNFINISHED = 1500  # in one step, the most items to judge that have more answers to come
SETTLING_WORK = 500_000  # answers that may be judged again; the more there are, the less it helps
SWEEPS = 12
SWEEPS_AFTER_COPYING = 50  # the trust that a pair has won is slow to undo


def load_in_steps(
    statistics: Statistics,
    recorder: Recorder,
    watch: CopyWatch,
    reveal: Callable[[int], slice],
    n: int,
) -> None:
    """Take in the first `n` answers, noting history on the way, and let the statistics settle."""
    sheet = statistics.sheet
    recorder.expect(np.bincount(sheet.worker, minlength=sheet.n_workers))
    final = np.bincount(sheet.item[:n], minlength=sheet.n_items)
    learnt = watched = 0
    for end in _step_ends(n):
        rows = reveal(end)
        for block in statistics.blocks(_due(statistics, sheet.item[rows], final)):
            statistics.update(block)
        if end > 1.05 * learnt:
            statistics.learn_habits()
            learnt = end
        if end > 4 * watched or end == n:
            watch.look_over_all()
            watched = end
        counts = np.bincount(sheet.worker[rows])
        recorder.note(np.flatnonzero(counts).tolist(), counts[counts > 0].tolist())
    items = np.flatnonzero(sheet.by_item.size)
    sweeps = SWEEPS_AFTER_COPYING if statistics.voices.copying else SWEEPS
    for _ in range(min(SETTLING_WORK // n, sweeps)):
        statistics.sweep(items)


def _step_ends(n: int) -> Iterator[int]:
    """Steps grow, and then shrink again, so that the latest workers' history stays fine."""
    done = 0
    while done < n:
        early = max(GROWTH * done, n / FIRST_STEPS)
        late = GROWTH * (n - done + EXACT // 10)
        done = min(done + 1 + int(min(early, late)), n)
        yield done


def _due(statistics: Statistics, answered: Codes, final: Codes) -> Codes:
    """Choose the items to judge after a step. `final` holds each item's answers in the end."""
    items = np.sort(answered)
    items = items[np.diff(items, prepend=NONE) > 0]
    size = statistics.sheet.by_item.size[items]
    telling = (size > 1) | (statistics.gold[items] != NONE)
    finished = size == final[items]
    unfinished = items[telling & ~finished]
    return np.append(items[telling & finished], unfinished[:: 1 + len(unfinished) // UNFINISHED])
