"""The log in one SQLite file."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ds_widget._ids import Id
from ds_widget._store.base import BaseLog, Mark
from ds_widget._store.log import Event
from ds_widget._store.sqlite_file import prepare, transaction
from ds_widget._store.values import events_from, from_json, from_native, to_json, to_native


class SqliteLog(BaseLog):
    """A project's file. It has a rollback journal, so at rest the one file is the whole project."""

    def __init__(self, path: Path, *, create: bool) -> None:
        super().__init__()
        self._path = path
        self._db: sqlite3.Connection | None = None  # while writing
        prepare(path, create=create)

    @property
    def location(self) -> str:
        return str(self._path)

    @property
    def folder(self) -> Path:
        return self._path.parent

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        try:
            with transaction(self._path, write=True) as self._db:
                yield
        finally:
            self._db = None

    def _query(self, statement: str, *values: object) -> list[Any]:
        self._check_open()
        if self._db is not None:
            return self._db.execute(statement, values).fetchall()
        with transaction(self._path, write=False) as db:
            return db.execute(statement, values).fetchall()

    def _change(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        self._check_writing()
        assert self._db is not None
        self._db.executemany(statement, rows)

    def _marks(self, seq: int) -> list[Mark]:
        rows = self._query(
            "SELECT seq, time FROM events WHERE seq IN (?, (SELECT max(seq) FROM events)) "
            "ORDER BY seq",
            seq,
        )
        return [Mark(*row) for row in rows]

    def _select(self, after: int, last: int) -> list[Event]:
        rows = self._query(
            "SELECT seq, time, kind, item, worker, label, detail FROM events "
            "WHERE seq > ? AND seq <= ? ORDER BY seq",
            after,
            last,
        )
        if not rows:
            return []
        seqs, times, kinds, *ids, details = zip(*rows, strict=True)
        return events_from(seqs, times, kinds, *map(from_native, ids), from_json(details))

    def _insert(self, events: Sequence[Event]) -> None:
        rows = (
            (seq, when, kind, to_native(item), to_native(worker), to_native(label), to_json(detail))
            for seq, when, kind, item, worker, label, detail in events
        )
        self._change("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)", rows)

    def put_blobs(self, blobs: Mapping[str, bytes]) -> None:
        self._change("INSERT INTO blobs VALUES (?, ?) ON CONFLICT DO NOTHING", blobs.items())

    def blob(self, digest: str) -> bytes | None:
        rows = self._query("SELECT data FROM blobs WHERE digest = ?", digest)
        return rows[0][0] if rows else None

    def digests(self) -> list[str]:
        return [digest for (digest,) in self._query("SELECT digest FROM blobs ORDER BY digest")]

    def claim(self, holder: str, worker: Id, items: Iterable[Id], seconds: float) -> None:
        now = time.time()
        self._change("DELETE FROM claims WHERE holder = ? OR expires <= ?", [(holder, now)])
        rows = [(holder, to_native(worker), to_native(item), now + seconds) for item in items]
        self._change("INSERT INTO claims VALUES (?, ?, ?, ?)", rows)

    def claims(self) -> list[tuple[Id, Id]]:
        rows = self._query("SELECT item, worker FROM claims WHERE expires > ?", time.time())
        return list(zip(*map(from_native, zip(*rows, strict=True)), strict=True))
