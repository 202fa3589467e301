"""A log that lasts as long as the kernel."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from ds_widget._base.ids import Id
from ds_widget._store.log import Entry, Log, Mark


class MemoryLog(Log):
    """The log of `Project.in_memory`. It keeps details as they are given, without a copy."""

    def __init__(self) -> None:
        super().__init__("memory")
        self._events: list[Entry] = []
        self._blobs: dict[str, bytes] = {}
        self._claims: list[tuple[str, Id, Id, float]] = []  # holder, item, worker, expiry

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        n_events, n_blobs, claims = len(self._events), len(self._blobs), self._claims
        try:
            yield
        except BaseException:
            del self._events[n_events:]
            while len(self._blobs) > n_blobs:
                self._blobs.popitem()
            self._claims = claims
            raise

    def _marks(self, seq: int) -> list[Mark]:
        return [Mark(*event[:2]) for event in self._events[seq - 1 : seq] + self._events[-1:]]

    def _select(self, after: int, last: int) -> list[tuple[Any, ...]]:
        return list(zip(*self._events[after:last], strict=True))

    def _insert(self, events: Sequence[Entry]) -> None:
        self._events.extend(events)

    def put_blobs(self, blobs: Mapping[str, bytes]) -> None:
        self._check_writing()
        for digest, data in blobs.items():
            self._blobs.setdefault(digest, data)

    def blob(self, digest: str) -> bytes | None:
        self._check_open()
        return self._blobs.get(digest)

    def digests(self) -> list[str]:
        self._check_open()
        return sorted(self._blobs)

    def claim(self, holder: str, worker: Id, items: Iterable[Id], seconds: float) -> None:
        self._check_writing()
        now = time.time()
        kept = [claim for claim in self._claims if claim[0] != holder and claim[3] > now]
        self._claims = kept + [(holder, item, worker, now + seconds) for item in items]

    def claims(self) -> list[tuple[Id, Id]]:
        self._check_open()
        now = time.time()
        return [(item, worker) for _, item, worker, expires in self._claims if expires > now]
