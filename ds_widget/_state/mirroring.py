"""An item may be shown with two of its columns exchanged, so that their order sways nobody."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any

from ds_widget._base.ids import Id
from ds_widget._base.questions import Label
from ds_widget._kinds.kind import Kind
from ds_widget._state.project_state import QuestionState


def mirror_of(questions: Iterable[QuestionState]) -> dict[str, str]:
    """Return the column whose cell each one shows in a mirrored item. Empty if none may be.

    A question that points into the item, or two that disagree on the exchange, forbid it.
    """
    mirror: dict[str, str] = {}
    for kind in (question.kind for question in questions):
        if kind.reads_content or any(mirror.setdefault(a, b) != b for a, b in kind.mirror.items()):
            return {}
    return mirror


def in_mirror(content: Any, mirror: Mapping[str, str]) -> Any:
    """Return a row with its cells exchanged. The columns keep their order."""
    if not isinstance(content, dict):
        return content
    names = dict.fromkeys([*content, *mirror])
    return {name: content.get(mirror.get(name, name)) for name in names}


def draws_mirrored(created: float, item: int, worker: Id) -> bool:
    """Toss a coin that falls the same way on every card of a worker, whenever it is opened."""
    return hashlib.blake2b(ascii((created, item, worker)).encode()).digest()[0] % 2 == 1


def turned(kind: Kind, label: Label, mirrored: bool | None = True) -> Label:
    """Return a label as it is said of a mirrored item, or the other way round."""
    return kind.named(kind.mirrored(kind.check(label, kind.code_of))) if mirrored else label


def words_as_shown(question: QuestionState, label: Label, item: int, mirrored: bool | None) -> str:
    kind = question.kind
    return kind.describe(turned(kind, label, mirrored), question.content_for(item))
