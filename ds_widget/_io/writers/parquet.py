"""Parquet."""

from typing import Any, BinaryIO

import pandas as pd

from ds_widget._base.extras import require
from ds_widget._io.writers.cells import as_text, values


def write(frame: pd.DataFrame, file: BinaryIO) -> None:
    """Write a Parquet file. A column has one type there, so one of mixed types becomes text."""
    arrow = require("pyarrow", extra="parquet", purpose="Writing a Parquet file")
    parquet = require("pyarrow.parquet", extra="parquet", purpose="Writing a Parquet file")

    def array(column: pd.Series) -> Any:
        try:
            kinds = set(map(type, column.dropna())) if column.dtype == object else set()
            if len(kinds) < 2 and not kinds & {dict, list}:
                return arrow.array(column, from_pandas=True)
        except (arrow.ArrowException, OverflowError):
            pass  # an integer past 64 bits
        return arrow.array(values(column, as_text), arrow.string())

    parquet.write_table(arrow.table({name: array(frame[name]) for name in frame}), file)
