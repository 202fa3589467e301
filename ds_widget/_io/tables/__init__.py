"""The shared table reader: a file of any kind in, tables out. It goes by content, not by name."""

import gzip
import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from types import ModuleType
from typing import IO, Any

from ds_widget._base.errors import InputError, listing
from ds_widget._base.files import SQLITE
from ds_widget._base.frames import is_frame
from ds_widget._base.messages import fix, worded
from ds_widget._base.progress import Progress
from ds_widget._io import limits
from ds_widget._io.options import ReadOptions
from ds_widget._io.table import Table
from ds_widget._io.tables import archive, conll, delimited, excel, frames, json_rows, text

CHUNK_ROWS = 50_000

_PEEK = 1024**2
_NO_TABLES = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel file. Save it as plain .xlsx or CSV.",
    SQLITE: "a database."
    + fix(
        "If it is a project, open it with Project().",
        screen="If it is a project, give it the ending .dsw and double-click it.",
    ),
    b"%PDF-": "a PDF. Export the table as CSV.",
}


def read_tables(source: Any, options: ReadOptions) -> list[Table]:
    """Return the file's table, or one for each sheet or packed file."""
    if is_frame(source):
        return [frames.from_frame(archive.name_of(source), source)]
    name, members = archive.open_source(source)
    if options.sheet is not None and any(part == options.sheet for part, _ in members):
        members = [member for member in members if member[0] == options.sheet]
    tables, budget = [], limits.Budget(name)
    with Progress("Reading", sum(len(data) for _, data in members), "bytes") as progress:
        measured = []
        for part, data in members:
            where = f"{part} in {name}" if part else name
            measured.append(
                (part, _parse(where, io.BytesIO(data), data, options, progress, budget))
            )
        for part, own in measured:
            for table in own:
                table.part = table.part or part
                tables.append(table)
    if not tables:
        raise InputError(f"{name} is empty: it holds no table. Export it again.")
    if options.sheet is None:
        return tables
    if picked := [table for table in tables if table.part == options.sheet]:
        return picked
    parts = listing((table.part for table in tables if table.part), 30) or "none"
    raise InputError(
        worded("{sheet} is not in {}.", name, sheet=options.sheet)
        + f" Its sheets or files: {parts}."
    )


def read_chunks(name: str, file: Any, options: ReadOptions, progress: Progress) -> Iterator[Table]:
    """Yield the rows of a file that is larger than memory as small tables, and close it."""
    with io.BufferedReader(file, _PEEK) as packed:
        plain: Any = packed
        if packed.peek(2).startswith(archive.GZIP):
            plain = io.BufferedReader(gzip.GzipFile(fileobj=packed), _PEEK)
        if plain.peek(4).startswith(archive.ZIP):
            raise InputError(
                f"--stream takes CSV, TSV, JSON Lines or Parquet, and {name} is a zip or Excel."
            )
        start, budget = plain.peek(_PEEK), limits.Budget(name)
        yield from _parse(name, plain, start, options, progress, budget, CHUNK_ROWS)


def _parse(
    name: str,
    file: IO[bytes],
    start: bytes,
    options: ReadOptions,
    progress: Progress,
    budget: limits.Budget,
    n_rows: int | None = None,
) -> Iterator[Table]:
    """Measure a file, and return its tables, which are read when they are asked for.

    `start` is all of its bytes, unless it is read `n_rows` at a time.
    """
    for mark, what in _NO_TABLES.items():
        if start.startswith(mark):
            raise InputError(f"{name} is " + what)
    if start.startswith(archive.ZIP):
        excel.measure(name, start, budget)
        return excel.read_sheets(name, start, options)
    if start.startswith(frames.PARQUET):
        return frames.from_parquet(name, file, budget, n_rows)
    given = options.encoding
    encoding, notes = text.encoding_of(name, start) if given is None else (str(given), [])
    rest = text.blocks(name, file, encoding)
    top = list(islice(rest, 4))
    blocks = chain(top, rest) if n_rows else text.Decoded(name, start, encoding)
    parser: ModuleType = json_rows if json_rows.looks_like_json("".join(top)) else delimited
    if not n_rows and conll.looks_like_conll("".join(top)):
        parser = conll
    tables = parser.parse(name, blocks, options, progress, budget, n_rows)
    return (replace(table, notes=[*notes, *table.notes]) for table in tables)
