"""CSV, TSV and their kin. Python's strict parser reads them, since it refuses a broken quote."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

import pandas as pd

from ds_widget._base.errors import InputError
from ds_widget._base.escapes import unescape_formula
from ds_widget._base.progress import Progress
from ds_widget._io import limits
from ds_widget._io.options import ReadOptions
from ds_widget._io.table import Table, distinct_names
from ds_widget._io.tables import dialect, grid, quotes, regular, text
from ds_widget._io.tables.dialect import Dialect

_MOST_SAMPLED = 2**22  # characters


def parse(
    name: str,
    blocks: Iterable[str],
    options: ReadOptions,
    progress: Progress,
    budget: limits.Budget,
    n_rows: int | None,
) -> Iterator[Table]:
    """Return the table in some text, whole or `n_rows` at a time. A whole one is measured first."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_BYTES - 1))
    rest = iter(blocks)
    first = _first_blocks(rest)
    top = list(io.StringIO("".join(first)[:_MOST_SAMPLED], newline=""))
    if not "".join(top).strip(',;|" \t\r\n'):
        return iter(())
    best, whole = dialect.sniff(top, options), chain(first, rest)
    if options.may_be_texts and dialect.is_text_a_line(name, top, best):
        return _texts(name, text.lines(whole, progress))
    if n_rows:
        checked = _within_limits(name, whole, best, None)
        return _tables(name, text.lines(checked, progress), best, options, n_rows)
    deque(_within_limits(name, whole, best, budget), maxlen=0)
    return _whole(name, blocks, best, options, progress)


def _whole(
    name: str, blocks: Iterable[str], best: Dialect, options: ReadOptions, progress: Progress
) -> Iterator[Table]:
    kept = list(blocks)
    yield from _tables(name, text.lines(kept, progress), best, options, None, kept)


def _first_blocks(blocks: Iterator[str]) -> list[str]:
    """Take enough text to hold the first rows, over however many lines their cells spread."""
    taken, size, n_rows = [], 0, 0
    for block, bare in _outside_quotes(blocks):
        taken.append(block)
        size, n_rows = size + len(block), n_rows + _n_lines(bare)
        if n_rows > 2 * grid.HEAD or size > _MOST_SAMPLED:
            break
    return taken


def _within_limits(
    name: str, blocks: Iterable[str], best: Dialect, budget: limits.Budget | None
) -> Iterator[str]:
    """Count the columns and the cells in the text, before any of them takes memory."""
    run = 0  # the separators so far in a row that goes on in the next block
    for block, bare in _outside_quotes(blocks):
        if run + len(bare) >= limits.MAX_COLUMNS or not bare.endswith(("\n", "\r")):
            counts = [line.count(best.separator) for line in re.split("[\r\n]", bare)]
            counts[0] += run
            limits.check(name, max(counts) + 1, limits.MAX_COLUMNS, "columns")
            run = counts[-1]
        else:
            run = 0
        if budget:
            budget.add_cells(_n_lines(bare) * len(best.header))
        yield block


def _outside_quotes(blocks: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yield each block, and what of it is in no quoted cell."""
    is_open = False
    for block in blocks:
        parts = block.split('"') if '"' in block else [block]
        yield block, "".join(parts[is_open::2])
        is_open ^= len(parts) % 2 == 0


def _n_lines(block: str) -> int:
    return block.count("\n") or block.count("\r")


def _texts(name: str, lines: Iterator[str]) -> Iterator[Table]:
    """Yield a lone column. Whether its first line is a header is for the reader of items to say."""
    filled = {n: line.rstrip("\r\n") for n, line in enumerate(lines, 1) if line.strip()}
    header = distinct_names([filled.pop(next(iter(filled)))])
    yield Table(name, pd.DataFrame(list(filled.values()), list(filled), header, dtype=object))


def _tables(
    name: str,
    lines: Iterable[str],
    best: Dialect,
    options: ReadOptions,
    n_rows: int | None,
    blocks: list[str] | None = None,
) -> Iterator[Table]:
    """Yield the rows of some lines. `blocks` holds the same text, if it is all in memory."""
    how: dict[str, Any] = {"delimiter": best.separator, "skipinitialspace": best.is_spaced}
    is_lone, notes, at_once = len(best.header) == 1, list[str](), None
    may_be_bare = (best.separator == "\t" or is_lone) and any('"' in b for b in blocks or ())
    if may_be_bare and quotes.are_bare(lines := list(lines), best.separator, is_lone):
        how["quoting"] = csv.QUOTE_NONE
    if blocks and len(blocks) >= regular.MIN_BLOCKS and not (best.is_spaced or "quoting" in how):
        at_once = partial(regular.read, blocks, best.separator)
    rows = chain.from_iterable(_batches(name, lines, how, len(best.header), notes))
    for table in grid.from_rows(name, rows, options, n_rows, at_once):
        table.notes += notes
        yield table


def _batches(
    name: str, lines: Iterable[str], how: dict[str, Any], width: int, notes: list[str]
) -> Iterator[list[list[str]]]:
    """Yield the rows many at a time, so that no Python code runs for each."""
    reader, number = csv.reader(lines, strict=True, **how), 0
    while True:
        rows: list[list[str]] = []
        first_line = reader.line_num
        try:
            rows.extend(islice(reader, grid.BATCH))
        except csv.Error as error:
            raise InputError(
                f"Row {number + len(rows) + 1} of {name} has a quote that is not closed at the end "
                f'of its cell ({error}). Write a quote inside a cell twice: "a ""b"" c".'
            ) from error
        if not rows:
            return
        may_swallow = not notes and reader.line_num - first_line > len(rows)
        if may_swallow and (at := quotes.swallowing(rows, how["delimiter"], width)) is not None:
            notes.append(
                f"Row {number + at + 1} of {name} has a quoted cell whose lines look like rows. "
                'If they are, write each quote inside a cell twice: "a ""b"" c".'
            )
        number += len(rows)
        is_escaped = "'" in "".join(chain.from_iterable(rows))
        yield [list(map(unescape_formula, row)) for row in rows] if is_escaped else rows
