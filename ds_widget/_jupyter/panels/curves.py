"""Workers' histories, cut into the lines of a chart."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ds_widget._jupyter.panels.charts import Numbers
from ds_widget._jupyter.panels.crowd import NO_OVERLAP, Worker, split_flags


class Point(NamedTuple):
    worker: Worker
    step: int
    accuracy: float
    flag: str = ""


class Line(NamedTuple):
    """One worker's points, as parallel arrays."""

    worker: Worker
    step: Numbers
    accuracy: Numbers
    low: Numbers
    high: Numbers
    flags: Sequence[str]

    def end(self) -> Point:
        return Point(self.worker, self.step[-1], self.accuracy[-1])

    def since(self, start: int) -> "Line":
        """Return the part from a step on. It begins where the whole line crosses that step."""
        cut = int(np.searchsorted(self.step, start, side="right")) - 1
        if cut < 0:
            return self
        accuracy, low, high = (
            np.append(np.interp(start, self.step, column), column[cut + 1 :])
            for column in (self.accuracy, self.low, self.high)
        )
        step = np.append(start, self.step[cut + 1 :])
        return Line(self.worker, step, accuracy, low, high, self.flags[cut:])

    def until(self, last: int) -> "Line":
        """Carry the latest rating on to a later step, where it still holds."""
        if last <= self.step[-1]:
            return self
        accuracy, low, high = (np.append(c, c[-1]) for c in (self.accuracy, self.low, self.high))
        step = np.append(self.step, last)
        return Line(self.worker, step, accuracy, low, high, [*self.flags, self.flags[-1]])

    def raised(self) -> list[Point]:
        """Return where each flag first appears. One that comes and goes would litter the line."""
        first: dict[str, Point] = {}
        for at, text in enumerate(self.flags):
            for flag in split_flags(text):
                if flag != NO_OVERLAP and flag not in first:
                    first[flag] = Point(self.worker, self.step[at], self.accuracy[at], flag)
        return list(first.values())


def curves_of(history: pd.DataFrame, workers: list[Worker], *, recent: bool) -> list[Line]:
    """Return a curve for each worker who has a history.

    Once a worker can be assessed, the points from before that are left out.
    """
    accuracy = "recent_accuracy" if recent else "accuracy"
    names = ["step", accuracy, "accuracy_low", "accuracy_high", "flags"]
    columns = [history[name].to_numpy() for name in names]
    whose = np.array(history["worker"].tolist(), dtype=object)
    known = np.array([NO_OVERLAP not in flags for flags in columns[-1]], dtype=bool)
    stated = ~np.isnan(columns[1])
    curves = []
    for worker in workers:
        own = (whose == worker.id) & stated & (known | (not worker.assessed))
        if own.any():
            curves.append(Line(worker, *(column[own] for column in columns)))
    return curves
