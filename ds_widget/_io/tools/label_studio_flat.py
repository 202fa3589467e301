"""Label Studio's JSON-MIN, CSV and TSV: a row an annotation, mixed with the task's data."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from ds_widget._base import cells
from ds_widget._io import vocabulary
from ds_widget._io.options import ReadOptions
from ds_widget._io.question import FileQuestion
from ds_widget._io.raw import RawAnnotations, by_kind, each, unmarked_answer
from ds_widget._io.table import Table
from ds_widget._io.tools.label_studio import as_path, picked_in, why_void

_STATES = ("was_cancelled", "last_action", "history")
_OWN = vocabulary.names(
    "id annotator annotation_id created_at updated_at lead_time agreement was_cancelled history "
    "last_action"
)


def recognises(table: Table, options: ReadOptions) -> bool:
    """Whether the table has Label Studio's own columns."""
    return table.has("id", "annotator", "annotation_id")


def read(table: Table, options: ReadOptions) -> RawAnnotations:
    """Read the control's column. A task with no annotation brings only its item."""
    if table.get("updated_at", "created_at") is None:
        # A task's rows come newest first, and with no times only their numbers show it.
        numbers = pd.to_numeric(table.cells("annotation_id"), errors="coerce")
        table.frame = table.frame.iloc[numbers.to_numpy(float).argsort(kind="stable")]
    item = table.chosen("item", options.item, "id")
    fields = [name for name in table.columns if vocabulary.key(name) not in _OWN]
    choice = partial(_choice, options.question)
    chosen = table.frame.assign(**{name: each(table.frame[name], choice) for name in fields})
    if own := options.question.cells.of_tool("label-studio"):
        content = {name: table.frame[name] for name in fields}
        for name in fields:
            read = by_kind(own, each(table.frame[name], _values), content, table.name)
            chosen[name] = read if read.notna().any() else chosen[name]
    # An uploaded column that is named as a control is written as `_data_<name>`.
    controls = [name for name in fields if not name.startswith("_data_")]
    control = unmarked_answer(replace(table, frame=chosen), item, controls, options)
    states = zip(*map(table.cells, _STATES), strict=True)
    void = [why_void(dict(zip(_STATES, row, strict=True))) for row in states]
    return RawAnnotations(
        item=item,
        worker=each(table.chosen("worker", options.worker_column, "annotator"), _person),
        label=chosen[control],
        content={name: table.frame[name] for name in fields if name != control},
        void=pd.Series(void, table.frame.index, dtype=object),
        time=table.get("updated_at", "created_at"),
        seconds=table.get("lead_time"),
        blank_is_no_tags=True,
    )


def _person(cell: Any) -> Any:
    return cell.get("email") or cell.get("id") if isinstance(cell, dict) else cell


def _values(cell: Any) -> list[Any] | None:
    values = cells.nested(cell)
    return values if isinstance(values, list) and all(isinstance(v, dict) for v in values) else None


def _choice(question: FileQuestion, cell: Any) -> Any:
    """Ratings and taxonomies are written as a list of the results' values."""
    values = cells.nested(cell)
    if isinstance(values, dict) and values.keys() == {"choices"}:
        values = [values]
    if not isinstance(values, list):
        return cell
    if not all(isinstance(value, dict) for value in values):
        # One nested choice is written as its path, and so are the choices for several pictures.
        return as_path(values) if question.cells.find(as_path(values)) is not None else cell
    picks = [picked_in(value) for value in values]
    return cell if None in picks else [pick for picked in picks for pick in picked or ()]
