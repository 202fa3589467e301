"""Keeps one worker's queue: long, so that the card never waits, but claimed only at its head."""

import secrets
import time
from contextlib import suppress

import numpy as np

from ds_widget._aggregate.tables.several import overall_status
from ds_widget._base.errors import StoreError
from ds_widget._base.ids import Id
from ds_widget._base.policy import Policy
from ds_widget._base.records import Status
from ds_widget._model.routing.ranking import wants_a_person
from ds_widget._state.session import Session
from ds_widget._work.labelling.card_backend import CHECKING, Ending, QueueState
from ds_widget._work.labelling.choosing import (
    CLAIM_SECONDS,
    answered_by,
    budget_left,
    choose,
    release,
    seen_by,
    taken_by_others,
)
from ds_widget._work.labelling.unfinished import worker_ending

SCARCE = 10  # with fewer items than this, claiming ahead would leave a colleague idle

_CLAIMED = Ending(
    "Nothing for you just now",
    ["Colleagues have the last items on their cards. Any that they leave will show here."],
)


class WorkQueue:
    def __init__(self, session: Session, worker: Id) -> None:
        self._session = session
        self._worker = worker
        self._holder = secrets.token_hex(8)
        self._claimed: list[int] = []
        self._claimed_at = 0.0
        self._attended = True
        self._kept: set[int] = set()  # items that the worker has gone back to
        self._checked: tuple[int, Policy] | None = (
            None  # items seen, and the policy, at the last fit
        )

    def rank(self, showing: int | None, n: int) -> QueueState:
        with self._session.reading() as state:
            taken = taken_by_others(self._session, self._worker)
            queue = self._ranked(showing, n, taken)
            if not self._attended:
                return queue
            fresh = time.monotonic() - self._claimed_at < CLAIM_SECONDS / 5
            if _head(queue) == self._claimed and (fresh or not self._claimed):
                return queue
            # A claim is a courtesy. If the store takes no writes, the first answer will say so.
            with suppress(StoreError), self._session.writing():
                # Ranking again holds up every writer, so it is only for a clash at the head.
                now = taken_by_others(self._session, self._worker)
                if set(now).difference(taken).intersection(_head(queue)):
                    queue = self._ranked(showing, n, now)
                items = [state.items.ids[key] for key in _head(queue)]
                self._session.log.claim(self._holder, self._worker, items, CLAIM_SECONDS)
            self._claimed, self._claimed_at = _head(queue), time.monotonic()
            return queue

    def attend(self, attended: bool) -> None:
        self._attended = attended
        if not attended:
            self.release()

    def keep(self, key: int) -> None:
        """Leave an item on screen when it comes there, whoever else has it."""
        self._kept.add(key)

    def consult_full_fit(self) -> None:
        """Run the full fit, which may open items again. This can take seconds."""
        with self._session.reading() as state:
            checked = len(seen_by(self._session, self._worker)), state.policy
        for question in self._session.questions().values():
            _ = question.full_fit().fitted  # the live model adopts it
        self._checked = checked

    def release(self) -> None:
        if self._claimed:
            self._claimed = []
            release(self._session, self._holder, self._worker)

    def _ranked(self, showing: int | None, n: int, taken: list[int]) -> QueueState:
        session, worker = self._session, self._worker
        models, policy = session.live_models(), session.project.state.policy
        seen = seen_by(session, worker)
        status = overall_status([model.status for model in models])
        unseen = status < Status.GOLD
        unseen[[*seen, *session.project.state.assigned_to_others(worker)]] = False
        wanted = unseen & np.any([wants_a_person(model) for model in models], axis=0)

        gone = showing in seen or showing in session.project.state.items.removed
        if showing is not None and unseen[showing] and showing not in {*self._claimed, *self._kept}:
            # The page went on to an item that was not held for it, and a colleague was quicker.
            gone = showing in taken or not wanted[showing]
        held = [] if showing is None or gone else [showing]
        more, waiting = choose(session, worker, n - len(held), held=held, taken=taken)
        room = min(n, budget_left(session))
        keys = held + more[: max(0, room - len(held))]
        if taken and len(keys) < SCARCE:
            keys = keys[:1]  # a colleague's page would go on to the same ones

        answered, behind = len(answered_by(session, worker)), any(m.behind for m in models)
        progress = {
            "answered": answered,
            "skipped": len(seen) - answered,
            "remaining": int(wanted.sum()),
            "done": int(np.isin(status, [Status.DONE, Status.GOLD]).sum()),
            "items": int(np.count_nonzero(status != Status.REMOVED)),
        }
        ending = None
        if room > 0 and (waiting or wanted[taken].any()):
            ending = _CLAIMED
        elif room > 0 and unseen.any() and behind and self._checked != (len(seen), policy):
            ending = CHECKING
        elif not keys:
            ending = worker_ending(session, status, progress["skipped"])
        return QueueState(
            keys,
            progress,
            ending,
            answered_elsewhere=showing if gone else None,
            may_undo=bool(seen),
            needs_fit=not keys and ending == CHECKING,
            poll=0 < len(keys) < SCARCE or ending == _CLAIMED,
        )


def _head(queue: QueueState) -> list[int]:
    """The item on screen and the next: the rest is ranked again before the worker gets there."""
    return queue.keys[: 1 if len(queue.keys) < SCARCE else 2]
