"""The full report of CrowdFlower, later Figure Eight and Appen."""

from ds_widget._base import cells
from ds_widget._base.errors import InputError
from ds_widget._io.options import ReadOptions
from ds_widget._io.raw import RawAnnotations, each, emptied, unmarked_answer
from ds_widget._io.table import Table


def recognises(table: Table, options: ReadOptions) -> bool:
    """Whether the table has CrowdFlower's own columns."""
    marked = any(name.startswith("_") for name in table.columns)
    is_full = table.has("_unit_id", "_worker_id") and (marked or table.has("_tainted"))
    return is_full or table.has("_unit_id", "_trusted_judgments")


def read(table: Table, options: ReadOptions) -> RawAnnotations:
    """Read the judgments. Columns that start with `_` describe workers, and stay out of items."""
    if options.worker is None and not table.has("_worker_id"):
        raise InputError(
            f"{table.name} is the aggregated report, which does not say who gave which answer. "
            "Download the full report."
        )
    item = table.chosen("item", options.item, "_unit_id")
    own = [name for name in table.columns if not name.startswith("_")]
    fields = [name for name in own if not name.casefold().endswith(("_gold", "_gold_reason"))]
    tested = [name for name in fields if table.has(f"{name}_gold")]
    if options.label is None and len(tested) == 1:
        question = tested[0]
    else:
        question = unmarked_answer(table, item, fields, options)
    gold = each(table.cells(f"{question}_gold"), _choices)
    # A test question may accept several answers, and then none of them is the truth.
    if options.question.cells.kind.one_class:
        gold = each(gold, lambda cell: None if isinstance(cell, list) and len(cell) > 1 else cell)
    if (golden := table.get("_golden")) is not None:
        gold = emptied(gold, [not cells.is_true(cell) for cell in golden])
    return RawAnnotations(
        item=item,
        worker=table.chosen("worker", options.worker_column, "_worker_id"),
        label=each(table.frame[question], _choices),
        content={name: table.frame[name] for name in fields if name not in (question, *tested)},
        void=each(table.cells("_tainted"), lambda cell: "tainted" if cells.is_true(cell) else None),
        gold=gold,
        time=table.get("_created_at"),
        month_first=True,
        blank_is_no_tags=True,
    )


def _choices(cell: object) -> object:
    several = isinstance(cell, str) and "\n" in cell.strip()
    return str(cell).strip().splitlines() if several else cell
