"""Accepting users' frames: pandas, Polars or Arrow, under any of the known column names."""

from typing import Any, TypeAlias

import pandas as pd
from narwhals.typing import IntoDataFrame

from ds_widget._base.errors import InputError, listing

Frame: TypeAlias = IntoDataFrame  # pandas, Polars or Arrow

ITEM_COLUMNS = ("item_id", "item", "task")


def is_frame(value: object) -> bool:
    """Whether `value` is a pandas, Polars or Arrow table."""
    arrow_like = hasattr(value, "schema") and hasattr(value, "to_pandas")
    return isinstance(value, pd.DataFrame) or arrow_like


def as_frame(table: Any) -> pd.DataFrame:
    """Return a pandas frame. A column of integers with gaps stays integers."""
    if isinstance(table, pd.DataFrame):
        return table
    if not is_frame(table):
        raise InputError(
            f"Expected a pandas, Polars or Arrow table, and got a {type(table).__name__}. "
            "To read a file, use read_annotations()."
        )
    # Column by column, since Polars' own conversion needs pyarrow.
    names = table.column_names if hasattr(table, "column_names") else table.columns
    return pd.DataFrame({name: _as_series(table[name]) for name in names})


def _as_series(column: Any) -> pd.Series:
    gaps = column.null_count() if callable(column.null_count) else column.null_count
    if hasattr(column, "to_pylist"):
        return pd.Series(column.to_pylist(), dtype=object) if gaps else column.to_pandas()
    return pd.Series(column.to_list(), dtype=object if gaps else None)


def long_frame(table: Any) -> pd.DataFrame:
    """Return the table with the columns `item_id`, `worker` and `label`, beside its others."""
    frame = as_frame(table)
    columns = list(frame.columns)
    found = [name for name in ITEM_COLUMNS if name in columns]
    if found[:1] != ["item_id"] and len(found) > 1:
        raise InputError("Both 'item' and 'task' could name the items. Rename one to 'item_id'.")
    for name in (found[0] if found else "item_id", "worker", "label"):
        if columns.count(name) != 1:
            problem = "more than one" if name in columns else "no"
            raise InputError(
                f"The annotations have {problem} {name!r} column. They need item_id (or item, or "
                f"task), worker and label, and they have: {listing(columns) or 'none'}."
            )
    return frame.rename(columns={found[0]: "item_id"})
