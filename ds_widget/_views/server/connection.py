"""One page's WebSocket. js/page/connection.js is its other end.

The first message is `{"token": ...}`, and the rest are the card's. A reply with media is binary:
the length of its JSON in four bytes, the JSON, and the media.
"""

import asyncio
import json
import logging
from collections.abc import Awaitable
from contextlib import suppress
from functools import partial

import msgspec
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from ds_widget._views.card.protocol import Address, Message
from ds_widget._views.server import limits
from ds_widget._views.server.backend import RevokedError, VisitorBackend
from ds_widget._views.server.controller import VisitorController, explain_to_visitor
from ds_widget._views.server.visits import EXPIRED, NO_LINK, Closing, Visits
from ds_widget._work.labelling.inviting import digest_of

BEAT_SECONDS = 15  # a page that hears nothing for long takes the connection for dead
TOO_FAST = f"Too many requests: a link may send {limits.RATE} a second."


class Greeting(msgspec.Struct):
    token: str


class Connection(WebSocketHandler):
    """Tornado checks the origin and each message's size, and gives one message at a time."""

    def initialize(self, visits: Visits) -> None:
        self.digest = ""
        self.controller: VisitorController | None = None
        self._visits = visits
        self._view: str | None = None
        self._ended = False
        self._loop = asyncio.get_running_loop()
        self._timer: asyncio.TimerHandle | None = None
        self._written: Awaitable[None] | None = None

    def check_origin(self, origin: str) -> bool:
        if not (same := super().check_origin(origin)):
            logging.getLogger("ds_widget").warning(
                "A page was refused, since its origin is not the request's Host header. If there "
                "is a proxy in front of this server, have it pass that header on."
            )
        return same

    def open(self, *args: str, **kwargs: str) -> None:
        self.set_nodelay(True)
        late = partial(self.end, Closing.TRY_LATER, "No token came in time.")
        self._timer = self._loop.call_later(limits.GREETING_SECONDS, late)
        self._visits.arrive(self)

    async def on_message(self, message: str | bytes) -> None:
        if self._ended:
            return
        try:
            request = _decode(message)
            if self.controller is None:
                await self._greet(msgspec.convert(request, Greeting).token)
            else:
                await self._pass_on(self.controller, request, msgspec.convert(request, Address))
        except (ValueError, RecursionError, msgspec.MsgspecError):
            self.end(Closing.MALFORMED, "The server cannot understand this page. Reload it.")
        # A page that does not read its replies is given no more of them.
        with suppress(WebSocketClosedError):
            await (self._written or asyncio.sleep(0))

    def end(self, code: Closing, reason: str) -> None:
        if not self._ended:
            self.close(code, reason)
            self.on_close()

    def on_close(self) -> None:
        if self._ended:
            return
        self._ended = True
        if self._timer:
            self._timer.cancel()
        self._visits.remove(self)
        if self.digest:
            # After the job that makes the controller, if that is still waiting.
            self._visits.scheduler.submit(self._close_controller)

    async def _greet(self, token: str) -> None:
        self.digest = digest_of(token)
        if self._timer:
            self._timer.cancel()
        if not self._visits.allowance(self.digest).take():
            self.end(Closing.TRY_LATER, TOO_FAST)
            return
        try:
            await asyncio.wrap_future(self._visits.scheduler.submit(self._make_controller))
        except RevokedError:
            self.end(Closing.NO_LINK, EXPIRED if self._visits.has_expired(self.digest) else NO_LINK)
        except Exception as error:
            self.end(Closing.TRY_LATER, explain_to_visitor(error)[:100])
        if not self._ended:
            self._visits.add(self)
            self._beat()

    def _make_controller(self) -> None:
        backend = VisitorBackend(self._visits.session, self.digest)
        self.controller = VisitorController(backend, self._send, self._visits.scheduler)

    def _close_controller(self) -> None:
        if self.controller:
            self.controller.close()

    def _send(self, message: Message, buffers: list[bytes]) -> None:
        self._loop.call_soon_threadsafe(self._write, message, buffers)

    async def _pass_on(self, card: VisitorController, request: Message, address: Address) -> None:
        self._view = address.view if self._view is None else self._view
        allowance = self._visits.allowance(self.digest)
        if address.view != self._view:
            self.end(Closing.MALFORMED, "A connection serves one page.")
        elif self._visits.has_expired(self.digest):
            self.end(Closing.NO_LINK, EXPIRED)
        elif not allowance.take():
            refusal = {"view": address.view, "seq": address.seq, "read": address.read}
            self._write({**refusal, "error": TOO_FAST, "retry": True}, [])
            if allowance.flooded:
                self.end(Closing.TRY_LATER, TOO_FAST)
        elif address.seq is None:
            await asyncio.to_thread(card.receive, request)
        else:
            await asyncio.wrap_future(self._visits.scheduler.submit(partial(card.receive, request)))

    def _beat(self) -> None:
        if self._visits.has_expired(self.digest):
            self.end(Closing.NO_LINK, EXPIRED)
            return
        self._write({}, [])
        self._timer = self._loop.call_later(BEAT_SECONDS, self._beat)

    def _write(self, message: Message, buffers: list[bytes]) -> None:
        if self._ended:
            return
        data = msgspec.json.encode(message)
        if buffers:
            data = b"".join([len(data).to_bytes(4), data, *buffers])
        with suppress(WebSocketClosedError):
            self._written = written = self.write_message(data, binary=bool(buffers))
            # Taking the exception keeps a closed page out of the server's log.
            written.add_done_callback(lambda done: done.cancelled() or done.exception())


def _decode(message: str | bytes) -> Message:
    request = json.loads(message)  # unlike msgspec, it takes half of a surrogate pair in a note
    return msgspec.convert(request, Message)
