"""Files to frames: `containers` makes tables of bytes, and `sources` finds annotations in them."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from ds_widget._base.errors import InputError, Notice, listing
from ds_widget._io.readers import vocabulary
from ds_widget._io.readers.containers import archive, read_tables
from ds_widget._io.readers.items import item_table
from ds_widget._io.readers.reading import Reading, settle
from ds_widget._io.readers.request import Column, Request
from ds_widget._io.readers.sources import SOURCES, doccano, recognise, with_known_format
from ds_widget._io.readers.table import Table


def read_annotations(
    source: Any,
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

    `source` is a path, an open file or a frame; its kind is told from its content. `item`,
    `worker` and `label` name columns, or give their positions from 0; a list for `worker` names
    the columns of a wide table. `format` names the source and `sheet` a sheet or a file in a zip.
    `classes` and `workers` map the file's names to yours, or to None to leave their answers out.
    Rows that are no vote are left out, with a `Notice`.

    >>> import io
    >>> read_annotations(io.StringIO("Item;ann;bob\\n007;bug;bug\\n7;billing;\\n"))
      item_id worker    label
    0     007    ann      bug
    1     007    bob      bug
    2       7    ann  billing
    """
    reading = read(source, Request(item, worker, label, format, sheet, encoding, classes, workers))
    tell(reading.notices())
    return reading.annotations()


def read_items(
    source: Any,
    *,
    item: Column | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a table with a row an item, as a frame indexed by id that `Project(items=)` takes.

    `item` names the column of ids, where that is not `item_id`, `id`, `item` or `task`.

    >>> import io
    >>> read_items(io.StringIO("id,text\\n007,Refund please\\n7,It crashes\\n"))["text"].to_dict()
    {'007': 'Refund please', '7': 'It crashes'}
    """
    request = Request(item=item, sheet=sheet, encoding=encoding)
    tables = read_tables(source, request)
    keyed = [
        t for t in tables if (t.has(item) if isinstance(item, str) else t.fitting(vocabulary.ITEM))
    ]
    table = _only(source, keyed or tables)
    frame = item_table(table, request)
    tell(table.notes)
    return frame


def read(source: Any, request: Request) -> Reading:
    """Read all that a file says of annotations and their items."""
    request = with_known_format(request)
    tables = read_tables(source, request)
    formats = {recognise(table, request) for table in tables}
    if formats == {"doccano"} and tables[0].part:
        table = doccano.join(archive.name_of(source), tables)
    elif len(tables) == 1:
        table = tables[0]
    else:
        table = _only(source, [t for t in tables if recognise(t, request)] or tables)
    # The reader of long tables is the one that says what a table of no known shape lacks.
    format = (formats.pop() if len(formats) == 1 else recognise(table, request)) or "long"
    return settle(table, format, SOURCES[format].read(table, request), request)


def _only(source: Any, tables: list[Table]) -> Table:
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
