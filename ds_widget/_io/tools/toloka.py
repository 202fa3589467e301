"""Toloka's assignments."""

from ds_widget._base.ids import is_missing
from ds_widget._io.options import ReadOptions
from ds_widget._io.raw import (
    SKIPPED,
    RawAnnotations,
    ids_from_content,
    pick_question,
    reasons,
)
from ds_widget._io.table import Table

_NO_VOTE = {
    "rejected": "rejected",
    "skipped": SKIPPED,
    "expired": "not submitted",
    "active": "not submitted",
}


def recognises(table: Table, options: ReadOptions) -> bool:
    """Whether the table has Toloka's prefixes."""
    return bool(
        table.prefixed("output:") and (table.prefixed("input:") or table.prefixed("assignment:"))
    )


def questions(table: Table, options: ReadOptions) -> list[str]:
    """Return the names of the output fields."""
    return list(table.prefixed("output:"))


def read(table: Table, options: ReadOptions) -> RawAnnotations:
    """Read the output field. `assignment_id` is a page of tasks, and never an item."""
    inputs, outputs = table.prefixed("input:"), table.prefixed("output:")
    question = pick_question(table, outputs, options.label_column, "OUTPUT:")
    if options.item is not None:
        item = table.frame[table.named("item", options.item, "INPUT:")]
    elif all(map(is_missing, item := table.cells("ASSIGNMENT:task_id"))):
        item = ids_from_content(table, inputs)
    status = table.cells("ASSIGNMENT:status").astype(object)
    status = status.mask(table.cells("ACCEPT:verdict").isin(["-"]), "rejected")  # reviewed offline
    return RawAnnotations(
        item=item,
        worker=table.chosen("worker", options.worker_column, "ASSIGNMENT:worker_id"),
        label=outputs[question],
        content=inputs,
        void=reasons(status, _NO_VOTE),
        gold=table.get(f"GOLDEN:{question}"),
        time=table.get("ASSIGNMENT:submitted", "ASSIGNMENT:started"),
    )
