"""Frames to files. A frame's index is not written, and its column names are distinct texts."""

import csv
import json
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd

from ds_widget._base.errors import InputError
from ds_widget._base.escapes import escape_controls, escape_formula
from ds_widget._base.extras import require
from ds_widget._base.files import PathLike, as_path, atomic_write
from ds_widget._base.ids import id_index
from ds_widget._base.messages import fix
from ds_widget._base.progress import Progress

_BLOCK_CELLS, _BLOCK_BYTES = 200_000, 20_000_000
_SHEET_ROWS, _SHEET_COLUMNS, _SHEET_TEXT = 1_048_575, 16_384, 32_767
_SHEET_EXACT = 10**11  # Excel shows a longer number rounded, and saves it so as CSV


def write_csv(frame: pd.DataFrame, file: BinaryIO, *, header: bool = True, sep: str = ",") -> None:
    """Write delimited UTF-8 text. Text that a spreadsheet would run gets an apostrophe."""
    names = [escape_formula(_as_text(name)) for name in frame.columns]
    with Progress("Writing", len(frame)) as progress:
        for number, block in enumerate(_blocks(frame, progress)):
            cells = _converted(block, _csv_value)
            text = "".join(c for c in (*names, *cells.to_numpy().flat) if isinstance(c, str))
            # A spreadsheet may split at these whatever the separator, and so start a formula.
            splits = any(mark in text for mark in ";\t\r") or (sep != "," and "," in text)
            cells.to_csv(
                file,
                sep=sep,
                header=names if header and not number else False,
                index=False,
                lineterminator="\n",
                quoting=csv.QUOTE_NONNUMERIC if splits else csv.QUOTE_MINIMAL,
                errors="backslashreplace",
            )


def _write_json_lines(frame: pd.DataFrame, file: BinaryIO) -> None:
    with Progress("Writing", len(frame)) as progress:
        file.writelines(record + b"\n" for record in _json_records(frame, progress))


def _write_json(frame: pd.DataFrame, file: BinaryIO) -> None:
    with Progress("Writing", len(frame)) as progress:
        records = enumerate(_json_records(frame, progress))
        file.write(b"[\n")
        file.writelines(b",\n" * bool(number) + record for number, record in records)
        file.write(b"\n]\n")


def _write_parquet(frame: pd.DataFrame, file: BinaryIO) -> None:
    """A Parquet column has one type, so one that has no such type is written as text."""
    require("pyarrow", extra="parquet", purpose="Writing a Parquet file")
    untyped = [name for name in frame if not _has_parquet_type(frame[name])]
    frame = frame.assign(**_converted(frame[untyped], _as_text))
    frame.set_axis(list(map(_as_text, frame.columns)), axis=1).to_parquet(file, index=False)


def _write_excel(frame: pd.DataFrame, file: BinaryIO) -> None:
    """Text is marked as text, so that `=1+1` is never a formula."""
    openpyxl = require("openpyxl", extra="excel", purpose="Writing an Excel file")
    if len(frame) > _SHEET_ROWS or frame.shape[1] > _SHEET_COLUMNS:
        raise InputError(
            f"The table has {len(frame):,} rows and {frame.shape[1]:,} columns, and a sheet holds "
            f"{_SHEET_ROWS:,} by {_SHEET_COLUMNS:,}. Export it as CSV or Parquet."
        )
    # All cells are checked first: a sheet that is left half-written leaks a temporary file.
    rows = [list(map(_sheet_value, frame.columns)), *_converted(frame, _sheet_value).to_numpy()]
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Sheet1")
    sheet.freeze_panes = "A2"
    sheet.sheet_format.defaultColWidth = 20

    def text_cell(text: str) -> object:
        cell = openpyxl.cell.WriteOnlyCell(sheet, text)
        cell.data_type = "s"
        if escape_formula(text) != text:
            cell.quotePrefix = True  # it stays text even when the cell is edited
        return cell

    with Progress("Writing", len(rows)) as progress:
        for row in rows:
            sheet.append([text_cell(value) if isinstance(value, str) else value for value in row])
            progress.update()
    book.save(file)


