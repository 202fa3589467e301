"""What every back end of the event log offers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from itertools import repeat
from typing import Any, NamedTuple, Protocol

from ds_widget._base.ids import Id


class Entry(NamedTuple):
    """One event as the log holds it. The store gives no meaning to `kind` or `detail`."""

    seq: int  # 1, 2, 3, ... with no gap
    time: float  # seconds since the epoch
    kind: str
    item: Id | None = None
    worker: Id | None = None
    label: Id | None = None
    detail: dict[str, Any] | None = None  # JSON


Columns = Sequence[Sequence[Any]]  # events as seven columns, in the order of Entry's fields
CHUNK = 5000  # events in one query


def entries_from(columns: Columns) -> Iterator[Entry]:
    """Zip columns into events, without a Python call for each."""
    return map(tuple.__new__, repeat(Entry), zip(*columns, strict=True))


def chunks_of(events: Sequence[Entry]) -> Iterator[Columns]:
    """Split events as `Log.chunks` would."""
    for start in range(0, len(events), CHUNK):
        yield list(zip(*events[start : start + CHUNK], strict=True))


class Log(Protocol):
    """An append-only log, with blobs and expiring claims beside it.

    The caller serialises its own threads. Every failure is a `StoreError`, after which the same
    object works again once the cause is gone.
    """

    @property
    def location(self) -> str:
        """Where the log is, fit to show: never a password."""

    def read(self, after: int) -> Iterator[Entry]:
        """Yield the events past `after`, in order. Cheap when there are none.

        The last event yielded ends a transaction, unless reading fails on the way.
        """

    def chunks(self, after: int) -> Iterator[Columns]:
        """Yield the same events as `read`, some thousands at a time, which is quicker."""

    def writing(self) -> AbstractContextManager[None]:
        """Hold the one write lock. Leaving commits, durably; an exception undoes everything."""

    def append(self, events: Sequence[Entry]) -> None:
        """Add events that follow the last one. Only while `writing`."""

    def put_blobs(self, blobs: Mapping[str, bytes]) -> None:
        """Keep bytes under their digests; a known digest is left alone. Only while `writing`."""

    def blob(self, digest: str) -> bytes | None:
        """Return the bytes under a digest."""

    def digests(self) -> list[str]:
        """List the blobs."""

    def claim(self, holder: str, worker: Id, items: Iterable[Id], seconds: float) -> None:
        """Replace a holder's claims, and drop expired ones. Only while `writing`."""

    def claims(self) -> list[tuple[Id, Id]]:
        """Return the (item, worker) of every claim that has not expired."""

    def close(self) -> None:
        """Let go of the connection. Closing twice is harmless."""
