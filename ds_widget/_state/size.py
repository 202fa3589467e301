"""Keeps a project from growing past the size limits. One that is past them already still opens.

A single answer is never refused. Instead, every item is counted with room for a few.
"""

import json
from collections.abc import Iterator, Sequence
from itertools import chain

from ds_widget._base import size_limits
from ds_widget._base.size_limits import Load
from ds_widget._kinds.modelling import Modelling
from ds_widget._kinds.registry import KINDS
from ds_widget._state.batch import Batch
from ds_widget._state.events import AddClass, AddItem, Create, EditItem

ITEM_BYTES, ANSWER_BYTES = 1000, 700  # measured with the table open and a report written
COPIES = 2  # of the text, which the table holds again, and of a fit, which the live model does
ROOM_ANSWERS, ROOM_WORKERS = 3, 5

Question = tuple[type[Modelling], Load]


def check_size(batch: Batch) -> None:
    """Refuse a batch whose items, edits, classes or loaded answers take a project past a limit."""
    state, (_, _, types, *_, details) = batch.state, batch.columns
    with_text, n_items = (AddItem.event_type, EditItem.event_type), types.count(AddItem.event_type)
    grows = n_items or batch.loaded or AddClass.event_type in types
    if not grows and EditItem.event_type not in types:
        return
    held = sum(map(len, chain(state.contents.texts, *state.contents.earlier.values())))
    added = sum(len(text) for each, text in zip(types, details, strict=True) if each in with_text)
    if n_items or held <= size_limits.MOST_TEXT:  # a typo can be mended in any project
        size_limits.check_text(held + added)
    if grows:
        after = list(_questions(batch))
        needed = _bytes(after, held + added)
        if needed > size_limits.MOST_BYTES and needed > _bytes([*_questions(Batch(state))], held):
            size_limits.check_memory(needed, [load for _, load in after])


def _questions(batch: Batch) -> Iterator[Question]:
    """Yield what each question would hold once a batch is saved."""
    state, (_, _, types, *_, details) = batch.state, batch.columns
    n_items = len(state.items) + types.count(AddItem.event_type)
    n_new_classes = types.count(AddClass.event_type)

    def load(n_classes: int, n_answers: int, n_workers: int) -> Load:
        room = max(n_answers, ROOM_ANSWERS * n_items), max(n_workers, ROOM_WORKERS)
        return Load(n_items, n_classes + n_new_classes, *room)

    if Create.event_type in types:
        for asked in json.loads(details[types.index(Create.event_type)])["questions"]:
            yield KINDS[asked["kind"]].modelling, load(len(asked["classes"]), 0, 0)
    for question in state.questions:
        own = [each for each in batch.loaded if each.question is question]
        labels = [*question.book.coded, *chain.from_iterable(each.labels for each in own)]
        n_answers = len(question.answers.id) + sum(len(each.labels) for each in own)
        n_workers = len(state.workers) + sum(each.n_new_workers for each in own)
        found = load(len(question.classes), n_answers, n_workers)
        yield question.kind.modelling, found._replace(labels=labels)


def _bytes(questions: Sequence[Question], text: int) -> int:
    """Estimate the most memory that a project takes."""
    n_items = max((load.n_items for _, load in questions), default=0)
    own = (ANSWER_BYTES * load.n_answers + COPIES * way.fit_bytes(load) for way, load in questions)
    return ITEM_BYTES * n_items + COPIES * text + sum(own)
