"""The tables with a row for each item."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ds_widget._ids import sort_order
from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._records import Status

STATUS_NAMES = [status.name.lower() for status in Status]
TIE = 1e-9  # classes this close in probability differ by rounding alone


def consensus_table(
    items: pd.Index, classes: pd.Index, probabilities: Floats, n_labels: Codes, status: Codes
) -> pd.DataFrame:
    """Return `consensus()`. A tie goes to the first class in sorted order."""
    labelled = status != Status.UNLABELLED
    best = probabilities.max(axis=1, initial=0)
    order = np.array(sort_order(classes.tolist()), dtype=np.intp)
    leading = (probabilities >= best[:, None] - TIE)[:, order]
    winner = order[leading.argmax(axis=1)] if len(classes) else NONE
    columns = {
        "label": labels_of(classes, np.where(labelled, winner, NONE)),
        "probability": best,
        "n_annotations": n_labels,
        "status": pd.Index(STATUS_NAMES).take(status),
        "tie": labelled & (leading.sum(axis=1) > 1),
    }
    return pd.DataFrame(columns, index=items)


def labels_of(classes: pd.Index, codes: Codes) -> pd.api.extensions.ExtensionArray:
    """Turn class codes into classes. NONE is missing, and makes no integer a float."""
    if (codes != NONE).all():
        return classes.array.take(codes)
    nullable = classes.dtype.kind in "iub"
    return (pd.array(classes.to_numpy()) if nullable else classes.array).take(
        codes, allow_fill=True
    )


def probability_table(items: pd.Index, classes: pd.Index, probabilities: Floats) -> pd.DataFrame:
    """Return `probabilities()`."""
    return pd.DataFrame(probabilities, index=items, columns=classes, copy=True)


def suggestion_table(items: pd.Index, scores: Floats, reasons: Sequence[str]) -> pd.DataFrame:
    """Return `suggest()`."""
    return pd.DataFrame(
        {"item_id": items, "score": scores, "reason": pd.Series(reasons, dtype=str)}
    )


def gold_table(
    items: pd.Index, classes: pd.Index, gold: Codes, held_out: Floats, answered: Mask
) -> pd.DataFrame:
    """Return `gold()`, from the probabilities with each item's own gold answer withheld."""
    crowd = np.where(answered, held_out.argmax(axis=1), NONE)
    columns = {
        "label": labels_of(classes, gold),
        "crowd_label": labels_of(classes, crowd),
        "crowd_probability": np.where(answered, held_out.max(axis=1), np.nan),
        "agrees": pd.arrays.BooleanArray(crowd == gold, ~answered),
    }
    return pd.DataFrame(columns, index=items)


def content_table(items: pd.Index, contents: Sequence[Any]) -> pd.DataFrame:
    """Return `items()`: a row's own columns, and the column `content` for any other item."""
    rows = [cell if isinstance(cell, dict) else {"content": cell} for cell in contents]
    frame = pd.DataFrame(rows, index=items, dtype=object)
    # Inferring a column that has gaps would round large integers.
    whole = [name for name in frame.columns if frame[name].notna().all()]
    return frame.astype(frame[whole].infer_objects().dtypes.to_dict())
