"""The log in one SQLite file."""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ds_widget._base.errors import StoreError
from ds_widget._base.ids import Id
from ds_widget._store.log import Entry, Log, Mark
from ds_widget._store.sqlite_file import prepare, transaction
from ds_widget._store.values import from_json, to_json, to_native

_ROWS = 140  # in one INSERT: older builds of SQLite take 999 values
# SQLite prints floats to 15 digits. Any time since 2004 is a whole number of these ticks.
_TICKS = 2**22


def _ids(column: str) -> str:
    """Join a column of ids as JSON. `>= x''` is a quick test for a blob, which is JSON already."""
    return f"group_concat(CASE WHEN {column} >= x'' THEN {column} ELSE json_quote({column}) END)"


# A chunk comes as one row. Fetching a row gives up the interpreter's lock, and beside a busy cell
# it takes 5 ms to get it back.
_EVENTS = f"""
    SELECT group_concat(seq), group_concat(CAST(time * {_TICKS} AS INTEGER)), {_ids("kind")},
        {_ids("item")}, {_ids("worker")}, {_ids("label")}, group_concat(ifnull(detail, 'null'))
    FROM (SELECT * FROM events WHERE seq > ? AND seq <= ? ORDER BY seq)"""
# Nearly three times as quick, but it passes over ids in blobs and does not promise the order.
_PLAIN_EVENTS = f"""
    SELECT json_group_array(seq), json_group_array(CAST(time * {_TICKS} AS INTEGER)),
        json_group_array(kind), json_group_array(item), json_group_array(worker),
        json_group_array(label), group_concat(ifnull(detail, 'null'))
    FROM events
    WHERE seq > ? AND seq <= ? AND (item >= x'' OR worker >= x'' OR label >= x'') IS NOT 1"""
_CLAIMS = f"SELECT {_ids('item')}, {_ids('worker')} FROM claims WHERE expires > ?"


class SqliteLog(Log):
    """A project's file. It has a rollback journal, so at rest the one file is the whole project."""

    def __init__(self, path: Path, *, create: bool) -> None:
        super().__init__(str(path))
        self._path = path
        self._db: sqlite3.Connection | None = None  # while writing
        prepare(path, create=create)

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

    def _select(self, after: int, last: int) -> list[list[Any]]:
        try:
            return self._decoded(after, last)
        except (StoreError, sqlite3.DataError) as error:
            if last - after == 1 or not isinstance(error.__cause__ or error, sqlite3.DataError):
                raise
            # The chunk is longer than SQLite's longest string, a gigabyte.
            middle = (after + last) // 2
            halves = self._select(after, middle), self._select(middle, last)
            return [first + second for first, second in zip(*halves, strict=True)]

    def _decoded(self, after: int, last: int) -> list[list[Any]]:
        [(*arrays, details)] = self._query(_PLAIN_EVENTS, after, last)
        seqs, ticks, *rest = *map(json.loads, arrays), from_json(details)
        if seqs != list(range(after + 1, last + 1)):
            [row] = self._query(_EVENTS, after, last)
            seqs, ticks, *rest = map(from_json, row)
        return [seqs, (np.array(ticks) / _TICKS).tolist(), *rest]

    def _insert(self, events: Sequence[Entry]) -> None:
        for start in range(0, len(events), _ROWS):
            batch = events[start : start + _ROWS]
            values: list[object] = []
            for seq, when, kind, item, worker, label, detail in batch:
                values += seq, when, kind, to_native(item), to_native(worker), to_native(label)
                values.append(to_json(detail))
            rows = ",".join(["(?,?,?,?,?,?,?)"] * len(batch))
            self._change(f"INSERT INTO events VALUES {rows}", [values])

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
        [row] = self._query(_CLAIMS, time.time())
        return list(zip(*map(from_json, row), strict=True))
