"""Starts the server, tells the lead what they should know, and stops it cleanly."""

import asyncio
import errno
import logging
import signal
import socket
import sys
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager
from ipaddress import ip_address

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets

from ds_widget._base.errors import InputError, listing
from ds_widget._state.session import Session
from ds_widget._views.server.application import make_application
from ds_widget._views.server.limits import LARGEST_MESSAGE
from ds_widget._views.server.visits import Visits
from ds_widget._work.items.hiding import hidden_columns
from ds_widget._work.labelling.inviting import DEFAULT_URL

Tell = Callable[[str, str], object]  # takes a message and its kind

REPEAT_SECONDS = 60  # before the same trouble is told again


def serve(session: Session, host: str, port: int, tell: Tell) -> None:
    """Serve a project until the process is told to stop."""
    with session.reading():
        session.live_models()  # a first load is slow, and the first visitor should not wait for it
    sockets = _bind(host, port)
    logging.getLogger("ds_widget").addHandler(_Telling(tell))
    # Each query gives up the interpreter, and beside a fit it would take 5 ms to get it back.
    sys.setswitchinterval(0.0005)
    asyncio.run(_serve(session, sockets, tell))


def opening_words(session: Session, addresses: list[tuple[str, int]]) -> Iterator[tuple[str, str]]:
    """Yield what the lead is told at the start, each with its kind."""
    host, port = addresses[0]
    url = f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
    exposed = not all(ip_address(address).is_loopback for address, _ in addresses)
    if exposed:
        warning = (
            "Other machines can reach this server, and it does not encrypt: links and items "
            "travel in the clear. Put a reverse proxy with TLS in front of it."
        )
        yield warning, "warning"
    with session.reading() as state:
        shown, hidden = state.shown_columns, hidden_columns(state)
        invited = any(not link.has_expired for link in state.invitations.values())
    if shown is not None:
        told = f"Colleagues see {'the columns ' + listing(shown, 30) if shown else 'no column'}."
        if hidden:
            told += f" Hidden from them: {listing(hidden, 30)}."
        yield f"{told} Settings or project.set_display chooses them.", "notice"
    if not invited:
        flag = "" if url == DEFAULT_URL else f" --url {'BASE' if exposed else url}"
        yield f"Nobody has a link yet. `ds-widget invite PROJECT WORKER{flag}` makes one.", "notice"
    yield f"Serving at {url} until Ctrl+C.", "notice"


@asynccontextmanager
async def listening(visits: Visits, sockets: list[socket.socket]) -> AsyncIterator[None]:
    """Serve during the block, and then send every page away."""
    server = HTTPServer(
        make_application(visits),
        max_body_size=LARGEST_MESSAGE,
        idle_connection_timeout=60,
        body_timeout=60,
    )
    try:
        server.add_sockets(sockets)
        yield
    finally:
        server.stop()
        await server.close_all_connections()
        await visits.close()


async def _serve(session: Session, sockets: list[socket.socket], tell: Tell) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with listening(Visits(session), sockets):
        try:
            for message, kind in opening_words(session, [s.getsockname()[:2] for s in sockets]):
                tell(message, kind)
            await stop.wait()
        finally:
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, signal.SIG_DFL)  # a second signal ends the process at once


def _bind(host: str, port: int) -> list[socket.socket]:
    if not host.strip():
        raise InputError("--host is empty. Give an address, such as 127.0.0.1.")
    try:
        return bind_sockets(port, host)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            cause = "another program has that port. Stop it, or choose another with --port"
        else:
            cause = f"{getattr(error, 'strerror', None) or error}. Check --host and --port"
        raise InputError(f"The server cannot listen on {host}, port {port}: {cause}.") from None


class _Telling(logging.Handler):
    """Passes on what visitors are not told. Fifty pages meet the same trouble, so once will do."""

    def __init__(self, tell: Tell) -> None:
        super().__init__(logging.WARNING)
        self._tell = tell
        self._told: dict[str, float] = {}

    def emit(self, record: logging.LogRecord) -> None:
        now, message = time.monotonic(), self.format(record)
        self._told = {text: at for text, at in self._told.items() if now - at < REPEAT_SECONDS}
        if message not in self._told:
            self._told[message] = now
            self._tell(message, record.levelname.lower())
