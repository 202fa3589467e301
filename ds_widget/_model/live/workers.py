"""The workers' ratings, now and over time, from the marks of their answers."""

from dataclasses import dataclass

import numpy as np

from ds_widget._model.answers import Codes, Floats, Mask
from ds_widget._model.arrays import roomy
from ds_widget._model.evidence import Team
from ds_widget._model.live.index import AnswerIndex
from ds_widget._model.parameters import Parameters
from ds_widget._model.tuning import TUNING
from ds_widget._model.workers import flags
from ds_widget._model.workers.marks import (
    CHECKED,
    DOUBT,
    FIRST,
    GOLD,
    LAST,
    N_MARKS,
    RIGHT,
    VOUCHED,
    Marks,
    running_sums,
    tallies_at,
)
from ds_widget._model.workers.ratings import Ratings, Reliability

MAX_POINTS = 120  # in one worker's history
DRIFT_LOOKS = 500  # at one worker's past, to see whether their flag went up
_TALLY = 1 + len(LAST) + len(FIRST), N_MARKS


@dataclass(frozen=True)
class History:
    """Parallel arrays with a row for each point, and each worker's points in time order.

    A point rates the answers up to then by today's consensus, so it is the same in every process.
    """

    worker: Codes
    step: Codes  # answers in the project then
    n_labels: Codes  # the worker's own answers then
    accuracy: Floats
    low: Floats
    high: Floats
    recent: Floats
    flags: list[str]


