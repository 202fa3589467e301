"""The live model."""

from collections.abc import Sequence

import numpy as np

from ds_widget._base.policy import Policy
from ds_widget._base.records import Status
from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.arrays import add_rows, blocks, roomy
from ds_widget._model.beliefs import by_class
from ds_widget._model.evidence import Changes, Evidence, Team
from ds_widget._model.fit import BLOCK, Fit, worker_records
from ds_widget._model.live.index import AnswerIndex
from ds_widget._model.live.items import ItemTable
from ds_widget._model.live.workers import History, WorkerMarks
from ds_widget._model.scoring import ItemScores
from ds_widget._model.status import VoteCounts
from ds_widget._model.tuning import TUNING
from ds_widget._model.votes import Votes
from ds_widget._model.workers.marks import CHECKED, N_MARKS, VOUCHED, mark
from ds_widget._model.workers.ratings import Reliability


class LiveModel:
    """A fit, and one online step for each change since, at a cost that does not grow.

    A step judges the changed item again and replaces what it adds to its workers' counts
    (equation 7). Its probabilities, status and marks follow when something is next read. Other
    items stay as the fit left them. The arrays that are returned are views: do not write to them.
    """

    def __init__(self, fit: Fit, policy: Policy) -> None:
        evidence = fit.evidence
        self.n_classes = evidence.answers.n_classes
        self.team, self.parameters = evidence.team, fit.parameters
        self.n_changes = 0  # since the fit
        self.index = AnswerIndex(evidence.answers)
        self.fit = fit
        self._n_people_changes = 0
        self._n_people_answers = int(fit.votes.n_people.sum())
        self._belief, self._weight = fit.belief.copy(), fit.weight.copy()
        self._item_prior = evidence.item_prior
        self._items = ItemTable(fit.probabilities, fit.votes, evidence.gold, policy)
        self._marks = WorkerMarks(self.index, fit.marks)
        checks = (fit.marks[:, column] > 0 for column in (CHECKED, VOUCHED))
        self._records = worker_records(evidence, fit.belief, fit.weight, *checks)
        self._unpublished: set[int] = set()
        self._reliability: Reliability | None = None

    # The items

    @property
    def n_answers(self) -> int:
        """The number of current answers, those of excluded workers too."""
        return len(self.index)

    @property
    def gold(self) -> Codes:
        """Each item's gold class, or NONE."""
        return self._items.gold[: self.index.n_items]

    @property
    def votes(self) -> VoteCounts:
        """Who has answered each item."""
        return self._published().votes.take(slice(self.index.n_items))

    @property
    def n_labels(self) -> Codes:
        """Each item's answers, but for those of excluded workers."""
        return self._published().votes.n_labels[: self.index.n_items]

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

    @property
    def expected_accuracy(self) -> float:
        """The mean probability of the labels, or NaN while too few items have been checked."""
        votes = self.votes
        sides = votes.n_people + votes.has_model + (self.gold != NONE)
        if np.count_nonzero(sides > 1) < TUNING.enough_overlap:
            return float("nan")
        return float(self.confidence[self.status != Status.UNLABELLED].mean())

    @property
    def policy(self) -> Policy:
        """The policy that sets the statuses."""
        return self._items.policy

    def probabilities(self) -> Floats:
        """Return the class probabilities (items, classes)."""
        return self._published().probabilities[: self.index.n_items]

    # The workers

    def reliability(self) -> Reliability:
        """Return every worker as they are rated now."""
        self._published()
        if self._reliability is None:
            self._reliability = self._marks.reliability(self.team, self.parameters)
        return self._reliability

    def history(self, workers: Sequence[int] | None = None) -> History:
        """Return the ratings over time of some workers, or of all."""
        self._published()
        chosen = np.array(range(self.index.n_workers) if workers is None else workers, np.intp)
        return self._marks.history(chosen, self.team, self.parameters)

    def confusion_counts(self, workers: Sequence[int] | Codes) -> Floats:
        """Sum the expected counts (true, given) of some workers' answers that can be checked."""
        self._published()
        index, counts = self.index, np.zeros((self.n_classes, self.n_classes))
        rows = index.by_worker.gather(np.asarray(workers, np.intp))[0]
        rows = rows[self._marks.marks[rows, CHECKED] > 0]
        for part in blocks(len(rows), self.n_classes, BLOCK):
            belief = by_class(self._belief.take(index.item[rows[part]], 0), self.n_classes)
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
        return self._records.counts.likelihoods(self.parameters.workers, who, given).T[given]

    def overlap(self, workers: Mask | int) -> tuple[int, int]:
        """Count some workers' answers, and those of them that a person or gold can check."""
        self._published()
        known = slice(self.index.n_workers)
        given, vouched = self.index.by_worker.size[known], self._records.n_vouched[known]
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
            self._items.set_policy(policy)

    def grow(self, n_items: int, team: Team) -> None:
        """Add items, and the newcomers of a team that is otherwise as it was."""
        index, n_workers = self.index, len(team.group)
        if n_workers > index.n_workers:
            codes = np.arange(n_workers)
            codes[index.n_workers :] = NONE
            self.team, self.parameters = team, self.parameters.of_workers(codes)
            self._records.grow(n_workers)
            self._reliability = None
        if n_items > index.n_items:
            self._items.grow(n_items)
            self._belief = roomy(self._belief, n_items)
            if self._item_prior is not None:
                self._item_prior = roomy(self._item_prior, n_items)
            self._unpublished.update(range(index.n_items, n_items))
        index.grow(max(n_items, index.n_items), max(n_workers, index.n_workers))

    def answer(self, item: int, worker: int, label: int) -> None:
        """Take a new or changed answer. The label NONE removes it."""
        if self._set_answer(item, worker, label):
            self._step(np.array([item]))

    def set_gold(self, item: int, label: int) -> None:
        """Pin an item to a class. The label NONE frees it."""
        if label != self.gold[item]:
            self._set_gold(item, label)
            self._step(np.array([item]))

    def catch_up(self, evidence: Evidence, changes: Changes) -> None:
        """Take all the `changes` from the fit's evidence to this, with one step for each item."""
        self.grow(evidence.answers.n_items, evidence.team)
        removed, added = changes.removed, changes.added
        for item, worker in zip(removed.item.tolist(), removed.worker.tolist(), strict=True):
            self._set_answer(item, worker, NONE)
        for answer in np.column_stack([added.item, added.worker, added.label]).tolist():
            self._set_answer(*answer)
        for item in changes.gold.tolist():
            self._set_gold(item, evidence.gold[item])
        for items in self._blocks(np.unique(np.r_[removed.item, added.item, changes.gold])):
            self._step(items)

    def _set_answer(self, item: int, worker: int, label: int) -> bool:
        """Change the index, and say whether anything has changed."""
        index, row = self.index, self.index.find(item, worker)
        if label == (NONE if row == NONE else index.label[row]):
            return False
        if row != NONE:
            rows = np.array([row])
            own = self._belief[item] * self._weight[rows, None]
            self._records.counts.add(index.worker[rows], index.label[rows], -own)
            self._set_marks(rows, np.zeros((1, N_MARKS), np.float32))
            index.remove(row)
        if label != NONE:
            index.add(item, worker, label)
            self._records.counts.open_cell(worker, label)
            self._weight = roomy(self._weight, index.n_rows)
            self._marks.marks = roomy(self._marks.marks, index.n_rows)
        self.n_changes += 1
        self._n_people_changes += not self.team.is_model[worker]
        return True

    def _set_gold(self, item: int, label: int) -> None:
        self._items.gold[item] = label
        self.n_changes += 1
        self._n_people_changes += 1

    def _step(self, items: Codes) -> None:
        """Judge some items again, and replace what they add to the counts."""
        rows, own, scores = self._scores(items)
        answers = scores.votes.answers
        added = scores.belief.take(answers.item, 0) * scores.weight[:, None]
        self._records.counts.add(answers.worker, answers.label, added - own)
        self._belief[items], self._weight[rows] = scores.belief, scores.weight
        self._unpublished.update(items.tolist())

    def _scores(self, items: Codes) -> tuple[Codes, Floats, ItemScores]:
        """Return some items' rows, what those add to the counts, and the items' scores."""
        rows, answers = self.index.answers_on(items)
        prior = None if self._item_prior is None else self._item_prior[items]
        votes = Votes(Evidence(answers, self._items.gold[items], self.team, prior))
        own = self._belief.take(items[answers.item], 0) * self._weight[rows][:, None]
        return rows, own, ItemScores(self.parameters, self._records, votes, own)

    def _published(self) -> ItemTable:
        """Return the table of items, with those that have changed scored again."""
        if self._unpublished:
            for items in self._blocks(np.array(sorted(self._unpublished))):
                rows, _, scores = self._scores(items)
                probabilities = self._probabilities(scores)
                self._items.set(items, probabilities, scores.vote_counts(probabilities))
                self._set_marks(rows, mark(scores, probabilities))
            self._unpublished, self._reliability = set(), None
        return self._items

    def _probabilities(self, scores: ItemScores) -> Floats:
        return scores.probabilities()

    def _set_marks(self, rows: Codes, marks: np.ndarray) -> None:
        change, worker = marks - self._marks.marks[rows], self.index.worker[rows]
        np.add.at(self._records.n_checked, worker, change[:, CHECKED].astype(np.float64))
        np.add.at(self._records.n_vouched, worker, change[:, VOUCHED].astype(np.float64))
        self._marks.set(rows, marks)

    def _blocks(self, items: Codes) -> list[Codes]:
        width = self._belief.shape[1] * (1 + len(self.index) // max(self.index.n_items, 1))
        return [items[block] for block in blocks(len(items), width, BLOCK)]
