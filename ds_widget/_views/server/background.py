"""The colleagues' server on a thread of its own, for a host that has other work to do."""

import asyncio
import errno
import socket
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import closing

from ds_widget._base.errors import InputError
from ds_widget._base.files import PathLike
from ds_widget._base.ids import Id
from ds_widget._views.server.running import listening
from ds_widget._views.server.visits import Visits
from ds_widget._work.setup.declaring import open_session


class BackgroundServer:
    """Listens on the first of `ports` that is free. It opens the project for itself.

    `on_change` is called, on the server's thread, when a colleague comes or goes.
    """

    def __init__(
        self, location: PathLike, host: str, ports: Iterable[int], on_change: Callable[[], object]
    ) -> None:
        self.host, sockets = host, _bind_first(host, ports)
        self.port: int = sockets[0].getsockname()[1]
        started = Future[Visits]()
        work = self._run(location, sockets, on_change, started)
        self._thread = threading.Thread(
            target=asyncio.run, args=[work], name="ds-widget-server", daemon=True
        )
        self._thread.start()
        self._visits = started.result()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def workers(self) -> list[Id]:
        """Return who has a page open."""
        return self._visits.workers()

    def stop(self) -> None:
        """Finish the requests that have come, and free the port. Pages keep what they hold."""
        if self.is_running:
            self._loop.call_soon_threadsafe(self._stopping.set)
            self._thread.join()

    async def _run(
        self,
        location: PathLike,
        sockets: list[socket.socket],
        on_change: Callable[[], object],
        started: Future[Visits],
    ) -> None:
        self._loop, self._stopping = asyncio.get_running_loop(), asyncio.Event()
        try:
            with closing(open_session(location)) as session:
                with session.reading():
                    session.live_models()  # the first visitor should not wait for this
                visits = Visits(session, on_change)
                async with listening(visits, sockets):
                    started.set_result(visits)
                    await self._stopping.wait()
        except Exception as error:
            if started.done():
                raise
            for each in sockets:
                each.close()
            started.set_exception(error)


def _bind_first(host: str, ports: Iterable[int]) -> list[socket.socket]:
    for port in ports:
        try:  # tornado's `bind_sockets` leaves its socket open where the port is taken
            listener = socket.create_server((host, port))
            listener.setblocking(False)
            return [listener]
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise InputError(f"The server cannot listen on {host}: {error.strerror}.") from None
    raise InputError("The server cannot start, since other programs have all of its ports.")
