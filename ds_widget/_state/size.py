"""Keeps a project from growing past the size limits. One that is past them already still opens."""

import json
from itertools import chain

from ds_widget._base import size_limits
from ds_widget._state.batch import Batch
from ds_widget._state.events import AddClass, AddItem, Create, EditItem


def check_size(batch: Batch) -> None:
    """Refuse a batch whose items, edits or classes take the project past a limit."""
    state, (_, _, types, *_, details) = batch.state, batch.columns
    n_items, n_classes = types.count(AddItem.event_type), types.count(AddClass.event_type)
    if n_items or n_classes:
        n_classes += sum(len(question.classes) for question in state.questions)
        if Create.event_type in types:
            asked = json.loads(details[types.index(Create.event_type)])["questions"]
            n_classes += sum(len(question["classes"]) for question in asked)
        size_limits.check_cells(len(state.items) + n_items, n_classes)
    if n_items or EditItem.event_type in types:
        held = sum(map(len, chain(state.contents.texts, *state.contents.earlier.values())))
        if n_items or held <= size_limits.MOST_TEXT:  # a typo can be mended in any project
            own = AddItem.event_type, EditItem.event_type
            new = (text for each, text in zip(types, details, strict=True) if each in own)
            size_limits.check_text(held + sum(map(len, new)))
