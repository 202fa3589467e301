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
from ds_widget._model.running.habits import Habits
from ds_widget._model.running.lists import add_rows, roomy
from ds_widget._model.running.marks import CHECKED, N_MARKS, RIGHT, mark
from ds_widget._model.running.sheet import Sheet
from ds_widget._model.running.voices import Voices

# A fixed, better-than-chance prior on workers keeps the classes from swapping.
PRIOR_SKILL = 0.55  # the share of items that a newcomer knows; the rest are guesses
PRIOR_ANSWERS = 4.0  # the weight of that belief
ROW_ANSWERS = 15.0  # how hard a confusion row is drawn to the worker's habits
CLASS_ITEMS = 0.5  # for each class, how hard the class shares are drawn to even ones
ANCHOR = 0.2  # the part of the class shares that follows the raw votes, so no class can die out
BLOCK = 60_000  # answers times classes in one update: what stays in the processor's cache


@dataclass
class Sums:
    """What the items add up to."""

    counts: Floats  # (workers, given, true)
    totals: Floats  # (workers, true)
    marks: Floats  # (workers, marks)
    classes: Floats  # (true,)


class Verdict(NamedTuple):
    """What is known of some items, gold aside."""

    classes: Floats  # (items, true): about how many of the other items are in each class
    evidence: Floats  # (items, true): the answers' log-likelihood
    plain: Floats  # (items, true): the same, going by the workers' accuracies alone
    worth: Floats  # (items, 3): the sums of `Habits.worth`


class _Hearing(NamedTuple):
    """The answers behind a verdict, and what they contributed before."""

    rows: Codes  # (answers,)
    owner: Codes  # (answers,): the item's place among those heard
    worker: Codes
    label: Codes
    checked: Mask
    likelihood: Floats  # (answers, true)
    own: Floats  # (answers, true): the evidence of the answer's whole voice
    counted: Mask  # (items,)
    old_marks: Floats  # (answers, marks)
    old_share: Floats  # (answers, true)
    old_classes: Floats  # (items, true)