WRITERS: dict[str, Callable[[pd.DataFrame, BinaryIO], None]] = {
    "csv": write_csv,
    "tsv": partial(write_csv, sep="\t"),
    "jsonl": _write_json_lines,
    "json": _write_json,
    "parquet": _write_parquet,
    "xlsx": _write_excel,
}


def format_of(path: PathLike, format: str | None = None) -> str:
    """Return the format that is asked for, or else the one that the path's ending names."""
    name = as_path(path).suffix.removeprefix(".") if format is None else str(format)
    if name.lower() not in WRITERS:
        given = f"The name {path} tells no format" if format is None else f"{format!r} is no format"
        raise InputError(
            f"{given}." + fix("End the name in, or give {format} as: {}.", ", ".join(WRITERS))
        )
    return name.lower()


def write_table(frame: pd.DataFrame, path: PathLike, format: str | None = None) -> Path:
    """Write a frame. The path holds all of it, or what it held before."""
    write = WRITERS[format_of(path, format)]
    with atomic_write(path) as file:
        write(frame, file)
    return as_path(path)


def _blocks(frame: pd.DataFrame, progress: Progress) -> Iterator[pd.DataFrame]:
    """Yield the rows in blocks, at least one, so that few cells are Python objects at a time."""
    n_bytes = int(frame.memory_usage(index=False, deep=True).sum())
    size = 1 + min(
        _BLOCK_CELLS // max(frame.shape[1], 1), _BLOCK_BYTES * len(frame) // max(n_bytes, 1)
    )
    for start in range(0, max(len(frame), 1), size):
        yield (block := frame.iloc[start : start + size])
        progress.update(len(block))


def _converted(frame: pd.DataFrame, convert: Callable[[Any], object]) -> pd.DataFrame:
    """Return plain Python cells: None for an empty one, and `convert` applied to the others."""
    cells = frame.astype(object).to_numpy(copy=True)
    empty = pd.isna(cells)
    cells[empty] = None
    cells[~empty] = pd.Series(map(convert, cells[~empty]), dtype=object)
    return pd.DataFrame(cells, frame.index, frame.columns, dtype=object)


def _json_records(frame: pd.DataFrame, progress: Progress) -> Iterator[bytes]:
    # pandas' own `to_json` rounds floats, and fails on integers past 64 bits.
    encode = json.JSONEncoder(ensure_ascii=False, default=_as_text).encode
    for block in _blocks(frame, progress):
        for record in _converted(block, lambda cell: cell).to_dict("records"):
            yield encode(record).encode(errors="backslashreplace")


def _has_parquet_type(column: pd.Series) -> bool:
    kind = pd.api.types.infer_dtype(column)
    if len(filled := column.dropna()) and all(isinstance(cell, tuple) for cell in filled):  # tags
        tags = id_index(list({tag for cell in filled for tag in cell}))
        if all(isinstance(tag, str) for tag in tags):
            return all(_as_text(tag) == tag for tag in tags)
        return _has_parquet_type(pd.Series(tags))
    if kind == "integer":
        return bool(column.dropna().between(-(2**63), 2**63 - 1).all())
    return not kind.startswith("mixed") and (kind != "string" or column.dtype != object)


def _as_text(cell: object) -> str:
    """Spell a cell: a time in ISO 8601, a list or a mapping in JSON."""
    if isinstance(cell, list | tuple | dict):
        cell = json.dumps(cell, ensure_ascii=False, default=_as_text)
    text = cell.isoformat() if isinstance(cell, date) else str(cell)
    # UTF-8 cannot hold half of an emoji, or a byte of a file name that was no text.
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def _csv_value(cell: object) -> object:
    return cell if isinstance(cell, int | float) else escape_formula(_as_text(cell))


def _sheet_value(cell: object) -> object:
    if isinstance(cell, datetime):
        return cell.astimezone(UTC).replace(tzinfo=None) if cell.tzinfo else cell
    if isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < _SHEET_EXACT):
        return cell
    text = escape_controls(_as_text(cell))
    if len(text) > _SHEET_TEXT:
        raise InputError(
            f"The text that starts {text[:40]!r} has {len(text):,} characters, and a cell of a "
            f"sheet holds {_SHEET_TEXT:,}. Export the table as CSV or Parquet."
        )
    return text
