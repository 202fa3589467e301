"""Rows of cells as people lay them out, with titles, blank rows and totals, to a table."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, dropwhile, islice, pairwise, takewhile, zip_longest
from typing import Any

import numpy as np
import pandas as pd

from ds_widget._base.cells import word
from ds_widget._base.errors import InputError
from ds_widget._base.ids import is_missing
from ds_widget._io import forms, limits
from ds_widget._io.options import ReadOptions
from ds_widget._io.table import Table, distinct_names, is_unnamed
from ds_widget._io.vocabulary import FORM_TIME, KNOWN, LABEL, RESPONDENT, WORKER, are_questions, key

RowCells = Sequence[Any]

HEAD = 60  # the header is among this many rows
BATCH = 256  # rows; more would outlive a young collection and slow the garbage collector

_TITLE_ROWS = 4
_CHUNK_CELLS = 5_000_000
_SUMMARY = re.compile(
    r"\s*([\w%'\u2019]+ )?(totals?|sum|count|mean|average|avg|median|std|"
    r"agreement|accuracy|kappa|alpha)( \(?%\)?)?:?\s*",
    re.IGNORECASE,
)
_FIRST_OF_A_FORM = frozenset().union(*FORM_TIME, *RESPONDENT, *WORKER)
_PREAMBLE = re.compile(r"# |sep=.?$")
_NUMBER = re.compile(r"\s*-?[\d.,]+ ?%?\s*")


def known_names(row: RowCells, options: ReadOptions | None = None) -> int:
    """Count the cells of a row that are familiar names of columns."""
    named = [*options.columns, *(q.name for q in options.all_questions)] if options else []
    asked = {key(name) for name in named if isinstance(name, str)}
    keys = {key(cell) for cell in row if isinstance(cell, str) and not cell.endswith(":")}
    return len(keys & (KNOWN | asked))


def find_header(rows: Sequence[RowCells], options: ReadOptions) -> tuple[int, bool]:
    """Return the row at which the table starts, and whether that row is a header."""
    filled = [sum(not is_missing(cell) for cell in row) for row in rows]
    remarks = sum(1 for _ in takewhile(lambda row: not row or _PREAMBLE.match(str(row[0])), rows))
    if max(filled[:remarks], default=0) == 1 == max(filled[remarks:], default=0):
        filled[:remarks] = [0] * remarks  # above a lone column, they are as wide as its header
    if max(filled) == 1 and 0 in filled[:_TITLE_ROWS]:
        below = next((i for i in range(filled.index(0), len(rows)) if filled[i]), 0)
        if known_names(rows[below], options) and not known_names(rows[filled.index(1)], options):
            return below, True  # a lone column under a title and a gap
    most = max(filled)
    if options.by_position:
        most = min(most, len(options.columns))
    # A frame saved with its index leaves the first name blank.
    unindexed = [i for i, row in enumerate(rows) if filled[i] and is_missing(row[0])]
    full = next(i for i, n in enumerate(filled) if n + (unindexed == [i]) >= most)
    known = [known_names(row, options) for row in rows[: full + 2]]
    # One familiar word may be a title above the table, or a class in its first row.
    likely = [i for i, n in enumerate(known) if n > 1 or (n and i <= full and 2 * filled[i] > most)]
    best = max(
        likely,
        key=lambda i: (known[i], filled[i], -i) if i <= full else (known[i], 0, -i),
        default=full,
    )
    # Classes may be called `image` and `text`, but then the next row has them too.
    if known[best] > 1 and not (any(known[best + 1 :]) and _is_data(rows, best, share=0.6)):
        return best, True
    if options.by_position and options.worker_columns is None:
        return best, False
    if known[best] and not _is_data(rows, best):
        return best, True
    return _top_of_table(rows, min(best, full))


def _top_of_table(rows: Sequence[RowCells], fullest: int) -> tuple[int, bool]:
    """Look for the header above the fullest row, which may be data with a remark beside it."""
    filled = [{i for i, cell in enumerate(row) if not is_missing(cell)} for row in rows]
    uses = Counter(column for columns in filled for column in columns)
    usual = {column for column, n in uses.items() if 2 * n > sum(map(bool, filled))}
    has_classes = _recurring(rows, fullest) and not _numbers_workers(rows, fullest)
    above = [i for i in range(fullest) if filled[i]]
    headers = [
        i
        for i in above
        if len(filled[i]) > 1
        and filled[i] >= usual - {0}
        and (_numbers_workers(rows, i) or not (_recurring(rows, i) or _is_data(rows, i)))
    ]
    if headers and (has_classes or (len(usual) > 2 and fullest - 1 in above)):
        return max(headers, key=lambda i: len(filled[i])), True
    if not _is_data(rows, fullest):
        return fullest, True
    # With no header, only a title can stand above the first row.
    data = (i for i in above if _recurring(rows, i) or " " not in "".join(map(word, rows[i])))
    return next(data, fullest), False


def _is_data(rows: Sequence[RowCells], index: int, share: float = 0.5) -> bool:
    """Whether a row's cells come again in their columns, as classes do and names do not."""
    texts = list(filter(None, map(word, rows[index])))
    # Files that were joined repeat their header, which makes it no data.
    others = {word(cell) for row in rows[index + 1 :] if row != rows[index] for cell in row}
    # A form may ask the same of every item, but no answer repeats its question.
    is_named = any(key(text) in _FIRST_OF_A_FORM for text in texts)
    repeats = sum(
        n
        for text, n in Counter(texts).items()
        if n > 1 and (text in others or not (is_named or are_questions([text])))
    )
    recurs = max(repeats, _recurring(rows, index)) >= max(2, share * len(texts))
    recurs = recurs or (len(texts) > 1 and not known_names(texts) and others.issuperset(texts))
    return recurs and not _numbers_workers(rows, index)


