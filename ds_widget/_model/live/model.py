"""The live model."""

from collections.abc import Sequence

import numpy as np

from ds_widget._model.answers import NONE, Answers, Codes, Floats
from ds_widget._model.live.estimates import Estimates, calibrated
from ds_widget._model.live.history import History, Recorder
from ds_widget._model.online import OnlineScheme
from ds_widget._model.reliability import Reliability, smoothed, summarise
from ds_widget._model.running.marks import CHECKED
from ds_widget._model.running.statistics import Statistics

REFRESH = 4  # older items that are judged again with each change
PATTERN_EVERY = 50  # changes between two looks at the crowd's pattern of errors
EXACT_REPLAY = 1500  # a load of at most this many answers takes them one at a time
CHUNK_GROWTH = 0.03  # a longer load takes this share of the answers so far in each step
SETTLING_WORK = 1_500_000  # answers that a load may judge again at its end
SETTLING_SWEEPS = 8


class LiveModel:
    """Follows a project's answers, at a cost for each that does not grow with the project."""

    def __init__(
        self, answers: Answers, *, gold: Codes, voice: Codes, scheme: OnlineScheme | None = None
    ) -> None:
        self.n_classes = answers.n_classes
        self._statistics = Statistics(answers, gold, voice)
        self._sheet = self._statistics.sheet
        self._estimates = Estimates(answers.n_items, answers.n_classes)
        self._recorder = Recorder(self._statistics)
        self._scheme = scheme
        self._round: list[int] = []  # the items that have had an answer, refreshed in turn
        self._in_round: set[int] = set()
        self._turn = 0
        self._changes = 0
        self._reliability: Reliability | None = None
        if scheme is not None:
            scheme.grow(n_workers=answers.n_workers, n_classes=answers.n_classes)
        pinned = np.flatnonzero(gold != NONE)
        self._estimates.settle(pinned, gold[pinned])
        self._load(len(answers))

    @property
    def n_workers(self) -> int:
        """The number of workers, with or without answers."""
        return self._sheet.n_workers

    @property
    def n_answers(self) -> int:
        """The number of current answers, those of excluded workers too."""
        return self._sheet.n_answers

    @property
    def n_labels(self) -> Codes:
        """Each item's answers, but for those of excluded workers. A view: do not write to it."""
        return self._estimates.n_labels[: self._sheet.n_items]

    @property
    def confidence(self) -> Floats:
        """The probability of each item's best class. A view."""
        return self._estimates.confidence[: self._sheet.n_items]

    @property
    def rivals(self) -> Codes:
        """Each item's two likeliest classes, as best * classes + second, or NONE. A view."""
        return self._estimates.rivals[: self._sheet.n_items]

    @property
    def gold(self) -> Codes:
        """Each item's gold class, or NONE. A view."""
        return self._statistics.gold[: self._sheet.n_items]

    def probabilities(self) -> Floats:
        """Return the class probabilities (items, classes). A view."""
        return self._estimates.probabilities[: self._sheet.n_items]

    def reliability(self) -> Reliability:
        """Return every worker as estimated now."""
        if self._reliability is None:
            confusion = self._scheme.confusion() if self._scheme else None
            self._reliability = summarise(self._statistics, confusion)
        return self._reliability

    def history(self, workers: Sequence[int] | None = None) -> History:
        """Return the reliability over time of some workers, or of all."""
        chosen = range(self.n_workers) if workers is None else workers
        return self._recorder.read(np.array(chosen, np.intp))

    def confusion_of(self, worker: int) -> Floats:
        """Return one confusion matrix (true, given). The code `n_workers` is a newcomer."""
        statistics, k = self._statistics, self.n_classes
        if worker >= self.n_workers:
            counts, accuracy = np.zeros((k, k)), np.array([statistics.prior_accuracy])
        elif self._scheme:
            return self._scheme.confusion(np.array([worker]))[0]
        else:
            counts = np.maximum(statistics.sums.counts[worker].T, 0)
            accuracy = statistics.accuracy(statistics.sums.marks[worker, None])
        return smoothed(counts[None], accuracy, statistics.crowd)[0]

    def overlap(self, worker: int | None) -> tuple[int, int]:
        """Count a worker's answers, or everyone's, and those of them that can be checked."""
        who = slice(None) if worker is None else slice(worker, worker + 1)
        checked = self._statistics.sums.marks[who, CHECKED]
        return int(self._sheet.by_worker.size[who].sum()), int(checked.sum())

    def echoed(self, worker: int) -> Codes:
        """Return the items that others of this worker's voice have answered."""
        if self._statistics.voices.plain or worker >= self.n_workers:
            return np.empty(0, np.intp)
        partners = self._statistics.voices.partners(worker)
        return self._sheet.item[self._sheet.by_worker.gather(partners)[0]]

    def discrepancy(self) -> float:
        """Return how far the running statistics are from a recount: 0 but for rounding."""
        return self._statistics.discrepancy()

    def grow(self, *, n_items: int, n_workers: int) -> None:
        """Add items and workers. Each new worker is a voice of their own."""
        n_items, n_workers = max(n_items, self._sheet.n_items), max(n_workers, self.n_workers)
        if (n_items, n_workers) == (self._sheet.n_items, self.n_workers):
            return
        if self._scheme:
            self._scheme.grow(n_workers=n_workers, n_classes=self.n_classes)
        self._statistics.grow(n_items, n_workers)
        self._estimates.grow(n_items)
        self._recorder.grow()
        self._reliability = None

    def answer(self, item: int, worker: int, label: int) -> None:
        """Take a new or changed answer. The label NONE removes it."""
        row = self._sheet.find(item, worker)
        if label == (NONE if row == NONE else self._sheet.label[row]):
            return
        if row != NONE:
            self._statistics.remove(row)
        if label != NONE:
            self._statistics.add(item, worker, label)
        if self._statistics.voices.declared[worker] != NONE:
            self._estimates.n_labels[item] += int(label != NONE) - int(row != NONE)
            self._iterate(item, self._sheet.by_item.of(item))
        self._follow(item, [worker])

    def set_gold(self, item: int, label: int) -> None:
        """Pin an item to a class. The label NONE frees it."""
        if label != self.gold[item]:
            self.gold[item] = label
            self._follow(item, self._sheet.worker[self._sheet.by_item.of(item)].tolist())

    def _follow(self, item: int, workers: list[int]) -> None:
        """Bring the model up to date after a change to one item."""
        size = self._sheet.by_item.size
        if item not in self._in_round:
            self._in_round.add(item)
            self._round.append(item)
        if self._turn >= len(self._round):
            self._turn = 0
        batch = {item, *self._round[self._turn : self._turn + REFRESH]}
        self._turn += REFRESH
        answered = [each for each in batch if size.item(each)]
        if answered:
            self._judge(np.array(answered))
        if self.gold[item] != NONE:
            self._estimates.settle(item, self.gold[item])
        elif not self.n_labels[item]:
            self._estimates.forget(item)
        self._changes += 1
        if self._changes % max(PATTERN_EVERY, self._statistics.sums.counts.size // 2000) == 0:
            self._statistics.learn_crowd()
        self._recorder.note(workers, [1] * len(workers))
        self._reliability = None

    def _judge(self, items: Codes) -> None:
        """Update items that have answers, and publish those that are open to question."""
        prior, evidence, votes = self._statistics.update(items)
        free = (self._statistics.gold[items] == NONE) & (votes > 0)
        if self._scheme:
            for item in items[free].tolist():
                posterior = self._scheme.posterior(*self._votes(self._sheet.by_item.of(item)))
                self._estimates.publish(np.array([item]), posterior[None])
        elif free.all():
            self._estimates.publish(items, calibrated(prior, evidence, votes))
        else:
            self._estimates.publish(items[free], calibrated(prior, evidence, votes)[free])

    def _iterate(self, item: int, rows: Codes) -> None:
        """Run one iteration of the paper's scheme, if that is in use."""
        if self._scheme:
            workers, labels = self._votes(rows)
            if len(workers):
                self._scheme.step(workers, labels)

    def _votes(self, rows: Codes) -> tuple[Codes, Codes]:
        rows = rows[self._statistics.voices.declared[self._sheet.worker[rows]] != NONE]
        return self._sheet.worker[rows], self._sheet.label[rows]

    def _load(self, n: int) -> None:
        """Pass through the first answers in arrival order, which also rebuilds the history."""
        sheet, statistics = self._sheet, self._statistics
        while sheet.n_rows < n:
            step = 1 if n <= EXACT_REPLAY else 1 + int(CHUNK_GROWTH * sheet.n_rows)
            rows = sheet.reveal(min(sheet.n_rows + step, n))
            voting = statistics.voices.declared[sheet.worker[rows]] != NONE
            np.add.at(self._estimates.n_labels, sheet.item[rows][voting], 1)
            if self._scheme:
                for row in (rows.start + np.flatnonzero(voting)).tolist():
                    known = sheet.by_item.of(sheet.item[row])
                    self._iterate(sheet.item[row], known[known <= row])
            if n <= EXACT_REPLAY:
                self._follow(sheet.item.item(rows.start), sheet.worker[rows].tolist())
                continue
            for block in statistics.blocks(np.unique(sheet.item[rows])):
                statistics.update(block)
            statistics.learn_crowd()
            workers, counts = np.unique(sheet.worker[rows], return_counts=True)
            self._recorder.note(workers.tolist(), counts.tolist())
        if n > EXACT_REPLAY:
            items = np.flatnonzero(sheet.by_item.size)
            self._round = items.tolist()
            self._in_round = set(self._round)
            for _ in range(min(SETTLING_WORK // n, SETTLING_SWEEPS + 1) - 1):
                statistics.sweep(items)
            for block in statistics.blocks(items):
                self._judge(block)
