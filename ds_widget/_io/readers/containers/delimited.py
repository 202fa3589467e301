"""CSV, TSV and their kin.

pandas parses text that keeps to the rules of quoting. It passes over broken quotes in silence, so
all other text goes through Python's strict and slower parser.
"""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ds_widget._base.errors import InputError
from ds_widget._base.escapes import unescape_formula
from ds_widget._io.readers import limits
from ds_widget._io.readers.containers import grid
from ds_widget._io.readers.request import Request
from ds_widget._io.readers.table import Table

SAMPLE = 1024**2

_ESCAPED = re.compile(rb"'[=+\-@\t\r]")
_LONE_RETURN = re.compile(rb"\r(?!\n)")
_WORD = re.compile(r"[^\W\d]")
_HAS_TEXT_TYPE = isinstance(pd.Series([""]).dtype, pd.StringDtype)
_DECLARED = re.compile(r'"?sep=([,;\t|])"?[\r\n]')


@dataclass(frozen=True)
class Layout:
    """How a file's first rows say that it is laid out."""

    separator: str
    spaced: bool  # a space follows each separator
    header: list[str] | None
    start: int  # the number of rows above the data
    sample: list[list[str]]  # the first rows of data
    quoted: bool = True

    @property
    def width(self) -> int:
        """The number of columns."""
        return len(self.header or self.sample[0])


def parse(name: str, data: bytes, request: Request) -> Table | None:
    """Return the table in UTF-8 text, if there is one."""
    layout = sniff(name, data[:SAMPLE].decode(errors="ignore"), request)
    if layout is None:
        return None
    limits.check_shape(name, 1, layout.width)
    body = _quick_body(name, data, layout)
    if body is None:
        body = grid.body_frame(name, _careful_rows(name, data, layout), layout.start + 1)
    header = layout.header
    if b"'" in data and _ESCAPED.search(data):
        header = header and [unescape_formula(cell) for cell in header]
        body = unescaped(body)
    return grid.to_table(name, header, body)


def unescaped(body: pd.DataFrame) -> pd.DataFrame:
    """Take off the apostrophes that kept text from being run as a formula."""
    for name in [name for name in body if body[name].dtype.kind != "i"]:
        cells = [unescape_formula(c) if isinstance(c, str) else c for c in body[name].tolist()]
        body[name] = pd.Series(cells, index=body.index, dtype=object)
    return body


