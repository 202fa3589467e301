"""Transactions on a project's file, and what to tell the user when one fails.

Each transaction has a connection of its own, which costs about 0.1 ms. So a file that was
replaced or made writable again is met afresh, and no handle is shared across a fork. The file is
never opened but through SQLite: closing any other handle would drop this process's locks on it.
"""

import errno
import os
import random
import sqlite3
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath

from ds_widget._base.errors import NoProjectError, StoreError
from ds_widget._base.interrupts import postponed
from ds_widget._base.messages import fix
from ds_widget._base.progress import Progress
from ds_widget._state.store import log
from ds_widget._state.store.formats import APPLICATION_ID, MIGRATIONS, check_format

_JITTER = random.SystemRandom()  # the user's own random numbers stay as they are
_NO_PERMISSION = sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN
_SMALLEST_DATABASE = 512  # bytes; SQLite takes a file of one byte for an empty database


@contextmanager
def transaction(path: Path, *, write: bool) -> Iterator[sqlite3.Connection]:
    """Run a transaction on a project."""
    with _begin(path, write=write) as (db, found):
        check_format(found, str(path))
        while write and found < len(MIGRATIONS):  # it was read-only when it was opened
            found = _migrate(db, found)
        yield db


def prepare(path: Path, *, create: bool) -> None:
    """Check that `path` is a project, making it if allowed. Migrate it, unless it is read-only."""
    with explained(path):
        _check_place(path, create=create)
    with _begin(path, write=False, create=create) as (_, found):
        if not found and not create:
            raise NoProjectError(
                f"There is no project at {path}: the file is empty."
                + fix("Give classes to make one.", command="`ds-widget import` makes one.")
            )
    try:
        while found < len(MIGRATIONS):
            # Another process may take a step first, so the format is read again under the lock.
            with _begin(path, write=True) as (db, found):
                found = _migrate(db, found)
    except StoreError as error:
        if not found or _code(error.__cause__) not in _NO_PERMISSION:
            raise
    check_format(found, str(path))


def vacuum(path: Path) -> None:
    """Write the file afresh. Deleting is not enough: moved rows leave copies in free space."""
    with _begin(path, write=False) as (db, _):
        db.execute("COMMIT")
        _patiently(db, path, "PRAGMA synchronous = EXTRA")
        _patiently(db, path, "VACUUM")


def journal_of(path: Path) -> Path:
    """Return where SQLite keeps what undoes an unfinished transaction."""
    return path.with_name(f"{path.name}-journal")


def move(path: Path, to: Path) -> None:
    """Rename a project between two transactions. A damaged one takes its journal along."""
    with explained(path), closing(_connect(path, "rw")) as db:
        try:
            _patiently(db, path, "BEGIN EXCLUSIVE")
        except sqlite3.DatabaseError as error:
            if _code(error) not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise
        if sys.platform == "win32":  # which renames no file that anybody has open
            db.close()
        path.rename(to)
        with suppress(FileNotFoundError):
            journal_of(path).rename(journal_of(to))


def _migrate(db: sqlite3.Connection, found: int) -> int:
    """Take one step, if any is left, and return the format."""
    if found >= len(MIGRATIONS):
        return found
    for statement in MIGRATIONS[found].sqlite:
        db.execute(statement)
    db.execute("INSERT INTO migrations VALUES (?, ?)", (found + 1, time.time()))
    db.execute(f"PRAGMA user_version = {found + 1}")
    return found + 1


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn a failure of SQLite or of the file system into a `StoreError`."""
    try:
        yield
    except sqlite3.Error as error:
        raise StoreError(_explain(error, path)) from error
    except OSError as error:
        raise StoreError(
            f"{path} cannot be used: {error.strerror}. Check the path and its permissions."
        ) from error


def _check_place(path: Path, *, create: bool) -> None:
    if path.is_dir():
        raise StoreError(f"{path} is a folder. Name a file, such as {path / 'labels.dsw'}.")
    if path.exists():
        if not path.is_file() or 0 < path.stat().st_size < _SMALLEST_DATABASE:
            raise StoreError(_no_project(path))
    elif not path.parent.is_dir():
        raise StoreError(f"The folder {path.parent} does not exist. Make it, or correct the path.")
    elif not create:
        raise NoProjectError(
            f"There is no project at {path}."
            + fix("Give classes to make one.", command="`ds-widget import` makes one.")
        )


def sqlite_uri(path: PurePath) -> str:
    """Return a path as a URI. SQLite takes no host there, so a share's goes into the path."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file:", "file://", 1)


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    uri = f"{sqlite_uri(path)}?mode={mode}"
    db = sqlite3.connect(uri, timeout=0, isolation_level=None, uri=True)
    # On macOS a plain fsync leaves the data in the drive's cache. Readers sync too, after a crash.
    db.execute("PRAGMA fullfsync = ON")
    return db


