"""The log, and the rules that every back end keeps: no gaps, whole transactions, one history."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import chain, repeat
from operator import itemgetter
from typing import Any, NamedTuple

from ds_widget._base.errors import StoreError
from ds_widget._base.ids import Id
from ds_widget._state.store.values import details_from, to_json


class Entry(NamedTuple):
    """One event as the log holds it. The store knows no `kind` but `ERASURE`, and no `detail`."""

    seq: int  # 1, 2, 3, ... with no gap
    time: float  # seconds since the epoch
    event_type: str  # the column `kind`
    item: Id | None = None
    worker: Id | None = None
    label: Id | None = None
    detail: dict[str, Any] | None = None  # JSON


# Events as seven columns, in the order of Entry's fields. The details are JSON texts, or None.
Columns = Sequence[Sequence[Any]]
CHUNK = 5000  # events in one query
ERASURE = "erase"  # the one kind of event whose transaction changes earlier events and blobs


def entries_from(columns: Columns) -> Iterator[Entry]:
    """Zip columns into entries, without a Python call for each."""
    rows = zip(*columns[:-1], details_from(columns[-1]), strict=True)
    return map(tuple.__new__, repeat(Entry), rows)


def columns_of(entries: Sequence[Entry]) -> Columns:
    """Undo `entries_from`."""
    *columns, details = zip(*entries, strict=True)
    return [*columns, list(map(to_json, details))]


def in_chunks(columns: Columns) -> Iterator[Columns]:
    """Split events as `Log.chunks` would."""
    for start in range(0, len(columns[0]), CHUNK):
        yield [column[start : start + CHUNK] for column in columns]


WAIT_SECONDS = 10.0  # for another writer, before giving up


class Mark(NamedTuple):
    """A place in the log. The time tells this history from another of the same length."""

    seq: int = 0
    time: float | None = None


class Log(ABC):
    """An append-only log, with blobs and expiring claims beside it.

    The caller serialises its own threads. Every failure is a `StoreError`, after which the same
    object works again once the cause is gone.
    """

    def __init__(self, location: str) -> None:
        self.location = location  # fit to show: never a password
        self._seen = Mark()  # the last committed event that this object knows of
        self._end: Mark | None = None  # the last event, while writing
        self._closed = False

    @abstractmethod
    def still_writing(self) -> None:
        """Tell the writers who wait that this is a long transaction, and no stuck one."""

    @abstractmethod
    def put_blobs(self, blobs: Mapping[str, bytes]) -> None:
        """Keep bytes under their digests; a known digest is left alone. Only while `writing`."""

    @abstractmethod
    def blob(self, digest: str) -> bytes | None:
        """Return the bytes under a digest."""

    @abstractmethod
    def digests(self) -> list[str]:
        """List the blobs."""

    @abstractmethod
    def events_on(self, items: Sequence[Id]) -> list[int]:
        """Return the numbers of the events whose `item` is one of these, in order."""

    @abstractmethod
    def erase(self, details: Mapping[int, str | None], blobs: Sequence[str]) -> None:
        """Overwrite details by number, and delete blobs. Only straight after an erasure's event."""

    @abstractmethod
    def scrub(self) -> None:
        """Rewrite the storage, so that nothing erased lingers in it, or say why that failed."""

    @abstractmethod
    def claim(self, holder: str, worker: Id, items: Iterable[Id], seconds: float) -> None:
        """Replace a holder's claims, and drop expired ones. Only while `writing`."""

    @abstractmethod
    def claims(self) -> list[tuple[Id, Id]]:
        """Return the (item, worker) of every claim that has not expired."""

    @abstractmethod
    def _transaction(self) -> AbstractContextManager[None]:
        """Take the write lock, then commit or roll back."""

    @abstractmethod
    def _marks(self, seq: int) -> list[Mark]:
        """Return the marks of event `seq` and of the last event, in order, where they exist."""

    @abstractmethod
    def _select(self, seqs: Sequence[int]) -> Columns:
        """Return the events with these numbers, which ascend."""

    @abstractmethod
    def _insert(self, columns: Columns) -> None:
        """Add events whose numbers have been checked."""

    def read(self, after: int) -> Iterator[Entry]:
        """Yield the events past `after`, in order. Cheap when there are none.

        The last event yielded ends a transaction, unless reading fails on the way.
        """
        return chain.from_iterable(map(entries_from, self.chunks(after)))

    def chunks(self, after: int) -> Iterator[Columns]:
        """Yield the same events as `read`, some thousands at a time, which is quicker."""
        # The end is fixed first. It closes a transaction, and only an erasure changes what
        # is before it, so the chunks need no common snapshot.
        return self.chunks_at(range(after + 1, self.end() + 1))

    def chunks_at(self, seqs: Sequence[int]) -> Iterator[Columns]:
        """Yield the events with these numbers, which ascend."""
        for start in range(0, len(seqs), CHUNK):
            wanted = seqs[start : start + CHUNK]
            try:
                columns = self._select(wanted)
                if set(map(itemgetter(0), filter(None, columns[-1]))) - {"{"}:
                    raise ValueError("a detail is no JSON object")
            except (ValueError, TypeError) as error:
                cause = f"an event after number {wanted[0] - 1} cannot be decoded"
                raise self._damaged(cause) from error
            if any(len(column) != len(wanted) for column in columns):
                raise self._damaged(f"events between {wanted[0]} and {wanted[-1]} are missing")
            yield columns

    def end(self) -> int:
        """Return the number of the last event."""
        return (self._end or self._committed_end()).seq

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the one write lock. Leaving commits, durably; an exception undoes everything."""
        self._check_open()
        if self._end is not None:
            raise RuntimeError("writing() does not nest")
        try:
            with self._transaction():
                self._end = self._committed_end()
                yield
            self._seen = self._end
        finally:
            self._end = None

    def append(self, columns: Columns) -> None:
        """Add events that follow the last one. Only while `writing`."""
        first = self._check_writing().seq + 1
        seqs, times = columns[:2]
        if list(seqs) != list(range(first, first + len(seqs))):
            raise StoreError(
                f"Nothing was saved: the next event of {self.location} must be number {first}, "
                "and the rest must follow it. Open the project again."
            )
        if len(seqs) >= CHUNK:
            self.still_writing()
        if seqs:
            self._insert(columns)
            self._end = Mark(seqs[-1], times[-1])

    def close(self) -> None:
        """Let go of the connection. Closing twice is harmless."""
        self._closed = True

    def _committed_end(self) -> Mark:
        self._check_open()
        marks = self._marks(self._seen.seq)
        if self._seen.seq and self._seen not in marks:
            raise StoreError(
                f"{self.location} was replaced by an older copy or by another project while it "
                "was open. Put it back, or open the project again to go on from what it holds now."
            )
        self._seen = marks[-1] if marks else Mark()
        return self._seen

    def _check_open(self) -> None:
        if self._closed:
            raise StoreError(f"The project at {self.location} is closed. Open it again.")

    def _check_writing(self) -> Mark:
        if self._end is None:
            raise RuntimeError("the log changes only inside writing()")
        return self._end

    def _damaged(self, cause: str) -> StoreError:
        return StoreError(f"{self.location} is damaged: {cause}. Restore it from a backup.")
