"""CSV, TSV, JSON and JSON Lines, in UTF-8."""

import json
import re
from collections.abc import Iterator
from typing import Any, BinaryIO

import pandas as pd

from ds_widget._base.escapes import escape_formula
from ds_widget._io.writers.cells import as_text, rows

# A spreadsheet may split at a semicolon or a tab whatever the separator, and so start a formula.
# Python's csv module cannot be told to quote those, nor (before 3.13) a lone carriage return.
_NEEDS_QUOTES = re.compile(r'[,;\t"\r\n]')


def write_csv(frame: pd.DataFrame, file: BinaryIO, *, header: bool = True) -> None:
    """Write comma-separated text. Text that a spreadsheet would run gets an apostrophe."""
    file.writelines(_delimited(frame, ",", header))


def write_tsv(frame: pd.DataFrame, file: BinaryIO) -> None:
    """Write tab-separated text, quoted and escaped as CSV is."""
    file.writelines(_delimited(frame, "\t", header=True))


def write_json_lines(frame: pd.DataFrame, file: BinaryIO) -> None:
    """Write an object a line."""
    file.writelines(record + b"\n" for record in _records(frame))


def write_json(frame: pd.DataFrame, file: BinaryIO) -> None:
    """Write one array of objects."""
    file.write(b"[")
    file.writelines((b",\n" if n else b"\n") + record for n, record in enumerate(_records(frame)))
    file.write(b"\n]\n")


def _delimited(frame: pd.DataFrame, separator: str, header: bool) -> Iterator[bytes]:
    if header:
        yield _encoded(separator.join(map(_field, frame.columns)) + "\n")
    for row in rows(frame, _field):
        yield _encoded(separator.join([cell or "" for cell in row]) + "\n")


def _field(cell: Any) -> str:
    if isinstance(cell, int | float):
        return str(cell)
    text = escape_formula(cell if isinstance(cell, str) else as_text(cell))
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _records(frame: pd.DataFrame) -> Iterator[bytes]:
    names, encode = (
        list(frame.columns),
        json.JSONEncoder(ensure_ascii=False, default=as_text).encode,
    )
    for row in rows(frame, lambda cell: cell):
        yield _encoded(encode(dict(zip(names, row, strict=True))))


def _encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")
