"""Parquet files, and frames that are already in memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd

from ds_widget._base.errors import Error, InputError
from ds_widget._base.extras import require
from ds_widget._base.frames import as_frame
from ds_widget._io import limits
from ds_widget._io.table import Table, distinct_names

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


def from_parquet(name: str, file: Any) -> Table:
    """Return the table in a Parquet file."""
    with _parquet_file(name, file) as parquet:
        about = parquet.metadata
        size = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
        limits.check(name, size, limits.MAX_BYTES, "unpacked bytes")
        limits.check_shape(name, about.num_rows, about.num_columns)
        return _from_arrow(name, parquet.read(), 1)


def parquet_batches(name: str, file: Any, n_rows: int) -> Iterator[Table]:
    """Yield the table in a Parquet file, some rows at a time."""
    with _parquet_file(name, file) as parquet:
        for number, batch in enumerate(parquet.iter_batches(n_rows)):
            yield _from_arrow(name, batch, 1 + number * n_rows)


def _from_arrow(name: str, cells: Any, first_number: int) -> Table:
    """Return an Arrow table or batch as a table. Integers beside gaps stay exact."""
    cells.validate(full=True)
    return from_frame(name, cells.to_pandas(integer_object_nulls=True), first_number)


@contextmanager
def _parquet_file(name: str, file: Any) -> Iterator[Any]:
    """Open a Parquet file, and turn a failure to read it into an `InputError`."""
    parquet = require("pyarrow.parquet", extra="parquet", purpose="Reading a Parquet file")
    try:
        yield parquet.ParquetFile(file)
    except Error:
        raise
    except Exception as error:  # damage surfaces in Arrow, in Thrift or in pandas' metadata
        raise InputError(
            f"{name} is not a readable Parquet file ({error}). Export it again."
        ) from error
