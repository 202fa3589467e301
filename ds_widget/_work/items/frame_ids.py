"""Which of a frame's index and columns gives the ids of its items."""

from collections.abc import Collection

import pandas as pd

from ds_widget._base.errors import InputError, listing
from ds_widget._io import vocabulary


def indexed_by_id(frame: pd.DataFrame, content: Collection[str] = ()) -> pd.DataFrame:
    """Return the frame with its ids as the index. A project's own columns stay `content`."""
    column = _id_column(frame, content)
    if column is None or frame.index.name == "item_id":
        return frame
    index, ids = frame.index, frame[column]
    same = index.tolist() == ids.tolist()
    is_row_numbers = index.name is None and index.dtype.kind in "iu"
    if vocabulary.key(column) == "itemid":
        if is_row_numbers or same:
            return frame.set_index(column)
    # Any other column is content, unless its numbers would be mistaken for those of other rows.
    elif same or not (is_row_numbers and _are_ids(ids) and ids.isin(index).any()):
        return frame
    raise InputError(
        f"The items' index ({listing(index.tolist(), 3)}) and their column {column!r} "
        f"({listing(ids.tolist(), 3)}) could both be the ids. Give frame.set_index({column!r}), "
        "or frame.rename_axis('item_id') to keep the index."
    )


def _are_ids(column: pd.Series) -> bool:
    return column.dtype.kind in "iu" and column.is_unique


def _id_column(frame: pd.DataFrame, content: Collection[str]) -> str | None:
    names = [name for name in frame.columns if isinstance(name, str)]
    if any(vocabulary.key(name) in ("itemid", "id") for name in set(names) & set(content)):
        return None
    found = (
        n for key in ("itemid", "id", "item", "task") for n in names if vocabulary.key(n) == key
    )
    return next(found, None) if frame.shape[1] > 1 else None
