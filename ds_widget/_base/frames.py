"""Accepting users' frames: pandas, Polars or Arrow, under any of the known column names."""

from typing import Any, TypeAlias

import narwhals as nw
import pandas as pd
from narwhals.typing import IntoDataFrame

from ds_widget._base.errors import InputError, listing
from ds_widget._base.marks import without_informed

Frame: TypeAlias = IntoDataFrame  # pandas, Polars or Arrow

ITEM_COLUMNS = ("item_id", "item", "task")


def is_frame(value: object) -> bool:
    """Whether `value` is a pandas, Polars or Arrow table."""
    return nw.dependencies.is_into_dataframe(value) or _is_arrow_batch(value)


def as_frame(table: Any) -> pd.DataFrame:
    """Return a pandas frame. A column of integers with gaps stays integers."""
    if isinstance(table, pd.DataFrame):
        return table
    if not is_frame(table):
        raise InputError(
            f"Expected a pandas, Polars or Arrow table, and got a {type(table).__name__}. "
            "To read a file, use read_annotations()."
        )
    try:
        frame = nw.from_arrow(table, backend="pyarrow") if _is_arrow_batch(table) else table
        columns = nw.from_native(frame, eager_only=True).iter_columns()
    except nw.exceptions.DuplicateError as error:
        raise InputError(f"Two columns have the same name. Rename one. {error}") from error
    return pd.DataFrame({column.name: _as_series(column) for column in columns})


def _is_arrow_batch(value: object) -> bool:
    return type(value).__name__ == "RecordBatch"


def _as_series(column: nw.Series[Any]) -> pd.Series:
    # Not `to_pandas`, which for Polars needs pyarrow, and turns integers beside gaps into floats.
    if column.null_count():
        return pd.Series(column.to_list(), dtype=object)
    is_plain = column.dtype.is_integer() or column.dtype == nw.String
    return pd.Series(column.to_numpy() if is_plain else column.to_list())


def long_frame(table: Any) -> pd.DataFrame:
    """Return a table of answers as votes: an informed answer that is none has no label."""
    return without_informed(answer_frame(table))


def answer_frame(table: Any) -> pd.DataFrame:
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
    if twice := [name for name in ("time", "seconds", "note") if columns.count(name) > 1]:
        raise InputError(f"The annotations have more than one {twice[0]!r} column. Rename one.")
    frame = frame.rename(columns={found[0]: "item_id"})
    # pandas cannot compare Arrow's lists and structs, and could not then say that they are such.
    nested = [name for name in ("item_id", "worker", "label") if _is_nested(frame[name])]
    return (
        frame.assign(**{name: frame[name].astype(object) for name in nested}) if nested else frame
    )


def _is_nested(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.ArrowDtype) and column.dtype.type in (list, dict)
