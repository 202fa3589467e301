"""A large, regular table with no quotes, read by pandas' parser, which is several times quicker."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ds_widget._io import vocabulary

MIN_BLOCKS = 32  # a smaller file is read in no time anyway

_MOST_COLUMNS = 50
_SAMPLE = 500  # rows
_ESCAPED = re.compile(r"'[=+\-@\t\r]")
_IDS = frozenset().union(*vocabulary.ITEM)
_POWERS = 10 ** np.arange(1, 19)


def read(
    blocks: list[str], separator: str, n_skipped: int, header: Sequence[Any]
) -> pd.DataFrame | None:
    """Return the rows below the first lines, or None where the strict parser might differ."""
    text, width = "".join(blocks), len(header)
    if '"' in text or ("'" in text and _ESCAPED.search(text)) or not 1 < width <= _MOST_COLUMNS:
        return None
    top = list(islice(io.StringIO(text[: 2**18], newline=""), n_skipped + _SAMPLE))[:-1]
    sample = list(zip(*(line.split(separator) for line in top[n_skipped:]), strict=False))
    if len(sample) != width:
        return None
    body = text[sum(map(len, top[:n_skipped])) :].rstrip("\r\n")
    # Ids are too many to make a text of each, and a column of them ends up as numbers anyway.
    numbered = [
        at
        for at, cells in enumerate(sample)
        if vocabulary.key(header[at]) in _IDS and all(c.rstrip().isdecimal() for c in cells)
    ]
    kinds: Any = {
        at: "category" if 20 * len(set(cells)) < 19 * len(cells) else object
        for at, cells in enumerate(sample)
        if at not in numbered
    }
    data = body.encode(errors="replace")
    try:
        frame = pd.read_csv(
            io.BytesIO(data),
            sep=separator,
            header=None,
            dtype=kinds,
            na_filter=False,
            quoting=csv.QUOTE_NONE,
            skip_blank_lines=False,
            low_memory=False,
        )
    except ValueError:
        return None
    codes = np.frombuffer(data, np.uint8)
    n_separators = np.count_nonzero(codes == ord(separator))
    if frame.shape[1] != width or n_separators != len(frame) * (width - 1):
        return None
    if any(frame[at].dtype != np.int64 or frame[at].min() < 0 for at in numbered):
        return None
    # A number that was written as 007 or +7 leaves characters that no cell accounts for.
    n_ends = np.count_nonzero(codes == ord("\n")) + np.count_nonzero(codes == ord("\r"))
    n_written = sum(_n_characters(frame[at]) for at in frame)
    return frame if n_written + n_separators + n_ends == len(body) else None


def _n_characters(column: pd.Series) -> int:
    if isinstance(column.dtype, pd.CategoricalDtype):
        lengths = np.fromiter(map(len, column.cat.categories.tolist()), np.int64)
        return int(lengths[column.cat.codes.to_numpy()].sum())
    if column.dtype == object:
        return sum(map(len, column.tolist()))
    numbers = column.to_numpy()
    return len(numbers) + sum(
        np.count_nonzero(numbers >= p) for p in _POWERS[numbers.max() >= _POWERS]
    )
