"""Makes, lists, checks and revokes colleagues' links."""

import hashlib
import re
import secrets
from datetime import timedelta
from urllib.parse import urlsplit

import pandas as pd

from ds_widget._base.errors import InputError, did_you_mean, listing
from ds_widget._base.ids import Id, as_id, spelling
from ds_widget._state import events
from ds_widget._state.project_state import ProjectState
from ds_widget._state.session import Session
from ds_widget._work.results.log_tables import invitation_table

HOST, PORT = "127.0.0.1", 8750
DEFAULT_URL = f"http://{HOST}:{PORT}/"
TOKEN_BYTES = 32
LONGEST = timedelta(days=3653)  # of a link that expires


def invite(
    session: Session, worker: Id, url: str | None = None, *, expires: timedelta | None = None
) -> str:
    """Return a new link. Its token is the fragment, which no log and no referrer ever holds."""
    base, token = base_of(DEFAULT_URL if url is None else url), secrets.token_urlsafe(TOKEN_BYTES)
    if expires is not None and not (
        isinstance(expires, timedelta) and timedelta() < expires <= LONGEST
    ):
        raise InputError(
            f"expires is {expires!r}. Give how long the link is to work, as in "
            "datetime.timedelta(days=7), up to ten years."
        )
    with session.writing() as batch:
        name = _meant(batch.state, worker)
        if batch.state.workers.find(name) in batch.state.models:
            raise InputError(f"The worker {name!r} is a model. Invite a person by another name.")
        # With the same secret, answers that a browser kept under a revoked link fit a new one.
        earlier = {
            batch.state.workers.present(who): own for who, own in batch.state.invited.items()
        }
        secret = earlier.get(name) or secrets.token_hex(16)
        end = None if expires is None else batch.now + expires.total_seconds()
        batch.add(events.Invite(name, digest_of(token), secret, end))
    return f"{base}#{token}"


def revoke(session: Session, worker: Id) -> int:
    """End a worker's links, and count them."""
    with session.writing() as batch:
        state, name = batch.state, _meant(batch.state, worker)
        if links := state.links_of(name):
            batch.add(events.Revoke(name))
        elif name not in state.workers.codes and name not in _ever_invited(state):
            invited = dict.fromkeys(map(state.invited_worker, state.invitations))
            raise InputError(
                f"{name!r} has no link. Those who have one: {listing(invited) or 'nobody'}."
                f"{did_you_mean(name, invited)}"
            )
        return sum(not state.invitations[digest].has_expired for digest in links)


def invitations(session: Session) -> pd.DataFrame:
    with session.reading() as state:
        links = (link for link in state.invitations.values() if not link.has_expired)
        return invitation_table(
            [(state.workers.present(k.worker), k.time, k.expires) for k in links]
        )


def digest_of(token: str) -> str:
    """A token is too long to guess, so a quick hash with no salt is enough."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _meant(state: ProjectState, worker: Id) -> Id:
    """Return the worker that a name means: "Ann" is "ann", and "7" is 7, if that one is known."""
    name = state.workers.present(as_id(worker.strip() if type(worker) is str else worker, "worker"))
    known = [*state.workers.ids, *_ever_invited(state)]
    alike = (other for other in known if spelling(other) == spelling(name))
    return name if name in known else next(alike, name)


def _ever_invited(state: ProjectState) -> list[Id]:
    return list(map(state.workers.present, state.invited))


def base_of(url: object) -> str:
    try:
        parts = urlsplit(url.strip()) if isinstance(url, str) else None
        if parts and parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            base = parts.geturl()
            if not re.search(r"[\s?#@]", base):
                return base.rstrip("/") + "/"
    except ValueError:  # a port that is no number, or an open bracket
        pass
    raise InputError(
        f"The URL is {url!r}. Give the address at which colleagues reach the server, such as "
        "'https://example.org/label/', with no ?, # or password."
    )
