"""A file that is larger than memory, as a series of small tables."""

import gzip
import io
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, TextIO

from ds_widget._base.errors import InputError
from ds_widget._io.options import ReadOptions
from ds_widget._io.table import Table
from ds_widget._io.tables import archive, delimited, frames, grid, json_rows, text

ROWS = 50_000  # in a chunk of a Parquet file
CHARACTERS = 1_000_000  # in a chunk of text


def read_chunks(name: str, file: Any, options: ReadOptions) -> Iterator[Table]:
    """Yield the rows of a CSV, TSV, JSON Lines or Parquet file, and close it."""
    with io.BufferedReader(file, delimited.SAMPLE) as buffered:
        start = buffered.peek(4)
        if start.startswith(archive.ZIP):
            raise InputError(
                f"--stream takes CSV, TSV, JSON Lines or Parquet, and {name} is a zip or Excel."
            )
        if start.startswith(frames.PARQUET):
            yield from frames.from_parquet(name, buffered, ROWS)
        elif start.startswith(archive.GZIP):
            unpacked = io.BufferedReader(gzip.GzipFile(fileobj=buffered), delimited.SAMPLE)
            yield from _text(name, unpacked, options)
        else:
            yield from _text(name, buffered, options)


def _text(name: str, file: Any, options: ReadOptions) -> Iterator[Table]:
    encoding, notes = text.encoding_of(name, file.peek(delimited.SAMPLE), options.encoding)
    try:
        with io.TextIOWrapper(file, encoding, newline="") as lines:
            block = _block(lines).removeprefix("\ufeff".encode())
            parse = _json_lines if json_rows.looks_like_json(block) else _delimited
            for table in parse(name, block, lines, options):
                table.notes += notes
                yield table
    except UnicodeError as error:
        raise InputError(
            f"{name} is not all {encoding} text. Save it as UTF-8, or give encoding='cp1252'."
        ) from error


def _block(lines: TextIO) -> bytes:
    return "".join(lines.readlines(CHARACTERS)).replace("\0", "").encode()


def _json_lines(name: str, block: bytes, lines: TextIO, options: ReadOptions) -> Iterator[Table]:
    if block.lstrip().startswith(b"["):
        raise InputError(f"--stream takes an object a line, and {name} is one JSON array.")
    line = record = 1
    while block:
        if records := json_rows.documents(name, block, line):
            yield json_rows.from_records(name, records, record)
        line, record, block = line + block.count(b"\n"), record + len(records), _block(lines)


def _delimited(name: str, block: bytes, lines: TextIO, options: ReadOptions) -> Iterator[Table]:
    layout, n_rows = delimited.sniff(name, block, options), 0
    while layout and block:
        # A block must not end inside a quoted cell.
        quotes = block.count(b'"', delimited.well_quoted(block, layout))
        rest: list[str] = []
        while quotes % 2 and len(rest) < ROWS and (line := lines.readline()):
            quotes += line.count('"')
            rest.append(line)
        body = delimited.read_rows(name, block + "".join(rest).encode(), layout, n_rows)
        n_rows += layout.start + len(body)
        yield grid.to_table(name, layout.header, body)
        layout, block = replace(layout, start=0, offset=0), _block(lines)
