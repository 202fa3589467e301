"""A connection to PostgreSQL that mends itself, never hangs and never shows its password."""

import os
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psycopg

from ds_widget._base import interrupts
from ds_widget._base.errors import StoreError
from ds_widget._state.store import log
from ds_widget._state.store.address import Database

ANSWER_SECONDS = 30.0  # for any one statement
_DEFAULTS = {  # the URL overrides these
    "fallback_application_name": "ds_widget",
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
}
_ADVICE = {  # by SQLSTATE
    "55P03": "is locked: another writer has held it too long. Let it finish, and try again",
    "53100": "cannot be written: the server's disk is full. Free some space, and try again",
    "25006": "is read-only. Connect to a server that takes writes, and try again",
    "42501": "is closed to this database user. Ask the database's owner for permission",
    "42P01": "has lost its tables. Restore the database from a backup",
    "42P07": "has another application's tables under our names. Use another database or schema",
}


class _Connection(psycopg.Connection[Any]):
    """Gives up on a frozen server, whose own timeouts and keepalives no longer help."""

    unhurried = False

    def wait(self, gen: Any, *args: Any, **kwargs: Any) -> Any:
        return super().wait(self._timed(gen), *args, **kwargs)

    def _timed(self, steps: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        # psycopg resumes the generator ten times a second, with 0 if the socket is not ready.
        deadline, ready = time.monotonic() + ANSWER_SECONDS, None
        try:
            while True:
                ready = yield steps.send(ready)
                if ready:
                    deadline = time.monotonic() + ANSWER_SECONDS
                elif time.monotonic() > deadline and not self.unhurried:
                    raise psycopg.OperationalError(f"no answer in {ANSWER_SECONDS:g} s")
                else:
                    interrupts.check()
        except StopIteration as done:
            return done.value


class Link:
    """Runs statements on one server. Any failure drops the connection; the next call reconnects."""

    def __init__(self, server: Database) -> None:
        self._location = server.location
        self._options: dict[str, Any] = {**_DEFAULTS, **server.options, "client_encoding": "utf8"}
        self._db: _Connection | None = None
        self._process = os.getpid()

    def query(self, statement: str, *values: object) -> list[Any]:
        """Run a statement that is safe to repeat, outside a transaction, and return its rows."""
        with self.explained():
            reused = self._db is not None
            try:
                return rows_of(self._connected(), statement, *values)
            except psycopg.Error:
                # A restart since the last call shows only now.
                if not (reused and self._db and self._db.closed):
                    raise
                self.drop()
                return rows_of(self._connected(), statement, *values)

    @contextmanager
    def transaction(self) -> Iterator[psycopg.Connection[Any]]:
        """Begin a transaction. The caller commits; otherwise leaving rolls back."""
        with interrupts.postponed, self.explained():
            # Settings are local, so that they hold behind a pooler. The idle limit frees the lock
            # of a kernel that froze, and a commit always waits for the disk.
            self.query(
                f"""BEGIN ISOLATION LEVEL READ COMMITTED;
                SET LOCAL lock_timeout = {round(log.WAIT_SECONDS * 1000)};
                SET LOCAL idle_in_transaction_session_timeout = '2min';
                SELECT set_config('synchronous_commit', 'on', true)
                WHERE current_setting('synchronous_commit') = 'off'"""
            )
            db = self._connected()
            try:
                yield db
            finally:
                if db.info.transaction_status == psycopg.pq.TransactionStatus.INTRANS:
                    with suppress(psycopg.Error):
                        db.rollback()
                if db.info.transaction_status != psycopg.pq.TransactionStatus.IDLE:
                    self.drop()

    @contextmanager
    def unhurried(self) -> Iterator[None]:
        """Wait for statements however long they take. The stop button cancels them."""
        db = self._connected()
        db.unhurried = True
        try:
            yield
        finally:
            db.unhurried = False

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn psycopg's failures into a `StoreError`."""
        try:
            yield
        except psycopg.Error as error:
            self.drop()
            raise StoreError(self._explain(error)) from None
        except KeyboardInterrupt:  # the connection may be in mid-statement
            self.drop()
            raise

    def drop(self) -> None:
        """Close the connection, which rolls back anything that is not committed."""
        db, self._db = self._db, None
        # After a fork the socket is the parent's, and closing it here would end its session.
        if db is not None and self._process == os.getpid():
            db.close()

    def __del__(self) -> None:
        # Notebooks rebind `project` without closing the last one.
        if getattr(self, "_db", None):
            self.drop()

    def _connected(self) -> _Connection:
        if self._db is None or self._process != os.getpid():
            self._db, self._process = self._connect(), os.getpid()
        return self._db

    def _connect(self) -> _Connection:
        try:
            return _Connection.connect(autocommit=True, prepare_threshold=None, **self._options)
        except (psycopg.Error, UnicodeError) as error:
            message = self._explain(error)
        # Raised out here, so that nothing is chained: psycopg's error carries the password.
        raise StoreError(message)

    def _explain(self, error: Exception) -> str:
        cause = " ".join(str(error).partition("\n")[0].split())
        for key in ("password", "sslpassword"):
            if secret := self._options.get(key):
                cause = cause.replace(secret, "***")
        state = getattr(error, "sqlstate", None) or ""
        if state in _ADVICE:
            return f"{self._location} {_ADVICE[state]} ({cause})."
        if "statement pooling" in cause:
            return (
                f"{self._location} is behind a pooler that allows no transactions ({cause}). "
                "Have it pool by transaction or by session, or connect to the server itself."
            )
        # An error at the start has no code, but a server that turns us away says FATAL.
        if not state and (refusal := cause.partition("FATAL: ")[2]) and "system is" not in refusal:
            return (
                f"{self._location} refused the connection: {refusal}. "
                "Check the database, the user and the password in the URL."
            )
        if state and not state.startswith(("08", "57", "25P03")):
            return f"{self._location} refused the request: {cause}."
        return (
            f"{self._location} cannot be reached ({cause}). "
            "Check that the server is running and that the URL is right, and try again."
        )


def rows_of(db: psycopg.Connection[Any], statement: str, *values: object) -> list[Any]:
    """Run a statement and return its rows, if it has any."""
    with db.execute(statement, values or None, binary=bool(values)) as cursor:
        return cursor.fetchall() if cursor.description else []
