"""The log in a PostgreSQL database, which holds any number of named projects."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import repeat
from typing import Any

import numpy as np
import psycopg

from ds_widget._base.errors import NoProjectError, StoreError, listing
from ds_widget._base.ids import Id
from ds_widget._base.messages import fix
from ds_widget._state.store import log, postgres_scrubbing
from ds_widget._state.store.address import Database
from ds_widget._state.store.formats import APPLICATION_ID, MIGRATIONS, check_format
from ds_widget._state.store.log import Columns, Log, Mark
from ds_widget._state.store.postgres_link import Link, rows_of
from ds_widget._state.store.values import column_as, from_json, split_details, to_json

_FORMAT = "SELECT coalesce(max(format), 0) FROM dsw_migrations"
_PROJECT = "(SELECT id FROM dsw_projects WHERE name = %s)"
# The server joins each column into one value, which is much quicker to read than rows. No value
# may pass a gigabyte, so long details are left out and fetched as rows.
_LONG = "octet_length(detail) > 100000"
_EVENTS = f"""SELECT string_agg(int8send(seq), ''), string_agg(float8send(time), ''),
    string_agg(to_json(kind)::text, ','), string_agg(coalesce(item, 'null'), ','),
    string_agg(coalesce(worker, 'null'), ','), string_agg(coalesce(label, 'null'), ','),
    string_agg(CASE WHEN NOT {_LONG} THEN detail ELSE '' END, chr(10)),
    array_agg(seq) FILTER (WHERE {_LONG})
