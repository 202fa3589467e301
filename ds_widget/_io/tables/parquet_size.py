"""What a Parquet file unpacks to. Its own figures count a repeated value only once."""

from collections.abc import Iterator
from typing import IO, Any

from ds_widget._base.extras import require
from ds_widget._io import limits

_BATCH_BYTES = 2**26
_FEWEST_ROWS = 64
_SMALL = 2**18


def measure(name: str, file: IO[bytes], about: Any, budget: limits.Budget) -> None:
    """Add a file's cells and bytes to the budget, without spelling out what it repeats."""
    limits.check(name, about.num_columns, limits.MAX_COLUMNS, "columns")
    groups = [about.row_group(at) for at in range(about.num_row_groups)]
    chunks = [[group.column(at) for at in range(group.num_columns)] for group in groups]
    budget.add_cells(sum(chunk.num_values for group in chunks for chunk in group))
    texts = []
    for number, group in enumerate(chunks):
        for at, chunk in enumerate(group):
            fixed = max(about.schema.column(at).length or 0, 0) * chunk.num_values
            budget.add_bytes(max(chunk.total_uncompressed_size, fixed))
            if chunk.physical_type == "BYTE_ARRAY":
                texts.append((number, chunk))
    # No value is longer than its chunk, so a small file needs no closer look.
    if sum(c.total_uncompressed_size * c.num_values for _, c in texts) < _SMALL:
        return
    library = require("pyarrow.parquet", extra="parquet", purpose="Reading a Parquet file")
    coded = library.ParquetFile(file, read_dictionary=[c.path_in_schema for _, c in texts])
    for number, chunk in texts:
        budget.add_bytes(-chunk.total_uncompressed_size)
        if any(encoding.startswith("DELTA") for encoding in chunk.encodings):
            n_rows = max(_BATCH_BYTES // max(chunk.total_uncompressed_size, 1), _FEWEST_ROWS)
            batches = library.ParquetFile(file).iter_batches(
                n_rows, [number], [chunk.path_in_schema]
            )
            arrays: Iterator[Any] = (array for batch in batches for array in batch.columns)
        else:
            columns = coded.read_row_group(number, [chunk.path_in_schema]).columns
            arrays = (array for column in columns for array in column.chunks)
        for array in arrays:
            budget.add_bytes(_size(array))


def _size(array: Any) -> int:
    if hasattr(array, "dictionary"):
        compute = require("pyarrow.compute", extra="parquet", purpose="Reading a Parquet file")
        lengths = compute.binary_length(array.dictionary).take(array.indices)
        return int(lengths.sum().as_py() or 0)
    if hasattr(array, "values"):  # a list or a map
        return _size(array.values)
    if hasattr(array, "field"):  # a struct
        return sum(map(_size, array.flatten()))
    return int(array.nbytes)
