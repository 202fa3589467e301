"""Backups: copying a log to a new place, and putting a copy in a project's place."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path

from ds_widget._base.errors import StoreError
from ds_widget._base.files import PathLike
from ds_widget._base.interrupts import postponed
from ds_widget._base.progress import Progress
from ds_widget._state.store.address import locate
from ds_widget._state.store.log import ERASURE, Log
from ds_widget._state.store.opening import open_log
from ds_widget._state.store.sqlite import SqliteLog
from ds_widget._state.store.sqlite_file import explained, journal_of, move

_ATTEMPTS = 5


class _ErasedMeanwhileError(Exception):
    """The copy may have some events from before an erasure, and some from after it."""


def copy_log(source: Log, location: PathLike) -> None:
    """Copy the events and the blobs, all or nothing, and never over an existing project."""
    place = locate(location)
    if not isinstance(place, Path):
        with closing(open_log(location, create=True)) as target:
            _copy(source, target)
        return
    with explained(place):
        _check_free(place)
        with _draft(source, place) as draft:
            _publish(draft, place)


def restore_log(backup: PathLike, location: PathLike) -> Path | None:
    """Put a copy of a backup at a location. Return the new name of the file that was there."""
    place = locate(location)
    with closing(open_log(backup, create=False)) as source:
        if not isinstance(place, Path) or not os.path.isfile(place):
            copy_log(source, location)
            return None
        with explained(place), _draft(source, place) as draft, postponed:
            # Whoever could use the project still can, and nobody else.
            with suppress(OSError, LookupError, NotImplementedError):
                shutil.chown(draft, group=place.group())
            shutil.copymode(place, draft)
            kept = _name_for_replaced(place)
            move(place, kept)
            _publish(draft, place)
            return kept


def _name_for_replaced(path: Path) -> Path:
    stem = f"{path.stem}-replaced-{time.strftime('%Y-%m-%d')}"
    names = (path.with_name(f"{stem}{f'-{n}' if n > 1 else ''}{path.suffix}") for n in count(1))
    return next(name for name in names if not os.path.lexists(name))


@contextmanager
def _draft(source: Log, path: Path) -> Iterator[Path]:
    """Yield a whole copy under a passing name, so that a failed one cannot pass for a backup."""
    draft = path.with_name(f"{path.name}.{secrets.token_hex(4)}.part")
    try:
        with closing(SqliteLog(draft, create=True)) as target:
            _copy(source, target)
        yield draft
    finally:
        draft.unlink(missing_ok=True)
        journal_of(draft).unlink(missing_ok=True)


def _publish(draft: Path, path: Path) -> None:
    _check_free(path)
    # SQLite would play the journal of a deleted project into the new file, and so damage it.
    journal_of(path).unlink(missing_ok=True)
    try:
        path.hardlink_to(draft)  # unlike a rename, this never overwrites
    except OSError:  # the name is taken, or the file system has no links
        _check_free(path)
        draft.replace(path)
    with suppress(OSError):  # Windows cannot sync a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _copy(source: Log, target: Log) -> None:
    for _ in range(_ATTEMPTS):
        with suppress(_ErasedMeanwhileError), target.writing():
            _fill(source, target)
            return
    raise StoreError(
        f"No copy was made, since items of {source.location} kept being erased meanwhile. "
        "Try again once that is done."
    )


def _fill(source: Log, target: Log) -> None:
    if target.end():
        raise _occupied(target.location)
    with Progress("Copying", source.end(), "events") as progress:
        for columns in source.chunks(0):
            target.append(columns)
            progress.update(len(columns[0]))
        # Blobs come second: then they cover every copied event, whatever was added meanwhile.
        for digest in source.digests():
            target.put_blobs({digest: source.blob(digest) or b""})
            progress.update(0)
    if any(entry.event_type == ERASURE for entry in source.read(target.end())):
        raise _ErasedMeanwhileError


def _check_free(path: Path) -> None:
    if path.exists() and (not path.is_file() or path.stat().st_size):
        raise _occupied(str(path))


def _occupied(location: str) -> StoreError:
    return StoreError(f"{location} already exists, and a copy never overwrites. Choose a new name.")
