"""Each worker's reliability as it was estimated at the time."""

import struct
from dataclasses import dataclass

import numpy as np

from ds_widget._model import flags
from ds_widget._model.answers import Codes, Floats
from ds_widget._model.reliability import intervals, recent_accuracy, tallies
from ds_widget._model.running.marks import N_MARKS, WINDOWS
from ds_widget._model.running.statistics import Statistics

MAX_POINTS = 120  # for one worker; past it, every second point is dropped
_HEAD = 3  # a point is its step, n_labels and copying, and then its tally
_WIDTH = _HEAD + (1 + len(WINDOWS)) * N_MARKS


@dataclass(frozen=True)
class History:
    """Parallel arrays with a row for each point, and each worker's points in time order."""

    worker: Codes
    step: Codes  # answers in the project then
    n_labels: Codes  # the worker's own answers then
    accuracy: Floats
    low: Floats
    high: Floats
    recent: Floats
    flags: list[str]


class Recorder:
    """Keeps bare tallies, which are cheap to take. They become estimates when they are read."""

    def __init__(self, statistics: Statistics) -> None:
        self._statistics = statistics
        self._points: list[list[bytes]] = []
        self._stride: list[int] = []  # changes between two points
        self._waiting: list[int] = []  # changes since the last point
        self.grow()

    def grow(self) -> None:
        """Follow the workers who have been added."""
        for _ in range(len(self._points), self._statistics.sheet.n_workers):
            self._points.append([])
            self._stride.append(1)
            self._waiting.append(0)

    def expect(self, n_labels: Codes) -> None:
        """Space the points for a load of this many answers, sparing those that would be dropped."""
        self._stride = (1 + n_labels // (MAX_POINTS // 2)).tolist()

    def note(self, workers: list[int], changes: list[int]) -> None:
        """Count changes to workers' records, and take a point for those who are due one."""
        due = []
        for worker, count in zip(workers, changes, strict=True):
            self._waiting[worker] += count
            if self._waiting[worker] >= self._stride[worker]:
                self._waiting[worker] = 0
                due.append(worker)
        for worker, point in zip(due, self._now(due), strict=True):
            points = self._points[worker]
            points[self._n_earlier(points) :] = [point]
            if len(points) > MAX_POINTS:
                del points[1::2]
                self._stride[worker] *= 2

    def read(self, workers: Codes) -> History:
        """Return some workers' points. Each one's last point is the current estimate."""
        statistics = self._statistics
        parts, lengths = [], []
        for worker, now in zip(workers.tolist(), self._now(workers.tolist()), strict=True):
            past, answers = self._points[worker], statistics.sheet.by_worker.size[worker]
            own = [*past[: self._n_earlier(past)], now] if past or answers else []
            parts += own
            lengths.append(len(own))
        points = np.frombuffer(b"".join(parts)).reshape(-1, _WIDTH)
        then = points[:, _HEAD:].reshape(len(points), 1 + len(WINDOWS), N_MARKS)
        accuracy, low, high = intervals(statistics, then)
        return History(
            workers.repeat(np.array(lengths, np.intp)),
            points[:, 0].astype(np.intp),
            points[:, 1].astype(np.intp),
            accuracy,
            low,
            high,
            recent_accuracy(accuracy, then, statistics.sheet.n_classes),
            flags.names(flags.raised(then, points[:, 2] > 0, statistics.sheet.n_classes)),
        )

    def _n_earlier(self, points: list[bytes]) -> int:
        """Count the points before the present step. After an undo, the others are overtaken."""
        n = len(points)
        while n and struct.unpack_from("d", points[n - 1])[0] >= self._statistics.sheet.n_answers:
            n -= 1
        return n

    def _now(self, workers: list[int]) -> list[bytes]:
        if not workers:
            return []
        statistics, sheet = self._statistics, self._statistics.sheet
        copying = statistics.voices.copiers()
        return [
            struct.pack("3d", sheet.n_answers, sheet.by_worker.size.item(worker), worker in copying)
            + tally.tobytes()
            for worker, tally in zip(workers, tallies(statistics, np.array(workers)), strict=True)
        ]
