"""Checks the features that a user gives, and lines them up with the items."""

from collections.abc import Mapping, Sequence, Sized
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ds_widget._base.errors import InputError, listing
from ds_widget._base.frames import ITEM_COLUMNS, as_frame, is_frame
from ds_widget._base.ids import Id, id_index
from ds_widget._base.wording import count

Vectors = NDArray[np.float32]

MAX_COLUMNS = 20_000
_SHAPES = "Give a Series of texts or a numeric frame, with the item ids as its index."


def features_for(given: Any, items: Sequence[Id]) -> list[str] | Vectors:
    """Return a text or a vector for each item. Rows of other items are passed over."""
    table = _by_id(given)
    if table.index.has_duplicates:
        twice = listing(table.index[table.index.duplicated()].unique().tolist(), 3)
        raise InputError(f"The features have more than one row for {twice}. Keep one an item.")
    place = dict(zip(table.index.tolist(), range(len(table)), strict=True))
    if missing := [item for item in items if item not in place]:
        has = f"Their index holds {listing(table.index[:4].tolist(), 3)}. " * bool(len(table))
        raise InputError(
            f"The features have no row for {count(len(missing), 'item')} of {len(items):,}: "
            f"{listing(missing, 3)}. {has}It must hold every item's id."
        )
    table = table.take([place[item] for item in items])
    if isinstance(table, pd.DataFrame):
        return _frame_vectors(table, items)
    cells = table.tolist()
    if not any(isinstance(cell, str) for cell in cells):
        return as_vectors(cells, items)
    if odd := [item for item, cell in zip(items, cells, strict=True) if not isinstance(cell, str)]:
        raise InputError(
            f"The features of {listing(odd, 3)} are missing (NaN) or no text, while others are "
            'texts. Fill the gaps, as in texts.fillna("").'
        )
    return cells


def as_vectors(rows: Any, items: Sequence[Id], what: str = "The features") -> Vectors:
    """Return a row of finite numbers for each item, or say which item has none."""
    if isinstance(rows, list | tuple) and len(lengths := _lengths(rows)) > 1:
        (one, first), (other, second) = list(lengths.items())[:2]
        raise InputError(
            f"{what} differ in length: item {items[first]!r} has {count(one, 'number')}, and item "
            f"{items[second]!r} has {other:,}."
        )
    try:
        with np.errstate(over="ignore"):
            vectors = np.asarray(rows).astype(np.float32)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"{what} cannot be read as numbers: {error}") from None
    vectors = vectors[:, None] if vectors.ndim == 1 else vectors
    if vectors.ndim != 2 or (len(vectors) and not 0 < vectors.shape[1] <= MAX_COLUMNS):
        raise InputError(
            f"{what} have the shape {vectors.shape}. Each item needs one flat row of 1 to "
            f"{MAX_COLUMNS:,} numbers."
        )
    if len(bad := np.flatnonzero(~np.isfinite(vectors).all(axis=1))):
        raise InputError(
            f"{what} of {listing([items[at] for at in bad.tolist()], 3)} hold NaN, or a number "
            "that is infinite or too large. Fill the gaps, or leave out those columns."
        )
    return vectors


def _lengths(rows: Sequence[Any]) -> dict[int, int]:
    """Return each length that the rows have, with the first row that has it."""
    found: dict[int, int] = {}
    for at, row in enumerate(rows):
        found.setdefault(len(cast(Sized, row)) if np.iterable(row) else 1, at)
    return found


def _by_id(given: Any) -> pd.Series | pd.DataFrame:
    if isinstance(given, Mapping):
        return pd.Series(list(given.values()), id_index(list(given)), dtype=object)
    if isinstance(given, pd.Series):
        return given
    if not is_frame(given):
        raise InputError(f"features is a {type(given).__name__}, which names no items. {_SHAPES}")
    frame = as_frame(given)
    named = [name for name in ITEM_COLUMNS if name in frame.columns]
    return frame.set_index(named[0]) if named and frame.index.name is None else frame


def _frame_vectors(frame: pd.DataFrame, items: Sequence[Id]) -> Vectors:
    frame = frame.infer_objects()
    kinds = zip(frame.columns, frame.dtypes, strict=True)
    if odd := [name for name, kind in kinds if kind.kind not in "biuf"]:
        raise InputError(
            f"The features' column {odd[0]!r} is not numeric. For texts give that column alone, "
            f"as frame[{odd[0]!r}]; turn categories into numbers with pd.get_dummies."
        )
    return as_vectors(frame.to_numpy(np.float64, na_value=np.nan), items)
