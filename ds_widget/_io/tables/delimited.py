"""CSV, TSV and their kin. Python's strict parser reads them, since it refuses a broken quote."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice
from typing import Any

from ds_widget._base.errors import InputError
from ds_widget._base.escapes import unescape_formula
from ds_widget._io import limits
from ds_widget._io.options import ReadOptions
from ds_widget._io.table import Table
from ds_widget._io.tables import grid


def parse(
    name: str, lines: Iterator[str], options: ReadOptions, n_rows: int | None
) -> Iterator[Table]:
    """Yield the table in some text, whole or `n_rows` at a time."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_BYTES - 1))
    top = list(islice(lines, 20 * grid.HEAD))
    if not "".join(top).strip(',;|" \t\r\n'):
        return
    _, dialect = max((_fit(top, mark, options) for mark in ",\t;| "), key=lambda fit: fit[0])
    text: Iterable[str] = chain(top, lines)
    if dialect["delimiter"] == "\t" and n_rows is None and _is_bare(text := list(text)):
        dialect["quoting"] = csv.QUOTE_NONE
    rows = chain.from_iterable(_batches(name, text, dialect))
    yield from grid.from_rows(name, rows, options, n_rows)


def _fit(
    top: list[str], separator: str, options: ReadOptions
) -> tuple[tuple[int, float, int], dict[str, Any]]:
    """Return how well a separator fits (familiar names, even rows, width), and its dialect."""
    reader = csv.reader(top, delimiter=separator, skipinitialspace=separator == " ")
    rows = list(islice(reader, grid.HEAD))
    start, has_header = grid.find_header(rows, options)
    known, width = grid.known_names(rows[start], options) * has_header, len(rows[start])
    spaced = separator == " " or any(cell.startswith(" ") for cell in rows[start][1:])
    lengths = [len(row) for row in rows[start + has_header :] if "".join(row).strip()] or [width]
    even = sum((n == width) + (n > 1) for n in lengths) / (2 * len(lengths))
    if width == 1:
        # Any text is one column under a separator that it lacks, so a real table comes first.
        even = 0.6 if max(lengths) == 1 else 0
    if separator == " ":
        known, width = known if known > 2 or options.by_position else -1, 0
    return (known, even, width), {"delimiter": separator, "skipinitialspace": spaced}


def _is_bare(lines: list[str]) -> bool:
    """Whether tab-separated text has quotes that quote nothing, as many programs write it."""
    try:
        deque(csv.reader(lines, delimiter="\t", strict=True), maxlen=0)
    except csv.Error:
        tabs = [line.count("\t") for line in lines if line.strip()]
        return len(set(dropwhile(lambda n: not n, tabs))) == 1 and '"\t"' not in lines[0]
    return False


def _batches(name: str, lines: Iterable[str], dialect: dict[str, Any]) -> Iterator[list[list[str]]]:
    """Yield the rows many at a time, so that no Python code runs for each."""
    reader, number = csv.reader(lines, strict=True, **dialect), 0
    while True:
        rows: list[list[str]] = []
        try:
            rows.extend(islice(reader, grid.BATCH))
        except csv.Error as error:
            raise InputError(
                f"Row {number + len(rows) + 1} of {name} has a quote that is not closed at the end "
                f'of its cell ({error}). Write a quote inside a cell twice: "a ""b"" c".'
            ) from error
        if not rows:
            return
        number += len(rows)
        is_escaped = "'" in "".join(chain.from_iterable(rows))
        yield [list(map(unescape_formula, row)) for row in rows] if is_escaped else rows
