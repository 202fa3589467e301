"""The consensus by class and status, for the dashboard and the report."""

from typing import NamedTuple

import numpy as np

from ds_widget._base.ids import Id
from ds_widget._base.records import Status
from ds_widget._kinds.results import Results
from ds_widget._model.live import LiveModel


class ClassCount(NamedTuple):
    """The items whose consensus is one class."""

    name: Id
    gold: int
    done: int
    contested: int
    open: int

    @property
    def finished(self) -> int:
        return self.gold + self.done

    @property
    def total(self) -> int:
        return self.finished + self.contested + self.open


def count_classes(results: Results, model: LiveModel) -> list[ClassCount]:
    """Return a count for each class. An item counts under each class that its label holds."""
    found = results.consensus(model, np.arange(len(model.status)))
    counts = results.counts_by_class(found, model.status, len(Status))
    rows = counts[:, [Status.GOLD, Status.DONE, Status.CONTESTED, Status.OPEN]].tolist()
    return [ClassCount(name, *row) for name, row in zip(results.kind, rows, strict=True)]
