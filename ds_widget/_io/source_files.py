"""The files behind a source, by which a project later knows them again."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from ds_widget._base.files import as_path
from ds_widget._io.tables.archive import is_table


def files_of(source: object) -> list[Path]:
    """Return the files that reading a path, a folder or an open file draws on. A frame has none."""
    name = getattr(source, "name", None) if hasattr(source, "read") else source
    if not isinstance(name, str | os.PathLike):
        return []
    with suppress(OSError):
        if (path := as_path(name)).is_dir():
            return sorted(each for each in path.iterdir() if each.is_file() and is_table(each.name))
        if path.is_file():  # not a pipe, which can be read only once
            return [path]
    return []


def digests_of(source: object) -> list[str]:
    """Return the SHA-256 of each of those files that can be read."""
    digests = []
    for path in files_of(source):
        with suppress(OSError), path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return digests
