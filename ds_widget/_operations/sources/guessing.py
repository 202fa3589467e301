"""Guesses what the columns of a table of items are for."""

import re
from collections.abc import Collection, Sequence

import pandas as pd

from ds_widget._base.ids import is_missing
from ds_widget._io import cells, vocabulary
from ds_widget._io.items import id_column
from ds_widget._io.table import Table
from ds_widget._state.media import mime_of

_FEW = 30  # distinct values: more than this, and a column is no list of classes
_SHORT = 30  # characters, on average: longer than this, and a value is no class
_LABELS = frozenset().union(*vocabulary.LABEL, *vocabulary.RATING, *vocabulary.TAGS)
_MODELS = vocabulary.names("model llm ai gpt claude gemini llama pred prediction predicted")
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


def header_is_item(table: Table) -> bool:
    """Whether the first line of a lone column reads like a sentence, and not like a name."""
    return len(table.columns[0].split()) > 3 or table.columns[0].endswith((".", "!"))


def with_header_as_item(table: Table) -> pd.DataFrame:
    """Return a lone column with its first line among the others."""
    first = table.frame.index.min() - 1 if len(table.frame) else 1
    lines = [table.columns[0], *table.frame.iloc[:, 0]]
    return pd.DataFrame({"text": lines}, index=[first, *table.frame.index], dtype=object)


def may_be_labels(values: Sequence[object]) -> bool:
    """Whether these are short and of few kinds. A list counts as its entries."""
    names = _names(values)
    return 0 < len(set(names)) <= _FEW and sum(map(len, names)) <= _SHORT * len(names)


def may_tell(name: str, values: Sequence[object], classes: Collection[str]) -> bool:
    """Whether a column may give the answer away. `classes` holds each one's `name_key`."""
    names = _names(values)
    holds_classes = sum(each in classes for each in names) >= 0.8 * len(names) > 0
    usual = vocabulary.key(name) in _LABELS and may_be_labels(values)
    return vocabulary.is_result(name) or vocabulary.is_label(name) or usual or holds_classes


def names_a_model(name: str) -> bool:
    """Whether a column's name says that a model filled it.

    >>> [names_a_model(name) for name in ("gpt4_label", "Prediction", "label")]
    [True, True, False]
    """
    return not _MODELS.isdisjoint(vocabulary.words(name))


def _names(values: Sequence[object]) -> list[str]:
    entries = (each for value in values for each in (value if isinstance(value, list) else [value]))
    return [cells.name_key(str(entry)[:200]) for entry in entries]
