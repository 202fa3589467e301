"""Frames to files. A frame's index is not written, and its column names are distinct texts."""

from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from ds_widget._base.errors import InputError
from ds_widget._base.files import PathLike, as_path, atomic_write
from ds_widget._io.writers import excel, parquet, text

WRITERS: dict[str, Callable[[pd.DataFrame, BinaryIO], None]] = {
    "csv": text.write_csv,
    "tsv": text.write_tsv,
    "jsonl": text.write_json_lines,
    "json": text.write_json,
    "parquet": parquet.write,
    "xlsx": excel.write,
}


def format_of(path: PathLike, format: str | None = None) -> str:
    """Return the format that is asked for, or else the one that the path's ending names."""
    name = as_path(path).suffix.removeprefix(".") if format is None else str(format)
    if name.lower() not in WRITERS:
        given = f"The name {path} tells no format" if format is None else f"{format!r} is no format"
        raise InputError(f"{given}. End the name in, or give format= as: {', '.join(WRITERS)}.")
    return name.lower()


def write_table(frame: pd.DataFrame, path: PathLike, format: str | None = None) -> Path:
    """Write a frame. The path holds all of it, or what it held before."""
    write = WRITERS[format_of(path, format)]
    with atomic_write(path) as file:
        write(frame, file)
    return as_path(path)
