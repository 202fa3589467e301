"""doccano's export: a zip with one file for each worker."""

from typing import Any

from ds_widget._base import cells
from ds_widget._base.ids import is_missing
from ds_widget._io import vocabulary
from ds_widget._io.options import ReadOptions
from ds_widget._io.raw import (
    RawAnnotations,
    by_kind,
    each,
    emptied,
    ids_from_content,
    no_classification,
    other_columns,
    records_of,
)
from ds_widget._io.shapes.answer_columns import never_repeats
from ds_widget._io.shapes.worker_sheets import WORKER
from ds_widget._io.table import Table
from ds_widget._io.tables import archive

_LABELS = ("label", "cats")  # an intent detection project writes `cats`
_COMMENTS = "Comments"
_REGIONS = ("entities", "relations", "bbox", "segmentation")


def recognises(table: Table, options: ReadOptions) -> bool:
    """Whether the rows are texts with labels as doccano writes them, a row an item."""
    texts = table.has("text") or table.has("data") or table.has("filename")
    if not texts or options.worker:
        return False
    listed = any(isinstance(cell, list) for cell in table.cells(*_LABELS, *_REGIONS).iloc[:100])
    in_csv = (table.part or "").endswith(".csv") and table.has("id", "label")
    is_marked = _COMMENTS in table.columns
    if not (listed or (in_csv and (is_marked or table.has("data")))):
        return False
    if not table.fitting(vocabulary.WORKER):
        return True
    # doccano spreads the uploaded columns beside its own, and those may name an item's author.
    is_packed = archive.is_table(table.part or "")
    may_be_author = not table.fitting(vocabulary.WORKER[:-1])
    return is_marked + is_packed + may_be_author > 1 and never_repeats(table.cells("id"))


def read(table: Table, options: ReadOptions) -> RawAnnotations:
    """Read each worker's labels and comments. `all.jsonl` belongs to no worker."""
    own = options.question.cells.of_tool("doccano") if options.label is None else None
    if options.label is None and not own and table.get(*_LABELS) is None:
        raise no_classification(table)
    label = table.chosen("label", options.label_column, *_LABELS)
    regions = [name for name in _REGIONS if name in table.columns]
    if regions and not own:
        table.notes.append(f"Only {label.name!r} of {table.name} was read, not {regions[0]!r}.")
    # A `comment` or a `note` was uploaded with the item.
    remarks = [name for name in table.columns if name == _COMMENTS] or [
        name
        for name in table.fitting((vocabulary.names("comments"),))
        if any(isinstance(cell, list) for cell in table.frame[name])
    ]
    content = other_columns(table, [label.name, WORKER, "id", *remarks, *regions])
    if options.item is not None or table.has("id"):
        item = table.chosen("item", options.item, "id")
    else:
        item = ids_from_content(table, content)
    if own:
        label = by_kind(own, records_of(table), content, table.name)
    worker = table.frame[WORKER] if WORKER in table.columns else table.blank()
    return RawAnnotations(
        item=item,
        worker=emptied(worker, worker.eq("all").to_numpy()),
        # An item that the worker never opened has an empty list too.
        label=each(label, lambda cell: None if cells.nested(cell) == [] else cell),
        content=content,
        note=each(table.frame[remarks[0]], _comment) if remarks else None,
        lists_unanswered=True,
        joiner=None if table.typed else "#",
    )


def _comment(cell: Any) -> str | None:
    parts = cell if isinstance(cell, list) else [cell]
    parts = [part.get("comment") if isinstance(part, dict) else part for part in parts]
    return "\n".join(str(part) for part in parts if not is_missing(part)) or None
