"""A large, regular table with no quotes, read by pandas' parser, which is several times quicker."""

import codecs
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
_IDS = frozenset().union(*vocabulary.ITEM, *vocabulary.WORKER[:-1])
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
    data = text[sum(map(len, top[:n_skipped])) :].rstrip("\r\n").encode(errors="replace") + b"\n"
    data = data.replace(b"\r\n", b"\n") if b"\r" in data else data
    if (lengths := _lengths(data, separator, width)) is None or data.startswith(codecs.BOM_UTF8):
        return None
    # Ids are too many to make a text of each, and a column of them ends up as numbers anyway.
    numbered = [
        at
        for at, cells in enumerate(sample)
        if vocabulary.key(header[at]) in _IDS and all(c.rstrip().isdecimal() for c in cells)
    ]
    for as_numbers in (numbered, []) if numbered else ([],):
        texts: Any = {at: object for at in range(width) if at not in as_numbers}
        frame = pd.read_csv(
            io.BytesIO(data),
            sep=separator,
            header=None,
            dtype=texts,
            na_filter=False,
            quoting=csv.QUOTE_NONE,
            skip_blank_lines=False,
            low_memory=False,
        )
        if all(_are_as_written(frame[at], lengths[:, at]) for at in as_numbers):
            break
    return frame


def _lengths(data: bytes, separator: str, width: int) -> np.ndarray | None:
    """Return the length of each cell, if every line has `width` of them."""
    codes = np.frombuffer(data, np.uint8)
    is_end = codes == ord("\n")
    ends = np.flatnonzero(is_end | (codes == ord(separator)))
    is_regular = (
        len(ends) == width * np.count_nonzero(is_end) and is_end[ends[width - 1 :: width]].all()
    )
    return (
        np.diff(ends, prepend=-1).reshape(-1, width) - 1
        if is_regular and b"\r" not in data
        else None
    )


def _are_as_written(column: pd.Series, lengths: np.ndarray) -> bool:
    """Whether numbers have as many digits as their cells, which 007, +7 and -7 have not."""
    if column.dtype != np.int64:
        return False
    return np.array_equal(np.searchsorted(_POWERS, column.to_numpy(), "right") + 1, lengths)
