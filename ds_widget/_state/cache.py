"""Disposable copies of what a large project takes long to work out, in the user's cache folder.

They hold numbers only: no content, note or name. A copy that is missing, damaged or made by other
code is passed over, and a failure to write one is no error.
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

Arrays = Mapping[str, NDArray[Any]]

LARGE = 50_000  # events: a smaller project opens quickly without a cache
_KEPT_SECONDS = 30 * 24 * 3600
# The arrays mean what the code makes of them. It is read now, since an upgrade may replace the
# files under a running kernel.
_PACKAGES = [Path(__file__).parents[1] / name for name in ("_state", "_kinds", "_model")]
_CODE = zlib.crc32(b"".join(f.read_bytes() for p in _PACKAGES for f in sorted(p.rglob("*.py"))))


def save(name: str, arrays: Arrays) -> None:
    """Keep arrays. Their name holds the project's location, so that no two copies share one."""
    path = _path(name)
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            np.savez(draft, checksum=_checksum(arrays), **arrays)  # type: ignore[arg-type]
            draft.replace(path)
        for other in path.parent.glob("*.npz"):
            if other.stat().st_mtime < time.time() - _KEPT_SECONDS:
                other.unlink()


def load(name: str) -> Arrays | None:
    """Return the arrays that were kept under a name."""
    try:
        with _path(name).open("rb") as file, np.load(file) as archive:
            arrays = dict(archive)
        return arrays if arrays.pop("checksum") == _checksum(arrays) else None
    except Exception:  # damage can raise nearly anything, in zipfile or in NumPy
        return None


def _checksum(arrays: Arrays) -> int:
    """A zip file's own checksums miss a lost member, and an array whose header shortens it."""
    checksum = _CODE
    for name, array in sorted(arrays.items()):
        checksum = zlib.crc32(f"{name} {array.dtype.str} {array.shape}".encode(), checksum)
        checksum = zlib.crc32(array.ravel().data, checksum)
    return checksum


def _path(name: str) -> Path:
    stem = hashlib.sha256(ascii(name).encode()).hexdigest()[:32]
    return user_cache_path("ds_widget") / "projects" / f"{stem}.npz"
