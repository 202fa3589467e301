"""A row for each part of an answer, such as `item,worker,start,end,label` for each span."""

from dataclasses import replace
from typing import Any

import pandas as pd

from ds_widget._base import cells
from ds_widget._base.ids import is_missing
from ds_widget._io.options import ReadOptions
from ds_widget._io.shapes import long
from ds_widget._io.table import Table


def joined(table: Table, options: ReadOptions) -> Table:
    """Return the table with a row for each answer, which lists its parts. An empty row has none."""
    own = next((n for n in options.question.cells.part_columns if table.has(*n)), None)
    if own is None or not long.recognises(table, options):
        return table
    names = long.columns(table, options)
    columns = [*(table.named("label", name) for name in own), names["label"]]
    items = (str(cell).strip() for cell in table.frame[names["item"]])
    keys = zip(items, (str(cell).strip() for cell in table.frame[names["worker"]]), strict=True)
    answers: dict[object, tuple[int, list[Any]]] = {}
    rows = table.frame[columns].to_numpy(object).tolist()
    for at, (key, (*place, name)) in enumerate(zip(keys, rows, strict=True)):
        parts = answers.setdefault(key, (at, []))[1]
        if not all(map(is_missing, [*place, name])):
            parts.append([*map(_number, place), name])
    frame = table.frame.iloc[[at for at, _ in answers.values()]].drop(columns=columns[:-1])
    lists = pd.Series([parts for _, parts in answers.values()], frame.index, dtype=object)
    return replace(table, frame=frame.assign(**{names["label"]: lists}))


def _number(cell: Any) -> Any:
    value = cells.plain(cell, "offset")
    return cell if value is None or (number := cells.number(value, "offset")) is None else number
