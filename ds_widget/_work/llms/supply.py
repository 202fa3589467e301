"""Chooses the items that a function is asked about, and their order."""

import hashlib
import secrets
from collections import deque
from collections.abc import Iterable, Set

import numpy as np

from ds_widget._base.ids import Id
from ds_widget._base.records import Status
from ds_widget._state.session import Session
from ds_widget._work.labelling.choosing import (
    answered_by,
    budget_left,
    ranking,
    release,
    seen_by,
    serve,
)

AT_ONCE = 10  # items under one claim, at least
MOST_GOLD = 200  # gives a model's accuracy to within 7 points


def gold_in_order(session: Session) -> list[int]:
    """Return the gold items in an order that is random, and the same for every model."""
    state, questions = session.project.state, session.question_states()

    def place(item: int) -> tuple[bool, bytes]:
        # Gold from review was picked for its disputes, so it is a poor measure.
        is_reviewed = any(item in question.reviewed for question in questions)
        return is_reviewed, hashlib.sha256(ascii(state.items.ids[item]).encode()).digest()

    return sorted({item for q in questions for item in q.gold} - state.items.removed, key=place)


class Supply:
    """Deals each item once: those that were chosen, or else gold and the suggested ones.

    The items on which this worker has failed before come last, the oldest failure first.
    `barred` items are never dealt. With no worker, it deals the chosen items as they are.
    """

    def __init__(
        self,
        session: Session,
        worker: Id | None,
        chosen: list[int] | None,
        limit: int | None,
        include_done: bool,
        ahead: int,
        barred: Set[int] = frozenset(),
    ) -> None:
        self._session, self._include_done = session, include_done
        self._worker: Id = "" if worker is None else worker  # no worker has an empty name
        self._holder, self._ahead = secrets.token_hex(8), max(ahead, AT_ONCE)
        self._is_chosen, self._n_probes = chosen is not None, 0
        self._put_aside = set(barred)  # and those that fail in this run
        self._waiting = deque[int]()
        with session.reading() as state:
            self.failed_before = dict(state.unanswered.get(self._worker, {}))
            self._left = len(state.items) if limit is None else limit  # that may still be served
            self._gold = set.intersection(*(set(q.gold) for q in session.question_states()))
            self._gold_to_retry: list[int] = []
            if chosen is None:
                self._plan_suggested()
            else:
                answered = {*barred, *answered_by(session, self._worker)}
                wanted = self._failed_last(item for item in chosen if item not in answered)
                self._waiting += wanted[: self._left]
                self.expected, self._left = len(self._waiting), 0

    def take(self, n: int, asking: Iterable[int], *, probing: bool) -> list[int]:
        """Return up to `n` items. Those that it is `asking` about stay claimed.

        With `probing` they come from all over the queue, whose start may be all of one bad sort.
        """
        asking = list(asking)
        if len(self._waiting) < n and self._left:
            more = self._serve(min(self._left, self._ahead), [*asking, *self._waiting])
            self._waiting += more
            self._left = self._left - len(more) if more else 0
        if probing and self._waiting:
            self._probe(min(n, len(self._waiting)), asking)
        return [self._waiting.popleft() for _ in range(min(n, len(self._waiting)))]

    def put_aside(self, items: Iterable[int]) -> None:
        """Deal some items no more in this run."""
        self._put_aside.update(items)

    def release(self) -> None:
        if not self._is_chosen:
            release(self._session, self._holder, self._worker)

    def _plan_suggested(self) -> None:
        """Start with the gold. Under a limit or a budget it gets half, or what the rest leave."""
        room = self._left if self._include_done else min(self._left, budget_left(self._session))
        room = max(room, 0)
        n_suggested = len(self._ranked(room, [*self._unwanted(), *self._put_aside]))
        has_limit = room < len(self._session.project.state.items)
        gold = self._common_gold()[: max(room // 2, room - n_suggested) if has_limit else None]
        self._waiting += [item for item in gold if item not in self.failed_before]
        self._gold_to_retry = [item for item in gold if item in self.failed_before]
        self._left = room - len(self._waiting)
        self.expected = min(len(gold) + n_suggested, room)

    def _common_gold(self) -> list[int]:
        """Return the gold that is left of a sample that is the same for every model."""
        state, session = self._session.project.state, self._session
        sample = gold_in_order(session)[:MOST_GOLD] if state.policy.gold_rate else []
        barred = {*seen_by(session, self._worker), *state.assigned_to_others(self._worker)}
        barred |= self._put_aside
        return self._failed_last(item for item in sample if item not in barred)

    def _failed_last(self, items: Iterable[int]) -> list[int]:
        return sorted(items, key=lambda item: self.failed_before.get(item, 0))

    def _serve(self, n: int, held: list[int]) -> list[int]:
        """Claim up to `n` suggested items, and fill up with those that have failed before."""
        with self._session.reading():
            unwanted = [*self._unwanted(), *self._put_aside]
        items = serve(
            self._session,
            self._holder,
            self._worker,
            n,
            held=held,
            avoid=[*unwanted, *self.failed_before],
            include_done=self._include_done,
        )
        if len(items) < n and self.failed_before:
            with self._session.reading() as state:
                needed = self._ranked(len(state.items), [*unwanted, *held, *items])
                gone = {*held, *self._put_aside, *answered_by(self._session, self._worker)}
            again = [item for item in (*needed, *self._gold_to_retry) if item in self.failed_before]
            items += self._failed_last(item for item in again if item not in gone)[: n - len(items)]
        return items

    def _probe(self, n: int, asking: list[int]) -> None:
        """Put `n` items from far apart in the queue at its head."""
        queue = list(self._waiting)
        if not self._is_chosen:
            with self._session.reading() as state:
                barred = [*self._unwanted(), *self._put_aside, *self.failed_before, *asking, *queue]
                queue += self._ranked(len(state.items), barred)
        for at in range(n):
            # Steps of the golden ratio, from the far end, spread evenly however many there are.
            item = queue.pop(-1 - int(self._n_probes * 0.618034 % 1 * len(queue)))
            self._n_probes += 1
            if item in self._waiting:
                self._waiting.remove(item)
            else:
                self._waiting.pop()  # it gives up its turn, and is suggested again
            self._waiting.insert(at, item)

    def _ranked(self, n: int, barred: list[int]) -> list[int]:
        best = ranking(
            self._session, n, self._worker, barred=barred, include_done=self._include_done
        )
        return list(best.items.tolist())

    def _unwanted(self) -> list[int]:
        """Return the gold, which is dealt apart, and the items that only a person should get.

        Until its first answer marks it as a model, the ranking takes the worker for a person.
        """
        state = self._session.project.state
        if self._include_done or state.workers.find(self._worker) in state.models:
            return list(self._gold)
        finished = np.all([model.status > Status.OPEN for model in self._session.live_models()], 0)
        return [*self._gold, *np.flatnonzero(finished).tolist()]
