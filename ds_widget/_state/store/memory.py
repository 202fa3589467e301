"""A log that lasts as long as the kernel."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from ds_widget._base.ids import Id
from ds_widget._state.store.log import Columns, Entry, Log, Mark


class MemoryLog(Log):
    """The log of `Project.in_memory`."""

    def __init__(self) -> None:
        super().__init__("memory")
        self._columns: list[list[Any]] = [[] for _ in Entry._fields]
        self._blobs: dict[str, bytes] = {}
        self._claims: list[tuple[str, Id, Id, float]] = []  # holder, item, worker, expiry

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        n_events, n_blobs, claims = len(self._columns[0]), len(self._blobs), self._claims
        try:
            yield
        except BaseException:
            for column in self._columns:
                del column[n_events:]
            while len(self._blobs) > n_blobs:
                self._blobs.popitem()
            self._claims = claims
            raise

    def _marks(self, seq: int) -> list[Mark]:
        times = self._columns[1]
        return [Mark(at, times[at - 1]) for at in (seq, len(times)) if 0 < at <= len(times)]

    def _select(self, seqs: Sequence[int]) -> Columns:
        return [[column[seq - 1] for seq in seqs] for column in self._columns]

    def _insert(self, columns: Columns) -> None:
        for column, values in zip(self._columns, columns, strict=True):
            column += values

    def still_writing(self) -> None:
        """Nobody else can wait for this log."""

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

    def events_on(self, items: Sequence[Id]) -> list[int]:
        wanted = set(items)
        return [seq for seq, item in enumerate(self._columns[3], 1) if item in wanted]

    def erase(self, details: Mapping[int, str | None], blobs: Sequence[str]) -> None:
        for seq, detail in details.items():
            self._columns[-1][seq - 1] = detail
        for digest in blobs:
            self._blobs.pop(digest, None)

    def scrub(self) -> None:
        """There is no storage."""

    def claim(self, holder: str, worker: Id, items: Iterable[Id], seconds: float) -> None:
        self._check_writing()
        now = time.time()
        kept = [claim for claim in self._claims if claim[0] != holder and claim[3] > now]
        self._claims = kept + [(holder, item, worker, now + seconds) for item in items]

    def claims(self) -> list[tuple[Id, Id]]:
        self._check_open()
        now = time.time()
        return [(item, worker) for _, item, worker, expires in self._claims if expires > now]
