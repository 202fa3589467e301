"""The log in one SQLite file."""

import json
import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from ds_widget._base.errors import StoreError
from ds_widget._base.ids import Id
from ds_widget._state.store.log import CHUNK, Columns, Log, Mark
from ds_widget._state.store.sqlite_file import prepare, transaction, vacuum
from ds_widget._state.store.values import from_json, native_column, split_details, to_native

_VALUES = 999  # in one statement, in older builds of SQLite
_ROWS = _VALUES // 7  # in one INSERT
_NO_REPLACE = "SELECT sql FROM sqlite_master WHERE name = 'no_replace'"
# SQLite prints floats to 15 digits. Any time since 2004 is a whole number of these ticks.
_TICKS = 2**22


def _ids(column: str) -> str:
    """Join a column of ids as JSON. `>= x''` is a quick test for a blob, which is JSON already."""
    return f"group_concat(CASE WHEN {column} >= x'' THEN {column} ELSE json_quote({column}) END)"


_DETAILS = "group_concat(ifnull(detail, ''), char(10))"
# A chunk comes as one row. Fetching a row gives up the interpreter's lock, and beside a busy cell
# it takes 5 ms to get it back.
_EVENTS = f"""
    SELECT group_concat(seq), group_concat(CAST(time * {_TICKS} AS INTEGER)), {_ids("kind")},
        {_ids("item")}, {_ids("worker")}, {_ids("label")}, {_DETAILS}
    FROM (SELECT * FROM events WHERE {{which}} ORDER BY seq)"""
# Nearly three times as quick, but it passes over ids in blobs and does not promise the order.
_PLAIN_EVENTS = f"""
    SELECT json_group_array(seq), json_group_array(CAST(time * {_TICKS} AS INTEGER)),
        json_group_array(kind), json_group_array(item), json_group_array(worker),
        json_group_array(label), {_DETAILS}
    FROM events
    WHERE {{which}} AND (item >= x'' OR worker >= x'' OR label >= x'') IS NOT 1"""
_CLAIMS = f"SELECT {_ids('item')}, {_ids('worker')} FROM claims WHERE expires > ?"


@lru_cache(maxsize=32)
def _insertion(n_rows: int, same: tuple[int, ...]) -> str:
    """Return an INSERT that takes the values of the columns in `same`, then each row's others."""
    # Not numbered placeholders, of which Python 3.12.0 to 3.12.3 warn.
    own = [at for at in range(7) if at not in same]
    selected = ",".join("?" if at in same else f"column{own.index(at) + 1}" for at in range(7))
    rows = ",".join([f"({','.join('?' * len(own))})"] * n_rows)
    return f"INSERT INTO events SELECT {selected} FROM (VALUES {rows})"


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

    def _select(self, seqs: Sequence[int]) -> list[list[Any]]:
        try:
            return self._decoded(seqs)
        except (StoreError, sqlite3.DataError) as error:
            if len(seqs) == 1 or not isinstance(error.__cause__ or error, sqlite3.DataError):
                raise
            # The chunk is longer than SQLite's longest string, a gigabyte.
            halves = self._select(seqs[: len(seqs) // 2]), self._select(seqs[len(seqs) // 2 :])
            return [first + second for first, second in zip(*halves, strict=True)]

    def _decoded(self, wanted: Sequence[int]) -> list[list[Any]]:
        values: Sequence[object]
        if wanted[-1] - wanted[0] < len(wanted):
            which, values = "seq BETWEEN ? AND ?", (wanted[0], wanted[-1])
        else:
            which, values = "seq IN (SELECT value FROM json_each(?))", [json.dumps(list(wanted))]
        [(*arrays, details)] = self._query(_PLAIN_EVENTS.format(which=which), *values)
        seqs, ticks, *rest = map(json.loads, arrays)
        if seqs != list(wanted):
            [(*joined, details)] = self._query(_EVENTS.format(which=which), *values)
            seqs, ticks, *rest = map(from_json, joined)
        return [seqs, (np.array(ticks) / _TICKS).tolist(), *rest, split_details(details)]

    def _insert(self, columns: Columns) -> None:
        seqs, times, kinds, *ids, details = columns
        fields = [seqs, times, kinds, *map(native_column, ids), details]
        # Binding values takes most of the time, so a column with one value binds it once.
        same = [at for at in range(1, 7) if fields[at].count(fields[at][0]) == len(seqs)]
        shared = [fields[at][0] for at in same]
        own = [column for at, column in enumerate(fields) if at not in same]
        values = list(chain.from_iterable(zip(*own, strict=True)))
        # The trigger that stops other programs from replacing an event triples the time of a long
        # insert, and `append` has checked the numbers. It is back before the transaction ends.
        triggers = self._query(_NO_REPLACE) if len(seqs) >= CHUNK else []
        if triggers:
            self._query("DROP TRIGGER no_replace")
        for start in range(0, len(seqs), _ROWS):
            n = min(_ROWS, len(seqs) - start)
            rows = values[start * len(own) : (start + n) * len(own)]
            self._change(_insertion(n, tuple(same)), [shared + rows])
        for (statement,) in triggers:
            self._query(statement)

    def still_writing(self) -> None:
        with suppress(OSError):
            os.utime(self._path)  # which those who wait are watching

    def put_blobs(self, blobs: Mapping[str, bytes]) -> None:
        self._change("INSERT INTO blobs VALUES (?, ?) ON CONFLICT DO NOTHING", blobs.items())

    def blob(self, digest: str) -> bytes | None:
        rows = self._query("SELECT data FROM blobs WHERE digest = ?", digest)
        return rows[0][0] if rows else None

    def digests(self) -> list[str]:
        return [digest for (digest,) in self._query("SELECT digest FROM blobs ORDER BY digest")]

    def events_on(self, items: Sequence[Id]) -> list[int]:
        found = []
        for start in range(0, len(items), _VALUES):
            some = native_column(items[start : start + _VALUES])
            marks = ",".join("?" * len(some))
            found += self._query(f"SELECT seq FROM events WHERE item IN ({marks})", *some)
        return sorted(seq for (seq,) in found)

    def erase(self, details: Mapping[int, str | None], blobs: Sequence[str]) -> None:
        self._change(
            "UPDATE events SET detail = ? WHERE seq = ?", ((d, s) for s, d in details.items())
        )
        self._change("DELETE FROM blobs WHERE digest = ?", zip(blobs))

    def scrub(self) -> None:
        vacuum(self._path)

    def claim(self, holder: str, worker: Id, items: Iterable[Id], seconds: float) -> None:
        now = time.time()
        self._change("DELETE FROM claims WHERE holder = ? OR expires <= ?", [(holder, now)])
        rows = [(holder, to_native(worker), to_native(item), now + seconds) for item in items]
        self._change("INSERT INTO claims VALUES (?, ?, ?, ?)", rows)

    def claims(self) -> list[tuple[Id, Id]]:
        [row] = self._query(_CLAIMS, time.time())
        return list(zip(*map(from_json, row), strict=True))
