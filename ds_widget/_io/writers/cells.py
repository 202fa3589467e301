"""A frame's cells as plain Python values."""

import json
from collections.abc import Callable, Iterator
from datetime import date
from typing import Any

import pandas as pd

_BLOCK = 50_000  # rows that are Python objects at one time


def rows(frame: pd.DataFrame, convert: Callable[[Any], Any]) -> Iterator[tuple[Any, ...]]:
    """Yield the rows, with None for an empty cell and `convert` applied to the others."""
    for start in range(0, len(frame), _BLOCK):
        block = frame.iloc[start : start + _BLOCK]
        yield from zip(*(values(column, convert) for _, column in block.items()), strict=True)


def values(column: pd.Series, convert: Callable[[Any], Any]) -> list[Any]:
    """Return a column's cells, with None for an empty one and `convert` applied to the others."""
    cells = zip(column.tolist(), column.isna().tolist(), strict=True)
    return [None if empty else convert(cell) for cell, empty in cells]


def as_text(cell: Any) -> str:
    """Spell a cell: a time in ISO 8601, a list or a mapping in JSON."""
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False, default=as_text)
    return cell.isoformat() if isinstance(cell, date) else str(cell)
