"""How much each answer counts, and who can check it."""

import numpy as np

from ds_widget._base.lazy import lazy
from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.evidence import Evidence


class Votes:
    """The answers on some items as votes. On each item, the members of a group share one vote.

    Arrays are (answers,) unless they say otherwise.
    """

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.answers = answers = evidence.answers
        team = evidence.team
        self.by_person, self.by_model = team.people[answers.worker], team.models[answers.worker]
        self.weight: Floats = (self.by_person | self.by_model).astype(np.float64)
        self.vote: Codes | None = None  # a code that a group's answers on an item share
        if team.has_groups:
            keys = self._group_keys() * 2 + self.by_model
            _, self.vote, size = np.unique(keys, return_inverse=True, return_counts=True)
            self.weight /= size[self.vote]
        self.person_weight = self.weight * self.by_person

    def per_item(self, values: Floats | Mask) -> Floats:
        """Sum values over each item's answers."""
        sums = np.bincount(self.answers.item, values, self.answers.n_items)
        return sums.astype(np.float64, copy=False)

    def count(self, rows: Mask) -> Floats:
        """Count some answers for each worker, and all of theirs in an earlier project."""
        earlier = self.evidence.earlier_counts
        return self.answers.per_worker(rows) + (0.0 if earlier is None else earlier.sum((1, 2)))

    @lazy
    def n_people(self) -> Codes:
        """The votes of people on each item: (items,)."""
        return np.rint(self.per_item(self.person_weight)).astype(np.intp)

    @lazy
    def n_votes(self) -> Codes:
        """The votes of people and models on each item: (items,)."""
        item, voting = self.answers.item, self.weight > 0
        if self.vote is not None:
            first = np.unique(self._group_keys()[voting], return_index=True)[1]
            return np.bincount(item[voting][first], minlength=self.answers.n_items)
        return np.bincount(item[voting], minlength=self.answers.n_items)

    @lazy
    def has_model(self) -> Mask:
        """Whether a model has a vote on each item: (items,)."""
        return self.per_item(self.by_model) > 0

    @lazy
    def has_prior(self) -> Mask:
        """Whether the content speaks about each item: (items,)."""
        prior = self.evidence.item_prior
        return np.zeros(self.answers.n_items, bool) if prior is None else np.any(prior, axis=1)

    @lazy
    def is_gold(self) -> Mask:
        """Whether each answer is on a gold item."""
        return self.evidence.gold[self.answers.item] != NONE

    @lazy
    def vouched(self) -> Mask:
        """Whether gold, or a person outside the worker's group, can check each answer."""
        return (self.n_people[self.answers.item] > self.by_person) | self.is_gold

    @lazy
    def checked(self) -> Mask:
        """Whether anything can check each answer. Models and the content check only people."""
        is_person = ~self.evidence.team.is_model[self.answers.worker]
        return self.vouched | (is_person & (self.has_model | self.has_prior)[self.answers.item])

    @lazy
    def use(self) -> Floats:
        """Each class's share of the votes and the gold, with one more vote for all: (classes,)."""
        k, gold = self.answers.n_classes, self.evidence.gold
        given = np.bincount(self.answers.label, self.weight, k)
        given = given + np.bincount(gold[gold != NONE], minlength=k) + 1 / max(k, 1)
        shares: Floats = given / given.sum()
        return shares

    @lazy
    def agreement(self) -> float:
        """How often two people agree on an item, on average over the items; 0 with no pair."""
        tally, n = self.answers.per_item_and_class(self.person_weight), self.n_people
        agreeing = np.einsum("ic,ic->i", tally, tally) - n
        return float((agreeing[n > 1] / (n * (n - 1))[n > 1]).sum() / max((n > 1).sum(), 1))

    def repeats(self, leader: Codes) -> tuple[Mask, Mask]:
        """Return whether each worker's leader answered the same item, and gave the same class."""
        answers = self.answers
        theirs = np.full(len(answers), NONE)
        for follower in np.flatnonzero(leader != NONE):
            said = np.full(answers.n_items, NONE)
            rows = answers.worker == leader[follower]
            said[answers.item[rows]] = answers.label[rows]
            rows = answers.worker == follower
            theirs[rows] = said[answers.item[rows]]
        return theirs != NONE, theirs == answers.label

    def _group_keys(self) -> Codes:
        answers = self.answers
        return answers.item * (answers.n_workers + 1) + self.evidence.team.group[answers.worker] + 1
