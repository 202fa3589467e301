"""The server that a tab runs for its colleagues, and the address at which they reach it."""

import socket
from collections.abc import Callable
from ipaddress import ip_address
from pathlib import Path

import psutil

from ds_widget._base.ids import Id
from ds_widget._jupyter.tab import identity
from ds_widget._state.session import Session
from ds_widget._views.server.background import BackgroundServer
from ds_widget._work.labelling.inviting import HOST, PORT

PORTS = range(PORT, PORT + 20)
EVERY_INTERFACE = "0.0.0.0"
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "vEthernet")


class Hosting:
    """It starts on this computer alone, however it was left the last time."""

    def __init__(self, session: Session, path: Path, on_change: Callable[[], object]) -> None:
        self._session, self._path, self._on_change = session, path, on_change
        self._server: BackgroundServer | None = None
        self.on_network = False

    @property
    def url(self) -> str | None:
        """Where colleagues reach the server, while it runs."""
        if self._server is None or not self._server.is_running:
            return None
        return f"http://{network_address() if self.on_network else HOST}:{self._server.port}/"

    def workers(self) -> list[Id]:
        return self._server.workers() if self._server else []

    def start(self, *, on_network: bool) -> None:
        """Take the port that this project had before, since its links name that."""
        self.stop()
        earlier = identity.port_of(self._session)
        ports = [*([earlier] if earlier else []), *PORTS]
        host = EVERY_INTERFACE if on_network else HOST
        self._server = BackgroundServer(self._path, host, ports, self._on_change)
        self.on_network = on_network
        identity.remember_port(self._session, self._server.port)

    def stop(self) -> None:
        if self._server:
            self._server.stop()
        self._server, self.on_network = None, False


def network_address() -> str:
    """Return this computer's address on its network, or else its name."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = (
        ip_address(each.address)
        for name, addresses in psutil.net_if_addrs().items()
        if name in up and not name.startswith(_VIRTUAL)
        for each in addresses
        if each.family == socket.AF_INET
    )
    usable = (str(each) for each in found if not (each.is_loopback or each.is_link_local))
    return next(usable, socket.gethostname())
