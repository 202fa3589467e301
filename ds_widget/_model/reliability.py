"""How reliable each worker is, and how sure we are of that."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ds_widget._model import flags
from ds_widget._model.answers import NONE, Answers, Codes, Floats
from ds_widget._model.copying import find_copying
from ds_widget._model.flags import Flag
from ds_widget._model.running.marks import CHECKED, DOUBT, IDEAL, LIFT, REFEREED, WINDOWS, tally
from ds_widget._model.running.statistics import Statistics

Z = 1.96
RECENT = 1 + WINDOWS.index(32)  # the window of a tally that `recent_accuracy` reads
SWEEPS = 4
PRIOR_ANSWERS = 2.0  # lighter than the model's own prior, or the best workers' intervals fall short
UNREFEREED = 25  # all that two workers' answers are worth: nothing says which of them is wrong
ROW_ANSWERS = 2.0  # how hard a confusion row is drawn to the worker's habits


@dataclass(frozen=True)
class Reliability:
    """Every worker's accuracy with its 95% interval, confusion and flags."""

    n_labels: Codes  # (workers,)
    accuracy: Floats  # (workers,)
    low: Floats  # (workers,)
    high: Floats  # (workers,)
    counts: Floats  # (workers, true, given): expected counts of the answers that can be checked
    flags: list[tuple[Flag, ...]]
    _confusion: Callable[[], Floats] = field(repr=False)

    @cached_property
    def confusion(self) -> Floats:
        """The confusion matrices (workers, true, given), whose rows sum to 1."""
        return self._confusion()


def assess(answers: Answers, probabilities: Floats, *, gold: Codes, voice: Codes) -> Reliability:
    """Assess the workers behind a full fit. The answers are in arrival order.

    Calibrated probabilities are softer than the workers' record, and scoring answers against
    them would understate good workers. So they are the start of a few rounds of EM.
    """
    statistics = Statistics(answers, gold, voice)
    statistics.sheet.reveal(len(answers))
    pairs = find_copying(answers, probabilities)
    statistics.voices.discount(p for p in pairs if not _grouped(voice, p.first, p.second))
    items = np.flatnonzero(answers.per_item())
    statistics.sweep(items, probabilities)
    for _ in range(SWEEPS):
        statistics.sweep(items)
    return summarise(statistics)


def _grouped(voice: Codes, first: int, second: int) -> bool:
    return bool(voice[first] == voice[second] != NONE)


def summarise(statistics: Statistics, confusion: Floats | None = None) -> Reliability:
    """Return the workers as the statistics have them now, with their own `confusion` or this."""
    workers = np.arange(statistics.sheet.n_workers)
    current = tallies(statistics, workers)
    accuracy, low, high = intervals(statistics, current)
    counts = np.maximum(statistics.sums.counts[: len(workers)], 0).transpose(0, 2, 1)
    habits = statistics.habits
    copying = np.isin(np.arange(len(current)), list(statistics.voices.copiers()))
    bits = flags.raised(current, copying, statistics.sheet.n_classes)
    return Reliability(
        statistics.sheet.by_worker.size[workers],
        accuracy,
        low,
        high,
        counts,
        flags.explained(bits, statistics.voices.copying),
        lambda: (
            smoothed(counts, habits.confusion(accuracy, workers))
            if confusion is None
            else confusion
        ),
    )


def smoothed(counts: Floats, expected: Floats) -> Floats:
    """Turn counts (workers, true, given) into confusion matrices, even where a row is empty."""
    confusion = expected * ROW_ANSWERS
    confusion += counts
    confusion /= confusion.sum(axis=2, keepdims=True)
    return confusion


def tallies(statistics: Statistics, workers: Codes) -> Floats:
    """Return some workers' marks, summed over all their answers and over the recent ones."""
    latest = statistics.sheet.by_worker.latest(workers, WINDOWS[-1])
    return tally(statistics.sums.marks.take(workers, 0), statistics.marks, latest)


def intervals(statistics: Statistics, tallies: Floats) -> tuple[Floats, Floats, Floats]:
    """Return accuracies, and Wilson intervals on what the answers are worth without the truth."""
    marks = tallies[:, 0]
    accuracy = statistics.accuracy(marks, PRIOR_ANSWERS)
    variance = accuracy * (1 - accuracy)
    checked = marks[:, CHECKED]
    # The missing-information principle (Louis 1982): doubt about the truth costs sample size.
    # The power allows for the other workers' accuracies being estimates as well.
    known = np.clip(1 - marks[:, DOUBT] / (np.maximum(checked, 1) * variance), 0.1, 1)
    n = np.minimum(checked * known**1.5, UNREFEREED + marks[:, REFEREED])
    n += np.minimum(checked, PRIOR_ANSWERS)
    centre = (n * accuracy + Z**2 / 2) / (n + Z**2)
    half = Z * np.sqrt(n * variance + Z**2 / 4) / (n + Z**2)
    return accuracy, np.maximum(centre - half, 0), np.minimum(centre + half, 1)


def recent_accuracy(accuracy: Floats, tallies: Floats, n_classes: int) -> Floats:
    """Return accuracies, moved by how the latest answers compare with all of them."""
    overall, recent = tallies[:, 0], tallies[:, RECENT]
    skill = overall[:, LIFT] / np.maximum(overall[:, IDEAL], 1e-9)
    change = (recent[:, LIFT] - skill * recent[:, IDEAL]) / (np.maximum(recent[:, IDEAL], 0) + 1)
    return np.clip(accuracy + change * (1 - 1 / n_classes), 0, 1)
