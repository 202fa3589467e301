"""A disposable copy of what a large project takes long to work out, in the user's cache folder.

It holds numbers only: no content, note or name. A copy that is missing, damaged or made from
another history is passed over, and a failure to write one is no error.
"""

import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from ds_widget._store.log import Log, entries_from

Arrays = Mapping[str, NDArray[Any]]

LARGE = 50_000  # events: a smaller project opens quickly without a cache
_KEPT_SECONDS = 30 * 24 * 3600


class Anchor(NamedTuple):
    """An event, with the times that tell its history from any other of the same length."""

    seq: int
    time: float
    created: float  # the time of the project's first event


def save(name: str, anchor: Anchor, arrays: Arrays) -> None:
    """Keep arrays that were worked out from the events up to `anchor`.

    The `name` must change whenever the meaning of the arrays does.
    """
    path = _path(name, anchor.created)
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            np.savez(draft, anchor=np.array(anchor), **arrays)  # type: ignore[arg-type]
            draft.replace(path)
        for other in path.parent.glob("*.npz"):
            if other.stat().st_mtime < time.time() - _KEPT_SECONDS:
                other.unlink()


def load(name: str, log: Log) -> tuple[int, Arrays] | None:
    """Return the arrays that were kept for this history, after the number of their last event."""
    if log.end() < LARGE:
        return None
    created = _time_of(log, 1)
    try:
        with _path(name, created).open("rb") as file, np.load(file) as archive:
            arrays = dict(archive)  # each is checked against its checksum
        seq, when, _ = arrays.pop("anchor").tolist()
    except Exception:  # damage can raise nearly anything, in zipfile or in NumPy
        return None
    return (int(seq), arrays) if seq <= log.end() and _time_of(log, int(seq)) == when else None


def _time_of(log: Log, seq: int) -> float:
    return next(entries_from(next(log.chunks_at([seq])))).time


def _path(name: str, created: float) -> Path:
    # Named for the project's birth, so that it still serves after a move or a rename.
    return user_cache_path("ds_widget") / "projects" / f"{created:.6f}-{name}.npz"
