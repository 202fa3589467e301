"""The pictures, sounds and films that a table's cells name."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ds_widget._base.errors import listing
from ds_widget._state.media import mime_of


def with_files(row: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Return a row whose names of media files count from the table's own folder."""

    def is_file(cell: object) -> bool:
        if not isinstance(cell, str) or len(cell) > 1000 or "." not in cell[-5:]:
            return False
        plain = "://" not in cell and "\0" not in cell and bool(mime_of(cell))
        return plain and (len(cell.split()) == 1 or os.path.isfile(folder / cell))

    return {n: folder / os.path.expanduser(c) if is_file(c) else c for n, c in row.items()}


def unreachable_files(rows: Iterable[dict[str, Any]], folder: Path) -> str | None:
    """Say if rows name files that are missing, or that a project in `folder` may not read."""
    named = (cell for row in rows for cell in row.values() if isinstance(cell, Path))
    files = (Path(os.path.realpath(path)) for path in named)
    if lost := [f.name for f in files if not (os.path.isfile(f) and folder in f.parents)]:
        return (
            "Some of the files that the table names are missing, or lie outside the project's "
            f"folder, and will not show: {listing(lost, 3)}."
        )
    return None
