"""A file that is larger than memory, as a series of small tables."""

import gzip
import io
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from ds_widget._base.errors import InputError
from ds_widget._io.readers.containers import archive, delimited, frames, grid, json_rows, text
from ds_widget._io.readers.request import Request
from ds_widget._io.readers.table import Table

ROWS = 50_000
_CHARACTERS = 4_000_000


def read_chunks(name: str, file: Any, request: Request) -> Iterator[Table]:
    """Yield the rows of a CSV, TSV, JSON Lines or Parquet file, and close it."""
    with io.BufferedReader(file, delimited.SAMPLE) as buffered:
        start = buffered.peek(4)
        if start.startswith(archive.ZIP):
            raise InputError(
                f"--stream takes CSV, TSV, JSON Lines or Parquet, and {name} is a zip or Excel."
            )
        if start.startswith(frames.PARQUET):
            yield from _parquet(name, buffered)
        elif start.startswith(archive.GZIP):
            unpacked = io.BufferedReader(gzip.GzipFile(fileobj=buffered), delimited.SAMPLE)
            yield from _text(name, unpacked, request)
        else:
            yield from _text(name, buffered, request)


def _parquet(name: str, file: Any) -> Iterator[Table]:
    with frames.parquet_file(name, file) as parquet:
        number = 1
        for batch in parquet.iter_batches(ROWS):
            yield frames.from_arrow(name, batch, number)
            number += batch.num_rows


def _text(name: str, file: Any, request: Request) -> Iterator[Table]:
    head = file.peek(delimited.SAMPLE)
    encoding, notes = text.choose(name, head[: head.rfind(b"\n") + 1] or head, request.encoding)
    try:
        with io.TextIOWrapper(file, encoding, newline="") as lines:
            first, *rest = lines.readlines(delimited.SAMPLE) or [""]
            top = [first.removeprefix("\ufeff"), *rest]
            is_json = json_rows.looks_like_json("".join(top).encode())
            tables = (
                _json_lines(name, top, lines) if is_json else _delimited(name, top, lines, request)
            )
            for table in tables:
                table.notes += notes
                yield table
    except UnicodeError as error:
        raise InputError(
            f"{name} is not all {encoding} text. Save it as UTF-8, or give encoding='cp1252'."
        ) from error


def _json_lines(name: str, batch: list[str], lines: io.TextIOBase) -> Iterator[Table]:
    if batch[0].lstrip().startswith("["):
        raise InputError(f"--stream takes an object a line, and {name} is one JSON array.")
    line = record = 1
    while batch:
        if records := json_rows.documents(name, "".join(batch).encode(), line):
            yield json_rows.from_records(name, records, record)
        line, record = line + len(batch), record + len(records)
        batch = lines.readlines(_CHARACTERS)


def _delimited(
    name: str, top: list[str], lines: io.TextIOBase, request: Request
) -> Iterator[Table]:
    head = "".join(top)
    layout = delimited.sniff(name, head, request)
    if layout is None:
        return
    rows = delimited.rows(name, (line.replace("\0", "") for line in chain(top, lines)), layout)
    size, number = min(ROWS, 1 + _CHARACTERS * len(top) // len(head)), layout.start + 1
    while batch := list(islice(rows, size)):
        body = grid.body_frame(name, batch, number)
        if "'" in "".join(chain.from_iterable(batch)):
            body = delimited.unescaped(body)
        number += len(batch)
        yield grid.to_table(name, layout.header, body)
