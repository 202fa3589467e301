"""Parquet files, and frames that are already in memory."""

from collections.abc import Iterator
from typing import IO, Any

import pandas as pd

from ds_widget._base.extras import require
from ds_widget._base.frames import as_frame
from ds_widget._io import limits
from ds_widget._io.table import Table, distinct_names
from ds_widget._io.tables import archive, parquet_size

PARQUET = b"PAR1"


def from_frame(name: str, source: Any, first_number: int = 0) -> Table:
    """Return a frame as a table. An index that is more than row numbers becomes a column."""
    frame = as_frame(source)
    names = list(frame.columns.get_level_values(-1))
    levels = [level for level in frame.index.names if level not in names]
    numbered = levels == [None] and frame.index.dtype.kind == "i"
    if len(levels) == frame.index.nlevels and not numbered:
        frame, names = frame.reset_index(allow_duplicates=True), [*levels, *names]
    if not numbered or first_number:
        frame = frame.set_axis(pd.RangeIndex(first_number, first_number + len(frame)))
    return Table(name, frame.set_axis(distinct_names(names), axis=1), typed=True)


def from_parquet(
    name: str, file: IO[bytes], budget: limits.Budget, n_rows: int | None = None
) -> Iterator[Table]:
    """Return the table in a Parquet file, whole or `n_rows` at a time. A whole one is measured."""
    library = require("pyarrow.parquet", extra="parquet", purpose="Reading a Parquet file")
    with archive.reading(f"{name} as a Parquet file"):
        parquet = library.ParquetFile(file)
        if n_rows is None:
            parquet_size.measure(name, file, parquet.metadata, budget)
    return _tables(name, parquet, n_rows)


def _tables(name: str, parquet: Any, n_rows: int | None) -> Iterator[Table]:
    with archive.reading(f"{name} as a Parquet file"):
        number = 1
        for cells in parquet.iter_batches(n_rows) if n_rows else [parquet.read()]:
            cells.validate(full=True)
            yield from_frame(name, cells.to_pandas(integer_object_nulls=True), number)
            number += cells.num_rows