@contextmanager
def _begin(
    path: Path, *, write: bool, create: bool = False
) -> Iterator[tuple[sqlite3.Connection, int]]:
    # Closing a connection rolls back whatever it has not committed.
    with postponed, explained(path), closing(_connect(path, "rwc" if create else "rw")) as db:
        opened = path.stat()
        if write:
            # EXTRA also syncs the journal's removal, which is the moment of the commit.
            _patiently(db, path, "PRAGMA synchronous = EXTRA")
            # An import shuts readers out from its first spill, so up to 256 MB stay in memory.
            db.execute(f"PRAGMA cache_size = -{256 * 1024}")
        _patiently(db, path, "BEGIN IMMEDIATE" if write else "BEGIN")
        yield db, _format_of(db, path)
        if write:
            _patiently(db, path, "COMMIT")
            if not path.exists() or not os.path.samestat(opened, path.stat()):
                raise StoreError(_gone(path))


def _patiently(db: sqlite3.Connection, path: Path, statement: str) -> sqlite3.Cursor:
    """Run a statement that takes a lock.

    SQLite's own wait backs off to 100 ms, which starves whoever has waited longest, and it
    cannot be interrupted. This one backs off only so far that waiters leave the holder its CPU.
    It waits for as long as the file keeps changing, as it does during a large import.
    """
    start = changed_at = time.monotonic()
    stamp = None
    with Progress("Waiting for another writer", unit="tries") as progress:
        while True:
            try:
                return db.execute(statement)
            except sqlite3.OperationalError as error:
                now = time.monotonic()
                if stamp != (stamp := path.stat().st_mtime_ns):
                    changed_at = now
                if _code(error) != sqlite3.SQLITE_BUSY or now - changed_at > log.WAIT_SECONDS:
                    raise
            progress.update()
            time.sleep(_JITTER.uniform(0.5, 1.5) * min(0.001 + (now - start) / 20, 0.02))


def _format_of(db: sqlite3.Connection, path: Path) -> int:
    """Return the file's format, or 0 for an empty database."""
    [(application,)] = _patiently(db, path, "PRAGMA application_id")
    [(found,)] = db.execute("PRAGMA user_version")
    if application != APPLICATION_ID:
        if application or found or db.execute("SELECT 1 FROM sqlite_master").fetchall():
            raise StoreError(
                f"{path} is another application's database, not a ds_widget project."
                + fix("Choose another path.")
            )
        return 0
    # SQLite notices whole pages that are missing, but reads a cut last page as zeros.
    [(page_size,)] = db.execute("PRAGMA page_size")
    if path.stat().st_size % page_size:
        raise StoreError(_damaged(path))
    return int(found)


def _code(error: BaseException | None) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _explain(error: sqlite3.Error, path: Path) -> str:
    code = _code(error)
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_IOERR) and _lacks_locks(path.parent):
        return (
            f"{path} is on a file system without locks, as some network drives are, and a project "
            "needs them. Keep it on this machine's own disk, or in PostgreSQL."
        )
    if code == sqlite3.SQLITE_BUSY:
        return (
            f"{path} is locked: another program has held it for {log.WAIT_SECONDS:g} s. "
            "Let that program finish, or close it, and try again."
        )
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return (
            f"{path} cannot be written or read ({error}). The disk may be full, over its quota "
            "or disconnected. Free some space or reconnect it, and try again."
        )
    if code == sqlite3.SQLITE_CORRUPT:
        return _damaged(path)
    if code == sqlite3.SQLITE_NOTADB:
        return _no_project(path)
    if code in _NO_PERMISSION:
        moved = error.sqlite_errorname == "SQLITE_READONLY_DBMOVED"
        absent = not os.access(path, os.F_OK)
        if moved or (absent and (os.access(path.parent, os.W_OK) or not os.access(path.parent, 0))):
            return _gone(path)
        return (
            f"{path} or its folder is read-only or closed to you. "
            "Saving needs permission to write to both: get it, and try again."
        )
    return f"{path} cannot be used: {error}."


def _lacks_locks(folder: Path) -> bool:
    """Try a lock on a new file. SQLite reports their lack as a busy file, or as a failing disk."""
    if sys.platform == "win32":
        return False
    import fcntl

    try:
        with tempfile.TemporaryFile(dir=folder) as file:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return error.errno in (errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP)
    return False


def _gone(path: Path) -> str:
    return f"{path} was deleted, moved or replaced while it was open. Put it back and try again."


def _damaged(path: Path) -> str:
    return f"{path} is truncated or damaged. Copy it again, or restore it from a backup."


def _no_project(path: Path) -> str:
    return f"{path} is not a ds_widget project, or its start is damaged." + fix("Check the path.")
