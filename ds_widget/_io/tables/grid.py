"""Rows of cells as people lay them out, with titles, blank rows and totals, to a table."""

import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from ds_widget._base.ids import is_missing
from ds_widget._io import limits
from ds_widget._io.options import ReadOptions
from ds_widget._io.table import Table, distinct_names, is_unnamed
from ds_widget._io.vocabulary import KNOWN, key

Row = Sequence[Any]

HEAD = 60  # the header is among this many rows

_TOTAL = re.compile(r"\s*((grand )?totals?|sum):?\s*", re.IGNORECASE)
_NUMBER = re.compile(r"\s*-?[\d.,]+\s*")


def known_names(row: Row, options: ReadOptions) -> int:
    """Count the cells of a row that are familiar names of columns."""
    asked = {key(column) for column in options.columns if isinstance(column, str)}
    keys = {key(cell) for cell in row if isinstance(cell, str) and not cell.endswith(":")}
    return len(keys & (KNOWN | asked))


def find_header(rows: Sequence[Row], options: ReadOptions) -> tuple[int, bool]:
    """Return the row at which the table starts, and whether that row is a header."""
    filled = [sum(not is_missing(cell) for cell in row) for row in rows]
    most = max(filled)
    if options.by_position:
        most = min(most, len(options.columns))
    # A frame saved with its index leaves the first name blank.
    corner = [0 < n < len(row) and is_missing(row[0]) for n, row in zip(filled, rows, strict=True)]
    full = next(i for i, n in enumerate(filled) if n + corner[i] >= most)
    known = [known_names(row, options) for row in rows[: full + 2]]
    # One familiar word may be a title above the table, or a class in its first row.
    likely = [i for i, n in enumerate(known) if n > 1 or (n and i <= full and 2 * filled[i] > most)]
    if not likely:
        return full, not options.by_position
    best = max(likely, key=lambda i: (known[i], filled[i], -i) if i <= full else (known[i], 0, -i))
    return best, known[best] > 1 or not options.by_position


def from_rows(name: str, rows: list[Any], options: ReadOptions) -> Table | None:
    """Return the table in a sheet's rows, if there is one."""
    first = next((i for i, row in enumerate(rows) if not all(map(is_missing, row))), None)
    if first is None:
        return None
    start, has_header = find_header(rows[first : first + HEAD], options)
    start += first
    header = rows[start] if has_header else None
    start += has_header
    width = max(map(len, rows))
    limits.check_shape(name, len(rows), width)
    padded = [[*row, *[None] * (width - len(row))] for row in rows[start:]]
    body = pd.DataFrame(padded, index=range(start + 1, len(rows) + 1), dtype=object)
    return to_table(name, header, body)


def trimmed(row: Row) -> list[Any]:
    """Return a row without the empty cells at its end."""
    cells = list(row)
    while cells and cells[-1] in (None, ""):
        cells.pop()
    return cells


def to_table(name: str, header: Row | None, body: pd.DataFrame) -> Table:
    """Name the columns, and drop the rows and columns that hold no data."""
    width = max(len(header or ()), body.shape[1])
    limits.check_shape(name, len(body), width)
    if body.shape[1] < width:
        body = body.reindex(columns=range(width)).astype(object)
    body.columns = distinct_names([*(header or ()), *[None] * width][:width])
    body = _without_filler(body, header)
    if header is not None:
        body = body.drop(columns=[c for c in body.columns if is_unnamed(c) and is_blank(body[c])])
    table = Table(name, body, has_header=header is not None)
    if _ends_in_total(body):
        table.notes.append(f"Row {body.index[-1]} of {name} is a total, and was left out.")
        table.frame = body.iloc[:-1]
    return table


def is_blank(column: pd.Series) -> bool:
    """Whether a column holds nothing."""
    return all(map(is_missing, column))


def _without_filler(body: pd.DataFrame, header: Row | None) -> pd.DataFrame:
    """Drop blank rows, and the repeats of the header that joining files leaves."""
    if body.empty or any(dtype.kind == "i" for dtype in body.dtypes):
        return body
    names = [*(header if header and len(header) > 1 else ()), *[None] * body.shape[1]]
    filler = body
    for column, name in zip(body, names, strict=False):
        cells = filler[column]
        texts = cells if isinstance(cells.dtype, pd.StringDtype) else cells.astype(str)
        filler = filler[cells.isna() | texts.isin(["", name]) | texts.str.isspace()]
    # A row in which only some cells repeat their column's name is data.
    filled = filler.map(lambda cell: not is_missing(cell)).sum(axis=1)
    filler = filler[filled.isin([0, sum(not is_missing(name) for name in names)])]
    return body.drop(index=filler.index) if len(filler) else body


def _ends_in_total(body: pd.DataFrame) -> bool:
    if len(body) < 3:
        return False
    last = {name: cell for name in body if not is_missing(cell := body[name].iloc[-1])}
    words = [name for name, cell in last.items() if not _NUMBER.fullmatch(str(cell))]
    if len(words) != 1 or not _TOTAL.fullmatch(str(last[words[0]])):
        return False
    # An item or a class may be called "total" too; the cells beside it are then like any others.
    new = [name for name, cell in last.items() if not body[name].iloc[:-1].eq(cell).any()]
    return words[0] == next(iter(last)) and words[0] in new and (len(new) > 1 or len(last) == 1)
