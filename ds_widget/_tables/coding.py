"""A long frame to integer codes that do not depend on the order of its rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ds_widget._errors import InputError
from ds_widget._frames import long_frame
from ds_widget._ids import as_id, check_class_count, is_missing, sort_order
from ds_widget._model.answers import NONE, Answers, Codes


@dataclass(frozen=True)
class Coded:
    """Answers sorted by item and worker, with the sorted ids that the codes stand for."""

    answers: Answers
    items: pd.Index
    workers: pd.Index
    classes: pd.Index


def encode(annotations: Any) -> Coded:
    """Code a long frame. A worker's last answer on an item counts; a missing label is no vote."""
    frame = long_frame(annotations)
    item, items = code_column(frame["item_id"], "item id")
    worker, workers = code_column(frame["worker"], "worker")
    label, classes = code_column(frame["label"], "class")
    check_class_count(len(classes))
    voted = label != NONE
    for name, empty in (("item_id", item == NONE), ("worker", voted & (worker == NONE))):
        if empty.any():
            row = frame.index[empty.argmax()]
            raise InputError(f"Row {row} has no {name}. Fill it in, or drop the row.")
    rows = np.flatnonzero(voted)
    rows = rows[last_of_each(item[rows] * len(workers) + worker[rows])]
    answers = Answers(item[rows], worker[rows], label[rows], len(items), len(workers), len(classes))
    return Coded(answers, items.rename("item_id"), workers.rename("worker"), classes)


def last_of_each(keys: Codes) -> Codes:
    """Return the position of each key's last use, in the order of the keys."""
    order = np.argsort(keys, kind="stable")
    return order[np.diff(keys[order], append=-1) != 0]


def code_column(column: pd.Series, what: str) -> tuple[Codes, pd.Index]:
    """Return each cell's code, NONE for a missing one, and the sorted distinct values."""
    try:
        codes, distinct = pd.factorize(column)
    except TypeError:
        for value in column:
            if not is_missing(value):
                as_id(value, what)
        raise
    values = distinct.tolist()
    if pd.api.types.is_integer_dtype(distinct.dtype):
        order = np.argsort(np.asarray(distinct))
        ids = [values[i] for i in order]
    else:
        present = np.array([i for i, v in enumerate(values) if not is_missing(v)], dtype=np.intp)
        plain = [as_id(values[i], what) for i in present]
        ranks = sort_order(plain)
        order, ids = present[ranks], [plain[i] for i in ranks]
    recode = np.full(len(values) + 1, NONE)  # the last entry answers factorize's -1
    recode[order] = np.arange(len(order))
    return recode[codes], id_index(ids)


def id_index(ids: Any, name: str | None = None) -> pd.Index:
    """Return an index in which every id keeps its type and its exact value."""
    mixed = len(set(map(type, ids))) != 1
    return pd.Index(ids, name=name, dtype=object if mixed else None)
