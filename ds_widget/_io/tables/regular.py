"""A large table with a row a line, read by pandas' parser, which is several times quicker."""

import codecs
import io
import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ds_widget._io import vocabulary

MIN_BLOCKS = 32  # a smaller file is read in no time anyway

_MOST_COLUMNS = 50
_ESCAPED = re.compile(r"'[=+\-@\t\r]")
_IDS = frozenset().union(*vocabulary.ITEM, *vocabulary.WORKER[:-1])
_POWERS = 10 ** np.arange(1, 19)


def read(
    blocks: list[str], separator: str, n_skipped: int, header: Sequence[Any]
) -> pd.DataFrame | None:
    """Return the rows below the first lines, or None where the strict parser might differ."""
    text, width = "".join(blocks), len(header)
    if ("'" in text and _ESCAPED.search(text)) or not 1 < width <= _MOST_COLUMNS:
        return None
    top = list(islice(io.StringIO(text[: 2**18], newline=""), n_skipped + 1))[:-1]
    if len(top) < n_skipped or any(line.count('"') % 2 for line in top):
        return None
    data = text[sum(map(len, top)) :].rstrip("\r\n").encode(errors="replace") + b"\n"
    data = data.replace(b"\r\n", b"\n") if b"\r" in data else data
    if (lengths := _lengths(data, separator, width)) is None or data.startswith(codecs.BOM_UTF8):
        return None
    parse: Callable[..., Any] = partial(
        pd.read_csv,
        sep=separator,
        header=None,
        na_filter=False,
        skip_blank_lines=False,
        low_memory=False,
    )
    # pandas is quickest where it chooses the types. Those that lose a spelling are read again.
    frame, respelt = parse(io.BytesIO(data)), []
    for at in range(width):
        if not _are_as_written(column := frame[at], lengths[:, at]):
            if pd.api.types.infer_dtype(column) != "string":
                respelt.append(at)
        elif vocabulary.key(header[at]) not in _IDS:  # ids end up as numbers anyway
            codes, numbers = pd.factorize(column.to_numpy())
            frame[at] = pd.Series(numbers.astype(str).astype(object)[codes], dtype=object)
    if respelt:
        frame[respelt] = parse(io.BytesIO(data), usecols=respelt, dtype=object)
    return frame


def _lengths(data: bytes, separator: str, width: int) -> np.ndarray | None:
    """Return the length of each cell, if every line has `width` of them."""
    codes = np.frombuffer(data, np.uint8)
    is_end = codes == ord("\n")
    ends = np.flatnonzero(is_end | (codes == ord(separator)))
    if b'"' in data:
        quotes = np.flatnonzero(codes == ord('"'))
        # Each opens a cell or closes one, or is half of a doubled quote. The text ends in a break.
        beside = np.append(codes[quotes[::2] - 1], codes[quotes[1::2] + 1])
        if len(quotes) % 2 or not np.isin(beside, list(f'\n"{separator}'.encode())).all():
            return None
        ends = ends[quotes.searchsorted(ends) % 2 == 0]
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
