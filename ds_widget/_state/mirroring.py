"""An item may be shown with two of its columns exchanged, so that their order sways nobody."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from ds_widget._base.ids import Id
from ds_widget._base.questions import Label
from ds_widget._kinds.kind import Kind
from ds_widget._state.project_state import QuestionState

_SIDES = {"left", "right", "first", "second", "former", "latter"}
_MARKS = {"a", "b", "1", "2"}  # in a question's name; elsewhere they are words and steps


def mirror_of(questions: Iterable[QuestionState]) -> dict[str, str]:
    """Return the column whose cell each one shows in a mirrored item. Empty if none may be.

    A question that points into the item or speaks of one side forbids it, and so do two that
    disagree on the exchange.
    """
    asked, mirror = list(questions), dict[str, str]()
    for kind in (question.kind for question in asked):
        if kind.reads_content or any(mirror.setdefault(a, b) != b for a, b in kind.mirror.items()):
            return {}
    others = (question for question in asked if mirror and not question.kind.mirror)
    return {} if any(_speaks_of_a_side(q.name, q.kind, tuple(mirror)) for q in others) else mirror


@lru_cache(maxsize=64)
def _speaks_of_a_side(name: str, kind: Kind, columns: tuple[str, ...]) -> bool:
    """Whether a question's words may mean one of the columns, as "left_is_safe" or "B is rude"."""
    said = _words(" ".join([name, *map(str, kind.names), *kind.descriptions.values()]))
    named = (_words(column) for column in columns if _words(column).strip() not in _MARKS)
    return (
        not _SIDES.isdisjoint(said.split())
        or any(column in said for column in named)
        or not _MARKS.isdisjoint(_words(name).split())
        or any(re.search(r"\b[Bb]\b", str(own)) for own in [*kind, *kind.descriptions.values()])
    )


def _words(text: str) -> str:
    """Return a text's words and numbers in lower case, with a space on both sides of each."""
    apart = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold()
    words = re.findall(r"\d+|[^\W\d_]+", apart)
    return f" {' '.join(words)} "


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
