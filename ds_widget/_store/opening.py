"""Opening a log by its location, and copying one to another."""

import os
import secrets
from contextlib import closing, suppress
from pathlib import Path

from ds_widget._base.errors import StoreError
from ds_widget._base.files import PathLike
from ds_widget._base.progress import Progress
from ds_widget._store.address import locate
from ds_widget._store.log import Log
from ds_widget._store.sqlite import SqliteLog
from ds_widget._store.sqlite_file import explained


def open_log(location: PathLike, *, create: bool) -> Log:
    """Open the log in a file, or at a PostgreSQL URL."""
    place = locate(location)
    if isinstance(place, Path):
        return SqliteLog(place, create=create)
    from ds_widget._store.postgres import PostgresLog

    return PostgresLog(place, create=create)


def copy_log(source: Log, location: PathLike) -> None:
    """Copy the events and the blobs, all or nothing, and never over an existing project."""
    place = locate(location)
    if isinstance(place, Path):
        _copy_to_file(source, place)
        return
    with closing(open_log(location, create=True)) as target:
        _copy(source, target)


def _copy_to_file(source: Log, path: Path) -> None:
    """Fill a draft and then name it, so that a failed backup cannot pass for a good one."""
    draft = path.with_name(f"{path.name}.{secrets.token_hex(4)}.part")
    with explained(path):
        if path.exists() and (not path.is_file() or path.stat().st_size):
            raise _occupied(str(path))
        try:
            with closing(SqliteLog(draft, create=True)) as target:
                _copy(source, target)
            _publish(draft, path)
        finally:
            draft.unlink(missing_ok=True)
            draft.with_name(f"{draft.name}-journal").unlink(missing_ok=True)


def _publish(draft: Path, path: Path) -> None:
    try:
        path.hardlink_to(draft)  # unlike a rename, this never overwrites
    except OSError:  # the name is taken, or the file system has no links
        if path.exists() and path.stat().st_size:
            raise _occupied(str(path)) from None
        draft.replace(path)
    with suppress(OSError):  # Windows cannot sync a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _copy(source: Log, target: Log) -> None:
    with target.writing(), Progress("Copying", source.end(), "events") as progress:
        if next(target.read(0), None):
            raise _occupied(target.location)
        for columns in source.chunks(0):
            target.append(columns)
            progress.update(len(columns[0]))
        # Blobs come second: then they cover every copied event, whatever was added meanwhile.
        for digest in source.digests():
            target.put_blobs({digest: source.blob(digest) or b""})
            progress.update(0)


def _occupied(location: str) -> StoreError:
    return StoreError(f"{location} already exists, and a copy never overwrites. Choose a new name.")
