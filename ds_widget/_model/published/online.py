"""The online Dawid-Skene scheme of Zhu, Xu and Yan, "Online Crowdsourcing", on integer codes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ds_widget._base.errors import InputError
from ds_widget._model.answers import Answers, Codes, Floats
from ds_widget._model.arrays import blocks
from ds_widget._model.published.dawid_skene import FLOOR, AnswerMatrix, vote_shares

UNDERFLOW = 1e-250  # a smaller product of likelihoods is redone with logarithms
START_CLIP = 1e-6  # how far inside (0, 1) a majority-vote start is put
NEWCOMER_SKILL = 0.3  # a newcomer is taken to know this share of the items and to guess the rest
NEWCOMER_ANSWERS = 2.0  # the weight of that belief, in answers for each true class
MAX_STATISTICS = 500_000_000  # four gigabytes


def margin(t: int) -> float:
    """Define the compact sets of equation 10: K_t is [margin(t), 1 - margin(t)] in each entry."""
    return 10.0 ** -min(12 * (t + 1), 240)


class OnlineScheme:
    """The running statistics S, and equations 5, 7 and 10 on them.

    Equation 7 shrinks all of S at each step. S is kept as `scale * stored`, so that shrinking
    is one multiplication and a step touches only the item's own labels.
    """

    def __init__(self, rate: Callable[[int], float], n_classes: int = 0) -> None:
        self.n_workers = 0
        self.n_classes = n_classes
        self.n_steps = 0
        self.n_resets = 0
        self._rate = rate
        self._scale = 1.0
        # Both have spare room for more workers.
        self._stored = np.empty((0, n_classes, n_classes))  # (workers, given, true)
        self._totals = np.empty((0, n_classes))  # (workers, true)
        # No entry nears 0 or 1 faster than the scale falls, so S is in K_t while scale >= this.
        self._safe_scale = 0.0

    @classmethod
    def from_majority(cls, rate: Callable[[int], float], answers: Answers) -> "OnlineScheme":
        """Start from the confusion against the majority vote. The answers are sorted by item."""
        scheme = cls(rate, answers.n_classes)
        scheme._stored = _allocate(answers.n_workers, answers.n_classes)
        for _, matrix in _pieces(answers):
            counts = matrix.counts(vote_shares(matrix.answers))
            scheme._stored[matrix.worker, matrix.given] += np.maximum(counts, FLOOR)
        scheme._stored /= np.maximum(scheme._stored.sum(axis=1, keepdims=True), FLOOR)
        np.clip(scheme._stored, START_CLIP, 1 - START_CLIP, out=scheme._stored)
        scheme.n_workers = answers.n_workers
        scheme._project()
        return scheme

    def grow(self, *, n_workers: int, n_classes: int) -> None:
        """Make room for late workers and classes, which start as better than chance."""
        if n_classes > self.n_classes:
            known = self.n_classes
            stored = _allocate(self.n_workers, n_classes)
            stored[:] = self._newcomer(n_classes)
            stored[:, :known, :known] = self._stored[: self.n_workers]
            self._stored, self._totals, self.n_classes = stored, stored.sum(axis=1), n_classes
        if n_workers > len(self._stored):
            stored = _allocate(n_workers, self.n_classes, spare=self.n_workers // 2)
            totals = np.empty((len(stored), self.n_classes))
            stored[: self.n_workers] = self._stored[: self.n_workers]
            totals[: self.n_workers] = self._totals[: self.n_workers]
            self._stored, self._totals = stored, totals
        if n_workers > self.n_workers:
            start = self._newcomer(self.n_classes)
            self._stored[self.n_workers : n_workers] = start
            self._totals[self.n_workers : n_workers] = start.sum(axis=0)
            self.n_workers = n_workers

    def step(self, workers: Codes | Sequence[int], labels: Codes | Sequence[int]) -> Floats:
        """Run one iteration on one item's answers, and return the posterior that it used."""
        who = np.asarray(workers, dtype=np.intp)
        return self._step(who, who * self.n_classes + np.asarray(labels, dtype=np.intp))

    def run(self, answers: Answers, items: Codes) -> None:
        """Run one iteration on each of `items` in turn. The answers are sorted by item."""
        bounds = np.append(0, np.cumsum(answers.per_item())).tolist()
        rows = answers.worker * self.n_classes + answers.label
        for item in items.tolist():
            part = slice(bounds[item], bounds[item + 1])
            self._step(answers.worker[part], rows[part])

    def stream(self, answers: Answers) -> None:
        """Run one iteration on each answered item, growing just as workers and classes arrive.

        The answers are sorted by item, and new workers and classes are coded in order of arrival.
        """
        ends = np.flatnonzero(np.diff(answers.item, append=-1)) + 1
        met = (
            np.maximum.accumulate(codes)[ends - 1] + 1 for codes in (answers.worker, answers.label)
        )
        start = 0
        for end, n_workers, n_classes in np.column_stack([ends, *met]).tolist():
            self.grow(n_workers=n_workers, n_classes=n_classes)
            self.step(answers.worker[start:end], answers.label[start:end])
            start = end

    def posterior(self, workers: Codes | Sequence[int], labels: Codes | Sequence[int]) -> Floats:
        """Return one item's class probabilities. Equation 5."""
        who, given = np.asarray(workers, dtype=np.intp), np.asarray(labels, dtype=np.intp)
        return _posterior(self._likelihoods(who, given))

    def evaluate(self, answers: Answers) -> tuple[Floats, float]:
        """Return every item's posterior and the marginal log-likelihood. Equations 5 and 2.

        The answers are sorted by item.
        """
        probabilities, total = np.empty((answers.n_items, self.n_classes)), 0.0
        for items, matrix in _pieces(answers):
            confusion = self._likelihoods(matrix.worker, matrix.given)
            probabilities[items], log_likelihood = matrix.posterior(confusion)
            total += log_likelihood
        return probabilities, total

    def confusion(self, workers: Codes | slice = slice(None)) -> Floats:
        """Return the confusion matrices (workers, true, given)."""
        stored, totals = self._stored[: self.n_workers], self._totals[: self.n_workers]
        return (stored[workers] / totals[workers][:, None]).transpose(0, 2, 1)

    def statistics(self) -> Floats:
        """Return S, as (workers, true, given)."""
        return self._scale * self._stored[: self.n_workers].transpose(0, 2, 1)

    def _likelihoods(self, workers: Codes, labels: Codes) -> Floats:
        """Return P(label | true) as (answers, true). A worker not yet met is a newcomer."""
        met = workers < self.n_workers
        if met.all():
            return self._stored[workers, labels] / self._totals[workers]
        likelihoods = _newcomer_confusion(self.n_classes)[labels]
        likelihoods[met] = self._likelihoods(workers[met], labels[met])
        return likelihoods

    def _step(self, workers: Codes, rows: Codes) -> Floats:
        """Equation 7. `rows` holds worker * classes + label for each answer."""
        table = self._stored.reshape(-1, self.n_classes)
        stored, totals = table.take(rows, 0), self._totals.take(workers, 0)
        posterior = _posterior(stored / totals)
        self.n_steps += 1
        rate = self._rate(self.n_steps)
        self._scale *= 1 - rate
        gain = posterior * (rate / self._scale)
        table[rows] = stored + gain
        self._totals[workers] = totals + gain
        if self._scale < self._safe_scale:
            self._project()
        return posterior

    def _project(self) -> None:
        """Equation 10. S' may be any point of K_0, and the nearest one forgets the least."""
        statistics = self._stored[: self.n_workers]
        statistics *= self._scale
        self._scale = 1.0
        if _room(statistics) < margin(self.n_resets + 1):
            np.clip(statistics, margin(0), 1 - margin(0), out=statistics)
            self.n_resets += 1
        self._totals = self._stored.sum(axis=1)
        self._safe_scale = margin(self.n_resets + 1) / _room(statistics)

    def _newcomer(self, n_classes: int) -> Floats:
        """Return a newcomer's stored statistics, and watch their distance from the boundary."""
        weight = min(NEWCOMER_ANSWERS * self._rate(self.n_steps + 1), 1 - START_CLIP)
        start = weight * _newcomer_confusion(n_classes)
        safe = self._scale * margin(self.n_resets + 1) / _room(start)
        self._safe_scale = max(self._safe_scale, safe)
        return start / self._scale


