"""How much each answer counts, and who can check it."""

import numpy as np

from ds_widget._base.lazy import lazy
from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.evidence import Evidence
from ds_widget._model.tuning import KNOWS, TUNING

MODEL_ITEMS = 10


class Votes:
    """The answers on some items as votes. On each item, the members of a group share one vote.

    Arrays are (answers,) unless they say otherwise. `decisions` are the answers as `LabelSpace`
    splits them, and `values[source]` gives each decision the value of its answer.
    """

    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.space = evidence, evidence.space
        self.answers = answers = evidence.answers
        self.source, self.decisions = self.space.split(answers)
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

    def per_option(self, values: Floats) -> Floats:
        """Sum values over the answers that gave each option: (items * decisions, options)."""
        return self.decisions.per_item_and_class(values[self.source])

    def per_decision(self, by_item: Floats) -> Floats:
        """Repeat values (items,) as a column with a row for each of the items' decisions."""
        return by_item.repeat(self.space.n_decisions)[:, None]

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
    def has_content(self) -> Mask:
        """Whether the content speaks about each item: (items,)."""
        odds = self.evidence.content_odds
        return np.zeros(self.answers.n_items, bool) if odds is None else np.any(odds, axis=1)

    @lazy
    def test_gold(self) -> Codes:
        """The gold that can test a worker, or NONE: (items,)."""
        gold, reviewed = self.evidence.gold, self.evidence.reviewed
        return gold if reviewed is None else np.where(reviewed, NONE, gold)

    @lazy
    def is_tested(self) -> Mask:
        """Whether each answer is on such gold."""
        return self.test_gold[self.answers.item] != NONE

    @lazy
    def checked_by_person(self) -> Mask:
        """Whether gold, or a person outside the worker's group, can check each answer."""
        return (self.n_people[self.answers.item] > self.by_person) | self.is_tested

    @lazy
    def checked(self) -> Mask:
        """Whether anything can check each answer. Models and the content check only people."""
        is_person = ~self.evidence.team.is_model[self.answers.worker]
        by_others = (self.has_model | self.has_content)[self.answers.item]
        return self.checked_by_person | (is_person & by_others)

    def teaches(self, n_checked: Floats) -> Mask:
        """Return whether each answer counts toward what is learnt of its worker.

        Unchecked answers do once the worker has a record, since routing picks the checked ones by
        what they say. Before that, a run of one class would pass for guessing.
        """
        has_record = n_checked[self.answers.worker] >= TUNING.enough_overlap
        return has_record if has_record.all() else has_record | self.checked

    def teaching(self) -> Floats:
        """Return how much each answer counts toward that, given all the answers.

        Somebody who gives an option more often than the crowd may have chosen such items, as with
        a bulk label. So their unchecked answers count only up to the crowd's share.
        """
        counts, use = self.teaches(self.count(self.checked)), self.use
        unchecked = counts & self.by_person & ~self.checked
        if not unchecked.any():
            return counts.astype(np.float64)
        cell = self.decisions.worker * use.shape[1] + self.decisions.label
        given, spare = (
            np.bincount(cell, rows[self.source], self.answers.n_workers * use.size)
            for rows in (counts, unchecked)
        )
        given = given.reshape(-1, *use.shape)
        excess = (given - use * given.sum(axis=2, keepdims=True)) / np.maximum(1 - use, 1e-9)
        cut, most = (excess.ravel() / np.maximum(spare, 1))[cell], np.zeros(len(counts))
        np.maximum.at(most, np.arange(len(counts))[self.source], cut.clip(max=1))
        return counts - unchecked * most

    @lazy
    def use(self) -> Floats:
        """Each option's share of the items, by people's votes and gold: (decisions, options).

        The models' votes count as a few more items, however many there are.
        """
        space, gold = self.space, self.evidence.gold
        by_models = self._mean_votes(self.weight * self.by_model) + 1 / max(space.n_options, 1)
        n = by_models.sum(axis=1, keepdims=True)
        given = self._mean_votes(self.person_weight) + by_models / np.maximum(n / MODEL_ITEMS, 1)
        options = space.options(gold[gold != NONE])
        np.add.at(given, (np.arange(len(options)) % space.n_decisions, options), 1)
        shares: Floats = given / given.sum(axis=1, keepdims=True)
        return shares

    def _mean_votes(self, weight: Floats) -> Floats:
        """Sum each option's share of each item's votes: (decisions, options)."""
        n, k = self.space.n_decisions, self.space.n_options
        share = weight / np.maximum(self.per_item(weight), 1)[self.answers.item]
        cells = self.decisions.item % n * k + self.decisions.label
        return np.bincount(cells, share[self.source], n * k).reshape(n, k).astype(np.float64)

    @lazy
    def agreement(self) -> float:
        """How often two people make the same decision, on average; near 0 with few pairs."""
        same, _, n = self._pairs
        return same / (n + 1)

    @lazy
    def discord(self) -> float:
        """The logarithm of how many times people are shown to fall short of a weak agreement."""
        use, (_, credit, n) = self.use, self._pairs
        chance = float((use * self.space.credit(use)).sum() / len(use))
        # Kappa, with a few more items on which they agree as strangers do.
        extra, weak = TUNING.enough_overlap * len(use), TUNING.weak_agreement
        kappa = ((credit - n * chance) / max(1 - chance, 1e-9) + extra * KNOWS**2) / (n + extra)
        return float(np.log(weak / np.clip(kappa, TUNING.least_agreement, weak)))

    @lazy
    def _pairs(self) -> tuple[float, float, int]:
        """Sum over the decisions how often two people agree, and their credit from each other.

        On a scale, a near miss earns some. Last comes the number of decisions with two people.
        """
        tally = self.per_option(self.person_weight)
        n = np.rint(tally @ np.ones(tally.shape[1]))
        same, credit = (
            float(((np.einsum("ic,ic->i", tally, each) - n)[n > 1] / (n * (n - 1))[n > 1]).sum())
            for each in (tally, self.space.credit(tally))
        )
        return same, credit, int((n > 1).sum())

    def repeats(self, leader: Codes) -> tuple[Mask, Mask]:
        """Return whether each worker's leader answered the same item, and gave the same label."""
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
