"""Quotes that quote nothing, and would swallow the rows between them."""

import csv
import re
from collections.abc import Iterable, Sequence
from itertools import dropwhile

_DIGITS = re.compile(r"\d+")
_LINE_END = re.compile(r"\r\n?|\n")
_SAMPLE = 200  # rows


def are_bare(lines: list[str], separator: str, is_lone: bool) -> bool:
    """Whether a TSV file or a lone column was written with no quoting, as many programs do."""
    try:
        rows = list(csv.reader(lines, delimiter=separator, strict=True))
    except csv.Error:
        if is_lone:
            return not any('""' in line for line in lines)  # which only a writer of CSV doubles
        return _is_even(lines, separator)
    if is_lone or len(rows) == len(lines) or not _is_even(lines, separator):
        return False
    return any(_starts_as_rows(own, rows, separator) for own in _spanning(rows, separator))


def swallowing(rows: list[list[str]], separator: str, width: int) -> int | None:
    """Return the first row that spans lines which each look like a row of the table."""
    for at, row in enumerate(rows):
        for lines in _spanning([row], separator):
            fits = width > 1 and all(line.count(separator) == width - 1 for line in lines)
            # A text of two lines may well have one comma in the second.
            if fits and (separator == "\t" or _starts_as_rows(lines, rows, separator)):
                return at
    return None


def _spanning(rows: Iterable[list[str]], separator: str) -> Iterable[list[str]]:
    """Yield the lines of each row that has several."""
    for row in rows:
        if len(lines := _LINE_END.split(separator.join(row))) > 1:
            yield lines


def _is_even(lines: list[str], separator: str) -> bool:
    counts = [line.count(separator) for line in lines if line.strip()]
    return len(set(dropwhile(lambda n: not n, counts))) == 1 and f'"{separator}"' not in lines[0]


def _starts_as_rows(lines: list[str], rows: Sequence[list[str]], separator: str) -> bool:
    """Whether each later line starts as some row does, but for its digits."""
    starts = {_DIGITS.sub("0", row[0]) for row in rows[:_SAMPLE] if row}
    return all(_DIGITS.sub("0", line.partition(separator)[0]) in starts for line in lines[1:])