class WorkerMarks:
    """Every answer's marks. A worker's are summed again when they are read after a change."""

    def __init__(self, index: AnswerIndex, marks: Marks) -> None:
        self._index = index
        self.marks = roomy(marks, len(marks) + 1)
        self._tallies = np.zeros((index.n_workers, *_TALLY))
        self._mean_right = np.zeros(index.n_workers)
        self._drifted: dict[int, Mask] = {}  # what `_drift_states` has found
        self._changed = set(np.flatnonzero(index.by_worker.size).tolist())

    def set(self, rows: Codes, marks: Marks) -> None:
        """Replace the marks of some answers."""
        self.marks[rows] = marks
        self._changed.update(self._index.worker[rows].tolist())

    def ratings(self, team: Team, parameters: Parameters) -> Ratings:
        """Return the standards by which workers are rated now."""
        n = self._index.n_workers
        self._tallies, self._mean_right = roomy(self._tallies, n), roomy(self._mean_right, n)
        for worker in self._changed:
            marks = self.marks.take(self._index.by_worker.of(worker), 0)
            vouched = marks[marks[:, VOUCHED] > 0]
            self._tallies[worker] = tallies_at(vouched, np.array([len(vouched)]))[0]
            self._tallies[worker, 0] = marks[marks[:, CHECKED] > 0].sum(axis=0, dtype=np.float64)
            self._drifted.pop(worker, None)
            self._mean_right[worker] = marks[:, RIGHT].sum(dtype=np.float64) / max(len(marks), 1)
        self._changed = set()
        return Ratings(self._tallies[:n], self._mean_right[:n], team, parameters)

    def reliability(self, team: Team, parameters: Parameters) -> Reliability:
        """Return every worker as they are rated now."""
        ratings, workers = self.ratings(team, parameters), np.arange(self._index.n_workers)
        tallies = self._tallies[workers]
        raised = flags.explained(self._flag_bits(ratings, workers, tallies), ratings.partner)
        n_labels = self._index.by_worker.size[workers]
        return Reliability(n_labels, *ratings.intervals(workers, tallies[:, 0]), raised)

    def history(self, workers: Codes, team: Team, parameters: Parameters) -> History:
        """Return some workers' points. Each one's last point is their present rating."""
        ratings, none = self.ratings(team, parameters), np.empty(0, np.intp)
        parts = [(none, none, none, np.empty((0, *_TALLY)))]
        parts += [self._points(w, team) for w in workers.tolist() if self._index.by_worker.size[w]]
        worker, last_row, n_labels, tallies = map(np.concatenate, zip(*parts, strict=True))
        accuracy, low, high = ratings.intervals(worker, tallies[:, 0])
        recent = ratings.recent(accuracy, tallies)
        names = flags.names(self._flag_bits(ratings, worker, tallies))
        steps = self._index.steps(last_row)
        return History(worker, steps, n_labels, accuracy, low, high, recent, names)

    def _flag_bits(self, ratings: Ratings, workers: Codes, tallies: Floats) -> Codes:
        """Return the flags of some tallies. Drift that was once shown lasts on less evidence."""
        surprise = ratings.drift_surprise(workers, tallies)
        drifting = surprise > TUNING.drift_surprise
        for row in np.flatnonzero((surprise > TUNING.drift_lasting) & ~drifting):
            states = self._drift_states(ratings, workers.item(row))
            share = tallies[row, 0, VOUCHED] / self._tallies[workers[row], 0, VOUCHED]
            drifting[row] = states[int(share * (len(states) - 1))]
        return ratings.flag_bits(workers, tallies[:, 0], drifting)

    def _drift_states(self, ratings: Ratings, worker: int) -> Mask:
        """Return whether a worker's drift flag was up, at evenly spaced vouched answers."""
        if worker not in self._drifted:
            marks = self.marks.take(self._index.by_worker.of(worker), 0)
            vouched = marks[marks[:, VOUCHED] > 0]
            ends = np.linspace(0, len(vouched), min(len(vouched) + 1, DRIFT_LOOKS)).astype(np.intp)
            surprise = ratings.drift_surprise(np.full(len(ends), worker), tallies_at(vouched, ends))
            raised = np.maximum.accumulate(ends * (surprise > TUNING.drift_surprise))
            lowered = np.maximum.accumulate(ends * (surprise <= TUNING.drift_lasting))
            self._drifted[worker] = raised > lowered
        return self._drifted[worker]

    def _points(self, worker: int, team: Team) -> tuple[Codes, Codes, Codes, Floats]:
        """Return a worker's code, and at each point the last row, their answers and their tally.

        There is a point when they answer, and when somebody first checks one of their answers.
        """
        rows = self._index.by_worker.of(worker)
        marks = self.marks.take(rows, 0)
        checked, vouched = marks[:, CHECKED] > 0, marks[:, VOUCHED] > 0
        times = self._checked_at(rows[checked], worker, team)
        order = np.argsort(times, kind="stable")
        # Thinned apart, so that a long run of a model's answers leaves room for their checks.
        points = np.union1d(_thinned(rows), _thinned(np.setdiff1d(times, rows)))
        sums = running_sums(marks[checked][order])[times[order].searchsorted(points, "right")]

        tallies = tallies_at(marks[vouched], rows[vouched].searchsorted(points, "right"))
        tallies[:, 0, [CHECKED, RIGHT, DOUBT]] = sums[:, [CHECKED, RIGHT, DOUBT]]
        n_labels = rows.searchsorted(points, "right")
        return np.full(len(points), worker), points, n_labels, tallies

    def _checked_at(self, rows: Codes, worker: int, team: Team) -> Codes:
        """Return the row from which each of a worker's answers could be checked."""
        index = self._index
        beside, owner = index.by_item.gather(index.item[rows])
        judges = team.people if team.is_model[worker] else team.people | team.models
        can = (judges & (team.group != team.group[worker]))[index.worker[beside]]
        first = np.full(len(rows), index.n_rows)
        np.minimum.at(first, owner[can], beside[can])
        at_once = (self.marks[rows, GOLD] > 0) | (first == index.n_rows)
        return np.where(at_once, rows, np.maximum(rows, first))


def _thinned(rows: Codes) -> Codes:
    """Keep the last row, and at most half of `MAX_POINTS`, at a stride that seldom changes."""
    stride = 1 << max(-(-len(rows) // (MAX_POINTS // 2 - 1)) - 1, 0).bit_length()
    return np.append(rows[:-1:stride], rows[-1:])
