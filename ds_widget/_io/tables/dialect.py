"""What separates the cells of some text, going by its first rows."""

import csv
import re
from itertools import islice
from typing import NamedTuple

from ds_widget._io import forms, limits, vocabulary
from ds_widget._io.options import ReadOptions
from ds_widget._io.tables import grid

_LINES = 20 * grid.HEAD
_TITLE_ROWS = 4
_NEARLY_ALL = 0.95


class Dialect(NamedTuple):
    """How well a separator fits, in the order in which that counts, and how to read by it."""

    known: int  # familiar names in the header
    even: float  # the share of rows that are as wide as the header
    width: int
    separator: str
    is_spaced: bool
    header: list[str]
    start: int  # the header's row


def sniff(top: list[str], options: ReadOptions) -> Dialect:
    """Return the dialect that fits a file's first lines best."""
    return max((_fit(top, mark, options) for mark in ",\t;| "), key=lambda fit: fit[:3])


def is_text_a_line(name: str, top: list[str], best: Dialect) -> bool:
    """Whether each line is one text, whose commas and quotes are its own."""
    is_named = all(map(vocabulary.may_be_name, filter(str.strip, best.header)))
    if best.known > 1 or (best.known and is_named and best.start < _TITLE_ROWS):
        return False
    lines = [line for line in top[:_LINES] if line.strip()]
    text = "".join(lines)
    if best.width > 1 and best.even >= _NEARLY_ALL:
        # In a sentence a space follows the comma, and in a table it seldom does.
        unspaced = len(re.findall(rf"{re.escape(best.separator)}[^ ]", text))
        if best.separator == "\t" or 2 * unspaced > text.count(best.separator):
            return False
    if is_text_file(name):
        return True
    is_quoted = all(line.startswith('"') for line in lines if "," in line or '"' in line)
    is_table = best.width > 1 and (is_named or best.separator == "\t" or best.even >= _NEARLY_ALL)
    is_prose = best.separator == "," and not re.search(r",[^\s\d]", text) and not is_named
    return vocabulary.is_sentence(lines[0]) and not is_quoted and (is_prose or not is_table)


def is_text_file(name: str) -> bool:
    """Whether a file is named as plain text. Only this tells a short first text from a header."""
    return name.casefold().removesuffix(".gz").endswith(".txt")


def _fit(top: list[str], separator: str, options: ReadOptions) -> Dialect:
    lines = (_shortened(line, separator) for line in top)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator == " ")
    rows = list(islice(reader, grid.HEAD))
    if survey := forms.find_header(rows):
        start, has_header, known = survey.last, True, 2 + grid.known_names(survey.names, options)
    else:
        start, has_header = grid.find_header(rows, options)
        known = grid.known_names(rows[start], options) * has_header
    width = len(rows[start])
    spaced = separator == " " or any(cell.startswith(" ") for cell in rows[start][1:])
    lengths = [len(row) for row in rows[start + has_header :] if "".join(row).strip()] or [width]
    even = sum((n == width) + (n > 1) for n in lengths) / (2 * len(lengths))
    if width == 1:
        # Any text is one column under a separator that it lacks, so a real table comes first.
        even = 0.6 if max(lengths) == 1 else 0
    if separator == " ":
        known, width = known if known > 2 or options.by_position else -1, 0
    return Dialect(known, even, width, separator, spaced, rows[start], start)


def _shortened(line: str, separator: str) -> str:
    """Cut a line short that has more cells than any table may have."""
    if len(line) <= limits.MAX_COLUMNS or '"' in line or line.count(separator) < limits.MAX_COLUMNS:
        return line
    return separator.join(line.split(separator, 100)[:100]) + "\n"
