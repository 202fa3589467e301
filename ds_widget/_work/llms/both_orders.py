"""Asks about an item as it is and mirrored, and makes one answer of the two replies."""

import threading
from collections.abc import Iterable
from concurrent.futures import Future
from dataclasses import replace
from typing import NamedTuple

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._base.questions import Label
from ds_widget._state.mirroring import turned
from ds_widget._state.project_state import QuestionState
from ds_widget._work.llms.calling import Returned
from ds_widget._work.llms.replies import Reply


class BothOrders(NamedTuple):
    plain: object
    mirrored: object


def joined(plain: Future[Returned], mirrored: Future[Returned]) -> Future[Returned]:
    """Return a call that ends when both have. It fails if either does."""
    both, lock = Future[Returned](), threading.Lock()

    def finish(_: object) -> None:
        with lock:
            if both.done() or not all(c.done() and not c.cancelled() for c in (plain, mirrored)):
                return
            if error := plain.exception() or mirrored.exception():
                both.set_exception(error)
                return
            first, second = plain.result(), mirrored.result()
            seconds = (first.seconds or 0) + (second.seconds or 0)
            both.set_result(Returned(BothOrders(first.value, second.value), seconds))

    plain.add_done_callback(finish)
    mirrored.add_done_callback(finish)
    return both


def reconciled(questions: Iterable[QuestionState], plain: Reply, mirrored: Reply) -> Reply:
    """Return the answer in the row's own order. Other questions keep their first reply."""
    labels, odds = dict(plain.labels), dict(plain.probabilities)
    note = plain.note
    for name, kind in ((q.name, q.kind) for q in questions if q.kind.mirror):
        first, second = labels[name], turned(kind, mirrored.labels[name])
        if (label := kind.replies(kind, name).reconciled(first, second)) is None:
            raise InputError(
                f"It answered {first!r} in both orders, so it has no preference. That is no vote."
            )
        labels[name], own, other = label, odds.pop(name, {}), mirrored.probabilities.get(name, {})
        if first != second:
            note = f"It answered {first!r}, and {mirrored.labels[name]!r} with the sides exchanged."
        elif own and other:
            odds[name] = _mean(own, {turned(kind, side): share for side, share in other.items()})
    return replace(plain, labels=labels, probabilities=odds, note=note)


def _mean(one: dict[Id, float], other: dict[Label, float]) -> dict[Id, float]:
    return {name: (share + other.get(name, 0)) / 2 for name, share in one.items()}
