"""Between crowd-kit's frames and integer codes.

crowd-kit takes any hashable as an id and mostly keeps ids in order of first appearance, so the
package's own coding, which checks and sorts them, does not serve here.
"""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from ds_widget._aggregate.tables.coding import Coded, last_of_each
from ds_widget._aggregate.tables.items import winners
from ds_widget._base.errors import InputError, Notice
from ds_widget._base.frames import as_frame, long_frame
from ds_widget._base.ids import check_class_count
from ds_widget._model.answers import NONE, Answers, Floats


def code(data: Any, *, sort: bool) -> Coded:
    """Code the rows that have a label, and leave them in their order."""
    frame = as_frame(data)
    if "task" in frame:
        frame = frame.drop(columns=["item", "item_id"], errors="ignore")
    frame = long_frame(frame)[["item_id", "worker", "label"]].dropna(subset="label")
    try:
        item, items = pd.factorize(frame["item_id"], sort=sort)
        worker, workers = pd.factorize(frame["worker"], sort=sort)
        label, classes = pd.factorize(frame["label"], sort=True)
    except TypeError as error:
        raise InputError(f"Each task, worker and label must be one value ({error}).") from error
    check_class_count(len(classes))
    if (empty := (item == NONE) | (worker == NONE)).any():
        row = frame.index[empty.argmax()]
        raise InputError(f"Row {row} has no task or no worker. Fill it in, or drop the row.")
    answers = Answers(item, worker, label, len(items), len(workers), len(classes))
    last = last_of_each(item * len(workers) + worker)
    if len(last) < len(answers):
        warnings.warn(
            f"{len(answers) - len(last):,} rows repeat a task and worker. Only the last answer "
            "counts, where crowd-kit would count each row as a vote.",
            Notice,
            stacklevel=3,
        )
        answers = answers.take(np.sort(last))
    return Coded(answers, items.rename("task"), workers.rename("worker"), classes.rename("label"))


def results(coded: Coded, probabilities: Floats) -> tuple[pd.DataFrame, pd.Series]:
    """Return `probas_` and `labels_`."""
    best = coded.classes.take(winners(probabilities, coded.classes))
    labels = pd.Series(best, coded.items, name="agg_label")
    return pd.DataFrame(probabilities, coded.items, coded.classes), labels


def by_id(values: object, name: str, key: str) -> pd.Series:
    """Check a Series that has one value for each task, or for each worker."""
    if not isinstance(values, pd.Series) or not values.index.is_unique:
        raise InputError(f"{name} must be a pandas Series whose index names each {key} once.")
    return values
