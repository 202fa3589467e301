"""The shared table reader: a file of any kind in, tables out. It goes by content, not by name."""

import io
from collections.abc import Iterator
from typing import Any

from ds_widget._base.errors import InputError, listing
from ds_widget._base.files import SQLITE
from ds_widget._base.frames import is_frame
from ds_widget._io.options import ReadOptions
from ds_widget._io.table import Table
from ds_widget._io.tables import archive, delimited, excel, frames, json_rows, text

_NO_TABLES = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel file. Save it as plain .xlsx or CSV",
    SQLITE: "a database. If it is a project, open it with Project()",
    b"%PDF-": "a PDF. Export the table as CSV",
}


def read_tables(source: Any, options: ReadOptions) -> list[Table]:
    """Return the file's table, or one for each sheet or packed file."""
    if is_frame(source):
        return [frames.from_frame("the frame", source)]
    name, members = archive.open_source(source)
    if options.sheet is not None and any(part == options.sheet for part, _ in members):
        members = [member for member in members if member[0] == options.sheet]
    tables = [table for part, data in members for table in _parse(name, part, data, options)]
    if not tables:
        raise InputError(f"{name} is empty: it holds no table. Export it again.")
    if options.sheet is None:
        return tables
    if picked := [table for table in tables if table.part == options.sheet]:
        return picked
    parts = listing((table.part for table in tables if table.part), 30) or "none"
    raise InputError(f"sheet={options.sheet!r} is not in {name}. Its sheets or files: {parts}.")


def _parse(name: str, part: str | None, data: bytes, options: ReadOptions) -> Iterator[Table]:
    name = f"{part} in {name}" if part else name
    if data.startswith(archive.ZIP):
        yield from excel.read_sheets(name, data, options)
        return
    for start, kind in _NO_TABLES.items():
        if data.startswith(start):
            raise InputError(f"{name} is {kind}.")
    if data.startswith(frames.PARQUET):
        table: Table | None = next(frames.from_parquet(name, io.BytesIO(data)))
    else:
        data, notes = text.to_utf8(name, data, options.encoding)
        parser = json_rows if json_rows.looks_like_json(data) else delimited
        if table := parser.parse(name, data, options):
            table.notes[:0] = notes
    if table:
        table.part = part
        yield table