def _pieces(answers: Answers) -> Iterator[tuple[slice, AnswerMatrix]]:
    """Yield a few items at a time, so that no array beside S grows as large as it."""
    width = answers.n_classes * (1 + len(answers) // max(answers.n_items, 1))
    for items in blocks(answers.n_items, width, size=1 << 21):
        part = answers.take(slice(*np.searchsorted(answers.item, [items.start, items.stop])))
        part = replace(part, item=part.item - items.start, n_items=items.stop - items.start)
        yield items, AnswerMatrix(part)


def _posterior(likelihoods: Floats) -> Floats:
    """Multiply likelihoods (answers, true), and normalise."""
    joint = np.multiply.reduce(likelihoods)
    total = sum(joint.tolist())
    if total < UNDERFLOW and len(joint):  # logarithms are slower, and needed only near underflow
        scores = np.log(likelihoods).sum(axis=0)
        joint = np.exp(scores - scores.max())
        total = joint.sum()
    return joint / total


def _newcomer_confusion(n_classes: int) -> Floats:
    return NEWCOMER_SKILL * np.eye(n_classes) + (1 - NEWCOMER_SKILL) / max(n_classes, 1)


def _room(statistics: Floats) -> float:
    """Return the distance to the boundary of (0, 1)."""
    return float(min(statistics.min(initial=0.5), 1 - statistics.max(initial=0.5)))


def _allocate(n_workers: int, n_classes: int, spare: int = 0) -> Floats:
    check_size(n_workers, n_classes)
    return np.zeros((n_workers + spare, n_classes, n_classes))


def check_size(n_workers: int, n_classes: int) -> None:
    """Refuse statistics that would not fit in memory."""
    if n_workers * n_classes**2 > MAX_STATISTICS:
        raise InputError(
            f"The confusion matrices of {n_workers:,} workers and {n_classes:,} classes need more "
            "than 4 GB. Check the worker and label columns, or use the batch DawidSkene."
        )
