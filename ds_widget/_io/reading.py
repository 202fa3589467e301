"""Reading annotations and items: from a file to tables, to raw annotations, to clean ones."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from ds_widget._base.errors import InputError, Notice, listing
from ds_widget._base.progress import Progress
from ds_widget._io import vocabulary
from ds_widget._io.clean import CleanAnnotations, clean
from ds_widget._io.formats import FORMATS, recognise, with_known_format
from ds_widget._io.items import item_table
from ds_widget._io.options import Column, ReadOptions, Source
from ds_widget._io.shapes import worker_sheets
from ds_widget._io.table import Table
from ds_widget._io.tables import archive, read_tables


def read_annotations(
    source: Source,
    *,
    item: Column | None = None,
    worker: Column | Sequence[Column] | None = None,
    label: Column | None = None,
    format: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    classes: Mapping[Any, Any] | None = None,
    workers: Mapping[Any, Any] | None = None,
) -> pd.DataFrame:
    """Read a table or a labelling tool's export as a frame of `item_id`, `worker` and `label`.

    Rows that are no vote, such as rejected work, are left out with a `Notice`.

    Args:
        source: A path, an open file, or a pandas, Polars or Arrow frame. The kind of file is told
            from its content.
        item: The column of item ids, by name or by position from 0.
        worker: The column of workers, or a list of the columns that are a wide table's workers.
        label: The column of labels, or the question of an export that has several.
        format: The table's shape or the tool that wrote it, such as "wide" or "mturk".
        sheet: The sheet of a workbook, or the file in a zip.
        encoding: The text's encoding, such as "cp1251", where the guess is wrong.
        classes: Maps the file's classes to yours, or to None to leave those answers out.
        workers: The same for workers. `{None: "ann"}` names the worker of a file that has none.

    >>> import io
    >>> read_annotations(io.StringIO("Item;Rater;Label\\n007;ann;bug\\n7;ann;billing\\n"))
      item_id worker    label
    0     007    ann      bug
    1       7    ann  billing
    """
    reading = read(
        source, ReadOptions(item, worker, label, format, sheet, encoding, classes, workers)
    )
    tell(reading.notices())
    return reading.annotations()


def read_items(
    source: Source,
    *,
    item: Column | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a table with a row an item, as a frame indexed by id that `Project(items=)` takes.

    Args:
        source: A path, an open file or a frame, of the kinds that `read_annotations` takes.
        item: The column of ids, where that is not called `item_id`, `id`, `item` or `task`.
        sheet: The sheet of a workbook, or the file in a zip.
        encoding: The text's encoding, such as "cp1251", where the guess is wrong.

    >>> import io
    >>> read_items(io.StringIO("id,text\\n007,Refund please\\n7,It crashes\\n"))["text"].to_dict()
    {'007': 'Refund please', '7': 'It crashes'}
    """
    options = ReadOptions(item=item, sheet=sheet, encoding=encoding)
    tables = read_tables(source, options)
    keyed = [
        t for t in tables if (t.has(item) if isinstance(item, str) else t.fitting(vocabulary.ITEM))
    ]
    table = _only(source, keyed or tables)
    frame = item_table(table, options)
    tell(table.notes)
    return frame


def read(source: Source, options: ReadOptions) -> CleanAnnotations:
    """Read all that a file says of annotations and their items."""
    options = with_known_format(options)
    with Progress("Finding the annotations", total=3, unit="steps") as progress:
        tables = read_tables(source, options)
        progress.update()
        table, format = _choose(source, tables, options)
        raw = FORMATS[format].read(table, options)
        progress.update()
        return clean(table, format, raw, options)


def _choose(source: Source, tables: list[Table], options: ReadOptions) -> tuple[Table, str]:
    """Return the table that holds the annotations, which may be several joined, and its format."""
    name = archive.name_of(source)
    if options.format == "worker-sheets":
        return worker_sheets.join_chosen(name, tables, options), options.format
    formats = [recognise(table, options) for table in tables]
    if set(formats) == {"doccano"} and tables[0].part:
        return worker_sheets.join(name, tables), "doccano"
    known = [(table, format) for table, format in zip(tables, formats, strict=True) if format]
    sheets = worker_sheets.workers_tables(tables, options)
    if not known and len(sheets) > 1 and worker_sheets.share_items(sheets, options):
        return worker_sheets.join_chosen(name, tables, options), "worker-sheets"
    advice = " If each is one worker's, give format='worker-sheets'." if len(sheets) > 1 else ""
    if not known and len(tables) > 1 and not advice:
        advice = " If each is one worker's, name the columns with item= and label=."
    table = _only(source, [table for table, _ in known] or tables, advice)
    if others := [other.part for other in tables if other is not table]:
        table.notes.append(
            f"Only {table.part!r} of {name} was read, not {listing(others, 30)}.{advice}"
        )
    # The reader of long tables is the one that says what a table of no known shape lacks.
    return table, known[0][1] if known else "long"


def _only(source: Source, tables: list[Table], advice: str = "") -> Table:
    if len(tables) > 1:
        raise InputError(
            f"{archive.name_of(source)} holds several tables: "
            f"{listing((table.part for table in tables), 30)}. Say which, as in "
            f"sheet={tables[0].part!r}.{advice}"
        )
    return tables[0]


def tell(notices: Iterable[str]) -> None:
    """Warn, at the line that called the caller."""
    for notice in notices:
        warnings.warn(notice, Notice, stacklevel=3)