def sniff(name: str, head: str, request: Request) -> Layout | None:
    """Return the layout that best fits the start of a file, or None if that is blank."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_FIELD))
    declared = _DECLARED.match(head)
    separators = declared[1] if declared else ",\t;| "
    with suppress(csv.Error):
        layouts = [_layout(head, separator, bool(declared), request) for separator in separators]
        if any(layout is None for layout in layouts):
            return None
        return max(filter(None, layouts), key=lambda layout: _fit(layout, request))
    raise InputError(f"{name} does not start as a table does. Save it as CSV.")


def rows(name: str, lines: Iterable[str], layout: Layout) -> Iterator[list[str]]:
    """Yield the rows of data, and refuse one whose cells may have slipped."""
    reader = csv.reader(
        lines,
        delimiter=layout.separator,
        skipinitialspace=layout.spaced,
        quoting=csv.QUOTE_MINIMAL if layout.quoted else csv.QUOTE_NONE,
        strict=True,
    )
    width, number = layout.width, 0
    try:
        for number, row in enumerate(reader, 1):
            if number <= layout.start:
                continue
            if len(row) > width:
                if "".join(row[width:]).strip():
                    raise InputError(
                        f"Row {number} of {name} has {len(row)} cells, and the table has {width} "
                        f"columns. Put quotes around a cell that holds {layout.separator!r}."
                    )
                del row[width:]
            yield row
    except csv.Error as error:
        raise InputError(
            f"Row {number + 1} of {name} has a quote that is not closed at the end of its cell "
            f'({error}). Write a quote inside a cell twice: "a ""b"" c".'
        ) from error


def _layout(head: str, separator: str, declared: bool, request: Request) -> Layout | None:
    def first_rows(spaced: bool) -> list[list[str]]:
        lines = io.StringIO(head, newline="")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=spaced)
        return list(islice(reader, grid.HEAD))

    top = first_rows(spaced=separator == " ")
    if declared:
        top[0] = []
    if not any(cell.strip() for row in top for cell in row):
        return None
    start, has_header = grid.find_header(top, request)
    spaced = separator == " " or any(cell.startswith(" ") for cell in top[start][1:])
    if spaced and len(again := first_rows(spaced)) > start and again[start]:
        top = again
    header = top[start] if has_header else None
    return Layout(separator, spaced, header, start + has_header, top[start + has_header :])


def _fit(layout: Layout, request: Request) -> tuple[int, float, int]:
    known = grid.known_names(layout.header or (), request)
    if layout.separator == " " and known < 3 and not request.by_position:
        return -1, 0, 0
    lengths = [len(row) for row in layout.sample if "".join(row).strip()] or [layout.width]
    if layout.width == 1:
        # Any text is one column under a separator that it lacks, so a real table comes first.
        return known, 0.6 if max(lengths) == 1 else 0, 1
    even = sum((n == layout.width) + (n > 1) for n in lengths) / (2 * len(lengths))
    return known, even, 0 if layout.separator == " " else layout.width


def _careful_rows(name: str, data: bytes, layout: Layout) -> list[list[str]]:
    def read(layout: Layout) -> list[list[str]]:
        return list(rows(name, io.TextIOWrapper(io.BytesIO(data), "utf-8", newline=""), layout))

    try:
        return read(layout)
    except InputError:
        # Many programs write tab-separated text with no quoting at all.
        if layout.separator == "\t" and b'"\t"' not in data[:SAMPLE]:
            with suppress(InputError):
                bare = read(replace(layout, quoted=False))
                if all(len(row) == layout.width for row in bare if row):
                    return bare
        raise


def _quick_body(name: str, data: bytes, layout: Layout) -> pd.DataFrame | None:
    """Return the rows of data as pandas parses them, or None where it cannot be trusted."""
    if layout.spaced or layout.start > 1 or [*map(len, layout.sample[:1])] != [layout.width]:
        return None
    if (b"\r" in data and _LONE_RETURN.search(data)) or not _quotes_pair_up(data, layout.separator):
        return None
    if len(data) * layout.width > limits.MAX_CELLS:
        limits.check_shape(name, data.count(b"\n"), layout.width)
    full = [row for row in layout.sample if len(row) == layout.width]
    whole = [i for i in range(layout.width) if all(row[i].isdigit() for row in full)]
    # Parsing whole numbers as such is five times as quick, but would turn 007 into 7.
    if whole and any(_has_padded_number(block, layout.separator) for block in _blocks(data)):
        whole = []
    # From version 3, pandas parses text quickest when it is left to find that it is text.
    words = [i for i in range(layout.width) if _HAS_TEXT_TYPE and _WORD.search(layout.sample[0][i])]
    try:
        body = _read_csv(data, layout, whole + words)
        as_expected = all(isinstance(body[i].dtype, pd.StringDtype) for i in words)
        if not as_expected or any(body[i].dtype != np.int64 for i in whole):
            body = _read_csv(data, layout, [])
    except (ValueError, OverflowError):
        return None
    body.index = pd.RangeIndex(layout.start + 1, layout.start + 1 + len(body))
    return body


def _read_csv(data: bytes, layout: Layout, inferred: list[int]) -> pd.DataFrame:
    as_text: dict[Any, Any] = dict.fromkeys(set(range(layout.width)) - set(inferred), str)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)
        return pd.read_csv(
            io.BytesIO(data),
            sep=layout.separator,
            header=0 if layout.start else None,
            names=range(layout.width),
            dtype=as_text,
            na_filter=False,
            skip_blank_lines=False,
        )


def _quotes_pair_up(data: bytes, separator: str) -> bool:
    """Whether each quote opens a cell, closes one, or is doubled inside one."""
    if b'"' not in data:
        return True
    text = np.frombuffer(b"\n" + data + b"\n", np.uint8)
    quotes = np.flatnonzero(text == ord('"'))
    beside = np.concatenate([text[quotes[::2] - 1], text[quotes[1::2] + 1]])
    return len(quotes) % 2 == 0 and bool(np.isin(beside, list(f'{separator}\r\n"'.encode())).all())


def _blocks(data: bytes) -> Iterator[bytes]:
    """Yield whole lines, few enough at a time to stay in the processor's cache."""
    start = 0
    while start < len(data):
        end = data.find(b"\n", start + 2**17) + 1 or len(data)
        yield data[start:end]
        start = end


def _has_padded_number(data: bytes, separator: str) -> bool:
    """Whether any cell may be a number that is not written the plain way: 007, +7 or -0."""
    text = np.frombuffer(b"\n" + data + b"\n", np.uint8)
    zeros = 1 + np.flatnonzero((text[1:] == ord("0")) & (text[:-1] - ord("0") > 9))
    suspects = zeros[(text[zeros + 1] - ord("0") < 10) | (text[zeros - 1] == ord("-"))]
    if b"+" in data:
        suspects = np.concatenate([suspects, np.flatnonzero(text == ord("+"))])
    edges = list(f'{separator}\n"'.encode())
    for _ in range(4):
        if not len(suspects):
            break
        before = text[suspects - 1]
        if np.isin(before, edges).any():
            return True
        suspects = suspects[(before == ord(" ")) | (before == ord("-"))] - 1
    return len(suspects) > 0
