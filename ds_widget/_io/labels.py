"""A column of raw cells as one question's labels: classes, steps of a scale, or sets of tags."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._io import cells
from ds_widget._io.coded_column import CodedColumn
from ds_widget._io.options import ReadOptions


def read_labels(
    column: pd.Series, options: ReadOptions, file: str, joiner: str | None = None
) -> CodedColumn:
    """Read the cells as the file spells them. Tags come as tuples."""
    if options.question.kind != "tags":
        return CodedColumn.read(column, "class", file)
    # A name that the user maps is one tag, though it may hold a comma.
    mapped = {old: old for old in options.class_mapping}
    question = replace(options.question, aliases={**options.question.aliases, **mapped})

    def read(cell: Any) -> Any:
        if isinstance(cell, str) and cell.strip() in cells.SHEET_ERRORS:
            return (cell.strip(),) if question.find(cell) is not None else cell.strip()
        tags = question.tags(cell, joiner)
        return None if tags is None else tuple(tags)

    return CodedColumn.read(column, "class", file, read)


def mapped_tags(label: CodedColumn, options: ReadOptions) -> tuple[CodedColumn, list[Any]]:
    """Rename each tag by `classes=`, and spell it as the question does. Also return unused keys."""
    spelt = list(dict.fromkeys(tag for tags in label.values for tag in tags))
    renamed, unused = CodedColumn(np.arange(len(spelt)), spelt).mapped(options.class_mapping, "tag")
    question, others = options.question, dict[str, Id]()
    new = {}
    for tag, code in zip(spelt, renamed.codes.tolist(), strict=True):
        if code >= 0:
            name = renamed.values[code]
            known = question.find(name)
            new[tag] = others.setdefault(cells.name_key(name), name) if known is None else known
    sets = (question.in_order(new[tag] for tag in tags if tag in new) for tags in label.values)
    return label.recode(sets), unused


def conformed(label: CodedColumn, options: ReadOptions, place: Callable[[Any], str]) -> CodedColumn:
    """Spell each label as the question does, and refuse any that it does not offer.

    `place` names the first of some rows.
    """
    question = options.question
    for value in label.values:
        for name in value if isinstance(value, tuple) else [value]:
            if question.one(name) is None:
                raise InputError(
                    f"{place(label.among([value]))}: {question.lacks(name)} Mend it, leave it out "
                    f"with classes={{{name!r:.80}: None}}, or map it in the same way."
                )
    return label if question.kind == "tags" else label.recode(map(question.one, label.values))


def names_in(labels: Any) -> list[Id]:
    """Return each class or tag that some labels hold, once."""
    parts = (label if isinstance(label, tuple) else [label] for label in labels)
    return list(dict.fromkeys(name for part in parts for name in part))
