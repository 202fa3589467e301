"""Classes as people type them, on the command line or into a form."""

import re
from collections.abc import Iterable, Sequence

import pandas as pd

from ds_widget._base import cells
from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import Id, as_id
from ds_widget._io.coded_column import CodedColumn
from ds_widget._kinds.kind import Kind
from ds_widget._kinds.registry import KINDS

_SEPARATOR = re.compile(r"[,;\t\uff0c、]")


def from_list(kind: str, text: str, where: str) -> Kind:
    """Read names between commas, or the kind's shorthand for them, such as 1..5."""
    if (names := KINDS[kind].cells.shorthand(text)) is not None:
        return KINDS[kind](names)
    return KINDS[kind](_read(text.split(","), where))


def read_lines(kind: type[Kind], text: str, known: Iterable[Id] = ()) -> dict[Id, str]:
    """Read a class a line, each perhaps with a description; or one line of them.

    A line that spells one of the `known` classes is that class, whatever it holds.

    >>> read_lines(KINDS["classes"], "bug: It is broken\\nyes, but")
    {'bug': 'It is broken', 'yes, but': ''}
    >>> list(read_lines(KINDS["tags"], "ui, api")), list(read_lines(KINDS["scale"], "1 to 3"))
    (['ui', 'api'], [1, 2, 3])
    """
    spelt = {str(name): name for name in known}
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) == 1 and lines[0] not in spelt:
        if (short := kind.cells.shorthand(lines[0])) is not None:
            if len(short) > kind.most:  # before a huge range is spelt out
                kind.check_count(len(short))
            return dict.fromkeys(short, "")
        if ": " not in lines[0]:
            lines = [part.strip() for part in _SEPARATOR.split(lines[0]) if part.strip()]
    parts = [(line, "", "") if line in spelt else line.partition(": ") for line in lines]
    texts = [name.strip() for name, _, _ in parts]
    keys = [text if text in spelt else cells.name_key(text) for text in texts]
    if twice := {text: None for text, key in zip(texts, keys, strict=True) if keys.count(key) > 1}:
        raise InputError(f"These are listed more than once: {listing(twice)}. List each once.")
    read = _read(texts, "the list")
    if len(read) < len(texts):
        raise InputError("Each line needs a name of its own, before any colon.")
    names = [spelt.get(text, name) for text, name in zip(texts, read, strict=True)]
    return {name: part[2].strip() for name, part in zip(names, parts, strict=True)}


def class_among(text: str, others: Sequence[Id]) -> Id:
    """Read one typed class. It is a number if it looks like one, and the others are numbers."""
    name = as_id(text.strip(), "class")
    number = cells.number(name, "class")
    if number is not None and not any(isinstance(other, str) for other in others):
        return number
    return next((other for other in others if str(other) == name), name)


def _read(names: list[str], where: str) -> list[Id]:
    column = CodedColumn.read(pd.Series(names, dtype=object), "class", where)
    return column.as_numbers("class").values
