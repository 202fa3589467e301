"""The workers' ratings, now and over time, from the marks of their answers."""

from collections.abc import Mapping

import numpy as np

from ds_widget._base.growing import roomy
from ds_widget._model.answers import Codes, Floats
from ds_widget._model.index import AnswerIndex
from ds_widget._model.team import Team
from ds_widget._model.workers.flags import is_suspect, slump_starts
from ds_widget._model.workers.marks import BY_PERSON, AnswerStats
from ds_widget._model.workers.ratings import ALL, N_LATEST, History, Ratings, Reliability

MAX_POINTS = 120  # in one worker's history
N_WATCHED = 1000  # of a worker's latest answers, so that routing's look at them has a flat cost


class WorkerRecords:
    """Every answer's marks. A worker's are summed again when they are read after a change."""

    def __init__(
        self,
        index: AnswerIndex,
        marks: AnswerStats,
        n_options: int,
        figures: Mapping[str, tuple[int, int]],
    ) -> None:
        self._index, self._n_options, self._figures = index, n_options, figures
        self.marks = roomy(marks, len(marks) + 1)
        self._tallies = np.zeros((0, 3, marks.shape[1]))
        self._changed = set(np.flatnonzero(index.by_worker.size).tolist())

    def set(self, rows: Codes, marks: AnswerStats) -> None:
        """Replace the marks of some answers."""
        self.marks[rows] = marks
        self._changed.update(self._index.worker[rows].tolist())

    def reliability(self, team: Team, partner: Codes) -> Reliability:
        """Return every worker as they are rated now. `partner` is as for `Ratings`."""
        ratings, workers = self._ratings(team, partner), np.arange(self._index.n_workers)
        n_labels = self._index.by_worker.size[workers]
        return ratings.reliability(workers, n_labels, self._tallies[workers])

    def history(self, team: Team, partner: Codes, workers: Codes) -> History:
        """Return some workers' points. Each one's last point is their present rating."""
        none = np.empty(0, np.intp)
        parts = [(none, none, none, self._tallies[:0])]
        for worker in workers[self._index.by_worker.size[workers] > 0].tolist():
            rows = self._index.by_worker.of(worker)
            n_labels = _thinned(len(rows))
            tallies = self._tallies_at(worker, n_labels)
            parts.append((np.full(len(n_labels), worker), rows[n_labels - 1], n_labels, tallies))
        whose, last_row, n_labels, tallies = map(np.concatenate, zip(*parts, strict=True))
        rated = self._ratings(team, partner).reliability(whose, n_labels, tallies)
        return History(**vars(rated), worker=whose, step=self._index.steps(last_row))

    def is_suspect(self, worker: int) -> bool:
        """Whether a worker may have begun to drift, which more checks would show."""
        marks = self.marks.take(self._index.by_worker.of(worker)[-N_WATCHED:], 0)
        return is_suspect(marks[marks[:, BY_PERSON] > 0], self._n_options)

    def _ratings(self, team: Team, partner: Codes) -> Ratings:
        """Return the standards by which workers are rated now."""
        n, sizes = self._index.n_workers, self._index.by_worker.size
        self._tallies = roomy(self._tallies, n)
        for worker in self._changed:
            self._tallies[worker] = self._tallies_at(worker, sizes[[worker]])[0]
        self._changed = set()
        return Ratings(self._tallies[:n], team, partner, self._n_options, self._figures)

    def _tallies_at(self, worker: int, n_labels: Codes) -> Floats:
        """Return the tallies of a worker's first so many answers."""
        marks = self.marks.take(self._index.by_worker.of(worker), 0)
        places = np.flatnonzero(marks[:, BY_PERSON])
        ends, sums = places.searchsorted(n_labels), np.zeros((len(marks) + 1, marks.shape[1]))
        np.cumsum(marks, axis=0, dtype=np.float64, out=sums[1:])
        slump = slump_starts(marks.take(places, 0), self._n_options)[ends]
        starts = np.column_stack([0 * ends, np.maximum(ends - N_LATEST, 0), slump])
        starts = np.minimum(np.append(places, len(marks))[starts], n_labels[:, None])
        starts[:, ALL] = 0
        return sums[n_labels, None] - sums[starts]


def _thinned(n: int) -> Codes:
    """Count from 1 to `n` in at most `MAX_POINTS`, at a stride that seldom changes."""
    stride = 1 << max(-(-n // (MAX_POINTS - 1)) - 1, 0).bit_length()
    return np.append(np.arange(1, n, stride), n)