class Statistics:
    """The answers, a belief about each item, and the sums of both."""

    def __init__(self, answers: Answers, gold: Codes, voice: Codes) -> None:
        n_items, n_workers, k = answers.n_items, answers.n_workers, answers.n_classes
        self.sheet = Sheet(answers)
        self.voices = Voices(voice)
        self.gold = gold.astype(np.intp)
        self.belief = np.zeros((n_items, k))
        self.counted = np.zeros(n_items, bool)  # whether the item is in the class shares
        # The last row stays 0, and is NONE's. Spare rows cost nothing until they are written.
        self.marks = np.zeros((len(answers) * 3 // 2 + 1, N_MARKS))
        shapes = (n_workers, k, k), (n_workers, k), (n_workers, N_MARKS), (k,)
        self.sums = Sums(*map(np.zeros, shapes))
        self.prior_accuracy = PRIOR_SKILL + (1 - PRIOR_SKILL) / max(k, 1)
        self._ones = np.ones(k)
        self.learn_habits()

    def grow(self, n_items: int, n_workers: int) -> None:
        """Make room for more items and workers."""
        if n_workers > self.sheet.n_workers:
            self.voices.grow(n_workers)
        self.habits.grow(n_workers, self.prior_accuracy)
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

    def learn_habits(self) -> None:
        """Learn the habits afresh. They move slowly, so this is not needed after each change."""
        known, voting = slice(self.sheet.n_workers), self.voices.declared != NONE
        self.habits = Habits(self.sums.counts[known], self.accuracy(self.sums.marks[known]), voting)
        heard = np.bincount(self.voices.voice + 1, self.sums.marks[known, CHECKED])[1:]
        self._three_voices = np.count_nonzero(heard > heard.max(initial=0) / 50) > 2

    def accuracy(self, marks: Floats, prior_answers: float = PRIOR_ANSWERS) -> Floats:
        """Turn sums of marks (workers, marks) into accuracies."""
        right = marks[:, RIGHT] + prior_answers * self.prior_accuracy
        return right / (marks[:, CHECKED] + prior_answers)

    def blocks(self, items: Codes) -> list[Codes]:
        """Split items into runs of a size that suits `update`."""
        work = np.cumsum(self.sheet.by_item.size[items]) * self.sheet.n_classes // BLOCK
        return np.split(items, np.flatnonzero(np.diff(work)) + 1) if len(items) else []

    def sweep(self, items: Codes, belief: Floats | None = None) -> None:
        """Update items all at once, so that their order does not matter."""
        frozen = copy.deepcopy(self.sums)
        for block in self.blocks(items):
            self.update(block, frozen, None if belief is None else belief[block])
        self.learn_habits()

    def verdict(self, items: Codes) -> Verdict:
        """Judge distinct items that have answers, and change nothing."""
        return self._hear(items, self.sums)[0]

    def update(
        self, items: Codes, seen: Sums | None = None, belief: Floats | None = None
    ) -> Verdict:
        """Judge distinct items that have answers, and replace their contributions.

        Workers are taken as `seen` has them, by default as they are now. A given `belief` is
        used in place of the model's own.
        """
        sums, seen = self.sums, seen or self.sums
        verdict, heard = self._hear(items, seen)
        owner, worker, checked, counted = heard.owner, heard.worker, heard.checked, heard.counted
        scores = verdict.evidence + np.log(verdict.classes)  # equation 5
        scores -= np.maximum.reduce(scores, 1)[:, None]
        refereed = checked & self._three_voices
        gold = self.gold[items]
        if max(gold.tolist()) != NONE:
            pinned = gold != NONE
            scores[pinned] = -np.inf
            scores[pinned, gold[pinned]] = 0
            checked, refereed = checked | pinned[owner], refereed | pinned[owner]
            counted = counted | pinned
        if belief is None:
            belief = self._shares(scores)

        others = self._shares(scores.take(owner, 0) - heard.own)
        chance = seen.classes + CLASS_ITEMS
        chance /= sum(chance.tolist())
        marks = mark(heard.label, heard.likelihood, others, chance, checked, refereed)
        change = belief.take(owner, 0) * marks[:, CHECKED, None] - heard.old_share
        add_rows(sums.counts, worker * self.sheet.n_classes + heard.label, change)
        add_rows(sums.totals, worker, change)
        add_rows(sums.marks, worker, marks - heard.old_marks)
        sums.classes += np.add.reduce(belief * counted[:, None] - heard.old_classes)
        self.marks[heard.rows], self.belief[items], self.counted[items] = marks, belief, counted
        return verdict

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

    def _hear(self, items: Codes, seen: Sums) -> tuple[Verdict, _Hearing]:
        sheet, k = self.sheet, self.sheet.n_classes
        rows, owner, begins = sheet.by_item.gather(items)
        worker, label = sheet.worker[rows], sheet.label[rows]
        old_marks, old_belief = self.marks.take(rows, 0), self.belief.take(items, 0)
        old_share = old_belief.take(owner, 0) * old_marks[:, CHECKED, None]
        old_classes = old_belief * self.counted[items][:, None]

        accuracy = self.accuracy(seen.marks.take(worker, 0) - old_marks)
        plain, likelihood = self.habits.likelihoods(accuracy, worker, label)
        likelihood *= ROW_ANSWERS
        likelihood += seen.counts.reshape(-1, k).take(worker * k + label, 0) - old_share
        likelihood /= seen.totals.take(worker, 0) - old_share + ROW_ANSWERS
        own, plain = np.log(likelihood), np.log(plain)
        own += (plain - own) * self.habits.plain_share
        worth = self.habits.worth(worker)
        if self.voices.plain:
            counted = sheet.by_item.size[items] > 1
            checked = counted[owner]
            evidence = np.add.reduceat(own, begins)
        else:
            weight, vote, checked, counted = self.voices.weigh(owner, worker, begins)
            own *= weight[:, None]
            plain *= weight[:, None]
            worth *= weight[:, None]
            evidence = np.add.reduceat(own, begins)
            by_vote = np.zeros_like(own)
            add_rows(by_vote, vote, own)
            own = by_vote.take(vote, 0)
        anchor = self.habits.vote_shares * (sum(seen.classes.tolist()) * ANCHOR / (1 - ANCHOR))
        classes = seen.classes + anchor + CLASS_ITEMS - old_classes
        old = old_marks, old_share, old_classes
        return (
            Verdict(
                classes, evidence, np.add.reduceat(plain, begins), np.add.reduceat(worth, begins)
            ),
            _Hearing(rows, owner, worker, label, checked, likelihood, own, counted, *old),
        )

    def _shares(self, scores: Floats) -> Floats:
        """A softmax over rows whose best score is not far from 0."""
        weights = np.exp(scores)
        weights /= weights.dot(self._ones)[:, None]
        return weights
