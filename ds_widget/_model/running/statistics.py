"""Equation 7's statistics, as sums in which an item's contribution can be replaced.

An item is judged by what the *other* items say about its workers: its own contribution is taken
out first, so an answer never vouches for itself. An answer that nobody else can check says
nothing about its worker, and is left out.
"""

import copy
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ds_widget._model.answers import NONE, Answers, Codes, Floats, Mask
from ds_widget._model.running.crowd import Crowd
from ds_widget._model.running.lists import add_rows, roomy
from ds_widget._model.running.marks import CHECKED, N_MARKS, RIGHT, mark
from ds_widget._model.running.sheet import Sheet
from ds_widget._model.running.voices import Voices

# A fixed, better-than-chance prior on workers keeps the classes from swapping.
PRIOR_SKILL = 0.55  # the share of items that a newcomer knows; the rest are guesses
PRIOR_ANSWERS = 4.0  # the weight of that belief
CELL_ANSWERS = 1.5  # for each class, how hard a confusion row is drawn to that of the peers
MAX_ROW_ANSWERS = 12.0
CLASS_ITEMS = 10.0  # how hard the class shares are drawn to even ones
CLASS_POWER = 0.8  # damps the class shares, which feed on themselves
PLAIN_SHARE = 0.25  # the part of the evidence that goes by accuracy alone
BLOCK = 40_000  # answers times classes in one update: what stays in the processor's cache


@dataclass
class Sums:
    """What the items add up to."""

    counts: Floats  # (workers, given, true)
    totals: Floats  # (workers, true)
    marks: Floats  # (workers, marks)
    classes: Floats  # (true,)


class Verdict(NamedTuple):
    """What is known of some items, gold aside."""

    prior: Floats  # (items, true), a logarithm
    evidence: Floats  # (items, true): the answers' log-likelihood
    votes: Floats  # (items,): the number of independent answers


