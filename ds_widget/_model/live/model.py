"""The `Estimate` of every kind whose labels are decisions among a few options."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ds_widget._base.growing import roomy
from ds_widget._base.policy import Policy
from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.arrays import add_rows, blocks, one_hot
from ds_widget._model.beliefs import over_difficulty
from ds_widget._model.calibration import Correction, stated
from ds_widget._model.content_prior import ContentPrior
from ds_widget._model.evidence import Evidence
from ds_widget._model.fit import Fit
from ds_widget._model.index import AnswerIndex
from ds_widget._model.live import forecast
from ds_widget._model.live.steps import OnlineScorer
from ds_widget._model.scoring import BLOCK, ItemScores
from ds_widget._model.space import LabelSpace
from ds_widget._model.status import VoteCounts, statuses
from ds_widget._model.team import Team
from ds_widget._model.tuning import KNOWS, TUNING
from ds_widget._model.workers.marks import BY_PERSON, CHECKED, RIGHT, SIZE, AnswerStats
from ds_widget._model.workers.ratings import History, Reliability
from ds_widget._model.workers.record import WorkerRecords

MAX_RIVALS = 10_000  # pairs of options; with more, comparing them all costs more than it tells
_AT_ONCE = 1 << 20  # items * classes
FEW_PEOPLE = 20  # people's answers count as at least one in so many, when a fit is timed


class _ItemTable(NamedTuple):
    """Arrays with a row for each item. From `n_labels` on, they are the `VoteCounts`."""

    agreed: Floats  # as `Fit.probabilities`
    stated: Floats
    confidence: Floats
    sureness: Floats
    rivals: Codes  # the least sure decision and its two likeliest options as one code, or NONE
    status: Codes
    n_labels: Codes
    n_votes: Codes
    n_people: Codes
    has_model: Mask
    backed: Mask
    spread: Codes
    dissent: Codes
    n_effective: Floats


class LiveModel:
    """A fit, and one online step for each change since, at a cost that does not grow.

    A step judges the changed item again and replaces what it adds to its workers' counts. Its
    probabilities, status and marks follow when something is next read. Other items stay as the fit
    left them. An audit's `correction` changes what is stated, and never feeds back into the counts.

    Beyond `Estimate`, it has what is by class: `probabilities` and the confusion matrices.
    """

    def __init__(self, fit: Fit, policy: Policy, correction: Correction | None = None) -> None:
        self.fit, self.policy, self.correction = fit, policy, correction
        self._scorer = OnlineScorer(fit.evidence, fit.parameters, fit.belief)
        self.n_changes = self._n_people_changes = 0  # since the fit
        self._n_people_answers = int(fit.votes.n_people.sum())
        items, space = np.arange(self.index.n_items), self.space
        self._items = self._whole_table(fit.probabilities, fit.votes.take(items))
        self._records = WorkerRecords(self.index, fit.marks, space.n_options, space.figures)
        self._unpublished: set[int] = set(items.tolist() if correction else ())
        self._reliability: Reliability | None = None
        self._published()

    # What it was given

    @property
    def space(self) -> LabelSpace:
        return self._scorer.given.space

    @property
    def index(self) -> AnswerIndex:
        return self._scorer.index

    @property
    def team(self) -> Team:
        return self._scorer.given.team

    @property
    def gold(self) -> Codes:
        return self._scorer.given.gold

    @property
    def content(self) -> ContentPrior | None:
        return self.fit.content

    # The items

    @property
    def votes(self) -> VoteCounts:
        return VoteCounts._make(self._published()[6:]).take(slice(self.index.n_items))

    @property
    def n_labels(self) -> Codes:
        return self._published().n_labels[: self.index.n_items]

    @property
    def status(self) -> Codes:
        return self._published().status[: self.index.n_items]

    @property
    def sureness(self) -> Floats:
        return self._published().sureness[: self.index.n_items]

    @property
    def confidence(self) -> Floats:
        """The probability of each item's least sure decision."""
        return self._published().confidence[: self.index.n_items]

    def probabilities(self) -> Floats:
        """Return the probabilities (items, classes)."""
        return self._published().stated[: self.index.n_items]

    def chance_right(self) -> Floats:
        if self.space.n_decisions == 1:
            return self.confidence
        chance: Floats = self._by_decision(self.probabilities()).max(axis=2).prod(axis=1)
        return chance

    # Routing

    def doubt(self) -> Floats:
        doubt = self.space.doubt(self.probabilities(), self.confidence, self.votes.spread)
        return np.where(self.n_labels > 0, doubt, 1 - 1 / max(self.space.n_options, 2))

    def gain(self, worker: int | None) -> Floats:
        """A person helps as far as they can tell an item's two likeliest options apart."""
        gain, space = self.doubt(), self.space
        known = worker is not None and worker < self.index.n_workers and self.team.people[worker]
        if known and space.n_decisions * space.n_options**2 <= MAX_RIVALS:
            confusion = forecast.confusions(self._scorer, np.array([worker]))[0]
            gain *= forecast.sharpness(confusion).take(self._items.rivals[: len(gain)], mode="wrap")
        return gain

    def far_apart(self, items: Codes) -> Mask:
        return self.votes.spread[items] > self.space.near_miss(self.policy.tolerance)

    def answers_to_finish(self, items: Codes, least: Codes, most: Codes) -> Codes:
        table = self._published()
        start = (table.stated if self.correction else table.agreed)[items]
        return forecast.simulate(self._scorer, self.policy, start, least, most)

    # The workers

    def reliability(self) -> Reliability:
        self._published()
        if self._reliability is None:
            partner = self._scorer.parameters.copying.partners()
            self._reliability = self._records.reliability(self.team, partner)
        return self._reliability

    def history(self, workers: Sequence[int] | None = None) -> History:
        self._published()
        chosen = np.array(range(self.index.n_workers) if workers is None else workers, np.intp)
        return self._records.history(self.team, self._scorer.parameters.copying.partners(), chosen)

    def overlap(self, workers: Mask | int) -> tuple[int, int]:
        self._published()
        known = slice(self.index.n_workers)
        given, checked = self.index.by_worker.size[known], self._scorer.n_checked_by_person[known]
        return int(given[workers].sum()), int(checked[workers].sum())

    def is_suspect(self, worker: int) -> bool:
        self._published()
        return self._records.is_suspect(worker)

    def partners(self, worker: int) -> Codes:
        group, copying = self.team.group, self._scorer.parameters.copying
        codes, leader = np.arange(len(group)), np.where(copying.flagged, copying.leader, NONE)
        alike = (group == group[worker]) | (leader == worker) | (codes == leader[worker])
        return codes[alike & (codes != worker) & (group[worker] != NONE)]

    def confusion_counts(self, workers: Sequence[int] | Codes) -> Floats:
        """Sum the expected counts of some workers' answers that can be checked."""
        return self.space.confusion_table(self._confusion_counts(workers))

    def confusion_of(self, worker: int) -> Floats:
        """Return a worker's confusion matrix. An empty row shows a stranger."""
        use = self._scorer.parameters.prior.use
        stranger = KNOWS * np.eye(use.shape[1]) + (1 - KNOWS) * use[:, None]
        counts = self._confusion_counts([worker]) + stranger
        return self.space.confusion_table(counts / counts.sum(axis=2, keepdims=True))

    def _confusion_counts(self, workers: Sequence[int] | Codes) -> Floats:
        """Return (decisions, true, given)."""
        self._published()
        index, belief, space = self.index, self._scorer.belief, self.space
        n, k = space.n_decisions, space.n_options
        rows = index.by_worker.gather(np.asarray(workers, np.intp))[0]
        rows, counts = rows[self._records.marks[rows, CHECKED] > 0], np.zeros((n, k, k))
        for part in blocks(len(rows), belief.shape[1], BLOCK):
            given = space.split(index.answers_in(rows[part]))[1]
            own = belief.reshape(len(belief) * n, -1).take(given.item, 0)
            add_rows(counts, given.item % n * k + given.label, over_difficulty(own, k))
        return counts.swapaxes(1, 2)

    # Changes

    @property
    def behind(self) -> bool:
        return self.n_changes > 0 or not self.fit.complete

    @property
    def fit_is_due(self) -> bool:
        """It is due after a share of the answers, which keeps the cost for each answer flat."""
        n, growth = len(self.fit.evidence.answers), TUNING.refit_growth
        by_people = growth * max(self._n_people_answers, n / FEW_PEOPLE)
        return self.n_changes > growth * n or self._n_people_changes > by_people

    def set_policy(self, policy: Policy) -> None:
        if policy != self.policy:
            self.policy = policy
            agreed = self._published().agreed[: self.index.n_items]
            self._items = self._whole_table(agreed, self.votes)

    def set_space(self, space: LabelSpace) -> None:
        """Take the question's labels again, once an answer or gold has added one."""
        self._scorer.set_space(space)

    def grow(self, n_items: int, team: Team) -> None:
        self._unpublished.update(range(self.index.n_items, n_items))
        self._items = _ItemTable._make(roomy(column, n_items) for column in self._items)
        self._reliability = None
        self._scorer.grow(n_items, team)

    def answer(self, item: int, worker: int, label: int) -> None:
        if self._change(item, worker, label):
            self._scorer.step(ItemScores(self._scorer, np.array([item])))
            self._unpublished.add(item)

    def set_gold(self, item: int, label: int, *, reviewed: bool = False) -> None:
        if (were_reviewed := self._scorer.given.reviewed) is not None:
            were_reviewed[item] = reviewed
        self.answer(item, NONE, label)

    def catch_up(self, evidence: Evidence, changes: Codes) -> None:
        """Take all the `changes` from the fit's evidence to this, with one step for each item."""
        self.set_space(evidence.space)
        self.grow(evidence.answers.n_items, evidence.team)
        if (reviewed := self._scorer.given.reviewed) is not None and evidence.reviewed is not None:
            reviewed[: len(evidence.reviewed)] = evidence.reviewed
        for change in changes.tolist():
            self._change(*change)
        for scores in self._scorer.scores(np.unique(changes[:, 0])):
            self._scorer.step(scores)
            self._unpublished.update(scores.items.tolist())

    def _change(self, item: int, worker: int, label: int) -> bool:
        """Store an answer, or gold for the worker NONE. Say whether anything has changed."""
        if worker == NONE:
            changed, self.gold[item] = self.gold.item(item) != label, label
        elif changed := not self._scorer.holds(row := self.index.find(item, worker), label):
            if row != NONE:
                self._set_marks(np.array([row]), np.zeros_like(self._records.marks[:1]))
                self._scorer.remove(row)
            if label != NONE:
                self._scorer.add(item, worker, label)
                self._records.marks = roomy(self._records.marks, self.index.n_rows)
        self.n_changes += changed
        self._n_people_changes += changed and (worker == NONE or not self.team.is_model[worker])
        return changed

    # From scores to what is read

    def _published(self) -> _ItemTable:
        """Return the table of items, with those that have changed scored again."""
        if self._unpublished:
            if np.may_share_memory(self._items.agreed, self.fit.probabilities):
                self._items = self._items._replace(agreed=self._items.agreed.copy())
            for scores in self._scorer.scores(np.array(sorted(self._unpublished))):
                items, agreed = scores.items, self._probabilities(scores)
                new = self._table(agreed, scores.vote_counts(agreed), self.gold[items])
                for column, part in zip(self._items, new, strict=True):
                    column[items] = part
                self._set_marks(scores.rows, self._marks(scores, new))
            self._unpublished, self._reliability = set(), None
        return self._items

    def _probabilities(self, scores: ItemScores) -> Floats:
        return scores.probabilities()

    def _stated(self, agreed: Floats, votes: VoteCounts, gold: Codes) -> Floats:
        """Return the probabilities to state. Working alone, a person is taken at their word."""
        space = self.space
        by_class = stated(agreed.copy(), votes, space, self._scorer.parameters)
        if self.correction:
            free = (gold == NONE) & (votes.n_labels > 0)
            by_class[free] = space.by_class(self.correction.apply(space.by_option(by_class[free])))
        elif self.policy.is_solo and (theirs := (votes.n_people == 1) & votes.backed).any():
            by_option = space.by_option(by_class[theirs])
            word = one_hot(by_option.argmax(axis=1), space.n_options)
            by_class[theirs] = space.by_class(word + TUNING.slips * (by_option - word))
        return by_class

    def _whole_table(self, agreed: Floats, votes: VoteCounts) -> _ItemTable:
        """Return the table of all items, in blocks where whole temporaries would be large."""
        parts = blocks(len(agreed), agreed.shape[1], _AT_ONCE)
        if len(parts) <= 1:
            return self._table(agreed, votes, self.gold)
        columns: list[Any] = []
        for part in parts:
            new = self._table(agreed[part], votes.take(part), self.gold[part])[1:]
            columns = columns or [np.empty((len(agreed), *c.shape[1:]), c.dtype) for c in new]
            for column, values in zip(columns, new, strict=True):
                column[part] = values
        return _ItemTable(agreed, *columns)

    def _table(self, agreed: Floats, votes: VoteCounts, gold: Codes) -> _ItemTable:
        space, by_class = self.space, self._stated(agreed, votes, gold)
        n, k, rows = space.n_decisions, space.n_options, np.arange(len(gold))
        # What an audit has measured takes the place of what agreement suggests.
        sureness = space.sureness(
            space.by_option(by_class if self.correction else agreed), self.policy.tolerance
        )
        sureness = sureness.reshape(-1, n)
        decision = sureness.argmin(axis=1)
        rest = self._by_decision(by_class)[rows, decision]
        best = rest.argmax(axis=1)
        confidence, rest[rows, best] = rest[rows, best], -1
        rivals = np.where(votes.n_labels > 0, (decision * k + best) * k + rest.argmax(axis=1), NONE)
        status = statuses(least := sureness[rows, decision], votes, gold, self.policy)
        return _ItemTable(agreed, by_class, confidence, least, rivals, status, *votes)

    def _by_decision(self, by_class: Floats) -> Floats:
        space = self.space
        return space.by_option(by_class).reshape(len(by_class), space.n_decisions, space.n_options)

    def _marks(self, scores: ItemScores, table: _ItemTable) -> AnswerStats:
        if self.correction is None:
            return scores.marks(table.agreed)
        marks, credit = scores.marks(table.stated, self.correction.reliance), self.correction.credit
        answers = scores.votes.answers
        earned = np.append(credit, 0)[np.minimum(answers.worker, len(credit))]  # none if new
        marks[:, RIGHT] += marks[:, SIZE] * earned * (self.gold[scores.items] == NONE)[answers.item]
        return marks

    def _set_marks(self, rows: Codes, marks: AnswerStats) -> None:
        change, worker = marks - self._records.marks[rows], self.index.worker[rows]
        np.add.at(self._scorer.n_checked, worker, change[:, CHECKED].astype(np.float64))
        np.add.at(self._scorer.n_checked_by_person, worker, change[:, BY_PERSON].astype(np.float64))
        self._records.set(rows, marks)
