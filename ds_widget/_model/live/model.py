"""The live model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ds_widget._base.growing import roomy
from ds_widget._base.policy import Policy
from ds_widget._base.records import Status
from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.arrays import add_rows, blocks
from ds_widget._model.beliefs import by_class
from ds_widget._model.evidence import Evidence, Team
from ds_widget._model.fit import Fit
from ds_widget._model.live.workers import History, WorkerMarks
from ds_widget._model.scoring import BLOCK, ItemScores, Scorer
from ds_widget._model.status import VoteCounts, statuses
from ds_widget._model.tuning import TUNING
from ds_widget._model.workers.marks import CHECKED, VOUCHED
from ds_widget._model.workers.ratings import Ratings, Reliability


class _ItemTable(NamedTuple):
    """Arrays with a row for each item. The last six are the `VoteCounts`."""

    probabilities: Floats
    confidence: Floats
    rivals: Codes
    status: Codes
    n_labels: Codes
    n_votes: Codes
    n_people: Codes
    has_model: Mask
    backed: Mask
    spread: Codes


class LiveModel(Scorer):
    """A fit, and one online step for each change since, at a cost that does not grow.

    A step judges the changed item again and replaces what it adds to its workers' counts
    (equation 7). Its probabilities, status and marks follow when something is next read. Other
    items stay as the fit left them. The arrays that are returned are views: do not write to them.

    Routing, serving and the tables read every kind of question through this class.
    """

    ratings = Ratings

    def __init__(self, fit: Fit, policy: Policy) -> None:
        super().__init__(fit.evidence, fit.parameters, fit.belief.copy())
        self.fit, self.policy, self.n_classes = fit, policy, fit.probabilities.shape[1]
        self.n_changes = self._n_people_changes = 0  # since the fit
        self._n_people_answers = int(fit.votes.n_people.sum())
        votes = fit.votes.take(np.arange(len(self.gold)))
        self._items = self._table(fit.probabilities.copy(), votes, self.gold)  # gains spare rows
        self._marks = WorkerMarks(self, fit.marks, self.ratings)
        self._unpublished: set[int] = set()
        self._reliability: Reliability | None = None

    # The items

    @property
    def n_answers(self) -> int:
        """The number of current answers, those of excluded workers too."""
        return len(self.index)

    @property
    def votes(self) -> VoteCounts:
        """Who has answered each item."""
        return VoteCounts._make(self._published()[4:]).take(slice(self.index.n_items))

    @property
    def n_labels(self) -> Codes:
        """Each item's answers, but for those of excluded workers."""
        return self._published().n_labels[: self.index.n_items]

    @property
    def confidence(self) -> Floats:
        """The probability of each item's best class."""
        return self._published().confidence[: self.index.n_items]

    @property
    def rivals(self) -> Codes:
        """Each item's two likeliest classes, as best * classes + second, or NONE."""
        return self._published().rivals[: self.index.n_items]

    @property
    def status(self) -> Codes:
        """Each item's `Status` under the policy."""
        return self._published().status[: self.index.n_items]

    @property
    def done_by_models(self) -> Mask:
        """Whether each item is done though no person has answered it."""
        return (self.status == Status.DONE) & (self.votes.n_people == 0)

    def chance_right(self) -> Floats:
        """Return the probability that each item's label is right."""
        return self.confidence

    def probabilities(self) -> Floats:
        """Return the class probabilities (items, classes)."""
        return self._published().probabilities[: self.index.n_items]

    # The workers

    def reliability(self) -> Reliability:
        """Return every worker as they are rated now."""
        self._published()
        if self._reliability is None:
            self._reliability = self._marks.reliability()
        return self._reliability

    def history(self, workers: Sequence[int] | None = None) -> History:
        """Return the ratings over time of some workers, or of all."""
        self._published()
        chosen = np.array(range(self.index.n_workers) if workers is None else workers, np.intp)
        return self._marks.history(chosen)

    def confusion_counts(self, workers: Sequence[int] | Codes) -> Floats:
        """Sum the expected counts (true, given) of some workers' answers that can be checked."""
        self._published()
        index, counts = self.index, np.zeros((self.n_classes, self.n_classes))
        rows = index.by_worker.gather(np.asarray(workers, np.intp))[0]
        rows = rows[self._marks.marks[rows, CHECKED] > 0]
        for part in blocks(len(rows), self.n_classes, BLOCK):
            belief = by_class(self.belief.take(index.item[rows[part]], 0), self.n_classes)
            add_rows(counts, index.label[rows[part]], belief)
        return counts.T

    def confusion_of(self, worker: int) -> Floats:
        """Return a worker's confusion matrix (true, given). An empty row shows a stranger."""
        stranger = 1 + TUNING.stranger_skill * self.n_classes * np.eye(self.n_classes)
        confusion = self.confusion_counts([worker])
        confusion += TUNING.rating_answers * stranger / stranger.sum(axis=1, keepdims=True)
        return confusion / confusion.sum(axis=1, keepdims=True)

    def likelihoods_of(self, worker: int) -> Floats:
        """Return P(given | true) on an ordinary item, as the model reads it: (true, given)."""
        given = np.arange(self.n_classes)
        who = np.full(self.n_classes, worker)
        return self.counts.likelihoods(self.parameters.workers, who, given).T[given]

    def overlap(self, workers: Mask | int) -> tuple[int, int]:
        """Count some workers' answers, and those of them that a person or gold can check."""
        self._published()
        known = slice(self.index.n_workers)
        given, vouched = self.index.by_worker.size[known], self.n_vouched[known]
        return int(given[workers].sum()), int(vouched[workers].sum())

    # Changes

    @property
    def behind(self) -> bool:
        """Whether a full fit of the present answers could say something else."""
        return self.n_changes > 0 or not self.fit.complete

    @property
    def fit_is_due(self) -> bool:
        """Whether enough has changed to repay a fit. That keeps the cost for each answer flat."""
        n = len(self.fit.evidence.answers)
        by_people = max(TUNING.refit_growth * self._n_people_answers, TUNING.refit_floor * n)
        return self.n_changes > TUNING.refit_growth * n or self._n_people_changes > by_people

    def set_policy(self, policy: Policy) -> None:
        """Set every status by another policy."""
        if policy != self.policy:
            self.policy = policy
            self.status[:] = self._table(self.probabilities(), self.votes, self.gold).status

    def grow(self, n_items: int, team: Team) -> None:
        self._unpublished.update(range(self.index.n_items, n_items))
        self._items = _ItemTable._make(roomy(column, n_items) for column in self._items)
        self._reliability = None
        super().grow(n_items, team)

    def answer(self, item: int, worker: int, label: int) -> None:
        """Take a new or changed answer. The label NONE removes it."""
        if self._change(item, worker, label):
            self._step(self.score(np.array([item])))

    def set_gold(self, item: int, label: int) -> None:
        """Pin an item to a class. The label NONE frees it."""
        self.answer(item, NONE, label)

    def catch_up(self, evidence: Evidence, changes: Codes) -> None:
        """Take all the `changes` from the fit's evidence to this, with one step for each item."""
        self.grow(evidence.answers.n_items, evidence.team)
        for change in changes.tolist():
            self._change(*change)
        for scores in self.scores(np.unique(changes[:, 0])):
            self._step(scores)

    def _change(self, item: int, worker: int, label: int) -> bool:
        """Store an answer, or gold for the worker NONE. Say whether anything has changed."""
        if worker == NONE:
            changed, self.gold[item] = self.gold.item(item) != label, label
        else:
            changed = self._set_answer(item, worker, label)
        self.n_changes += changed
        self._n_people_changes += changed and (worker == NONE or not self.team.is_model[worker])
        return changed

    def _set_answer(self, item: int, worker: int, label: int) -> bool:
        index, row = self.index, self.index.find(item, worker)
        if label == (NONE if row == NONE else index.label[row]):
            return False
        if row != NONE:
            rows = np.array([row])
            own = self.belief[item] * self.weight[rows, None]
            self.counts.add(index.worker[rows], index.label[rows], -own)
            self._set_marks(rows, np.zeros_like(self._marks.marks[:1]))
            index.remove(row)
        if label != NONE:
            index.add(item, worker, label)
            self.counts.open_cell(worker, label)
            self.weight = roomy(self.weight, index.n_rows)
            self._marks.marks = roomy(self._marks.marks, index.n_rows)
        return True

    def _step(self, scores: ItemScores) -> None:
        """Replace what some items add to the counts."""
        answers = scores.votes.answers
        added = scores.belief.take(answers.item, 0) * scores.weight[:, None]
        self.counts.add(answers.worker, answers.label, added - scores.own)
        self.belief[scores.items], self.weight[scores.rows] = scores.belief, scores.weight
        self._unpublished.update(scores.items.tolist())

    def _published(self) -> _ItemTable:
        """Return the table of items, with those that have changed scored again."""
        if self._unpublished:
            for scores in self.scores(np.array(sorted(self._unpublished))):
                items, probabilities = scores.items, self._probabilities(scores)
                new = self._table(
                    probabilities, scores.vote_counts(probabilities), self.gold[items]
                )
                for column, part in zip(self._items, new, strict=True):
                    column[items] = part
                self._set_marks(scores.rows, scores.marks(probabilities))
            self._unpublished, self._reliability = set(), None
        return self._items

    def _table(self, probabilities: Floats, votes: VoteCounts, gold: Codes) -> _ItemTable:
        confidence, rivals = self._leaders(probabilities)
        rivals[votes.n_labels == 0] = NONE
        sure = self.parameters.nearness.sureness(probabilities, confidence, self.policy.tolerance)
        status = statuses(sure, votes, gold, self.policy)
        return _ItemTable(probabilities, confidence, rivals, status, *votes)

    def _leaders(self, probabilities: Floats) -> tuple[Floats, Codes]:
        rows, rest = np.arange(len(probabilities)), probabilities.copy()
        best = probabilities.argmax(axis=1)
        rest[rows, best] = -1
        return probabilities[rows, best], best * self.n_classes + rest.argmax(axis=1)

    def _probabilities(self, scores: ItemScores) -> Floats:
        return scores.probabilities()

    def _set_marks(self, rows: Codes, marks: np.ndarray) -> None:
        change, worker = marks - self._marks.marks[rows], self.index.worker[rows]
        np.add.at(self.n_checked, worker, change[:, CHECKED].astype(np.float64))
        np.add.at(self.n_vouched, worker, change[:, VOUCHED].astype(np.float64))
        self._marks.set(rows, marks)