class Statistics:
    """The answers, a belief about each item, and the sums of both."""

    def __init__(self, answers: Answers, gold: Codes, voice: Codes) -> None:
        n_items, n_workers, k = answers.n_items, answers.n_workers, answers.n_classes
        self.sheet = Sheet(answers)
        self.voices = Voices(voice)
        self.gold = gold.astype(np.intp)
        self.belief = np.zeros((n_items, k))
        self.counted = np.zeros(n_items, bool)  # whether the item is in the class shares
        self.marks = np.zeros((len(answers) + 1, N_MARKS))  # the last row stays 0, and is NONE's
        shapes = (n_workers, k, k), (n_workers, k), (n_workers, N_MARKS), (k,)
        self.sums = Sums(*map(np.zeros, shapes))
        self.prior_accuracy = PRIOR_SKILL + (1 - PRIOR_SKILL) / max(k, 1)
        self.row_answers = min(CELL_ANSWERS * k, MAX_ROW_ANSWERS)
        self._ones = np.ones(k)
        self.learn_crowd()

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
            self.counted[item] = False

    def learn_crowd(self) -> None:
        """Learn afresh what to expect of a worker of a given accuracy."""
        voting = np.flatnonzero(self.voices.declared != NONE)
        self.crowd = Crowd(self.sums.counts[voting], self.accuracy(self.sums.marks[voting]))

    def accuracy(self, marks: Floats) -> Floats:
        """Turn sums of marks (workers, marks) into accuracies."""
        right = marks[:, RIGHT] + PRIOR_ANSWERS * self.prior_accuracy
        return right / (marks[:, CHECKED] + PRIOR_ANSWERS)

    def blocks(self, items: Codes) -> list[Codes]:
        """Split items into runs of a size that suits `update`."""
        work = np.cumsum(self.sheet.by_item.size[items]) * self.sheet.n_classes // BLOCK
        return np.split(items, np.flatnonzero(np.diff(work)) + 1) if len(items) else []

    def sweep(self, items: Codes, belief: Floats | None = None) -> None:
        """Update items all at once, so that their order does not matter."""
        frozen = copy.deepcopy(self.sums)
        for block in self.blocks(items):
            self.update(block, frozen, None if belief is None else belief[block])
        self.learn_crowd()

    def update(
        self, items: Codes, seen: Sums | None = None, belief: Floats | None = None
    ) -> Verdict:
        """Judge distinct items that have answers, and replace their contributions.

        Workers are taken as `seen` has them, by default as they are now. A given `belief` is
        used in place of the model's own.
        """
        sheet, sums, k = self.sheet, self.sums, self.sheet.n_classes
        seen = seen or sums
        rows, owner, begins = sheet.by_item.gather(items)
        worker, label = sheet.worker[rows], sheet.label[rows]
        cell = worker * k + label
        old_marks, old_belief = self.marks.take(rows, 0), self.belief.take(items, 0)
        old_share = old_belief.take(owner, 0) * old_marks[:, CHECKED, None]
        old_classes = old_belief * self.counted[items][:, None]

        accuracy = self.accuracy(seen.marks.take(worker, 0) - old_marks)
        plain, likelihood = self.crowd.likelihoods(accuracy, label)  # (answers, true)
        likelihood *= self.row_answers
        likelihood += seen.counts.reshape(-1, k).take(cell, 0) - old_share
        likelihood /= seen.totals.take(worker, 0) - old_share + self.row_answers
        own, plain = np.log(likelihood), np.log(plain)
        if self.voices.plain:
            votes = sheet.by_item.size[items].astype(float)
            counted = votes > 1.0
            checked = counted[owner]
            evidence = np.add.reduceat(own, begins)
        else:
            weight, vote, checked, counted = self.voices.weigh(owner, worker, begins)
            own *= weight[:, None]
            plain *= weight[:, None]
            evidence, votes = np.add.reduceat(own, begins), np.add.reduceat(weight, begins)
            by_vote = np.zeros_like(own)
            add_rows(by_vote, vote, own)
            own = by_vote.take(vote, 0)
        classes = seen.classes + CLASS_ITEMS
        prior = np.log(classes - old_classes) * CLASS_POWER
        scores = evidence + prior  # equation 5
        scores -= np.maximum.reduce(scores, 1)[:, None]
        self._pin(self.gold[items], scores, owner, checked, counted)
        if belief is None:
            belief = self._shares(scores)

        others = self._shares(scores.take(owner, 0) - own)
        marks = mark(label, likelihood, others, classes / sum(classes.tolist()), checked)
        change = belief.take(owner, 0) * marks[:, CHECKED, None] - old_share
        add_rows(sums.counts, cell, change)
        add_rows(sums.totals, worker, change)
        add_rows(sums.marks, worker, marks - old_marks)
        sums.classes += np.add.reduce(belief * counted[:, None] - old_classes)
        self.marks[rows], self.belief[items], self.counted[items] = marks, belief, counted
        # Only the verdict leans toward accuracy alone. Fed back, that lets one class take over.
        evidence += (np.add.reduceat(plain, begins) - evidence) * PLAIN_SHARE
        return Verdict(prior, evidence, votes)

    def discrepancy(self) -> float:
        """Recount every sum from the items, and return the largest difference."""
        sheet, sums = self.sheet, self.sums
        rows, item, _ = sheet.by_item.gather(np.arange(sheet.n_items))
        worker = sheet.worker[rows]
        counts, marks = np.zeros_like(sums.counts), np.zeros_like(sums.marks)
        share = self.belief[item] * self.marks[rows, CHECKED, None]
        np.add.at(counts, (worker, sheet.label[rows]), share)
        np.add.at(marks, worker, self.marks[rows])
        gaps = [
            counts - sums.counts,
            counts.sum(axis=1) - sums.totals,
            marks - sums.marks,
            self.counted @ self.belief - sums.classes,
        ]
        return max(float(np.abs(gap).max(initial=0)) for gap in gaps)

    def _pin(self, gold: Codes, scores: Floats, owner: Codes, checked: Mask, counted: Mask) -> None:
        if max(gold.tolist()) != NONE:
            pinned = gold != NONE
            scores[pinned] = -np.inf
            scores[pinned, gold[pinned]] = 0
            checked |= pinned[owner]
            counted |= pinned

    def _shares(self, scores: Floats) -> Floats:
        """A softmax over rows whose best score is not far from 0."""
        weights = np.exp(scores)
        weights /= weights.dot(self._ones)[:, None]
        return weights