def _numbers_workers(rows: Sequence[RowCells], index: int) -> bool:
    """Whether a row is a header that calls the workers 1, 2, 3, though classes are numbers too."""
    names = list(filter(None, map(word, rows[index][1:])))
    if len(names) < 2 or names not in ([str(n + k) for k in range(len(names))] for n in (0, 1)):
        return False
    below = [list(map(word, row)) for row in rows[index + 1 :] if row]
    has_ids = len({row[0] for row in below}) == len(below) and not word(rows[index][0]).isdigit()
    return has_ids or not any(names[-1] in row for row in below)


def _recurring(rows: Sequence[RowCells], index: int) -> int:
    """Count the cells of a row that another row has too, in the same column."""
    marks = [{(i, text) for i, cell in enumerate(row) if (text := word(cell))} for row in rows]
    own = marks.pop(index)
    # Files that were joined repeat their header, whose names all differ.
    may_repeat = len({text for _, text in own}) == len(own) > 2
    return len(own & set().union(*(other for other in marks if not may_repeat or other != own)))


def from_sheet(name: str, rows: list[list[Any]], options: ReadOptions) -> Table | None:
    """Return the table in rows of any lengths, if there is one."""
    width = max(map(len, rows), default=0)
    limits.check_shape(name, len(rows), width)
    padded = ([*row, *[None] * (width - len(row))] for row in rows)
    return next(from_rows(name, padded, options, None), None)


