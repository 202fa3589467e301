"""A sheet or a file for each worker, who is named only by its name."""

from dataclasses import replace
from pathlib import PurePosixPath

import pandas as pd

from ds_widget._base import cells
from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import is_missing
from ds_widget._base.messages import fix
from ds_widget._io import limits, vocabulary
from ds_widget._io.options import ReadOptions
from ds_widget._io.raw import RawAnnotations, ids_from_content
from ds_widget._io.shapes import long
from ds_widget._io.table import Table
from ds_widget._io.tables import archive

WORKER = "(file)"  # the column in which a joined table names each row's sheet or file


def recognises(table: Table, options: ReadOptions) -> bool:
    """One table alone never has this shape."""
    return False


def workers_tables(tables: list[Table], options: ReadOptions) -> list[Table]:
    """Return the tables that have items and labels, and neither name workers nor are results."""
    return [
        table
        for table in (map(_with_label_named, tables) if options.label is None else tables)
        if table.part
        and options.worker is None
        and long.has_column(table, options.label_column, vocabulary.LABEL)
        and long.has_column(table, options.item, (*vocabulary.ITEM, vocabulary.CONTENT))
        and not table.fitting(vocabulary.WORKER)
        and not vocabulary.is_result(worker_of(table))
    ]


def _with_label_named(table: Table) -> Table:
    """Return a table in which a column that is called as its sheet is, is called `label`."""
    own = [
        name for name in table.columns if vocabulary.key(name) == vocabulary.key(worker_of(table))
    ]
    if (
        len(own) != 1
        or table.fitting(vocabulary.LABEL)
        or vocabulary.key(own[0]) in vocabulary.KNOWN
    ):
        return table
    return replace(table, frame=table.frame.rename(columns={own[0]: "label"}))


def share_items(tables: list[Table], options: ReadOptions) -> bool:
    """Whether two tables label one item. Parts of a data set, such as train and test, do not."""
    if any(vocabulary.key(worker_of(table)) in vocabulary.SPLITS for table in tables):
        return False
    ids = [{cells.id_key(i) for i in _items(t, options) if not is_missing(i)} for t in tables]
    return len(set().union(*ids)) < sum(map(len, ids))


def worker_of(table: Table) -> str:
    """Return a sheet's name, or a file's name without its ending."""
    part = table.part or ""
    return PurePosixPath(part).stem if archive.is_table(part) else part


def join(name: str, tables: list[Table]) -> Table:
    """Return the workers' tables as one, with their names in the column `WORKER`."""
    workers = list(map(worker_of, tables))
    if len(set(workers)) < len(workers):  # such as ann/labels.csv and bob/labels.csv
        workers = [str(PurePosixPath(table.part or "").with_suffix("")) for table in tables]
    spelt: dict[str, str] = {}
    frames = []
    for table, worker in zip(tables, workers, strict=True):
        names = [spelt.setdefault(column.casefold(), column) for column in table.columns]
        names = names if len(set(names)) == len(names) else table.columns
        frames.append(table.frame.astype(object).set_axis(names, axis=1).assign(**{WORKER: worker}))
    columns = {name for frame in frames for name in frame.columns}
    limits.check_shape(name, sum(map(len, frames)), len(columns))
    notes = [note for table in tables for note in table.notes]
    typed, numbered = all(t.typed for t in tables), all(t.is_numbered for t in tables)
    return Table(name, pd.concat(frames), typed=typed, notes=notes, is_numbered=numbered)


def join_chosen(name: str, tables: list[Table], options: ReadOptions) -> Table:
    """Join the workers' tables, and say which those were."""
    chosen = workers_tables(tables, options)
    if not chosen:
        raise InputError(
            f"No sheet or file of {name} has items and labels under known names, and no column "
            "of workers."
            + fix("Name the columns with {item} and {label}.", screen="Choose the columns by hand.")
            + f" The first has: {listing(tables[0].columns, 30)}."
        )
    table = join(name, chosen)
    others = [each.part for each in tables if each.part not in {own.part for own in chosen}]
    table.notes.append(
        f"These sheets or files of {name} were read as workers: "
        f"{listing(map(worker_of, chosen), 50)}."
        + (f" Left out: {listing(others, 50)}." if others else "")
    )
    return table


def read(table: Table, options: ReadOptions) -> RawAnnotations:
    """Read the joined table as a long one. Without ids, what an item shows identifies it."""
    if not long.has_column(table, options.item, vocabulary.ITEM):
        table.frame = table.frame.assign(item_id=_items(table, options).to_numpy())
    raw = long.read(table, replace(options, worker=WORKER))
    return replace(raw, lists_unanswered=True)


def _items(table: Table, options: ReadOptions) -> pd.Series:
    if options.item is not None:
        return table.frame[table.named("item", options.item)]
    if name := table.find("item", vocabulary.ITEM):
        return table.frame[name]
    shown = table.fitting((vocabulary.CONTENT,), [WORKER])
    return ids_from_content(table, {name: table.frame[name] for name in shown})
