"""The `Estimate` of spans: habits from the latest fit, and each changed item judged again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ds_widget._base.growing import roomy
from ds_widget._base.lazy import lazy
from ds_widget._base.policy import Policy
from ds_widget._base.questions import Label
from ds_widget._kinds.modelling import Consensus
from ds_widget._kinds.spans import chain, coverage
from ds_widget._kinds.spans.scoring import (
    FIGURES,
    PRESENT,
    Learnt,
    SpanScores,
    SpanSpace,
    span_length,
    tally_of,
    vote_counts,
)
from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.em import OnRound
from ds_widget._model.evidence import Evidence
from ds_widget._model.index import AnswerIndex
from ds_widget._model.own_fit import OwnFit, UnaidedLabels
from ds_widget._model.space import LabelSpace
from ds_widget._model.status import VoteCounts, statuses
from ds_widget._model.team import Team
from ds_widget._model.tuning import TUNING
from ds_widget._model.votes import Votes
from ds_widget._model.workers.marks import BY_PERSON
from ds_widget._model.workers.ratings import History, Reliability
from ds_widget._model.workers.record import WorkerRecords

BLOCK = 500  # items that are judged at a time
_FEW = 20  # labels, which are found sooner by a search than by indexing all that were given


@dataclass(frozen=True)
class SpanFit(OwnFit):
    """The workers' habits, as learnt from some evidence."""

    evidence: Evidence
    learnt: Learnt
    span_length: float
    complete: bool = True
    content: None = None

    @classmethod
    def of(cls, evidence: Evidence, on_round: OnRound | None = None) -> "SpanFit":
        tally = tally_of(Votes(evidence), evidence.answers.n_workers)
        return cls(
            evidence, Learnt(chain.fit(tally, on_round), coverage.fit(tally)), span_length(tally)
        )

    @lazy
    def votes(self) -> VoteCounts:
        """Who had answered each item."""
        return vote_counts(Votes(self.evidence))

    @lazy
    def without_gold(self) -> tuple[Codes, SpanScores]:
        """The items that have gold, and what their answers alone say."""
        is_gold = self.evidence.gold != NONE
        own = self.evidence.on(is_gold)
        return np.flatnonzero(is_gold), SpanScores(
            replace(own, gold=np.full_like(own.gold, NONE)), self.learnt
        )

    def unaided_labels(self, space: LabelSpace) -> UnaidedLabels:
        assert isinstance(space, SpanSpace)
        labels, chance = self._unaided
        everywhere = np.ones(len(labels), bool)
        return UnaidedLabels(*among(labels, space.labels[: space.count], everywhere), chance)

    @lazy
    def _unaided(self) -> tuple[list[Label], Floats]:
        evidence = replace(self.evidence, gold=np.full_like(self.evidence.gold, NONE))
        scores = SpanScores(evidence, self.learnt)
        return scores.labels(), scores.certainty()[2]

    def estimate(self, policy: Policy) -> "SpanEstimate":
        return SpanEstimate(self, policy)


class _Certainty(NamedTuple):
    sureness: Floats
    confidence: Floats
    chance_right: Floats


