"""Equation 7's statistics, as sums in which an item's contribution can be replaced.

An item is judged by what the *other* items say about its workers: its own contribution is taken
out first (collapsed variational Bayes; Asuncion et al. 2009). So an answer never vouches for
itself. An answer that nobody else can check says nothing about its worker, and is left out.
"""

import copy
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ds_widget._model.answers import NONE, Answers, Codes, Floats
from ds_widget._model.running.lists import roomy
from ds_widget._model.running.marks import (
    AGREED,
    CHECKED,
    DOUBT,
    IDEAL,
    LIFT,
    LIFT_SQUARED,
    N_MARKS,
    RIGHT,
)
from ds_widget._model.running.sheet import Sheet
from ds_widget._model.running.voices import Voices

# A fixed, better-than-chance prior on workers keeps the classes from swapping.
PRIOR_SKILL = 0.55  # the share of items that a newcomer knows; the rest are guesses
PRIOR_ANSWERS = 4.0  # the weight of that belief
ROW_ANSWERS = 6.0  # how hard each confusion row is drawn to the worker's overall accuracy
PATTERN_ANSWERS = 10.0  # how hard the crowd's pattern of errors is drawn to an even one
CLASS_ITEMS = 10.0  # how hard the class shares are drawn to even ones
CLASS_POWER = 0.7  # damps the class shares, which feed on themselves
BLOCK = 40_000  # answers times classes in one update: what stays in the processor's cache


@dataclass
class Sums:
    """What the items add up to."""

    counts: Floats  # (workers, given, true)
    totals: Floats  # (workers, true)
    marks: Floats  # (workers, marks)
    classes: Floats  # (true,)


