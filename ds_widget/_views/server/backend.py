"""All that a visitor can learn of a project, and all that they can do to it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

from msgspec.structs import replace

from ds_widget._base.advice import PAGE
from ds_widget._base.errors import InputError, StoreError
from ds_widget._base.ids import Id
from ds_widget._base.wording import count
from ds_widget._state.content import Content
from ds_widget._state.project_state import ProjectState
from ds_widget._state.session import Session
from ds_widget._views.server.key_signer import KeySigner
from ds_widget._work.labelling.backend import LabellingBackend
from ds_widget._work.labelling.card_backend import (
    CHECKING,
    CardBackend,
    Ending,
    ListRow,
    QueueState,
    Receipt,
)
from ds_widget._work.labelling.choosing import checks_to_come
from ds_widget._work.labelling.moments import Request
from ds_widget._work.labelling.schema import Choice

IN_ORDER = 2  # of the queue: the item on screen and the next


class RevokedError(StoreError):
    """The link does not work. Like any failure of the store, it leaves a request with the page."""


class VisitorBackend(CardBackend):
    """Labelling for the holder of one link, with disguised keys.

    It wraps a `LabellingBackend`, and passes on only what is named here. What the page was given
    stays valid through a restart, and under the worker's next link.
    """

    worker: Id

    def __init__(self, session: Session, digest: str) -> None:
        super().__init__(session.hosted(PAGE))
        self._digest = digest
        with self.admitted() as state:
            link = state.invitations[digest]
            self.worker = state.workers.present(link.worker)
        self._signer = KeySigner(link.secret)
        self._key = lru_cache(512)(self._signer.key_of)
        self._item_of = lru_cache(512)(self._signer.item_of)
        self._labelling = LabellingBackend(self.session, self.worker, visitor=True)

    @contextmanager
    def handling(self, request: Request) -> Iterator[None]:
        with self._labelling.handling(request):
            yield

    def sign(self, *parts: object) -> str:
        return self._signer.sign(*parts)

    def receipt_of(self, name: str) -> Receipt | None:
        receipt = super().receipt_of(name)
        return receipt and self._signerd(receipt)

    def may_resume(self, key: int) -> bool:
        return self.dealt_earlier(key)

    def is_removed(self, key: int) -> bool:
        return super().is_removed(self._item(key))

    def dealt_earlier(self, key: int) -> bool:
        item = self._item_of(key)
        return item is not None and item < len(self.session.project.state.items)

    def contents(self, keys: Sequence[int]) -> list[Content]:
        with self.admitted():
            return self._labelling.contents(list(map(self._item, keys)))

    def editions(self, keys: Sequence[int]) -> list[int]:
        return self._labelling.editions(list(map(self._item, keys)))

    def begun(self, keys: Sequence[int]) -> dict[int, ListRow]:
        begun = self._labelling.begun(list(map(self._item, keys)))
        return {self._key(item): row for item, row in begun.items()}

    def queue(self, showing: int | None, n: int) -> QueueState:
        with self.admitted():
            queue = self._labelling.queue(None if showing is None else self._item(showing), n)
            # The count of finished items stands still after a gold check, so it is left out.
            progress = {name: queue.progress[name] for name in ("answered", "skipped", "remaining")}
            wanted, head = progress["remaining"], queue.keys[:1]
            progress["remaining"] += checks_to_come(self.session, self.worker, wanted, head)
        # A check keeps its place in the ranking while other items move up past it. So the items
        # further on, which are only for bursts and for going on offline, come in no order.
        keys = list(map(self._key, queue.keys))
        return QueueState(
            keys[:IN_ORDER] + sorted(keys[IN_ORDER:]),
            progress,
            _ending_of(queue),
            answered_elsewhere=None if queue.answered_elsewhere is None else showing,
            may_undo=queue.may_undo,
            needs_fit=queue.needs_fit,
            poll=queue.poll,
        )

    def attend(self, attended: bool) -> None:
        self._labelling.attend(attended)

    def refit(self) -> None:
        self._labelling.refit()

    def list_keys(self) -> list[int]:
        return list(map(self._signer.key_of, self._labelling.list_keys()))

    def list_row(self, key: int) -> ListRow | None:
        return self._labelling.list_row(self._item(key))

    def answer(self, key: int, choice: Choice, note: str, seconds: float) -> Receipt:
        return self._signerd(self._labelling.answer(self._item(key), choice, note, seconds))

    def skip(self, key: int, note: str) -> Receipt:
        return self._signerd(self._labelling.skip(self._item(key), note))

    def set_note(self, key: int, note: str) -> Receipt:
        return self._signerd(self._labelling.set_note(self._item(key), note))

    def latest(self) -> Receipt:
        return self._signerd(self._labelling.latest())

    def undo(self, receipt: Receipt) -> None:
        self._labelling.undo(replace(receipt, key=self._item(receipt.key)))

    def release(self) -> None:
        self._labelling.release()

    @contextmanager
    def admitted(self) -> Iterator[ProjectState]:
        """Hold the lock, if the link still works."""
        with self.session.reading() as state:
            link = state.invitations.get(self._digest)
            if link is None or link.has_expired:
                raise RevokedError("This link does not work. Ask the project's lead for a new one.")
            yield state

    def _signerd(self, receipt: Receipt) -> Receipt:
        return replace(receipt, key=self._key(receipt.key), annotation=None)

    def _item(self, key: int) -> int:
        if (item := self._item_of(key)) is None:
            raise InputError(f"Item {key} was not offered on this card.")
        return item


def _ending_of(queue: QueueState) -> Ending | None:
    """The lead's endings count disputes and name workers. A visitor's speak of their own work."""
    if queue.ending in (None, CHECKING) or queue.poll or not queue.progress["items"]:
        return queue.ending
    lines = ["Nothing needs your answer now. Thank you! Any new items will show here."]
    if skipped := queue.progress["skipped"]:
        lines.append(f"You skipped {count(skipped, 'item')}: see “My answers”.")
    return Ending("All done on your side", lines)