class SpanEstimate:
    """A change costs one pass over its item, when something is next read."""

    content = None

    def __init__(self, fit: SpanFit, policy: Policy) -> None:
        given, n = fit.evidence, fit.evidence.answers.n_items
        self.fit, self.policy, self.n_changes = fit, policy, 0
        self.index = AnswerIndex(given.answers)
        reviewed = np.zeros(n, bool) if given.reviewed is None else given.reviewed.copy()
        self._given = replace(given, gold=given.gold.copy(), reviewed=reviewed)
        self._labels: list[Label] = [()] * n
        self._probabilities: list[tuple[float, ...]] = [()] * n
        self._certainty = _Certainty(*np.zeros((3, n)))
        self._votes = VoteCounts._make(c.copy() for c in VoteCounts.plain(np.zeros(n, np.intp)))
        self._status = np.zeros(n, np.intp)
        blank = np.zeros((len(given.answers), PRESENT + 1), np.float32)
        self._records = WorkerRecords(self.index, blank, 2, FIGURES)
        self._reliability: Reliability | None = None
        self._stale = set(range(n))
        self._refresh()

    # What it was given

    @property
    def space(self) -> LabelSpace:
        return self._given.space

    @property
    def team(self) -> Team:
        return self._given.team

    @property
    def gold(self) -> Codes:
        return self._given.gold[: self.index.n_items]

    # The items

    def labels(self, items: Codes) -> list[Label]:
        """Return the coded spans of some items."""
        self._refresh()
        return [self._labels[item] for item in items.tolist()]

    def span_probabilities(self, items: Codes) -> list[tuple[float, ...]]:
        """Return the probability of each of those spans."""
        self._refresh()
        return [self._probabilities[item] for item in items.tolist()]

    @property
    def votes(self) -> VoteCounts:
        return self._votes.take(self._refresh())

    @property
    def n_labels(self) -> Codes:
        return self.votes.n_labels

    @property
    def status(self) -> Codes:
        return self._status[self._refresh()]

    @property
    def sureness(self) -> Floats:
        return self._certainty.sureness[self._refresh()]

    @property
    def confidence(self) -> Floats:
        return self._certainty.confidence[self._refresh()]

    def chance_right(self) -> Floats:
        return self._certainty.chance_right[self._refresh()]

    # Routing

    def doubt(self) -> Floats:
        return np.minimum(1 - self.sureness, 0.5)

    def gain(self, worker: int | None) -> Floats:
        return self.doubt()

    def far_apart(self, items: Codes) -> Mask:
        return np.zeros(len(items), bool)

    def answers_to_finish(self, items: Codes, least: Codes, most: Codes) -> Codes:
        """Each answer is taken to leave as much of the doubt as a worker leaves of the spans."""
        missed = min(self.fit.learnt.habits.misses()[-1], 0.9)
        left = (1 - min(self.policy.target, 0.9999)) / np.maximum(1 - self.sureness[items], 1e-9)
        needed = np.ceil(np.log(left) / np.log(missed)).astype(np.intp)
        return np.minimum(np.maximum(needed, np.maximum(least, 1)), most)

    # The workers

    def reliability(self) -> Reliability:
        self._refresh()
        if self._reliability is None:
            self._reliability = self._records.reliability(self.team, self._nobody())
        return self._reliability

    def history(self, workers: Sequence[int] | None = None) -> History:
        self._refresh()
        chosen = np.array(range(self.index.n_workers) if workers is None else workers, np.intp)
        return self._records.history(self.team, self._nobody(), chosen)

    def overlap(self, workers: Mask | int) -> tuple[int, int]:
        self._refresh()
        codes = np.atleast_1d(np.arange(self.index.n_workers)[workers])
        rows = self.index.by_worker.gather(codes)[0]
        return len(rows), int(self._records.marks[rows, BY_PERSON].sum())

    def is_suspect(self, worker: int) -> bool:
        self._refresh()
        return self._records.is_suspect(worker)

    def partners(self, worker: int) -> Codes:
        group = self.team.group
        codes = np.flatnonzero((group == group[worker]) & (group != NONE))
        return codes[codes != worker]

    def _nobody(self) -> Codes:
        """Spans have no test for copying."""
        return np.full(self.index.n_workers, NONE)

    # Changes

    @property
    def behind(self) -> bool:
        return self.n_changes > 0

    @property
    def fit_is_due(self) -> bool:
        return self.n_changes > TUNING.refit_growth * len(self.fit.evidence.answers)

    def set_policy(self, policy: Policy) -> None:
        if policy != self.policy:
            self._stale.update(range(self.index.n_items * (policy.is_solo != self.policy.is_solo)))
            self.policy = policy
            self.status[:] = statuses(self.sureness, self.votes, self.gold, policy)

    def set_space(self, space: LabelSpace) -> None:
        self._given, self.index.n_classes = replace(self._given, space=space), space.n_labels

    def grow(self, n_items: int, team: Team) -> None:
        new, given = range(self.index.n_items, n_items), self._given
        assert given.reviewed is not None
        gold, reviewed = roomy(given.gold, n_items), roomy(given.reviewed, n_items)
        gold[new.start : new.stop] = NONE
        self._given = replace(given, gold=gold, reviewed=reviewed, team=team)
        self._labels += [()] * len(new)
        self._probabilities += [()] * len(new)
        self._certainty = _Certainty._make(roomy(column, n_items) for column in self._certainty)
        self._votes = VoteCounts._make(roomy(column, n_items) for column in self._votes)
        self._status, self._reliability = roomy(self._status, n_items), None
        self.index.grow(n_items, len(team.group))
        self._stale.update(new)

    def answer(self, item: int, worker: int, label: int) -> None:
        row = self.index.find(item, worker)
        n_classes, n_asked = self.space.n_classes, self.index.n_asked
        is_whole = row == NONE or n_asked is None or n_asked[row] == n_classes
        if is_whole and label == (NONE if row == NONE else self.index.label[row]):
            return
        if row != NONE:
            self._records.set(np.array([row]), np.zeros_like(self._records.marks[:1]))
            self.index.remove(row)
        if label != NONE:
            self.index.add(item, worker, label, n_classes)
            self._records.marks = roomy(self._records.marks, self.index.n_rows)
        self._changed(item)

    def set_gold(self, item: int, label: int, *, reviewed: bool = False) -> None:
        assert self._given.reviewed is not None
        self._given.gold[item], self._given.reviewed[item] = label, reviewed
        self._changed(item)

    def catch_up(self, evidence: Evidence, changes: Codes) -> None:
        self.set_space(evidence.space)
        self.grow(evidence.answers.n_items, evidence.team)
        for item, worker, label in changes.tolist():
            if worker == NONE:
                reviewed = evidence.reviewed is not None and bool(evidence.reviewed[item])
                self.set_gold(item, label, reviewed=reviewed)
            else:
                self.answer(item, worker, label)

    def _changed(self, item: int) -> None:
        self._stale.add(item)
        self.n_changes += 1

    def _refresh(self) -> slice:
        """Judge the items that have changed, and return the rows that are in use."""
        stale = np.array(sorted(self._stale), np.intp)
        for start in range(0, len(stale), BLOCK):
            self._judge(stale[start : start + BLOCK])
        self._stale.clear()
        return slice(self.index.n_items)

    def _judge(self, items: Codes) -> None:
        rows, answers = self.index.answers_on(items)
        scores = SpanScores(
            self._given.with_answers(answers, items), self.fit.learnt, is_solo=self.policy.is_solo
        )
        found = zip(items.tolist(), scores.labels(), scores.probabilities(), strict=True)
        for item, label, chances in found:
            self._labels[item], self._probabilities[item] = label, chances
        certainty, votes = scores.certainty(), scores.vote_counts()
        for column, part in zip(
            (*self._certainty, *self._votes), (*certainty, *votes), strict=True
        ):
            column[items] = part
        self._status[items] = statuses(certainty[0], votes, self._given.gold[items], self.policy)
        self._records.set(rows, scores.marks(self.fit.span_length))
        self._reliability = None


def among(found: list[Label], given: Sequence[Label], labelled: Mask) -> Consensus:
    """Return some labels by their places in the list of those given, which grows by any others."""
    labels = list(given)
    if len(found) <= _FEW:
        labels += [label for label in dict.fromkeys(found) if label not in labels]
        codes = list(map(labels.index, found))
    else:
        places = {label: code for code, label in enumerate(labels)}
        codes = [places.setdefault(label, len(places)) for label in found]
        labels = list(places)
    return Consensus(np.where(labelled, np.array(codes, np.intp), NONE), labels)
