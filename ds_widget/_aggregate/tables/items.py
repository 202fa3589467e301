"""The tables with a row for each item."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from ds_widget._base.ids import id_index, labels_of, sort_order
from ds_widget._base.records import STATUS_NAMES, Status
from ds_widget._model.answers import NONE, Codes, Floats
from ds_widget._model.arrays import TIE, leaders


def consensus_table(
    items: pd.Index, classes: pd.Index, probabilities: Floats, n_labels: Codes, status: Codes
) -> pd.DataFrame:
    """Return `consensus()`."""
    labelled = status != Status.UNLABELLED
    best = probabilities.max(axis=1, initial=0)
    columns = {
        "label": labels_of(classes, np.where(labelled, winners(probabilities, classes), NONE)),
        "probability": np.where(labelled, best, np.nan),
        "n_annotations": n_labels,
        "status": pd.Index(STATUS_NAMES).take(status),
        "tie": labelled & ((probabilities >= best[:, None] - TIE).sum(axis=1) > 1),
    }
    return pd.DataFrame(columns, index=items)


def winners(probabilities: Floats, classes: pd.Index) -> Codes:
    """Return each row's likeliest class. A tie goes to the first class in sorted order."""
    return leaders(probabilities, np.array(sort_order(classes.tolist()), dtype=np.intp))


def probability_table(items: pd.Index, classes: pd.Index, probabilities: Floats) -> pd.DataFrame:
    """Return `probabilities()`."""
    return pd.DataFrame(probabilities, index=items, columns=classes, copy=True)


def suggestion_table(items: pd.Index, scores: Floats, reasons: Sequence[str]) -> pd.DataFrame:
    """Return `suggest()`."""
    return pd.DataFrame(
        {"item_id": items, "score": scores, "reason": pd.Series(reasons, dtype=str)}
    )


def content_table(items: pd.Index, contents: Sequence[Any]) -> pd.DataFrame:
    """Return `items()`: a row's own columns, and the column `content` for any other item."""
    rows = [cell if isinstance(cell, dict) else {"content": cell} for cell in contents]
    names = list({name: None for row in rows for name in row})
    columns = {at: _column([row.get(name) for row in rows]) for at, name in enumerate(names)}
    return pd.DataFrame(columns, range(len(rows))).set_axis(id_index(names), axis=1).set_axis(items)


def _column(cells: list[Any]) -> pd.Series:
    column = pd.Series(cells, dtype=object)
    with suppress(UnicodeEncodeError):  # half of a surrogate pair stays a Python object
        # Inferring a column that has gaps would round large integers.
        return column.infer_objects() if column.notna().all() else column
    return column
