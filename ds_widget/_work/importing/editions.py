"""Labels that point into an item, where a file has another edition of that item."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._base.questions import Label
from ds_widget._io.clean_annotations import CleanAnnotations
from ds_widget._io.coded_column import CodedColumn
from ds_widget._io.details import Details
from ds_widget._state.project_state import QuestionState


def on_own_edition(
    question: QuestionState, reading: CleanAnnotations, details: Details, items: Mapping[Id, Id]
) -> Details:
    """Move the reading's labels, and the gold, from the file's content to the project's."""
    kind = question.kind

    def moved(label: Label, item: Id) -> Label:
        code = question.items.codes.get(items[item]) if item in items else None
        theirs: Any = details.content.get(item)
        if code is None or code in question.items.removed or not _has_part(question, theirs):
            return label
        if (own := kind.after_edit(label, theirs, question.content_for(code))) is None:
            raise InputError(
                f"Item {item!r} of {reading.name} differs from the project's where it is marked, "
                "so its labels cannot be placed. Edit one to match the other, or leave it out."
            )
        return own

    rows = zip(reading.label.codes.tolist(), reading.item.codes.tolist(), strict=True)
    labels = [
        None
        if min(label, item) < 0
        else moved(reading.label.values[label], reading.item.values[item])
        for label, item in rows
    ]
    reading.label = CodedColumn(np.arange(len(labels)), [object()] * len(labels)).recode(labels)
    return replace(details, gold={item: moved(label, item) for item, label in details.gold.items()})


def _has_part(question: QuestionState, content: Any) -> bool:
    """Whether a file's item has the part that labels point into."""
    try:
        return bool(content) and question.kind.marked_cell(content) is not None
    except InputError:
        return False
