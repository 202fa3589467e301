"""CSV, TSV and their kin. pandas parses them; this module finds the separator and the header."""

import csv
import io
import re
import warnings
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ds_widget._base.errors import InputError
from ds_widget._base.escapes import unescape_formula
from ds_widget._base.ids import is_missing
from ds_widget._io import limits
from ds_widget._io.options import ReadOptions
from ds_widget._io.table import Table
from ds_widget._io.tables import grid

SAMPLE = 1024**2  # the bytes in which the header is looked for

_ESCAPED = re.compile(rb"'[=+\-@\t\r]")


@dataclass(frozen=True)
class Layout:
    """How a file's first rows say that it is laid out."""

    separator: str
    width: int
    spaced: bool = True  # whether a space follows each separator
    header: list[str] | None = None
    start: int = 0  # the number of rows above the data
    offset: int = 0  # and of bytes
    quoted: bool = True


def parse(name: str, data: bytes, options: ReadOptions) -> Table | None:
    """Return the table in UTF-8 text, if there is one."""
    data = data if b"\n" in data else data.replace(b"\r", b"\n")
    layout = sniff(name, data, options)
    return grid.to_table(name, layout.header, read_rows(name, data, layout)) if layout else None


def sniff(name: str, data: bytes, options: ReadOptions) -> Layout | None:
    """Return the layout that best fits the start of a file, or None if that is blank."""
    head = b"".join(islice(io.BytesIO(data[:SAMPLE]), 20 * grid.HEAD))
    head = head.decode(errors="ignore").encode()  # it may end inside a character
    if not head.strip(b',;|" \t\r\n'):
        return None
    marks = [mark for mark in ",\t;| " if mark.encode() in head or mark == "\t"]
    fits = [fit for mark in marks if (fit := _try_separator(name, head, mark, options))]
    return max(fits, key=lambda fit: fit[0])[1] if fits else Layout(",", 1)


def read_rows(name: str, data: bytes, layout: Layout, rows_before: int = 0) -> pd.DataFrame:
    """Return the rows under the header, and refuse a row whose cells may have slipped."""
    if len(data) * layout.width > limits.MAX_CELLS:
        limits.check_shape(name, data.count(b"\n"), layout.width)
    if (end := well_quoted(data, layout)) < len(data):
        if not _is_bare_tsv(data, layout):
            row = rows_before + len(_read_csv(data[:end] + b"x", replace(layout, offset=0)))
            raise InputError(
                f"Row {row} of {name} has a quote that is not closed at the end of its cell. "
                'Write a quote inside a cell twice: "a ""b"" c".'
            )
        layout = replace(layout, quoted=False)
    # Spare columns catch the cells past a row's end, which may come after empty ones.
    n_spare = 8 if 2 * layout.separator.encode() in data else 1
    body = _exact_cells(data, replace(layout, width=layout.width + n_spare))
    body.index += rows_before + layout.start + 1
    spare, body = body.iloc[:, layout.width :], body.iloc[:, : layout.width]
    spare = spare[spare.ne("").any(axis=1)]
    if slipped := [row for row, *cells in spare.itertuples() if not all(map(is_missing, cells))]:
        raise InputError(
            f"Row {slipped[0]} of {name} has {layout.width + 1} cells or more, and the table has "
            f"{layout.width} columns. Put quotes around a cell that holds {layout.separator!r}."
        )
    if b"'" in data and _ESCAPED.search(data):
        body = body.astype(str).map(unescape_formula)
    return body


def well_quoted(data: bytes, layout: Layout) -> int:
    """Return where the first quote opens that does not close at the end of its cell, or the end.

    pandas does not check this, and would join the rows after such a quote into one cell.
    """
    if b'"' not in data:
        return len(data)
    edge = re.escape(layout.separator) + r"\r\n"
    inside = rf"(?<=[^{edge}])" + (rf"(?<![{edge}] )" if layout.spaced else "")
    pattern = rf'(?:[^"]*+(?:{inside}"|"[^"]*+(?:""[^"]*+)*+"(?![^{edge}])))*+[^"]*+'
    match = re.match(pattern.encode(), data)
    return match.end() if match else 0


