"""The tables with a row for each item."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd

from ds_widget._base.ids import id_index, labels_of, sort_order
from ds_widget._base.records import STATUS_NAMES, Status
from ds_widget._model.answers import NONE, Codes, Floats
from ds_widget._model.arrays import TIE, leaders

BATCH = 2000  # items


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


def content_table(items: pd.Index, contents: Iterable[Any]) -> pd.DataFrame:
    """Return `items()`: a row's own columns, and the column `content` for any other item.

    Texts are packed a batch at a time, since all at once would take thrice their size.
    """
    remaining, sizes = iter(contents), list[int]()
    parts: dict[Any, dict[int, pd.Series]] = {}
    while rows := [c if isinstance(c, dict) else {"content": c} for c in islice(remaining, BATCH)]:
        for name in {name: None for row in rows for name in row}:
            cells = [row.get(name) for row in rows]
            is_text = all(isinstance(cell, str) for cell in cells)
            part = _column(cells) if is_text else pd.Series(cells, dtype=object)
            parts.setdefault(name, {})[len(sizes)] = part
        sizes.append(len(rows))
    columns = dict(enumerate(_joined(each, sizes) for each in parts.values()))
    table = pd.DataFrame(columns, range(sum(sizes)))
    return table.set_axis(id_index(list(parts)), axis=1).set_axis(items)


def _joined(parts: dict[int, pd.Series], sizes: list[int]) -> pd.Series:
    """Return a column from its parts in some of the batches."""
    if len(parts) == len(sizes) and all(part.dtype != object for part in parts.values()):
        return pd.concat(parts.values(), ignore_index=True)
    batches = (parts[at].tolist() if at in parts else [None] * n for at, n in enumerate(sizes))
    return _column(list(chain.from_iterable(batches)))


def _column(cells: list[Any]) -> pd.Series:
    column = pd.Series(cells, dtype=object)
    with suppress(UnicodeEncodeError):  # half of a surrogate pair stays a Python object
        # Inferring a column that has gaps would round large integers.
        return column.infer_objects() if column.notna().all() else column
    return column
