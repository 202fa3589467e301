"""The rules that every back end keeps: no gaps, whole transactions, and one history."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import chain
from typing import NamedTuple

from ds_widget._base.errors import StoreError
from ds_widget._store.log import CHUNK, Columns, Entry, Log, entries_from

WAIT_SECONDS = 10.0  # for another writer, before giving up


class Mark(NamedTuple):
    """A place in the log. The time tells this history from another of the same length."""

    seq: int = 0
    time: float | None = None


class BaseLog(Log, ABC):
    """Reading, writing and closing, on top of four primitives."""

    def __init__(self) -> None:
        self._seen = Mark()  # the last committed event that this object knows of
        self._end: Mark | None = None  # the last event, while writing
        self._closed = False

    @abstractmethod
    def _transaction(self) -> AbstractContextManager[None]:
        """Take the write lock, then commit or roll back."""

    @abstractmethod
    def _marks(self, seq: int) -> list[Mark]:
        """Return the marks of event `seq` and of the last event, in order, where they exist."""

    @abstractmethod
    def _select(self, after: int, last: int) -> Columns:
        """Return the events past `after`, up to and including `last`."""

    @abstractmethod
    def _insert(self, events: Sequence[Entry]) -> None:
        """Add events whose numbers have been checked."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.location}>"

    def read(self, after: int) -> Iterator[Entry]:
        return chain.from_iterable(map(entries_from, self.chunks(after)))

    def chunks(self, after: int) -> Iterator[Columns]:
        # The end is fixed first. It closes a transaction, and nothing before it ever changes,
        # so the chunks need no common snapshot.
        end = (self._end or self._committed_end()).seq
        for start in range(after, end, CHUNK):
            last = min(start + CHUNK, end)
            try:
                columns = self._select(start, last)
            except (ValueError, TypeError) as error:
                raise self._damaged(f"an event after number {start} cannot be decoded") from error
            if any(len(column) != last - start for column in columns):
                raise self._damaged(f"events between {start + 1} and {last} are missing")
            yield columns

    @contextmanager
    def writing(self) -> Iterator[None]:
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

    def append(self, events: Sequence[Entry]) -> None:
        first = self._check_writing().seq + 1
        if any(event.seq != seq for seq, event in enumerate(events, first)):
            raise StoreError(
                f"Nothing was saved: the next event of {self.location} must be number {first}, "
                "and the rest must follow it. Open the project again."
            )
        if events:
            self._insert(events)
            self._end = Mark(events[-1].seq, events[-1].time)

    def close(self) -> None:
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
