"""Judges some items by their answers: the consensus, how sure it is, and each answer's marks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ds_widget._base.lazy import lazy
from ds_widget._base.questions import Label
from ds_widget._kinds.spans import chain, coverage
from ds_widget._kinds.spans.decoding import Found, decode
from ds_widget._kinds.spans.pieces import BEGINS, OUTSIDE, cut
from ds_widget._model.answers import NONE, Codes, Floats
from ds_widget._model.evidence import Evidence
from ds_widget._model.space import LabelSpace
from ds_widget._model.status import APART, VoteCounts
from ds_widget._model.tuning import TUNING
from ds_widget._model.votes import Votes
from ds_widget._model.workers import marks

MARKED = marks.N_MARKS  # how much an answer marks
PRESENT = marks.N_MARKS + 1  # how much its item is expected to have
FIGURES = {
    "precision": (marks.RIGHT, MARKED),
    "recall": (marks.RIGHT, PRESENT),
    "f1": (marks.RIGHT, marks.SIZE),
}

MODELS_TOGETHER = 1.5  # votes, since models make the same mistakes
# People share mistakes too, which agreement cannot show. On real names, a span that the chain gave
# a probability p was exactly right about SUREST * p ** DOUBT of the time.
SUREST, DOUBT = 0.92, 1.4


@dataclass(frozen=True, eq=False)
class SpanSpace(LabelSpace):
    """The labels that have been given. The list only grows, so it is shared and not copied."""

    labels: Sequence[Any]
    count: int

    is_one_class: ClassVar[bool] = False

    @property
    def n_labels(self) -> int:
        return self.count

    @property
    def n_decisions(self) -> int:
        """Each class is asked about, so an answer is whole only if it knew them all."""
        return self.n_classes

    def extends(self, earlier: LabelSpace) -> bool:
        if not isinstance(earlier, SpanSpace) or earlier.n_classes != self.n_classes:
            return False
        n = earlier.count
        return n <= self.count and (
            earlier.labels is self.labels or earlier.labels[:n] == self.labels[:n]
        )


class Learnt(NamedTuple):
    """What a fit knows of the workers."""

    habits: chain.Habits
    coverage: coverage.Coverage


def n_asked_of(votes: Votes) -> Codes:
    """Return how many classes there were when each answer was given."""
    n_asked = votes.answers.n_asked
    return np.full(len(votes.answers), votes.space.n_classes) if n_asked is None else n_asked


def tally_of(votes: Votes, n_workers: int) -> chain.Tally:
    """Cut the items by the answers that are given, and by their gold."""
    answers, gold, space = votes.answers, votes.evidence.gold, votes.space
    assert isinstance(space, SpanSpace)
    pinned = np.flatnonzero(gold != NONE)
    codes = [*answers.label.tolist(), *gold[pinned].tolist()]
    pieces = cut(np.append(answers.item, pinned), [space.labels[c] for c in codes], len(gold))
    of_models = np.maximum(votes.per_item(votes.weight * votes.by_model) / MODELS_TOGETHER, 1)
    weight = votes.weight / np.where(votes.by_model, of_models[answers.item], 1)
    voters = chain.Voters(
        np.append(answers.worker, np.full(len(pinned), NONE)),
        np.append(weight, np.ones(len(pinned))),
        np.append(n_asked_of(votes), np.full(len(pinned), space.n_classes)),
    )
    return chain.Tally(pieces, voters, n_workers, space.n_classes)


def vote_counts(votes: Votes) -> VoteCounts:
    """Return what the policy needs. Models alone finish no item."""
    n_labels = votes.per_item(votes.weight > 0).astype(np.intp)
    if not (is_whole := n_asked_of(votes) == votes.space.n_classes).all():  # only those are votes
        votes = Votes(replace(votes.evidence, answers=votes.answers.take(is_whole)))
    item = votes.answers.item[votes.by_person]
    labels = np.unique(np.stack([item, votes.answers.label[votes.by_person]]), axis=1)[0]
    return VoteCounts.plain(n_labels)._replace(
        n_votes=votes.n_votes,
        n_people=votes.n_people,
        has_model=votes.has_model,
        backed=votes.n_people > 0,
        dissent=APART * (np.bincount(labels, minlength=votes.answers.n_items) > 1),
    )


class SpanScores:
    """What the habits say of the items of some evidence. Arrays are (items,) unless they say."""

    def __init__(self, evidence: Evidence, learnt: Learnt, *, is_solo: bool = False) -> None:
        habits = self._habits = learnt.habits
        self._votes = Votes(evidence)
        self._tally = tally_of(self._votes, len(habits.moves) - 1)
        self._pieces, self._n_items = self._tally.pieces, len(evidence.gold)
        chained = chain.believe(self._tally, habits)
        self._belief = coverage.blended(self._tally, learnt.coverage, chained)
        self._is_gold = evidence.gold != NONE
        # Working alone, a person is taken at their word, but for their slips.
        self._doubted = np.where(is_solo & (self._votes.n_people == 1), TUNING.slips, 1)

    @lazy
    def found(self) -> Found:
        """The consensus. One person's answer is never overruled, but by gold or other people."""
        votes, pieces, item = self._votes, self._pieces, self._votes.answers.item
        is_lone = np.where(votes.n_people[item] > 0, votes.by_person, votes.weight > 0)
        is_lone &= (votes.per_item(is_lone)[item] == 1) & ~self._is_gold[item]
        cells = np.append(is_lone, np.ones(self._is_gold.sum(), bool))[pieces.answer]
        # What only an excluded worker marked is no span.
        is_marked = self._tally.matrix @ (self._tally.move != OUTSIDE) > 0
        settled = np.where(is_marked, NONE, 0)
        settled[pieces.piece[cells]] = self._said[cells]
        return decode(pieces, self._belief, settled)

    def labels(self) -> list[Label]:
        """Return each item's coded spans."""
        found = self.found
        spans = list(zip(*(part.tolist() for part in found[1:4]), strict=True))
        return [tuple(own) for own in self._by_item(spans)]

    def probabilities(self) -> list[tuple[float, ...]]:
        """Return, for each item, the probability that each span has the right ends and class."""
        stated = 1 - self._doubted[self.found.item] * (1 - self._stated)
        return [tuple(own) for own in self._by_item(stated.tolist())]

    def certainty(self) -> tuple[Floats, Floats, Floats]:
        """Return the sureness and the confidence of the least sure part, and the chance of all.

        The parts are each span, each piece that was left out, and that nobody missed a span.
        """
        found, pieces, votes = self.found, self._pieces, self._votes
        left = ~found.is_marked & (self._tally.matrix @ (self._tally.move != OUTSIDE) > 0)
        rightly_left = self._belief.states[left, 0]
        begun = self._habits.misses()
        misses = np.log(begun[np.minimum(votes.answers.worker, len(begun) - 1)])
        none_missed = 1 - np.exp(votes.per_item(votes.weight * misses)) / 2
        item = np.append(found.item, pieces.item[left])
        sureness, confidence, chance = none_missed, none_missed.copy(), none_missed.copy()
        np.minimum.at(sureness, item, np.append(found.probability, rightly_left))
        np.minimum.at(confidence, item, np.append(self._stated, rightly_left))
        np.multiply.at(chance, item, np.append(self._stated, rightly_left))
        confidence, chance = 1 - self._doubted * (1 - np.stack([confidence, chance]))
        for figure in (sureness, confidence, chance):
            figure[self._is_gold] = 1
        return sureness, confidence, chance

    def vote_counts(self) -> VoteCounts:
        """Return who has answered."""
        return vote_counts(self._votes)

    def marks(self, unit: float) -> marks.AnswerStats:
        """Return the answers' marks. They go by characters, of which `unit` count as one span."""
        votes, pieces, k = self._votes, self._pieces, self._habits.n_classes
        n, states = len(votes.answers), self._belief.states
        own = pieces.answer < n
        answer, piece, given = pieces.answer[own], pieces.piece[own], pieces.given[own]
        length, is_marked = (pieces.end - pieces.start)[piece] / unit, given != NONE

        def total(values: Any) -> Floats:
            return np.bincount(answer, length * values, n).astype(np.float64)

        asked = np.arange(k) < n_asked_of(votes)[answer, None]
        by_class = (states[:, 1 : 1 + k] + states[:, 1 + k :])[piece] * asked
        found, present = marks.blank(n, 2), by_class.sum(axis=1)
        found[MARKED], found[PRESENT] = total(is_marked), total(present)
        right = by_class[np.arange(len(given)), given]
        found[marks.RIGHT] = total(is_marked * right)
        found[marks.SIZE] = (found[MARKED] + found[PRESENT]) / 2
        found[marks.DOUBT] = total(present * (1 - present)) / 4

        # For the flags, an item is one decision, as right as its F1 score against the others.
        others = self._others(answer, piece, given) * asked
        theirs = total(others.sum(axis=1))
        agreed = 2 * total(is_marked * others[np.arange(len(given)), given])
        lift = agreed / np.maximum(found[MARKED] + theirs, 1e-9)
        ideal = total((others**2).sum(axis=1)) / np.maximum(theirs, 1e-9)
        luck = TUNING.guess_skill * (1 - TUNING.guess_skill) * ideal**2
        found[marks.LIFT], found[marks.IDEAL] = lift, ideal
        found[marks.LIFT_SQUARED] = np.maximum(lift**2, luck)
        found[marks.AGREED], found[marks.SHARP] = (1 + lift) / 2, (1 + ideal) / 2
        is_model = votes.evidence.team.is_model[votes.answers.worker]
        return marks.kept(found, votes.checked, votes.checked_by_person, votes.is_tested, is_model)

    def _others(self, answer: Codes, piece: Codes, given: Codes) -> Floats:
        """Return the share of the other people who gave each class, or gold: (cells, classes)."""
        votes, pieces, k = self._votes, self._pieces, self._habits.n_classes
        own = (given[:, None] == np.arange(k)) * votes.person_weight[answer, None]
        everybody = np.zeros((len(pieces), k))
        np.add.at(everybody, piece, own)
        rest = votes.n_people[votes.answers.item] - votes.person_weight
        others: Floats = (everybody[piece] - own) / np.maximum(rest, 1)[answer, None]
        tested, states = votes.is_tested[answer], self._belief.states
        others[tested] = states[piece[tested], 1 : 1 + k] + states[piece[tested], 1 + k :]
        return others

    @lazy
    def _said(self) -> Codes:
        return chain.states_of(self._pieces.move, self._pieces.given, self._habits.n_classes)

    @lazy
    def _stated(self) -> Floats:
        found = self.found
        return np.where(self._is_gold[found.item], 1, SUREST * found.probability**DOUBT)

    def _by_item(self, values: list[Any]) -> list[list[Any]]:
        ends = np.bincount(self.found.item, minlength=self._n_items).cumsum().tolist()
        return [values[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def span_length(tally: chain.Tally) -> float:
    """Return the mean length of the spans that were given, in characters."""
    pieces = tally.pieces
    marked = (pieces.end - pieces.start)[pieces.piece[pieces.move != OUTSIDE]].sum()
    return float((marked + 10) / ((pieces.move == BEGINS).sum() + 1))
