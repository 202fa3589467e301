"""Toloka's assignments."""

from ds_widget._base.ids import is_missing
from ds_widget._io.readers.request import Request
from ds_widget._io.readers.sources.found import (
    SKIPPED,
    Found,
    ids_from_content,
    pick_question,
    reasons,
)
from ds_widget._io.readers.table import Table

_NO_VOTE = {
    "rejected": "rejected",
    "skipped": SKIPPED,
    "expired": "not submitted",
    "active": "not submitted",
}


def recognises(table: Table, request: Request) -> bool:
    """Whether the table has Toloka's prefixes."""
    return bool(
        table.prefixed("output:") and (table.prefixed("input:") or table.prefixed("assignment:"))
    )


def read(table: Table, request: Request) -> Found:
    """Read the output field. `assignment_id` is a page of tasks, and never an item."""
    inputs, outputs = table.prefixed("input:"), table.prefixed("output:")
    question = pick_question(table, outputs, request.label, "OUTPUT:")
    if request.item is not None:
        item = table.frame[table.named("item", request.item, "INPUT:")]
    elif (item := table.get("ASSIGNMENT:task_id")) is None or all(map(is_missing, item)):
        item = ids_from_content(table, inputs)
    return Found(
        item=item,
        worker=table.chosen("worker", request.worker_column, "ASSIGNMENT:worker_id"),
        label=outputs[question],
        content=inputs,
        void=reasons(table.cells("ASSIGNMENT:status"), _NO_VOTE),
        gold=table.get(f"GOLDEN:{question}"),
        time=table.get("ASSIGNMENT:submitted", "ASSIGNMENT:started"),
    )
