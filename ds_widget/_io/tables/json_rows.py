"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ds_widget._base.errors import InputError
from ds_widget._base.progress import Progress
from ds_widget._io import limits
from ds_widget._io.options import ReadOptions
from ds_widget._io.table import Table, distinct_names
from ds_widget._io.tables import grid
from ds_widget._io.tables.text import lines

_START = re.compile(r'(?:\s|//[^\r\n]*+)*+(?:\{\s*["}\']|\[\s*(?:[\[\]{"]|\Z))')
_BETWEEN = re.compile(r"(?:[\s,\ufeff]|//[^\r\n]*+)*+")
_FIRST_ROW = re.compile(r"\s*+\[\s*+[\[{][^][{}]*+")
_PIECE = 2**20  # characters
_STRING = re.compile(r'"(?:[^"\\]++|\\.?)*+"?', re.DOTALL)
_SURROGATES = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)", re.IGNORECASE)


def looks_like_json(start: str) -> bool:
    """Whether text starts as a JSON object or array does."""
    return bool(_START.match(start))


def parse(
    name: str,
    blocks: Iterable[str],
    options: ReadOptions,
    progress: Progress,
    budget: limits.Budget,
    n_rows: int | None,
) -> Iterator[Table]:
    """Return the table in one JSON value, or in one value a line, whole or `n_rows` at a time."""
    if n_rows:
        return _chunks(name, lines(blocks, progress), n_rows)
    text = "".join(blocks)
    values = _documents(name, text, 1)
    progress.update(len(text))
    if len(values) == 1 and isinstance(values[0], dict):
        table = _from_object(name, values[0], options)
        budget.add_cells(table.frame.size if table else 0)
        return iter([table] if table else [])
    rows = values[0] if len(values) == 1 else values
    fields = {field for row in rows if isinstance(row, dict) for field in row}
    width = max(
        (
            len(row)
            for row in rows
            if isinstance(row, list) and row and not isinstance(row[0], dict)
        ),
        default=len(fields),
    )
    limits.check(name, width, limits.MAX_COLUMNS, "columns")
    budget.add_cells(len(rows) * width)
    return filter(None, map(partial(_from_list, name, options=options), [rows]))


def _chunks(name: str, lines: Iterator[str], n_rows: int) -> Iterator[Table]:
    line = 1
    while text := "".join(islice(lines, n_rows)):
        if text.lstrip().startswith("["):
            raise InputError(f"--stream takes an object a line, and {name} is one JSON array.")
        if values := _documents(name, text, line):
            yield _from_records(name, values, line)
        line += n_rows


def _check_outline(name: str, text: str) -> None:
    """Refuse nesting that is too deep, and a first row that is too wide, before they are built."""
    outline, depth = _STRING.sub("", text), 0
    for start in range(0, len(outline), _PIECE):
        codes = np.frombuffer(outline[start : start + _PIECE].encode(errors="replace"), np.uint8)
        brackets = codes[np.isin(codes, list(b"[]{}"))]
        depths = depth + np.cumsum(np.where(np.isin(brackets, list(b"[{")), 1, -1))
        limits.check(name, int(depths.max(initial=0)), limits.MAX_DEPTH, "levels of nesting")
        depth = int(depths[-1]) if len(depths) else depth
    if row := _FIRST_ROW.match(outline):
        limits.check(name, outline.count(",", *row.span()) + 1, limits.MAX_COLUMNS, "columns")


def _documents(name: str, text: str, first_line: int) -> list[Any]:
    """Return the JSON values that follow each other in some text."""
    _check_outline(name, text)
    # Half of an emoji, left where text was cut short, cannot be saved or printed.
    text = _SURROGATES.sub(lambda match: r"\ufffd" if match[1] else match[0], text)
    progress, values, position = Progress("Parsing", text.count("{"), "objects"), [], 0

    def counted(record: dict[str, Any]) -> dict[str, Any]:
        progress.update()
        return record

    decoder = json.JSONDecoder(strict=False, object_hook=counted)
    try:
        with progress:
            while (gap := _BETWEEN.match(text, position)) and (position := gap.end()) < len(text):
                value, position = decoder.raw_decode(text, position)
                values.append(value)
    except (ValueError, RecursionError) as error:
        position = getattr(error, "pos", position)
        line = first_line + text.count("\n", 0, position)
        raise InputError(
            f"Line {line} of {name} is not valid JSON: {getattr(error, 'msg', error)}, near "
            f"{text[max(position - 30, 0) : position + 10]!r}. Mend it, or export the file again."
        ) from error
    return values


def _from_records(name: str, records: list[Any], first_number: int = 1) -> Table:
    """Return a table with a row for each object."""
    for number, record in enumerate(records, first_number):
        if not isinstance(record, dict):
            raise InputError(
                f"Record {number} of {name} is {record!r:.60}, where an object with named fields "
                "is needed."
            )
    fields = list({field: None for record in records for field in record})
    limits.check_shape(name, len(records), len(fields))
    index = pd.RangeIndex(first_number, first_number + len(records))
    columns = {
        column: pd.Series([record.get(field) for record in records], index=index, dtype=object)
        for column, field in zip(distinct_names(fields), fields, strict=True)
    }
    return Table(name, pd.DataFrame(columns, index=index), typed=True)


def _from_list(name: str, values: list[Any], options: ReadOptions) -> Table | None:
    if values and all(isinstance(value, list) for value in values):
        if all(isinstance(cell, dict) for value in values for cell in value):
            return _from_list(name, [record for value in values for record in value], options)
        return grid.from_sheet(name, values, options)
    if values and all(isinstance(value, str) for value in values):
        values = [{"text": value} for value in values]
    return _from_records(name, values) if values else None


def _from_object(name: str, value: dict[str, Any], options: ReadOptions) -> Table | None:
    """Take the shapes that pandas writes, a list under one key, a mapping by id, or one record."""
    parts = list(value.values())
    if not parts:
        return None
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        rows = [row for row in value["data"] if isinstance(row, list)]
        limits.check_shape(name, len(rows), len(value["columns"]))
        return _from_records(
            name, [dict(zip(map(str, value["columns"]), r, strict=False)) for r in rows]
        )
    familiar = grid.known_names(list(value), options)
    if familiar > 1 and all(isinstance(part, list) for part in parts):
        limits.check_shape(name, len(parts[0]), len(parts))
        if len(set(map(len, parts))) > 1:
            raise InputError(f"The lists in {name} differ in length, so they make no table.")
        cells = zip(*parts, strict=True)
        return _from_records(name, [dict(zip(value, row, strict=True)) for row in cells])
    if familiar > 1 and all(isinstance(part, dict) for part in parts):
        keys = {key: None for part in parts for key in part}
        limits.check_shape(name, len(keys), len(parts))
        return _from_records(name, [{c: part.get(k) for c, part in value.items()} for k in keys])
    lists = [p for p in parts if isinstance(p, list) and p and isinstance(p[0], dict)]
    if len(lists) == 1 and familiar < 2 and "id" not in value:
        return _from_records(name, lists[0])
    if not familiar and len(set(map(type, parts))) == 1 and isinstance(parts[0], dict | str):
        records = [part if isinstance(part, dict) else {"text": part} for part in parts]
        table = _from_records(name, records)
        if not table.has("item_id"):
            table.frame.insert(0, "item_id", list(value))
            table.notes.append(f"The outer keys of {name} were read as the items' ids.")
        return table
    return _from_records(name, [value])
