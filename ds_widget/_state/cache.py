"""A disposable copy of a large project's answers, in the user's cache folder.

It holds numbers only: no content, note or name. A copy that is missing, damaged, or made from
another history or by other code is passed over, and a failure to write one is no error.
"""

import hashlib
import tempfile
import time
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from ds_widget._state.store.log import Log

Arrays = Mapping[str, NDArray[Any]]

LARGE = 50_000  # events: a smaller project opens quickly without a cache
_KEPT_SECONDS = 30 * 24 * 3600
# The arrays hold codes, whose meaning is up to the code that applies events. It is read now,
# since an upgrade may replace the files under a running kernel.
_CODE = zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.rglob("*.py")))))


def save(log: Log, seq: int, arrays: Arrays) -> None:
    """Keep arrays that were worked out from the events up to number `seq`."""
    path, kept = _path(log), {**arrays, "seq": np.array(seq), "origin": _origin(log, seq)}
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            np.savez(draft, checksum=_checksum(kept), **kept)  # type: ignore[arg-type]
            draft.replace(path)
        for other in path.parent.glob("*.npz"):
            if other.stat().st_mtime < time.time() - _KEPT_SECONDS:
                other.unlink()


def load(log: Log) -> tuple[int, Arrays] | None:
    """Return the arrays that were kept for this history, after the number of their last event."""
    if log.end() < LARGE:
        return None
    try:
        with _path(log).open("rb") as file, np.load(file) as archive:
            arrays = dict(archive)
        if arrays.pop("checksum") != _checksum(arrays):
            return None
    except Exception:  # damage can raise nearly anything, in zipfile or in NumPy
        return None
    seq, origin = int(arrays.pop("seq")), arrays.pop("origin")
    return (seq, arrays) if seq <= log.end() and np.array_equal(origin, _origin(log, seq)) else None


def _checksum(arrays: Arrays) -> int:
    """A zip file's own checksums miss a lost member, and an array whose header shortens it."""
    checksum = 0
    for name, array in sorted(arrays.items()):
        checksum = zlib.crc32(f"{name} {array.dtype.str} {array.shape}".encode(), checksum)
        checksum = zlib.crc32(array.ravel().data, checksum)
    return checksum


def _origin(log: Log, seq: int) -> NDArray[np.float64]:
    """Return what tells this code and this history from others: the first and the last time."""
    [(_, times, *_)] = log.chunks_at([1, seq])
    return np.array([_CODE, *times])


def _path(log: Log) -> Path:
    # Named for the location, so that two copies of a project never share one.
    name = hashlib.sha256(ascii(log.location).encode()).hexdigest()[:32]
    return user_cache_path("ds_widget") / "projects" / f"{name}.npz"
