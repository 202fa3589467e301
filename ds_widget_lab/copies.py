"""Makes Jupyter's Duplicate and Paste safe for a project that somebody is writing to.

Jupyter copies a file's bytes without its lock, and so can catch half of a transaction. It still
chooses the name and checks the paths, and then each project in the copy is written again.
"""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from jupyter_core.utils import ensure_async
from jupyter_server.services.contents.fileio import FileManagerMixin
from jupyter_server.utils import ApiPath, to_os_path
from tornado.web import HTTPError

_MARK, _MARK_AT = b"dswg", 68  # SQLite's application id, as in ds_widget/_state/store/formats.py
_WAIT_SECONDS = 30


def copy_projects_safely(contents: Any) -> None:
    """Wrap the `copy` of a contents manager whose files are on this machine."""
    if not isinstance(contents, FileManagerMixin):
        return
    manager: Any = contents
    plain_copy = manager.copy
    # When Jupyter closes a file that it has read, this process loses SQLite's lock on it.
    one_at_a_time = asyncio.Lock()

    async def copy(from_path: str, to_path: str | None = None) -> Any:
        async with one_at_a_time:
            made: Any = await ensure_async(plain_copy(from_path, to_path))
            source, target = (
                Path(to_os_path(ApiPath(path), manager.root_dir))
                for path in (from_path, made["path"])
            )
            await asyncio.to_thread(_rewrite_projects, source, target)
            return await ensure_async(manager.get(made["path"], content=False))

    manager.copy = copy


def _rewrite_projects(source: Path, target: Path) -> None:
    """Write again each project in `target`, which is a copy of the file or the folder `source`."""
    failures = []
    for copy in list(filter(_is_project, target.rglob("*") if target.is_dir() else [target])):
        original = source / copy.relative_to(target)
        try:
            _rewrite(original, copy)
        except sqlite3.Error as error:
            copy.unlink()
            failures.append(f"The project {original.name} was not copied: {error}.")
    if failures:
        raise HTTPError(409, "%s", " ".join(failures))


def _is_project(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(_MARK_AT + len(_MARK))[_MARK_AT:] == _MARK


def _rewrite(original: Path, copy: Path) -> None:
    copy.with_name(f"{copy.name}-journal").unlink(missing_ok=True)
    copy.write_bytes(b"")
    with (
        closing(sqlite3.connect(original, timeout=_WAIT_SECONDS, isolation_level=None)) as source,
        closing(sqlite3.connect(copy)) as target,
    ):
        # The lock is taken here, since `backup` would wait for it without end.
        source.execute("BEGIN")
        source.execute("SELECT count(*) FROM sqlite_master").fetchall()
        source.backup(target)
