"""Guesses what the columns of a table of items are for."""

import re
from collections.abc import Sequence

import pandas as pd

from ds_widget._base import cells
from ds_widget._base.ids import is_missing
from ds_widget._io import vocabulary
from ds_widget._io.items import id_column
from ds_widget._io.raw import n_varying
from ds_widget._io.table import Table
from ds_widget._state.media import mime_of

_CODE = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w#:-]{1,64}", re.ASCII)


def guess_id(table: Table) -> str | None:
    """Return the column of a usual name. Or else one like `ticket_id`, or a first like T-101."""

    def fits(name: str) -> bool:
        texts = table.frame[name].map(lambda cell: "" if is_missing(cell) else str(cell).strip())
        named = vocabulary.words(name)[-1:] == ["id"]
        coded = name == table.columns[0] and all(map(_CODE.fullmatch, texts))
        return (named or coded) and texts.is_unique and all(texts) and not mime_of(texts.iloc[0])

    return id_column(table) or (
        next(filter(fits, table.columns), None) if table.columns[1:] else None
    )


def with_header_as_item(table: Table) -> pd.DataFrame:
    """Return a lone column with its first line among the others."""
    first = table.frame.index.min() - 1 if len(table.frame) else 1
    lines = [table.columns[0], *table.frame.iloc[:, 0]]
    return pd.DataFrame({"text": lines}, index=[first, *table.frame.index], dtype=object)


def share_labels(first: Sequence[object], second: Sequence[object]) -> bool:
    """Whether two columns seem to answer one question. A list counts as its entries."""
    return not _names(first).isdisjoint(_names(second))


def _names(values: Sequence[object]) -> set[str]:
    entries = (each for value in values for each in (value if isinstance(value, list) else [value]))
    return {cells.name_key(str(entry)[:200]) for entry in entries}


def one_row_an_item(table: Table, id_column: str) -> tuple[pd.DataFrame, list[str]]:
    """Return a long table's first row for each item, and the columns that it had to leave out.

    Those differ between the rows of one item. A cell that is empty takes another row's value.
    """
    frame = table.frame.astype(object)
    ids = ["" if is_missing(cell) else cells.id_key(cell) for cell in frame[id_column]]
    differing = []
    for name in frame.columns.drop(id_column):
        n, several = n_varying(frame[name], ids)
        if n and not (vocabulary.key(name) in vocabulary.CONTENT and n <= several / 2):
            differing.append(name)
    frame = frame.drop(columns=differing)
    filled = frame.mask(frame.map(is_missing))
    firsts = filled.groupby(pd.Series(ids, frame.index), sort=False).first()
    return firsts.set_axis(frame.index[~pd.Index(ids).duplicated()]), differing
