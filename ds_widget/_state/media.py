"""Which files an item may refer to, and where they are."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Literal

from ds_widget._base.advice import Advice
from ds_widget._base.errors import InputError

MediaType = Literal["image", "audio", "video"]

MIME_TYPES = {
    ".avif": "image/avif",
    ".bmp": "image/bmp",
    ".gif": "image/gif",
    ".jfif": "image/jpeg",
    ".jpe": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".tif": "image/tiff",
    ".tiff": "image/tiff",
    ".webp": "image/webp",
    ".aac": "audio/aac",
    ".flac": "audio/flac",
    ".m4a": "audio/mp4",
    ".mp3": "audio/mpeg",
    ".ogg": "audio/ogg",
    ".opus": "audio/ogg",
    ".wav": "audio/wav",
    ".mov": "video/quicktime",
    ".mp4": "video/mp4",
    ".ogv": "video/ogg",
    ".webm": "video/webm",
}
# What lies beside items and is plainly none: projects, notebooks, tables and settings.
_NO_ITEMS = {".db", ".db-wal", ".db-shm", ".dsw", ".ipynb", ".py", ".csv", ".tsv", ".ini"}


def mime_of(name: str | os.PathLike[str]) -> str | None:
    """Return the media type that a file name's ending stands for."""
    return MIME_TYPES.get(PurePosixPath(name).suffix.lower())


def kind_of(mime: str) -> MediaType:
    return "image" if mime.startswith("image") else "audio" if mime.startswith("audio") else "video"


def describe_left_out(files: Sequence[Path]) -> str:
    """Return sentences that count a folder's files that cannot be items, or nothing."""
    endings = Counter(path.suffix.lower() or "with no ending" for path in files)
    counts = [f"{n:,} {ending}" for ending, n in endings.most_common() if ending not in _NO_ITEMS]
    if not counts:
        return ""
    return (
        f" Left out, since a browser does not show them: {', '.join(counts[:8])}. To label them, "
        "convert them first, for example photos to JPEG."
    )


class MediaFolders:
    """The places that this user named: the project's folder, `media=`, and the items given.

    A project may come from anyone, so a path stored in it opens nothing outside these.
    """

    def __init__(self, project_folder: Path | None, named: Sequence[Path]) -> None:
        for folder in named:
            if not folder.is_dir():
                raise InputError(f"The media folder {str(folder)!r} does not exist.")
        self._named = [folder.resolve() for folder in named]
        own = [project_folder.resolve()] if project_folder else []
        self._base = (*own, *self._named, Path.cwd())[0]
        self._allowed = {*own, *self._named}

    def allow(self, path: Path) -> None:
        """Let items use a folder or a file that the user has just named."""
        self._allowed.add(path.resolve())

    def location(self, path: Path) -> str:
        """Return the path to store: relative to the project, so that the two can move together."""
        absolute = path.parent.resolve() / path.name
        try:
            return Path(os.path.relpath(absolute, self._base)).as_posix()
        except ValueError:  # another drive, on Windows
            return absolute.as_posix()

    def find(self, location: str, advice: Advice) -> Path:
        """Return the file at a stored location, or say why it cannot be shown."""
        if "\0" in location:
            raise InputError(f"{location!r} is not a file name.")
        paths = [Path(os.path.realpath(path)) for path in self._candidates(location)]
        allowed = [p for p in paths if not self._allowed.isdisjoint([p, *p.parents])]
        if not allowed or mime_of(location) is None:
            raise InputError(
                f"{location} is not a media file in the folders that you named. "
                f"{advice.allow_media}"
            )
        for path in allowed:
            # A link called cat.png must not lead to a key file in the same folder.
            if path.is_file() and (mime_of(path) or path in self._allowed):
                return path
        raise InputError(f"The file {location} is missing. {advice.moved_media}")

    def leads_to(self, name: Path, file: Path) -> bool:
        """Whether a name, stored as it is, would be found as this file."""
        found = (path for path in self._candidates(self.location(name)) if os.path.isfile(path))
        return next((path.samefile(file) for path in found), False)

    def _candidates(self, location: str) -> list[Path]:
        """The stored place, then the same place in each named folder that may have moved."""
        parts = PurePosixPath(location).parts
        moved = [
            folder.joinpath(*parts[parts.index(folder.name) + 1 :])
            if folder.name in parts
            else folder / location
            for folder in self._named
        ]
        return [self._base / location, *moved]
