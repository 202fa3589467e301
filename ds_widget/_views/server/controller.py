"""The card's controller, as one of many in a server and facing a stranger."""

import logging
from collections.abc import Callable
from dataclasses import replace

from ds_widget._base.errors import InputError, StoreError
from ds_widget._views.card import protocol
from ds_widget._views.card.controller import CardController
from ds_widget._views.card.options import read_options
from ds_widget._views.card.protocol import Message
from ds_widget._views.card.replies import MALFORMED, explain
from ds_widget._views.server.backend import RevokedError, VisitorBackend
from ds_widget._views.server.scheduler import Scheduler
from ds_widget._work.labelling.card_backend import QueueState

# Seconds that a ranking may wait: after the visitor's own answer, and after anybody else's.
SOON, LATER = 0.05, 3.0

_LOG = logging.getLogger("ds_widget")


class VisitorController(CardController):
    """It leaves its rankings to the scheduler, and tells the details of a failure to the lead."""

    backend: VisitorBackend

    def __init__(
        self,
        backend: VisitorBackend,
        send: Callable[[Message, list[bytes]], object],
        scheduler: Scheduler,
    ) -> None:
        self._scheduler = scheduler
        options = replace(read_options(backend.session), file_names=False)
        super().__init__(backend, options, send)

    def _carry_out(self, request: Message, seq: int) -> object:
        self._scheduler.rank(self._rank, SOON)
        with self._session.project.pinned_log(), self.backend.admitted():
            return super()._carry_out(request, seq)

    def _serve(self, read: protocol.Media | protocol.Render) -> tuple[Message, list[bytes]]:
        try:
            return super()._serve(read)
        except InputError as error:
            _LOG.warning("%s", error)
            raise InputError(
                "The server cannot show this part of the item. Skip the item, and tell the "
                "project's lead."
            ) from None

    def _explain(self, error: BaseException) -> str:
        return explain_to_visitor(error)

    def _follow(self) -> None:
        self._scheduler.rank(self._rank, LATER)

    def _refresh(self, *, unless_fresh: bool = False) -> QueueState | None:
        with self._lock:  # before the project's, as everywhere
            try:
                with self._session.project.pinned_log():
                    return super()._refresh(unless_fresh=unless_fresh)
            except StoreError as error:
                self._report(error)
                return None

    def _rank(self) -> None:
        queue = self._refresh(unless_fresh=True)
        if queue is not None and queue.needs_fit:
            self._scheduler.fit(self._refit)


def explain_to_visitor(error: BaseException) -> str:
    """Return an error in words that hold no path, address or code of the server's."""
    if isinstance(error, RevokedError):
        return str(error)
    if isinstance(error, StoreError):
        _LOG.warning("%s", error)
        return "The server cannot reach the project just now."
    if isinstance(error, (InputError, *MALFORMED)):
        return explain(error)
    _LOG.error("A colleague's page met an error", exc_info=error)
    return "Something went wrong on the server. Please tell the project's lead."
