"""The consensus by class and status, for the dashboard and the report."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ds_widget._base.ids import Id
from ds_widget._base.records import Status
from ds_widget._kinds.tags.space import chosen
from ds_widget._model.answers import Codes, Floats
from ds_widget._tables.items import winners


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


def count_classes(
    classes: pd.Index, probabilities: Floats, status: Codes, *, tags: bool = False
) -> list[ClassCount]:
    """Return a count for each class. An item counts under each of its `tags`, if it has a label."""
    item, code = (
        np.nonzero(chosen(probabilities))
        if tags
        else (slice(None), winners(probabilities, classes))
    )
    cells = code * len(Status) + status[item]
    counts = np.bincount(cells, minlength=len(classes) * len(Status)).reshape(len(classes), -1)
    rows = counts[:, [Status.GOLD, Status.DONE, Status.CONTESTED, Status.OPEN]].tolist()
    return [ClassCount(name, *row) for name, row in zip(classes.tolist(), rows, strict=True)]