def from_rows(
    name: str,
    rows: Iterator[list[Any]],
    options: ReadOptions,
    n_rows: int | None,
    at_once: Callable[[int, RowCells], pd.DataFrame | None] | None = None,
) -> Iterator[Table]:
    """Yield the table in some rows, if there is one, whole or `n_rows` at a time.

    `at_once` may have a quicker way to the cells below some rows, under a header.
    """
    numbered = dropwhile(lambda pair: all(map(is_missing, pair[1])), enumerate(rows, 1))
    if not (top := list(islice(numbered, HEAD))):
        return
    survey = forms.find_header([row for _, row in top])
    if survey:
        top = [(top[survey.last][0], survey.names), *top[survey.last + 1 :]]
    else:
        top = _with_one_header(top)
    start, has_header = (0, True) if survey else find_header([row for _, row in top], options)
    number, first = top[start]
    body = chain((row for _, row in top[start + has_header :]), rows)
    n_rows = n_rows and min(n_rows, max(_CHUNK_CELLS // len(first), 1))
    while True:
        cells = at_once(number, first) if at_once and has_header else None
        if cells is None:
            cells = _cells(name, islice(body, n_rows), len(first), number + has_header)
        else:
            cells.index += number + 1
        table = _to_table(name, first if has_header else None, cells)
        if survey:
            table.not_asked = [n for i, n in enumerate(cells.columns) if i in survey.not_asked]
        yield table
        number += len(cells)
        if len(cells) != n_rows:
            return


def _with_one_header(top: list[tuple[int, list[Any]]]) -> list[tuple[int, list[Any]]]:
    """Join a header of two rows, in which each worker's name stands over `label` and the like."""
    for at, ((_, upper), (number, lower)) in enumerate(pairwise(top[:5])):
        labels = [i for i, cell in enumerate(lower) if key(cell) in LABEL[0] | LABEL[1]]
        over = [word(upper[i]) if i < len(upper) else "" for i in labels]
        if len({key(lower[i]) for i in labels}) == 1 < len(set(over)) == len(over) and all(over):
            if any(
                word(row[i]) == word(lower[i])
                for _, row in top[at + 2 :]
                for i in labels
                if i < len(row)
            ):
                continue  # a class that is called so
            names, worker = [], None
            for i, (own, below) in enumerate(zip_longest(upper, lower)):
                worker = worker if is_missing(own) else own
                parts = [worker if i >= labels[0] or is_missing(below) else None]
                parts += [] if i in labels else [below]
                names.append(" ".join(str(part) for part in parts if not is_missing(part)))
            return [(number, names), *top[at + 2 :]]
    return top


def _cells(name: str, rows: Iterator[list[Any]], width: int, number: int) -> pd.DataFrame:
    """Return rows as a frame, indexed by their numbers, and refuse one whose cells have slipped."""
    cells: list[Any] = []
    while batch := list(islice(rows, BATCH)):
        limits.check_shape(name, len(cells) // width + len(batch), width)
        if set(map(len, batch)) != {width}:
            numbered = enumerate(batch, number + len(cells) // width)
            batch = [_fitted(name, row, width, at) for at, row in numbered]
        cells.extend(chain.from_iterable(batch))
    table = np.fromiter(cells, object, len(cells)).reshape(-1, width)
    return pd.DataFrame(table, pd.RangeIndex(number, number + len(table)), dtype=object, copy=False)


def _fitted(name: str, row: list[Any], width: int, number: int) -> list[Any]:
    if not all(map(is_missing, row[width:])):
        raise InputError(
            f"Row {number} of {name} has {len(row)} cells, and the table has {width} columns. Put "
            "quotes around a cell that holds the separator, or give the column a header."
        )
    return [None] * width if all(map(is_missing, row)) else [*row, *[None] * width][:width]


def _to_table(name: str, header: list[Any] | None, body: pd.DataFrame) -> Table:
    """Name the columns, and drop what holds no data: blank rows, repeats of the header, a total."""
    body.columns = distinct_names(header or [None] * body.shape[1])
    repeat = header if header and len(header) > 1 else []  # joining files leaves these
    first = body.iloc[:, 0]
    suspects = (
        body[:0] if first.dtype.kind == "i" else body[first.isin([None, "", " ", *repeat[:1]])]
    )
    suspects = body if body.shape[1] == 1 else suspects
    rows = zip(suspects.index, suspects.to_numpy().tolist(), strict=True)
    if filler := [number for number, row in rows if row == repeat or all(map(is_missing, row))]:
        body = body.drop(index=filler)
    if header is not None:
        unnamed = filter(is_unnamed, body.columns)
        body = body.drop(columns=[c for c in unnamed if all(map(is_missing, body[c]))])
    table = Table(name, body, has_header=header is not None)
    while _ends_in_summary(table.frame):
        row = table.frame.index[-1]
        table.notes.append(f"Row {row} of {name} is a total or a summary, and was left out.")
        table.frame = table.frame.iloc[:-1]
    return table


def _ends_in_summary(body: pd.DataFrame) -> bool:
    """Whether the last row is a word such as `Total` or `Agreement`, and then only figures."""
    if len(body) < 3:
        return False
    last = {name: cell for name in body if not is_missing(cell := body[name].iloc[-1])}
    words = [name for name, cell in last.items() if not _NUMBER.fullmatch(str(cell))]
    if len(words) != 1 or not _SUMMARY.fullmatch(str(last[words[0]])):
        return False
    # An item or a class may be called "total" too; the cells beside it are then like any others.
    new = [name for name, cell in last.items() if not body[name].iloc[:-1].eq(cell).any()]
    return words[0] == next(iter(last)) and words[0] in new and (len(new) > 1 or len(last) == 1)
