"""Keeps labels that point into an item on the same words, when the item is edited."""

from functools import cache

import numpy as np

from ds_widget._model.answers import NONE
from ds_widget._state.answer_table import GONE
from ds_widget._state.content import Content
from ds_widget._state.project_state import QuestionState


def follow_edit(question: QuestionState, item: int, old: Content, new: Content) -> bool:
    """Move every label on an item, or withdraw it for good. Return whether any has changed.

    Replaced and retracted answers move too, since an undo or a restore may bring them back.
    """
    book, table, audits, changed = question.book, question.answers, question.audits, set[int]()

    @cache
    def moved(code: int) -> int:
        label = question.kind.after_edit(book.coded[code], old, new)
        if (new_code := NONE if label is None else book.enter(label)) != code:
            changed.add(code)
        return new_code

    for row in np.flatnonzero(np.array(table.item) == item).tolist():
        if table.label[row] != GONE:
            table.label[row] = GONE if (code := moved(table.label[row])) == NONE else code
            table.withdraw([row] if code == NONE else [])
    if item in question.gold:
        question.gold[item] = moved(question.gold[item])
        if question.gold[item] == NONE:
            del question.gold[item]
            question.reviewed.pop(item, None)
    if audits.answers.get(item, NONE) != NONE:
        audits.answers[item] = moved(audits.answers[item])
        if audits.answers[item] == NONE:  # it is asked for again
            del audits.answers[item]
        audits.revision += 1
    if (gold := audits.replaced.pop(item, None)) and moved(gold.label) != NONE:
        audits.replaced[item] = gold._replace(label=moved(gold.label))
    return bool(changed)
