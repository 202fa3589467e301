"""JSON and JSON Lines."""

import json
import re
from typing import Any

import numpy as np
import pandas as pd

from ds_widget._base.errors import InputError
from ds_widget._io import limits
from ds_widget._io.options import ReadOptions
from ds_widget._io.table import Table, distinct_names
from ds_widget._io.tables import grid

_START = re.compile(rb'(?:\s|//[^\r\n]*+)*+(?:\{\s*["}\']|\[\s*(?:[\[\]{"]|\Z))')
_BETWEEN = re.compile(r"(?:[\s,\ufeff]|//[^\r\n]*+)*+")
_STRING = re.compile(rb'"(?:[^"\\]++|\\.?)*+"?', re.DOTALL)
_SURROGATES = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)", re.IGNORECASE)
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))


def looks_like_json(data: bytes) -> bool:
    """Whether text starts as a JSON object or array does."""
    return bool(_START.match(data))


def parse(name: str, data: bytes, options: ReadOptions) -> Table | None:
    """Return the table in one JSON value, or in one value a line."""
    values = documents(name, data)
    if len(values) == 1 and isinstance(values[0], dict):
        return _from_object(name, values[0], options)
    return _from_list(name, values[0] if len(values) == 1 else values, options)


def documents(name: str, data: bytes, first_line: int = 1) -> list[Any]:
    """Return the JSON values that follow each other in UTF-8 text."""
    brackets = np.frombuffer(_STRING.sub(b"", data).translate(None, _NOT_BRACKETS), np.uint8)
    depth = np.cumsum(np.where(np.isin(brackets, list(b"[{")), 1, -1)).max(initial=0)
    limits.check(name, depth, limits.MAX_DEPTH, "levels of nesting")
    # Half of an emoji, left where text was cut short, cannot be saved or printed.
    text = _SURROGATES.sub(lambda match: r"\ufffd" if match[1] else match[0], data.decode())
    decoder, values, position = json.JSONDecoder(strict=False), [], 0
    try:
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


def from_records(name: str, records: list[Any], first_number: int = 1) -> Table:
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
        return grid.from_rows(name, values, options)
    if values and all(isinstance(value, str) for value in values):
        values = [{"text": value} for value in values]
    return from_records(name, values) if values else None


def _from_object(name: str, value: dict[str, Any], options: ReadOptions) -> Table | None:
    """Take the shapes that pandas writes, a list under one key, a mapping by id, or one record."""
    parts = list(value.values())
    if not parts:
        return None
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        rows = [row for row in value["data"] if isinstance(row, list)]
        return from_records(
            name, [dict(zip(map(str, value["columns"]), r, strict=False)) for r in rows]
        )
    familiar = grid.known_names(list(value), options)
    if familiar > 1 and all(isinstance(part, list) for part in parts):
        if len(set(map(len, parts))) > 1:
            raise InputError(f"The lists in {name} differ in length, so they make no table.")
        cells = zip(*parts, strict=True)
        return from_records(name, [dict(zip(value, row, strict=True)) for row in cells])
    if familiar > 1 and all(isinstance(part, dict) for part in parts):
        keys = {row: None for part in parts for row in part}
        return from_records(name, [{c: part.get(row) for c, part in value.items()} for row in keys])
    lists = [p for p in parts if isinstance(p, list) and p and isinstance(p[0], dict)]
    if len(lists) == 1 and familiar < 2 and "id" not in value:
        return from_records(name, lists[0])
    if not familiar and len(set(map(type, parts))) == 1 and isinstance(parts[0], dict | str):
        records = [part if isinstance(part, dict) else {"text": part} for part in parts]
        table = from_records(name, records)
        if not table.has("item_id"):
            table.frame.insert(0, "item_id", list(value))
            table.notes.append(f"The outer keys of {name} were read as the items' ids.")
        return table
    return from_records(name, [value])
