"""A column of raw cells as one question's labels."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ds_widget._base import cells
from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._base.messages import fix
from ds_widget._io.coded_column import CodedColumn
from ds_widget._io.options import ReadOptions
from ds_widget._io.raw import RawAnnotations, by_kind


def read_labels(
    column: pd.Series, raw: RawAnnotations, options: ReadOptions, file: str
) -> CodedColumn:
    """Read a column of labels or of gold, with the classes as the file spells them."""
    question = options.question
    kind, known = question.cells.kind, question.cells.one
    if kind.reads_content:
        column = by_kind(question.cells.in_item, column, raw.content, file)
    if kind.one_class:
        return CodedColumn.read(column, "class", file, question.cells.parse)
    # A name that the user maps is one class, though it may hold a comma.
    mapped = {
        old: old if new is None or (own := known(new)) is None else own
        for old, new in options.class_mapping.items()
    }
    reader = replace(question, former={**question.former, **mapped}).cells

    def read(cell: Any) -> Any:
        is_error = isinstance(cell, str) and cell.strip() in cells.SHEET_ERRORS
        return (
            cell.strip()
            if is_error and reader.find(cell) is None
            else reader.parse(cell, raw.joiner)
        )

    return CodedColumn.read(column, "class", file, read)


def mapped_within(label: CodedColumn, options: ReadOptions) -> tuple[CodedColumn, list[Any]]:
    """Rename the classes inside each label by `classes=`, and spell them as the question does.

    Also return the keys that found no use.
    """
    reader, others = options.question.cells, dict[str, Id]()
    spelt = reader.names_in(label.values)
    names = CodedColumn(np.arange(len(spelt)), spelt)
    renamed, unused = names.mapped(options.class_mapping, reader.kind.terms.one)
    new = {}
    for old, code in zip(spelt, renamed.codes.tolist(), strict=True):
        if code >= 0:
            name = renamed.values[code]
            known = reader.one(name)
            new[old] = others.setdefault(cells.name_key(name), name) if known is None else known
    return label.recode(reader.respelt(value, new.get) for value in label.values), unused


def conformed(label: CodedColumn, options: ReadOptions, place: Callable[[Any], str]) -> CodedColumn:
    """Spell each label as the question does, and refuse any that it does not offer.

    `place` names the first of some rows.
    """
    question = options.question
    for value in label.values:
        for name in question.cells.names_in([value]):
            if question.cells.one(name) is None:
                raise InputError(
                    f"{place(label.among([value]))}: {question.cells.lacks(name)}"
                    + fix(
                        "Mend it, leave it out with {classes}, or map it in the same way.",
                        classes={name: None},
                        screen="Mend it in the file.",
                    )
                )
    return label.recode(question.cells.respelt(v, question.cells.one) for v in label.values)
