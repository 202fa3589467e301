"""The live model."""

from collections.abc import Sequence

import numpy as np

from ds_widget._model.answers import NONE, Answers, Codes, Floats
from ds_widget._model.live.estimates import Estimates, calibrated
from ds_widget._model.live.history import History, Recorder
from ds_widget._model.live.loading import EXACT, load_in_steps
from ds_widget._model.live.rota import Rota
from ds_widget._model.live.watch import CopyWatch
from ds_widget._model.online import OnlineScheme
from ds_widget._model.reliability import Reliability, smoothed, summarise
from ds_widget._model.running.marks import CHECKED
from ds_widget._model.running.statistics import Statistics, Verdict

HABITS_EVERY = 5, 200  # the fewest and most changes between two looks at the workers' habits
COPYING_EVERY = 100, 3000
BACKLOG = 50  # verdicts that may wait for a reader: calibrating many costs little more than one


class LiveModel:
    """Follows a project's answers, at a cost for each that does not grow with the project."""

    def __init__(
        self, answers: Answers, *, gold: Codes, voice: Codes, scheme: OnlineScheme | None = None
    ) -> None:
        self.n_classes = answers.n_classes
        self._statistics = Statistics(answers, gold, voice)
        self._sheet = self._statistics.sheet
        self._estimates = Estimates(answers.n_items, answers.n_classes)
        self._backlog: list[tuple[Codes, Verdict]] = []
        self._recorder = Recorder(self._statistics)
        self._scheme = scheme
        self._rota = Rota([])
        self._habits_in = self._copying_in = 0  # the changes until the next look
        self._watch = CopyWatch(self._statistics)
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
        return self._published().confidence[: self._sheet.n_items]

    @property
    def rivals(self) -> Codes:
        """Each item's two likeliest classes, as best * classes + second, or NONE. A view."""
        return self._published().rivals[: self._sheet.n_items]

    @property
    def gold(self) -> Codes:
        """Each item's gold class, or NONE. A view."""
        return self._statistics.gold[: self._sheet.n_items]

    def probabilities(self) -> Floats:
        """Return the class probabilities (items, classes). A view."""
        return self._published().probabilities[: self._sheet.n_items]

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
        statistics = self._statistics
        if worker >= self.n_workers:
            return statistics.habits.confusion(np.array([statistics.prior_accuracy]), None)[0]
        who = np.array([worker])
        if self._scheme:
            return self._scheme.confusion(who)[0]
        expected = statistics.habits.confusion(statistics.accuracy(statistics.sums.marks[who]), who)
        return smoothed(statistics.sums.counts[who].transpose(0, 2, 1).clip(0), expected)[0]

    def overlap(self, worker: int | None) -> tuple[int, int]:
        """Count a worker's answers, or everyone's, and those of them that can be checked."""
        who = slice(None) if worker is None else slice(worker, worker + 1)
        checked = self._statistics.sums.marks[who, CHECKED]
        return int(self._sheet.by_worker.size[who].sum()), int(checked.sum())

    def refereed(self, worker: int) -> int:
        """Count a worker's answers on items that have two others, or gold."""
        if worker >= self.n_workers:
            return 0
        items = self._sheet.item[self._sheet.by_worker.of(worker)]
        return int(np.count_nonzero((self.n_labels[items] > 2) | (self.gold[items] != NONE)))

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
            self._iterate(self._sheet.by_item.of(item))
        self._follow(item, [worker])

    def set_gold(self, item: int, label: int) -> None:
        """Pin an item to a class. The label NONE frees it."""
        if label != self.gold[item]:
            self.gold[item] = label
            self._follow(item, self._sheet.worker[self._sheet.by_item.of(item)].tolist())

    def _follow(self, item: int, workers: list[int]) -> None:
        """Bring the model up to date after a change to one item."""
        size = self._sheet.by_item.size
        answered = [each for each in self._rota.with_older(item) if size.item(each)]
        if answered:
            items = np.array(answered)
            self._backlog.append((items, self._statistics.update(items)))
        if (gold := self._statistics.gold.item(item)) != NONE:
            self._published().settle(item, gold)
        elif not self._estimates.n_labels.item(item):
            self._published().forget(item)
        elif self._scheme or len(self._backlog) >= BACKLOG:
            self._published()
        self._review()
        self._recorder.note(workers, [1] * len(workers))
        self._reliability = None

    def _review(self) -> None:
        """Look at what moves slowly: the larger the project, the less often."""
        n = self._sheet.n_answers
        self._habits_in -= 1
        self._copying_in -= 1
        if self._habits_in <= 0:
            self._statistics.learn_habits()
            cost = self._statistics.sums.counts.size // 5000
            self._habits_in = _between(n // 20, *HABITS_EVERY) + cost
        if self._copying_in <= 0:
            if self._watch.look_at_latest():
                self._rota.hurry()
            self._copying_in = _between(n // 8, *COPYING_EVERY)

    def _published(self) -> Estimates:
        """Return the estimates, with each item's latest verdict taken in."""
        if self._backlog:
            runs, verdicts = zip(*self._backlog[::-1], strict=True)
            items, latest = np.unique(np.concatenate(runs), return_index=True)
            fields = zip(*verdicts, strict=True)
            self._publish(items, Verdict(*(np.concatenate(field)[latest] for field in fields)))
            self._backlog = []
        return self._estimates

    def _publish(self, items: Codes, verdict: Verdict) -> None:
        """Set the probabilities of those items that have a vote and are not gold."""
        free = (self._statistics.gold[items] == NONE) & (verdict.worth[:, 0] > 0.0)
        probabilities = calibrated(verdict)
        if self._scheme:
            for place in np.flatnonzero(free):
                rows = self._sheet.by_item.of(items[place])
                probabilities[place] = self._scheme.posterior(*self._votes(rows))
        if not all(free.tolist()):
            items, probabilities = items[free], probabilities[free]
        self._estimates.publish(items, probabilities)

    def _iterate(self, rows: Codes) -> None:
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
        sheet = self._sheet
        if n > 2 * EXACT:
            load_in_steps(self._statistics, self._recorder, self._watch, self._reveal, n - EXACT)
            items = np.flatnonzero(sheet.by_item.size)
            self._rota = Rota(items.tolist())
            self._copying_in = EXACT
            for block in self._statistics.blocks(items):
                self._publish(block, self._statistics.verdict(block))
        for row in range(sheet.n_rows, n):
            self._reveal(row + 1)
            self._follow(sheet.item.item(row), [sheet.worker.item(row)])

    def _reveal(self, end: int) -> slice:
        """Let the first answers count up to row `end`, and return the rows that this adds."""
        sheet = self._sheet
        rows = sheet.reveal(end)
        voting = rows.start + np.flatnonzero(
            self._statistics.voices.declared[sheet.worker[rows]] != NONE
        )
        np.add.at(self._estimates.n_labels, sheet.item[voting], 1)
        if self._scheme:
            for row in voting.tolist():
                known = sheet.by_item.of(sheet.item[row])
                self._iterate(known[known <= row])
        return rows


def _between(value: int, least: int, most: int) -> int:
    return min(max(value, least), most)
