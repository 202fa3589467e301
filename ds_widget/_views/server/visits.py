"""Who is connected, and what ends their visit."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum
from typing import Protocol

from ds_widget._base.errors import StoreError
from ds_widget._base.ids import Id
from ds_widget._state.session import Session
from ds_widget._views.server.controller import VisitorController
from ds_widget._views.server.limits import MOST_PAGES, Allowance
from ds_widget._views.server.scheduler import Scheduler


class Closing(IntEnum):
    """Why a WebSocket was closed. After a code from 4000 up, the page does not connect again."""

    RESTART = 1012
    TRY_LATER = 1013
    MALFORMED = 4400
    NO_LINK = 4401
    TOO_MANY_PAGES = 4409


NO_LINK = (
    "This link has been revoked, is not complete, or is for a project that is not being served "
    "now. Ask the project's lead."
)
EXPIRED = "This link has expired. Ask the project's lead for a new one."
STOPPING = "The server is stopping."
FAREWELL_SECONDS = 6  # Tornado gives a page five to confirm that its socket is closed


class Visit(Protocol):
    digest: str
    controller: VisitorController | None

    def end(self, code: Closing, reason: str) -> None: ...


class Visits:
    """The open pages of one project. Its methods are for the event loop's thread."""

    def __init__(self, session: Session, on_change: Callable[[], object] = lambda: None) -> None:
        self.session, self._on_change = session, on_change
        self.scheduler = Scheduler()
        self._allowances = defaultdict[str | None, Allowance](Allowance)  # by digest
        self._open: dict[Visit, None] = {}  # the oldest first
        self._connected: set[Visit] = set()  # also those that have yet to show a link
        self._closed = False
        self._loop = asyncio.get_running_loop()
        self._stop_watching = session.watcher.watch(self._end_outdated)

    def allowance(self, digest: str) -> Allowance:
        """Return a link's own allowance, or the one that all unknown tokens share."""
        # Without the lock, which the loop must not wait for. At worst the state is a poll behind.
        known = digest in self.session.project.state.invitations
        return self._allowances[digest if known else None]

    def has_expired(self, digest: str) -> bool:
        link = self.session.project.state.invitations.get(digest)
        return link is not None and link.has_expired

    def arrive(self, visit: Visit) -> None:
        self._connected.add(visit)
        if self._closed:
            visit.end(Closing.RESTART, STOPPING)

    def add(self, visit: Visit) -> None:
        self._open[visit] = None
        self.scheduler.submit(self._end_outdated)  # a change may have come since its card was made
        for old in [each for each in self._open if each.digest == visit.digest][:-MOST_PAGES]:
            reason = f"This link is open in {MOST_PAGES} other places. Reload to go on here."
            old.end(Closing.TOO_MANY_PAGES, reason)
        self._on_change()

    def remove(self, visit: Visit) -> None:
        self._open.pop(visit, None)
        self._connected.discard(visit)
        self._on_change()

    def workers(self) -> list[Id]:
        """Return who has a page open. Any thread may ask."""
        cards = (visit.controller for visit in list(self._open))
        names = (card.backend.worker for card in cards if card)
        return [name for name in dict.fromkeys(names) if name is not None]

    async def close(self) -> None:
        """Send every page away to try again, finish their requests, and give up their claims."""
        self._closed = True
        self._stop_watching()
        for visit in list(self._connected):
            visit.end(Closing.RESTART, STOPPING)
        await asyncio.to_thread(self.scheduler.close)
        # Tornado logs a traceback for each handler that the loop cancels as it ends.
        if handlers := asyncio.all_tasks() - {asyncio.current_task()}:
            await asyncio.wait(handlers, timeout=FAREWELL_SECONDS)

    def _end_outdated(self) -> None:
        """Off the loop's thread. A page that connects again gets a card that is up to date."""
        with suppress(StoreError), self.session.reading() as state:
            for visit in list(self._open):
                card, worker = visit.controller, state.invited_worker(visit.digest)
                if worker is None:
                    self._loop.call_soon_threadsafe(visit.end, Closing.NO_LINK, NO_LINK)
                elif card and card.backend.worker != worker:
                    reason = "The project has changed."
                    self._loop.call_soon_threadsafe(visit.end, Closing.RESTART, reason)