def _read_csv(data: bytes, layout: Layout, **keywords: Any) -> pd.DataFrame:
    """Parse rows of any length into as many numbered columns as the layout has."""
    columns = [str(position) for position in range(layout.width)]
    header = layout.separator.join(columns).encode()
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        frame: pd.DataFrame = pd.read_csv(
            io.BytesIO(b"\n".join([header, memoryview(data)[layout.offset :]])),
            sep=layout.separator,
            skipinitialspace=layout.spaced,
            quoting=csv.QUOTE_MINIMAL if layout.quoted else csv.QUOTE_NONE,
            index_col=False,
            na_filter=False,
            skip_blank_lines=False,
            **{"usecols": columns, **keywords},
        )
    return frame


def _try_separator(
    name: str, head: bytes, separator: str, options: ReadOptions
) -> tuple[tuple[int, float, int], Layout] | None:
    """Return how well a separator fits (familiar names, even rows, width), and its layout."""
    mark = re.compile(re.escape(separator.encode()) + b" *")
    lines = re.sub(rb'"[^"]*"', b"x", head).splitlines()[: grid.HEAD]
    lengths = [len(mark.split(line.strip(b" "))) for line in lines]
    if separator == " " and not options.by_position and min(lengths) > 100:
        return None
    limits.check(name, lengths[0], limits.MAX_COLUMNS, "columns")
    layout = Layout(separator, min(max(lengths), limits.MAX_COLUMNS) + 1)
    top = _read_csv(head[: well_quoted(head, layout)], layout, dtype=object, nrows=grid.HEAD)
    rows = top.to_numpy().tolist()
    if not any(cell.strip() for row in rows for cell in row):
        return None
    start, has_header = grid.find_header(rows, options)
    line = min(start, len(lines) - 1)
    width = max(lengths[line], len(grid.trimmed(rows[start])))
    header = [unescape_formula(cell) for cell in rows[start][:width]] if has_header else None
    known = grid.known_names(header or (), options)
    if separator == " " and known < 3 and not options.by_position:
        return None
    spaced = separator == " " or f"{separator} ".encode() in lines[line]
    body = [n for n, text in zip(lengths, lines, strict=True) if text.strip()][line:] or [width]
    if width == 1:
        # Any text is one column under a separator that it lacks, so a real table comes first.
        even = 0.6 if max(body) == 1 else 0
    else:
        even = sum((n == width) + (n > 1) for n in body) / (2 * len(body))
    fit = known, even, 0 if separator == " " else width
    start += has_header
    n_lines = sum(len(f"{' '.join(row)} ".encode().splitlines()) for row in rows[:start])
    offset = sum(map(len, head.splitlines(keepends=True)[:n_lines]))
    return fit, Layout(separator, width, spaced, header, start, offset)


def _is_bare_tsv(data: bytes, layout: Layout) -> bool:
    """Whether this is tab-separated text with no quoting at all, as many programs write it."""
    if layout.separator != "\t" or b'"\t"' in data[:SAMPLE]:
        return False
    lines = data[layout.offset :].splitlines()
    return all(line.count(b"\t") == layout.width - 1 for line in lines if line)


def _exact_cells(data: bytes, layout: Layout) -> pd.DataFrame:
    """Return columns of text, or of integers where that loses nothing.

    pandas is three times as quick when it infers the types, but reads 1.10 as 1.1 and 007 as 7.
    """
    exact = {"string"} if _has_padded_number(data, layout.separator) else {"string", "integer"}
    body = _read_csv(data, layout)
    changed = [name for name in body.columns if pd.api.types.infer_dtype(body[name]) not in exact]
    if changed:
        body[changed] = _read_csv(data, layout, usecols=changed, dtype=object)
    return body


def _has_padded_number(data: bytes, separator: str) -> bool:
    """Whether any cell may start as 007, -07 or +7 does."""
    text, is_edge = np.frombuffer(data, np.uint8), np.zeros(256, bool)
    is_edge[list(f'{separator}\r\n" '.encode())] = True
    for block in (text[at : at + 2**17 + 3] for at in range(0, len(text), 2**17)):  # in the cache
        marks = (block[2:-1] == ord("0")) | (block[2:-1] == ord("+"))
        marks &= (block[3:] - ord("0") < 10) & (block[1:-2] - ord("0") > 9)
        before = np.flatnonzero(marks) + 1
        before -= (block[before] == ord(" ")) | (block[before] == ord("-"))
        if is_edge[block[before]].any():
            return True
    return bool(re.match(rb"\W?[0+][0-9]", data))
