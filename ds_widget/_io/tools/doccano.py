"""doccano's export: a zip with one file for each worker."""

from pathlib import PurePosixPath

import pandas as pd

from ds_widget._io import vocabulary
from ds_widget._io.options import ReadOptions
from ds_widget._io.raw import RawAnnotations, ids_from_content, other_columns
from ds_widget._io.table import Table

_WORKER = "(file)"


def recognises(table: Table, options: ReadOptions) -> bool:
    """Whether the rows are texts with labels, and name no worker of their own."""
    if _WORKER in table.columns:
        return True
    texts = table.has("text") or table.has("data") or table.has("filename")
    if not (texts and table.has("label")) or options.worker or table.fitting(vocabulary.WORKER):
        return False
    packed = PurePosixPath(table.part or "").suffix in (".jsonl", ".json", ".csv")
    return packed or any(isinstance(cell, list) for cell in table.cells("label").iloc[:100])


def join(name: str, tables: list[Table]) -> Table:
    """Return the workers' files as one table. `all.jsonl` belongs to no worker."""
    workers = [PurePosixPath(table.part or "all").stem for table in tables]
    frames = [
        table.frame.astype(object).assign(**{_WORKER: None if worker == "all" else worker})
        for table, worker in zip(tables, workers, strict=True)
    ]
    notes = [note for table in tables for note in table.notes]
    return Table(name, pd.concat(frames), typed=tables[0].typed, notes=notes)


def read(table: Table, options: ReadOptions) -> RawAnnotations:
    """Read each worker's labels. An item that a worker has not labelled has an empty list."""
    label = table.chosen("label", options.label, "label")
    remarks = table.fitting(vocabulary.NOTE)
    content = other_columns(table, [label.name, _WORKER, "id", *remarks])
    if options.item is not None or table.has("id"):
        item = table.chosen("item", options.item, "id")
    else:
        item = ids_from_content(table, content)
    worker = table.frame[_WORKER] if _WORKER in table.columns else table.blank()
    return RawAnnotations(item=item, worker=worker, label=label, content=content)