class Statistics:
    """The answers, a belief about each item, and the sums of both."""

    def __init__(self, answers: Answers, gold: Codes, voice: Codes) -> None:
        n_items, n_workers, k = answers.n_items, answers.n_workers, answers.n_classes
        self.sheet = Sheet(answers)
        self.voices = Voices(voice)
        self.gold = gold.astype(np.intp)
        self.belief = np.zeros((n_items, k))
        self.counted = np.zeros(n_items)  # 1 where the item is in the class shares
        self.marks = np.zeros((len(answers) + 1, N_MARKS))  # the last row stays 0, and is NONE's
        self.sums = Sums(
            np.zeros((n_workers, k, k)),
            np.zeros((n_workers, k)),
            np.zeros((n_workers, N_MARKS)),
            np.zeros(k),
        )
        self.prior_accuracy = PRIOR_SKILL + (1 - PRIOR_SKILL) / max(k, 1)
        self._eye, self._ones = np.eye(k), np.ones(k)
        self._classes, self._columns = np.arange(k), np.arange(N_MARKS)
        self.learn_pattern()

    def grow(self, n_items: int, n_workers: int) -> None:
        """Make room for more items and workers."""
        if n_workers > self.sheet.n_workers:
            self.voices.grow(n_workers)
        self.sheet.grow(n_items, n_workers)
        self.gold = roomy(self.gold, n_items, NONE)
        self.belief, self.counted = roomy(self.belief, n_items), roomy(self.counted, n_items)
        sums = self.sums
        sums.counts, sums.totals = roomy(sums.counts, n_workers), roomy(sums.totals, n_workers)
        sums.marks = roomy(sums.marks, n_workers)

    def add(self, item: int, worker: int, label: int) -> None:
        """Add an answer. It counts from the item's next update."""
        self.sheet.add(item, worker, label)
        self.marks = roomy(self.marks, self.sheet.n_rows + 1)

    def remove(self, row: int) -> None:
        """Take away an answer and all that it has contributed."""
        sheet, sums = self.sheet, self.sums
        item, worker = sheet.item[row], sheet.worker[row]
        share = self.belief[item] * self.marks[row, CHECKED]
        sums.counts[worker, sheet.label[row]] -= share
        sums.totals[worker] -= share
        sums.marks[worker] -= self.marks[row]
        self.marks[row] = 0
        sheet.remove(row)
        if not sheet.by_item.size[item]:
            sums.classes -= self.belief[item] * self.counted[item]
            self.counted[item] = 0

    def learn_pattern(self) -> None:
        """Note which wrong class the crowd gives for each true one."""
        voting = self.voices.declared != NONE
        wrong = 1 - self._eye
        errors = np.tensordot(voting.astype(float), self.sums.counts[: len(voting)], 1) * wrong
        errors += wrong * PATTERN_ANSWERS / max(len(wrong) - 1, 1)
        self.pattern = errors / np.maximum(errors.sum(axis=0), 1)  # (given, true)

    def accuracy(self, marks: Floats) -> Floats:
        """Turn sums of marks (..., marks) into accuracies."""
        right = marks[..., RIGHT] + PRIOR_ANSWERS * self.prior_accuracy
        return right / (marks[..., CHECKED] + PRIOR_ANSWERS)

    def confusion(self, counts: Floats, accuracy: Floats) -> Floats:
        """Turn counts (workers, true, given) into confusion matrices."""
        confusion = accuracy[:, None, None] * (ROW_ANSWERS * (self._eye - self.pattern.T))
        confusion += ROW_ANSWERS * self.pattern.T
        confusion += counts
        confusion /= confusion.sum(axis=2, keepdims=True)
        return confusion

    def blocks(self, items: Codes) -> list[Codes]:
        """Split items into runs of a size that suits `update`."""
        work = np.cumsum(self.sheet.by_item.size[items]) * self.sheet.n_classes // BLOCK
        return np.split(items, np.flatnonzero(np.diff(work)) + 1) if len(items) else []

    def sweep(self, items: Codes) -> None:
        """Update items all at once, so that their order does not matter."""
        frozen = copy.deepcopy(self.sums)
        for block in self.blocks(items):
            self.update(block, frozen)
        self.learn_pattern()

    def update(
        self, items: Codes, seen: Sums | None = None, belief: Floats | None = None
    ) -> tuple[Floats, Floats, Floats]:
        """Judge distinct items that have answers, and replace their contributions.

        Workers are taken as `seen` has them, by default as they are now. A given `belief` is
        used in place of the model's own. Returns the log-prior (items, true), the answers'
        log-likelihood (items, true), and the number of independent votes (items,).
        """
        sheet, sums, ones = self.sheet, self.sums, self._ones
        seen, k = seen or sums, sheet.n_classes
        rows, owner, begins = sheet.by_item.gather(items)
        worker, label = sheet.worker[rows], sheet.label[rows]
        cell = worker * k + label
        old_marks, old_belief = self.marks.take(rows, 0), self.belief.take(items, 0)
        old_share = old_belief.take(owner, 0) * old_marks[:, CHECKED, None]
        old_classes = old_belief * self.counted[items][:, None]

        given, errors = self._eye.take(label, 0), self.pattern.take(label, 0)
        accuracy = self.accuracy(seen.marks.take(worker, 0) - old_marks)[:, None]
        likelihood = (  # (answers, true)
            (errors + accuracy * (given - errors)) * ROW_ANSWERS
            + (seen.counts.reshape(-1, k).take(cell, 0) - old_share)
        ) / (seen.totals.take(worker, 0) - old_share + ROW_ANSWERS)
        own = np.log(likelihood)
        if self.voices.plain:
            evidence = np.add.reduceat(own, begins)
            votes = sheet.by_item.size[items].astype(float)
            checked = (votes > 1)[owner]
        else:
            weight, vote = self.voices.weigh(owner, worker)
            own *= weight[:, None]
            evidence, votes = np.add.reduceat(own, begins), np.add.reduceat(weight, begins)
            by_vote = np.zeros_like(own)
            _add_rows(by_vote, vote, own, self._classes)
            own = by_vote.take(vote, 0)
            checked = votes[owner] - np.bincount(vote, weight)[vote] > 1e-6
        prior = CLASS_POWER * np.log(seen.classes - old_classes + CLASS_ITEMS)
        scores = evidence + prior  # equation 5
        scores -= np.maximum.reduce(scores, 1)[:, None]
        counted = np.logical_and.reduceat(checked | (self.voices.voice[worker] == NONE), begins)
        counted &= votes > 0
        gold = self.gold[items]
        if gold.max() != NONE:
            pinned = gold != NONE
            scores[pinned] = np.where(self._eye[gold[pinned]], 0, -np.inf)
            checked |= pinned[owner]
            counted |= pinned
        if belief is None:
            belief = _shares(scores, ones)

        others = _shares(scores.take(owner, 0) - own, ones)  # the belief without this voice
        chance = _shares(prior, ones).take(owner, 0)
        agreed = np.einsum("ak,ak->a", others, given)
        right = np.einsum("ak,ak->a", likelihood, given) * agreed
        right /= np.einsum("ak,ak->a", others, likelihood)
        lift = agreed - np.einsum("ak,ak->a", chance, given)
        marks = np.empty((N_MARKS, len(rows)))
        marks[CHECKED], marks[RIGHT], marks[DOUBT] = 1, right, right * (1 - right)
        marks[AGREED], marks[LIFT], marks[LIFT_SQUARED] = agreed, lift, lift * lift
        marks[IDEAL] = np.einsum("ak,ak->a", others, others - chance)
        marks *= checked

        change = belief.take(owner, 0) * checked[:, None] - old_share
        _add_rows(sums.counts, cell, change, self._classes)
        _add_rows(sums.totals, worker, change, self._classes)
        _add_rows(sums.marks, worker, marks.T - old_marks, self._columns)
        sums.classes += np.add.reduce(belief * counted[:, None] - old_classes)
        self.marks[rows], self.belief[items], self.counted[items] = marks.T, belief, counted
        return prior, evidence, votes

    def discrepancy(self) -> float:
        """Recount every sum from the items, and return the largest difference."""
        sheet, sums = self.sheet, self.sums
        rows, item, _ = sheet.by_item.gather(np.arange(sheet.n_items))
        counts, marks = np.zeros_like(sums.counts), np.zeros_like(sums.marks)
        voice = self.voices.voice[sheet.worker[rows]]
        share = self.belief[item] * self.marks[rows, CHECKED, None]
        np.add.at(counts, (sheet.worker[rows], sheet.label[rows]), share)
        np.add.at(marks, sheet.worker[rows], self.marks[rows])
        del voice
        gaps = (
            counts - sums.counts,
            counts.sum(axis=1) - sums.totals,
            marks - sums.marks,
            self.counted @ self.belief - sums.classes,
        )
        return max(float(np.abs(gap).max(initial=0)) for gap in gaps)


def _shares(scores: Floats, ones: Floats) -> Floats:
    """A softmax over rows whose best score is not far from 0."""
    weights = np.exp(scores)
    weights /= weights.dot(ones)[:, None]
    return weights


def _add_rows(table: Floats, rows: Codes, values: Floats, columns: NDArray[np.intp]) -> None:
    """`np.add.at` on rows, in the flat form for which NumPy has a fast path."""
    places = (rows * len(columns))[:, None] + columns
    np.add.at(table.reshape(-1), places.ravel(), values.ravel())
