"""A table with a row an item."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ds_widget._base import cells
from ds_widget._base.errors import InputError
from ds_widget._base.ids import is_missing
from ds_widget._base.messages import fix
from ds_widget._io import limits, vocabulary
from ds_widget._io.coded_column import CodedColumn
from ds_widget._io.options import ReadOptions
from ds_widget._io.raw import other_columns
from ds_widget._io.table import Table, distinct_names, is_unnamed
from ds_widget._io.tables.dialect import is_text_file

# Beside an `id`, a column called `task` or `item` is more likely what is to be shown.
_IDS = (vocabulary.names("item_id"), vocabulary.names("id"), *vocabulary.ITEM)
_TEXTS = vocabulary.names(
    "texts sentences tweet tweets review reviews comment comments message messages question "
    "questions query document headline utterance input filename file_name"
)


def item_table(table: Table, options: ReadOptions) -> pd.DataFrame:
    """Return a table with a row an item, indexed by id."""
    name = id_column(table) if options.item is None else table.named("item", options.item)
    if name is None:
        table.notes.append(
            f"{table.name} has no column of ids, so its rows number the items from 0."
            + fix(
                "Keep them in this order, or name a column with {item}.",
                screen="Keep them in this order, or choose a column of ids.",
            )
        )
        index: pd.Index = pd.RangeIndex(len(table.frame))
    else:
        index = _distinct_ids(table, name)
    content = other_columns(table, [name]) or {str(name): table.frame[name]}
    data = content.get("data")
    if data is not None and all(isinstance(cell, dict) for cell in data):  # Label Studio's tasks
        fields = {field: None for task in data for field in task}
        limits.check_shape(table.name, len(data), len(fields))
        content = {f: pd.Series([task.get(f) for task in data], dtype=object) for f in fields}
    columns = {field: content_values(column, table.typed) for field, column in content.items()}
    frame = pd.DataFrame(columns, index=index.rename("item_id"), dtype=object)
    return frame.infer_objects() if frame.notna().all(axis=None) else frame


def with_first_row(table: Table, options: ReadOptions) -> Table:
    """Return the table with its first row among the items, if that is no header."""
    if table.typed or not table.has_header or isinstance(options.item, str):
        return table
    first = [name.rpartition(" (#")[0] or name for name in table.columns]
    if any(vocabulary.key(n) in vocabulary.KNOWN | _TEXTS and len(n) < 30 for n in first):
        return table
    if len(first) > 1:
        is_stated = any(vocabulary.is_sentence(n) and not n.endswith("?") for n in first)
        is_like_others = any(
            n.isdigit() or table.frame[c].iloc[:200].eq(n).any()
            for n, c in zip(first, table.columns, strict=True)
        )
        is_item = is_stated and is_like_others
    else:
        is_item = (
            is_text_file(table.name) or not vocabulary.may_be_name(first[0]) or "." in first[0]
        )
        if not is_item:
            table.notes.append(
                f"The first line of {table.name}, {first[0]!r}, was read as the column's name. If "
                "it is an item, put a line that says text above it."
            )
    if not is_item:
        return table
    table.notes.append(
        f"{table.name} has no header, so its first row is an item too. If it is a header, call "
        "the column of texts text."
    )
    names = ["text"] if len(first) == 1 else distinct_names([None] * len(first))
    rows = [[None if is_unnamed(n) else n for n in first], *table.frame.to_numpy(object).tolist()]
    numbers = [min(table.frame.index, default=2) - 1, *table.frame.index]
    return replace(table, frame=pd.DataFrame(rows, numbers, names, dtype=object), has_header=False)


def id_column(table: Table) -> str | None:
    """Return the column that has a usual name for ids, or a first one that has none."""
    unnamed = table.has_header and table.columns and is_unnamed(table.columns[0])
    return table.find("item", _IDS) or (table.columns[0] if unnamed else None)


def _distinct_ids(table: Table, name: str) -> pd.Index:
    ids = CodedColumn.read(table.frame[name], "item id", table.name)
    ids = ids if table.typed else ids.as_numbers("item id")
    rows = table.frame.index
    if ids.missing.any():
        raise InputError(
            f"Row {rows[ids.missing][0]} of {table.name} has no id in column {name!r}."
            + fix(
                "Fill it in, delete the row, or name another column with {item}.",
                screen="Fill it in, delete the row, or choose another column of ids.",
            )
        )
    index = ids.array()
    if index.has_duplicates:
        code = ids.codes[index.duplicated().argmax()]
        first, second = rows[ids.codes == code][:2]
        raise InputError(
            f"Rows {first} and {second} of {table.name} have the same id, {ids.values[code]!r}."
            + fix(
                "Give each item one row, or name another column with {item}.",
                screen="Give each item one row, or choose another column of ids.",
            )
            + fix(
                "If these are annotations, import them: that brings their items too.",
                screen="If these are annotations, choose the columns of workers and of labels.",
            )
        )
    return index


def content_values(column: pd.Series, typed: bool) -> list[Any]:
    """Return a column's cells as they are, or as numbers if it is text and all of them are."""
    values = [None if _is_empty(cell) else _plain(cell) for cell in column.tolist()]
    if typed:
        return values
    numbers = []
    for value in values:
        if isinstance(value, str) and (
            "e" in value.lower() or (value := cells.number(value, "cell")) is None
        ):
            return values
        numbers.append(value)
    return numbers


def _is_empty(cell: Any) -> bool:
    return not cell if isinstance(cell, str) else is_missing(cell)


def _plain(cell: Any) -> Any:
    if isinstance(cell, np.ndarray):
        return cell.tolist()
    return str(cell) if isinstance(cell, float) and math.isinf(cell) else cell
