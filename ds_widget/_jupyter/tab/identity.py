"""Who the user is, and their server's port. A project may be shared, so it holds neither."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_data_dir

from ds_widget._base.errors import Error
from ds_widget._base.files import atomic_write
from ds_widget._base.ids import Id
from ds_widget._jupyter.signed_in import hub_user, server_owner
from ds_widget._state.session import Session
from ds_widget._work.labelling.backend import worker_spelled

_LATEST = "latest"


def usual_name() -> str:
    """Return the JupyterHub user, or the name that was last given anywhere, or nothing."""
    return hub_user() or str(_names().get(_LATEST, ""))


def worker_in(session: Session) -> Id | None:
    """Return the user's name in this project, or else their usual one."""
    name = _names().get(_key(session), usual_name())
    if isinstance(name, str):
        return worker_spelled(session, name) if name.strip() else None
    return name if isinstance(name, int | float) else None


def remember(session: Session, worker: Id) -> None:
    """Keep the name. Where that cannot be written, the card asks again next time."""
    _keep({_key(session): worker, _LATEST: worker})


def port_of(session: Session) -> int | None:
    """Return the port on which a tab last served this project."""
    port = _names().get(f"port {_key(session)}")
    return port if type(port) is int and 1024 <= port < 2**16 else None


def remember_port(session: Session, port: int) -> None:
    _keep({f"port {_key(session)}": port})


def _keep(changes: dict[str, Any]) -> None:
    names = _names() | changes
    with suppress(OSError, Error):
        _file().parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(_file()) as file:
            file.write(json.dumps(names).encode())


def _key(session: Session) -> str:
    """The time of a project's making stays the same when its file is renamed."""
    # Those who share a JupyterHub server share its Jupyter folder too.
    guest = "" if hub_user() == server_owner() else f" {hub_user()}"
    with session.reading() as state:
        return f"{state.created!r}{guest}"


def _names() -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads(_file().read_bytes()))
    return {}


def _file() -> Path:
    return Path(jupyter_data_dir(), "ds_widget", "names.json")
