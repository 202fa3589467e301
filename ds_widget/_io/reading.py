"""Reading annotations and items: from a file to tables, to raw annotations, to clean ones."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from ds_widget._base.errors import InputError, Notice, listing
from ds_widget._io import vocabulary
from ds_widget._io.clean import CleanAnnotations, clean
from ds_widget._io.formats import FORMATS, recognise, with_known_format
from ds_widget._io.items import item_table
from ds_widget._io.options import Column, ReadOptions, Source
from ds_widget._io.table import Table
from ds_widget._io.tables import archive, read_tables
from ds_widget._io.tools import doccano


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
    >>> read_annotations(io.StringIO("Item;ann;bob\\n007;bug;bug\\n7;billing;\\n"))
      item_id worker    label
    0     007    ann      bug
    1     007    bob      bug
    2       7    ann  billing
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
    tables = read_tables(source, options)
    formats = {recognise(table, options) for table in tables}
    if formats == {"doccano"} and tables[0].part:
        table = doccano.join(archive.name_of(source), tables)
    elif len(tables) == 1:
        table = tables[0]
    else:
        table = _only(source, [t for t in tables if recognise(t, options)] or tables)
    # The reader of long tables is the one that says what a table of no known shape lacks.
    format = (formats.pop() if len(formats) == 1 else recognise(table, options)) or "long"
    return clean(table, format, FORMATS[format].read(table, options), options)


def _only(source: Source, tables: list[Table]) -> Table:
    if len(tables) > 1:
        raise InputError(
            f"{archive.name_of(source)} holds several tables: "
            f"{listing((table.part for table in tables), 30)}. Say which, as in "
            f"sheet={tables[0].part!r}."
        )
    return tables[0]


def tell(notices: Iterable[str]) -> None:
    """Warn, at the line that called the caller."""
    for notice in notices:
        warnings.warn(notice, Notice, stacklevel=3)
