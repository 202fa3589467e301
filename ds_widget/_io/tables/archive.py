"""A path, an open file, a folder, a zip or a gzip file, to the bytes of each file in it."""

import gzip
import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

from ds_widget._base.errors import Error, InputError
from ds_widget._base.files import as_path
from ds_widget._base.frames import is_frame
from ds_widget._base.messages import fix
from ds_widget._base.progress import Progress
from ds_widget._io import limits

ZIP = (b"PK\x03\x04", b"PK\x05\x06")
GZIP = b"\x1f\x8b"

Member = tuple[str | None, bytes]

_SUFFIXES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx", ".parquet", ".conll"}


def open_source(source: Any) -> tuple[str, list[Member]]:
    """Return a name for messages, and each file's name and bytes. A lone file has no name."""
    name = name_of(source)
    with reading(name):
        if hasattr(source, "read"):
            data = _read_all(name, source)
        elif (path := as_path(source)).is_dir():
            return name, _folder(name, path)
        else:
            limits.check(name, path.stat().st_size, limits.MAX_BYTES, "bytes")
            with path.open("rb") as file:
                data = _read_all(name, file)
        if data.startswith(GZIP):
            # Seeking unpacks without keeping anything.
            size = gzip.GzipFile(fileobj=io.BytesIO(data)).seek(limits.MAX_BYTES + 1)
            limits.check(name, size, limits.MAX_BYTES, "unpacked bytes")
            data = _read_all(name, gzip.GzipFile(fileobj=io.BytesIO(data)))
        return name, _unzip(name, data) if data.startswith(ZIP) else [(None, data)]


def name_of(source: object) -> str:
    """Return what messages call the source."""
    if is_frame(source):
        return "the frame"
    return str(getattr(source, "name", "the file") if hasattr(source, "read") else source)


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turn a failure to read, unpack or parse a file into an `InputError`."""
    try:
        yield
    except Error:
        raise
    except FileNotFoundError as error:
        raise InputError(f"There is no file {name}." + fix("Check the path.")) from error
    except Exception as error:  # the parsers let whatever a damaged part causes through
        cause = getattr(error, "strerror", None) or error
        raise InputError(
            f"Cannot read {name}: {cause}. Check the file, or export it again."
        ) from error


def open_zip(name: str, data: bytes) -> zipfile.ZipFile:
    """Open a zip that is within the limits. `zipfile` never gives more than a member declares."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    members = archive.infolist()
    limits.check(name, len(members), limits.MAX_MEMBERS, "files")
    limits.check(name, sum(m.file_size for m in members), limits.MAX_BYTES, "unpacked bytes")
    return archive


def unpack(archive: zipfile.ZipFile, member: str) -> bytes:
    """Return a member. Asking for its declared size keeps a false one from filling memory."""
    with archive.open(member) as file:
        return file.read(archive.getinfo(member).file_size + 1)


def _read_all(name: str, file: Any) -> bytes:
    data = io.BytesIO()  # joining pieces would take the memory twice
    with Progress("Loading", unit="bytes") as progress:
        while piece := file.read(16 * 1024**2):
            data.write(piece.encode(errors="replace") if isinstance(piece, str) else piece)
            limits.check(name, data.tell(), limits.MAX_BYTES, "bytes")
            progress.update(len(piece))
    return data.getvalue()


def _folder(name: str, folder: Path) -> list[Member]:
    paths = sorted(path for path in folder.iterdir() if path.is_file() and is_table(path.name))
    limits.check(name, len(paths), limits.MAX_MEMBERS, "files")
    limits.check(name, sum(path.stat().st_size for path in paths), limits.MAX_BYTES, "bytes")
    return [(path.name, path.read_bytes()) for path in paths]


def _unzip(name: str, data: bytes) -> list[Member]:
    with open_zip(name, data) as archive:
        parts = archive.namelist()
        if "[Content_Types].xml" in parts:
            return [(None, data)]
        if "content.xml" in parts:
            raise InputError(f"{name} is an OpenDocument file. Save it as .xlsx or CSV.")
        return [(part, unpack(archive, part)) for part in sorted(parts) if is_table(part)]


def is_table(part: str) -> bool:
    """Whether a file in a folder or a zip is named as a table is."""
    path = PurePosixPath(part)
    return path.suffix.lower() in _SUFFIXES and not path.name.startswith((".", "~$"))
