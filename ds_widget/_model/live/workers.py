"""The workers' ratings, now and over time, from the marks of their answers."""

import weakref
from dataclasses import dataclass

import numpy as np

from ds_widget._base.growing import roomy
from ds_widget._model.answers import Codes, Floats
from ds_widget._model.scoring import Scorer
from ds_widget._model.workers.flags import slump_starts
from ds_widget._model.workers.marks import CHECKED, GOLD, N_MARKS, VOUCHED, Marks
from ds_widget._model.workers.ratings import ALL, N_LATEST, Ratings, Reliability

MAX_POINTS = 120  # in one worker's history


@dataclass(frozen=True)
class History(Reliability):
    """Parallel arrays with a row for each point, and each worker's points in time order.

    A point rates the answers up to then by today's consensus, so it is the same in every process.
    """

    worker: Codes
    step: Codes  # answers in the project then


class WorkerMarks:
    """Every answer's marks. A worker's are summed again when they are read after a change."""

    def __init__(self, model: Scorer, marks: Marks, ratings: type[Ratings]) -> None:
        self._model, self._index, self._rate = weakref.proxy(model), model.index, ratings
        self.marks = roomy(marks, len(marks) + 1)
        self._tallies, self._means = np.zeros((0, 3, marks.shape[1])), marks[:0].astype(float)
        self._changed = set(np.flatnonzero(model.index.by_worker.size).tolist())

    def set(self, rows: Codes, marks: Marks) -> None:
        """Replace the marks of some answers."""
        self.marks[rows] = marks
        self._changed.update(self._index.worker[rows].tolist())

    def reliability(self) -> Reliability:
        """Return every worker as they are rated now."""
        ratings, workers = self._ratings(), np.arange(self._index.n_workers)
        n_labels = self._index.by_worker.size[workers]
        return ratings.reliability(workers, n_labels, self._tallies[workers])

    def history(self, workers: Codes) -> History:
        """Return some workers' points. Each one's last point is their present rating."""
        none = np.empty(0, np.intp)
        parts = [(none, none, none, self._tallies[:0])]
        parts += [self._points(w) for w in workers.tolist() if self._index.by_worker.size[w]]
        worker, last_row, n_labels, tallies = map(np.concatenate, zip(*parts, strict=True))
        rated = self._ratings().reliability(worker, n_labels, tallies)
        return History(**vars(rated), worker=worker, step=self._index.steps(last_row))

    def _ratings(self) -> Ratings:
        """Return the standards by which workers are rated now."""
        n, model = self._index.n_workers, self._model
        self._tallies, self._means = roomy(self._tallies, n), roomy(self._means, n)
        for worker in self._changed:
            marks = self.marks.take(self._index.by_worker.of(worker), 0)
            self._tallies[worker] = self._tallies_at(marks, np.array([len(marks)]))[0]
            self._tallies[worker, ALL] = marks[marks[:, CHECKED] > 0].sum(axis=0, dtype=np.float64)
            self._means[worker] = marks.sum(axis=0, dtype=np.float64) / max(len(marks), 1)
        self._changed = set()
        return self._rate(self._tallies[:n], self._means[:n], model.team, model.parameters)

    def _tallies_at(self, marks: Marks, n_labels: Codes) -> Floats:
        """Return the tallies of the vouched ones among a worker's first so many answers."""
        places = np.flatnonzero(marks[:, VOUCHED])
        vouched, ends = marks.take(places, 0), places.searchsorted(n_labels)
        sums = _running_sums(vouched)
        slump = slump_starts(vouched, self._model.parameters.n_classes)[ends]
        starts = np.column_stack([0 * ends, np.maximum(ends - N_LATEST, 0), slump])
        return sums[ends, None] - sums[starts]

    def _points(self, worker: int) -> tuple[Codes, Codes, Codes, Floats]:
        """Return a worker's code, and at each point the last row, their answers and their tally.

        There is a point when they answer, and when somebody first checks one of their answers.
        """
        rows = self._index.by_worker.of(worker)
        marks = self.marks.take(rows, 0)
        checked = marks[:, CHECKED] > 0
        times = self._checked_at(rows[checked], worker)
        order = np.argsort(times, kind="stable")
        # Thinned apart, so that a long run of a model's answers leaves room for their checks.
        points = np.union1d(_thinned(rows), _thinned(np.setdiff1d(times, rows)))
        sums = _running_sums(marks[checked][order])[times[order].searchsorted(points, "right")]
        n_labels = rows.searchsorted(points, "right")
        tallies = self._tallies_at(marks, n_labels)
        sums[:, VOUCHED:N_MARKS] = tallies[:, ALL, VOUCHED:N_MARKS]
        tallies[:, ALL] = sums
        return np.full(len(points), worker), points, n_labels, tallies

    def _checked_at(self, rows: Codes, worker: int) -> Codes:
        """Return the row from which each of a worker's answers could be checked."""
        index, team = self._index, self._model.team
        beside, owner = index.by_item.gather(index.item[rows])
        judges = team.people if team.is_model[worker] else team.people | team.models
        can = (judges & (team.group != team.group[worker]))[index.worker[beside]]
        first = np.full(len(rows), index.n_rows)
        np.minimum.at(first, owner[can], beside[can])
        at_once = (self.marks[rows, GOLD] > 0) | (first == index.n_rows)
        return np.where(at_once, rows, np.maximum(rows, first))


def _running_sums(marks: Marks) -> Floats:
    """Return the sums of the first 0, 1, 2... rows."""
    return np.vstack([np.zeros(marks.shape[1]), marks]).cumsum(axis=0)


def _thinned(rows: Codes) -> Codes:
    """Keep the last row, and at most half of `MAX_POINTS`, at a stride that seldom changes."""
    stride = 1 << max(-(-len(rows) // (MAX_POINTS // 2 - 1)) - 1, 0).bit_length()
    return np.append(rows[:-1:stride], rows[-1:])
