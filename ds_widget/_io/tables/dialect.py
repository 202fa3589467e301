"""What separates the cells of some text, going by its first rows."""

import csv
import re
from itertools import islice
from typing import NamedTuple

from ds_widget._io import forms, limits, vocabulary
from ds_widget._io.options import ReadOptions
from ds_widget._io.tables import grid

_LINES = 20 * grid.HEAD
_LONE_COLUMN = re.compile(r'(?:(?:"(?:[^"]++|"")*+(?:"|\Z)|[^",\r\n]*+)(?:[\r\n]++|\Z))*+')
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
    # In a sentence a space follows the comma, but for a thousand's, and in a table it seldom does.
    text = re.sub(r"(?<=\d),(?=\d{3} )", "", "".join(lines))
    n_unspaced = len(re.findall(rf"{re.escape(best.separator)}[^ ]", text))
    is_prose = best.separator != "\t" and 2 * n_unspaced <= text.count(best.separator)
    is_even = best.width > 1 and best.even >= _NEARLY_ALL and 2 * best.start < len(lines)
    if is_even and not is_prose:
        return False
    if is_text_file(name):
        return True
    # A lone column of CSV has quotes around each cell that has a comma, a quote or several lines.
    is_quoted = '"' in text and bool(_LONE_COLUMN.fullmatch("".join(top[:_LINES])))
    is_table = best.width > 1 and (not is_prose or (is_named and is_even))
    return vocabulary.is_sentence(lines[0]) and not (is_quoted or is_table)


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
