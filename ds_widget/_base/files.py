"""Users' paths, and writes that leave the whole file or none of it."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from ds_widget._base.errors import InputError
from ds_widget._base.interrupts import postponed

PathLike = str | os.PathLike[str]

SQLITE = b"SQLite format 3\0"  # how a project's file starts


def as_path(path: object) -> Path:
    """Return a user's path, with `~` expanded."""
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise InputError(f"Expected the path of a file, and got {path!r:.80}.")
    return Path(os.path.expanduser(path))


@contextmanager
def atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` once it is whole, or never."""
    target = Path(os.path.realpath(as_path(path)))
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        check_replaceable(target)
        with postponed, ExitStack() as stack:
            stack.callback(draft.unlink, missing_ok=True)
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. Check that its folder exists and "
            "has room, and that no other program holds the file."
        ) from error


def check_replaceable(target: Path) -> None:
    """Refuse a folder, a device or a database."""
    try:
        if not target.exists():
            return
        if not target.is_file():
            raise InputError(f"{target} is a folder or a device. Give the name of a file.")
        with target.open("rb") as file:
            start = file.read(len(SQLITE))
    except OSError as error:
        raise InputError(
            f"Cannot write {target}: {error.strerror}. Choose another name."
        ) from error
    if start == SQLITE:
        raise InputError(f"{target} is a project or another database. Choose another name.")