FROM (
    SELECT * FROM dsw_events WHERE project = {_PROJECT} AND {{which}} ORDER BY seq
) AS chunk"""
_DETAILS = f"SELECT seq, detail FROM dsw_events WHERE project = {_PROJECT} AND seq = ANY(%s)"
_LONG_WRITERS = f"""SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 2
    AND classid = {APPLICATION_ID} AND objid = {_PROJECT}::oid
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"""
_NO_PERMISSION = psycopg.errors.InsufficientPrivilege, psycopg.errors.ReadOnlySqlTransaction
_EVENT_TYPES = ["int4", "int8", "float8", "text", "text", "text", "text", "text"]


class PostgresLog(Log):
    """One named project. Its writers take turns, so events commit in the order of their numbers."""

    def __init__(self, server: Database, *, create: bool) -> None:
        super().__init__(server.location)
        self._name = server.name
        self._link = Link(server)
        self._db: psycopg.Connection[Any] | None = None  # while writing
        self._id = 0  # while writing
        try:
            self._prepare(create=create)
        except BaseException:
            self.close()
            raise

    def _prepare(self, *, create: bool) -> None:
        found = _format_of(self._link.query)
        while found < len(MIGRATIONS) and (found or create):
            found, before = self._migrate(), found
            if found == before:
                break
        self._format = found
        if found:
            check_format(found, self.location)
        # A project with no events is not yet made, and a first write makes its row.
        if not create and not (found and self._marks(0)):
            names = self._link.query("SELECT name FROM dsw_projects ORDER BY name") if found else []
            others = f" The database holds {listing(name for (name,) in names)}." if names else ""
            raise NoProjectError(
                f"There is no project {self._name!r} at {self.location}.{others}"
                + fix("Give classes to make one.", command="`ds-widget import` makes one.")
            )

    def _migrate(self) -> int:
        """Take one step, if any is left and this user may, and return the format."""
        with self._link.transaction() as db:
            db.execute(f"SELECT pg_advisory_xact_lock({APPLICATION_ID})")
            found = _format_of(lambda statement: rows_of(db, statement))
            if found < len(MIGRATIONS):
                try:
                    for statement in MIGRATIONS[found].postgres:
                        db.execute(statement)
                    reached = found + 1, time.time()
                    db.execute("INSERT INTO dsw_migrations VALUES (%s, %s)", reached)
                except _NO_PERMISSION:
                    if not found:
                        raise
                    return found
                found += 1
            db.commit()
        return found

    @contextmanager
    def _locked(self) -> Iterator[psycopg.Connection[Any]]:
        with self._link.transaction() as db:
            # The shared lock keeps a migration from starting under a writer of the old format.
            db.execute(f"SELECT pg_advisory_xact_lock_shared({APPLICATION_ID}); SAVEPOINT waiting")
            lock = "SELECT id FROM dsw_projects WHERE name = %s FOR UPDATE"
            while not (rows := self._patiently(db, lock)):
                make = "INSERT INTO dsw_projects (name) VALUES (%s) ON CONFLICT DO NOTHING"
                db.execute(make, (self._name,))
            [(self._id,)] = rows
            self._db = db
            try:
                yield db
            finally:
                self._db = None

    def _patiently(self, db: psycopg.Connection[Any], lock: str) -> list[Any]:
        """Take the project's lock. The wait has no limit while its holder is `still_writing`."""
        while True:
            try:
                return rows_of(db, lock, self._name)
            except psycopg.errors.LockNotAvailable:
                db.execute("ROLLBACK TO waiting")
                if not rows_of(db, _LONG_WRITERS, self._name):
                    return rows_of(db, f"{lock} NOWAIT", self._name)

    def still_writing(self) -> None:
        self._writer().execute(f"SELECT pg_advisory_xact_lock({APPLICATION_ID}, {self._id})")

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        committing = False
        try:
            with self._locked() as db:
                if self._format < len(MIGRATIONS):
                    self._check_migrated(db)
                yield
                if db.info.transaction_status != psycopg.pq.TransactionStatus.INTRANS:
                    raise StoreError(f"Nothing was saved at {self.location}: a statement failed.")
                committing = True
                db.commit()
        except StoreError:
            if not (committing and self._end and self._end != self._seen and self._kept(self._end)):
                raise

    def _check_migrated(self, db: psycopg.Connection[Any]) -> None:
        [(self._format,)] = rows_of(db, _FORMAT)
        if self._format < len(MIGRATIONS):
            raise StoreError(
                f"{self.location} is in format {self._format}, and you may read it but not upgrade "
                "it. Have the owner of its tables open it once with this version of ds_widget."
            )

    def _kept(self, end: Mark) -> bool:
        """Find out whether a commit that got no answer went through."""
        deadline = time.monotonic() + log.WAIT_SECONDS
        while True:
            try:
                # Once the lock is ours, the lost transaction is over, one way or the other.
                with self._locked():
                    return end in self._marks(end.seq)
            except StoreError as error:
                if time.monotonic() > deadline:
                    raise StoreError(
                        f"The connection broke while saving, so the change may or may not be "
                        f"there; look before repeating it. {error}"
                    ) from None
            time.sleep(0.1)

    def _query(self, statement: str, *values: object) -> list[Any]:
        self._check_open()
        if self._db is not None:
            return rows_of(self._db, statement, *values)
        return self._link.query(statement, *values)

    def _writer(self) -> psycopg.Connection[Any]:
        self._check_writing()
        assert self._db is not None
        return self._db

    def _marks(self, seq: int) -> list[Mark]:
        rows = self._query(
            f"""WITH this AS {_PROJECT} SELECT format, seq, time FROM ({_FORMAT}) AS f (format)
            LEFT JOIN dsw_events ON project = (TABLE this) AND seq = ANY (ARRAY[%s, (
                SELECT max(seq) FROM dsw_events WHERE project = (TABLE this))])
            ORDER BY seq""",
            self._name,
            seq,
        )
        check_format(rows[0][0], self.location)
        return [Mark(*row[1:]) for row in rows if row[1]]

    def _select(self, seqs: Sequence[int]) -> list[Sequence[Any]]:
        values: Sequence[object]
        if seqs[-1] - seqs[0] < len(seqs):
            which, values = "seq BETWEEN %s AND %s", (seqs[0], seqs[-1])
        else:
            which, values = "seq = ANY(%s::int8[])", [list(seqs)]
        [row] = self._query(_EVENTS.format(which=which), self._name, *values)
        packed, times, *names, joined, long = row
        numbers, details = np.frombuffer(packed or b"", ">i8").tolist(), split_details(joined)
        if long:
            for seq, detail in self._query(_DETAILS, self._name, long):
                details[numbers.index(seq)] = detail
        when = np.frombuffer(times or b"", ">f8").tolist()
        return [numbers, when, *map(from_json, names), details]

    def _insert(self, columns: Columns) -> None:
        seqs, times, kinds, *ids, details = columns
        # Encoded beforehand: a bad value in mid-COPY would spoil the transaction.
        names = [column_as(to_json, column) for column in ids]
        with (
            self._writer().cursor() as cursor,
            cursor.copy("COPY dsw_events FROM STDIN (FORMAT BINARY)") as copy,
        ):
            copy.set_types(_EVENT_TYPES)
            for row in zip(repeat(self._id), seqs, times, kinds, *names, details, strict=False):
                copy.write_row(row)

    def put_blobs(self, blobs: Mapping[str, bytes]) -> None:
        db = self._writer()
        for digest, data in blobs.items():
            put = "INSERT INTO dsw_blobs VALUES (%s, %s, %b) ON CONFLICT DO NOTHING"
            db.execute(put, (self._id, digest, data))

    def blob(self, digest: str) -> bytes | None:
        get = f"SELECT data FROM dsw_blobs WHERE project = {_PROJECT} AND digest = %s"
        rows = self._query(get, self._name, digest)
        return rows[0][0] if rows else None

    def digests(self) -> list[str]:
        rows = self._query(f"SELECT digest FROM dsw_blobs WHERE project = {_PROJECT}", self._name)
        return sorted(digest for (digest,) in rows)

    def events_on(self, items: Sequence[Id]) -> list[int]:
        find = f"SELECT seq FROM dsw_events WHERE project = {_PROJECT} AND item = ANY(%s::text[])"
        return sorted(seq for (seq,) in self._query(find, self._name, column_as(to_json, items)))

    def erase(self, details: Mapping[int, str | None], blobs: Sequence[str]) -> None:
        db = self._writer()
        db.execute(
            """UPDATE dsw_events SET detail = new.detail
            FROM unnest(%s::int8[], %s::text[]) AS new (seq, detail)
            WHERE project = %s AND dsw_events.seq = new.seq""",
            (list(details), list(details.values()), self._id),
        )
        drop = "DELETE FROM dsw_blobs WHERE project = %s AND digest = ANY(%s::text[])"
        db.execute(drop, (self._id, list(blobs)))

    def scrub(self) -> None:
        self._check_open()
        postgres_scrubbing.scrub(self._link, self._name)

    def claim(self, holder: str, worker: Id, items: Iterable[Id], seconds: float) -> None:
        # The server's clock: the kernels' own may disagree.
        self._writer().execute(
            """WITH dropped AS (
                DELETE FROM dsw_claims WHERE project = %(project)s
                AND (holder = %(holder)s OR expires <= clock_timestamp()))
            INSERT INTO dsw_claims
            SELECT %(project)s, %(holder)s, %(worker)s, unnest(%(items)s::text[]),
                clock_timestamp() + make_interval(secs => %(seconds)s)""",
            {
                "project": self._id,
                "holder": to_json(holder),
                "worker": to_json(worker),
                "items": [to_json(item) for item in items],
                "seconds": float(seconds),
            },
        )

    def claims(self) -> list[tuple[Id, Id]]:
        [row] = self._query(
            f"""SELECT string_agg(item, ','), string_agg(worker, ',') FROM dsw_claims
            WHERE project = {_PROJECT} AND expires > clock_timestamp()""",
            self._name,
        )
        return list(zip(*map(from_json, row), strict=True))

    def close(self) -> None:
        super().close()
        self._link.drop()


def _format_of(query: Callable[[str], list[Any]]) -> int:
    """Return the database's format, or 0 if it has no tables of ours."""
    # Not to_regclass: its cache can miss a table that another session has just made.
    visible = "SELECT FROM pg_tables WHERE schemaname = ANY (current_schemas(false))"
    [(exists,)] = query(f"SELECT EXISTS ({visible} AND tablename = 'dsw_migrations')")
    return query(_FORMAT)[0][0] if exists else 0
