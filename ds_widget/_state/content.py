"""An item's content: from what the user gave to what is stored, and back."""

import hashlib
import io
import math
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

import filetype
import numpy as np
import pandas as pd

from ds_widget._base.errors import InputError
from ds_widget._base.records import Media
from ds_widget._state.media import MIME_TYPES, MediaFolders, kind_of, mime_of

Stored = dict[str, Any]  # {"value": JSON}, {"media": {...}} or {"row": {column: one of those}}
Content = str | int | float | list[Any] | Media | dict[str, Any] | None

_SUFFIXES = tuple(MIME_TYPES)
# Endings of formats that a browser plays under another's name.
_PLAYED_AS = {"apng": "png", "m4v": "mp4", "mov": "mp4", "3gp": "mp4", "mkv": "webm"}


class Packer:
    """Turns users' content into its stored form, and collects the blobs that this needs."""

    def __init__(self, folders: MediaFolders, beside: Path | None = None) -> None:
        self.blobs: dict[str, bytes] = {}
        self._folders = folders
        self._beside = beside  # the folder of the table that the content comes from

    def pack(self, content: object) -> Stored:
        if isinstance(content, Mapping | pd.Series):
            return {"row": {str(name): self.cell(value) for name, value in content.items()}}
        return self.cell(content)

    def file(self, path: Path) -> Stored:
        """Refer to a media file, without allowing it to be read."""
        mime = mime_of(path)
        if mime is None:
            raise InputError(
                f"{str(path)!r} is no image, sound or film that a browser shows "
                f"({', '.join(_SUFFIXES)}). For a text file, give its text."
            )
        return _media("path", self._folders.location(path), mime)

    def cell(self, value: Any) -> Stored:
        if isinstance(value, str):
            return self._text(value)
        if isinstance(value, os.PathLike):
            return self._named_file(Path(value))
        if isinstance(value, bytes | bytearray | memoryview):
            return self._blob(bytes(value))
        if hasattr(value, "getbands") or (isinstance(value, np.ndarray) and value.ndim > 1):
            return self._blob(png_of(value))
        return {"value": _plain(value)}

    def _text(self, text: str) -> Stored:
        if text.startswith(("http://", "https://")) and len(text.split()) == 1:
            try:
                mime = mime_of(urlsplit(text).path)
            except ValueError:
                mime = None
            return _media("url", text, mime) if mime else {"value": text}
        like_a_file = text[-5:].lower().endswith(_SUFFIXES) and mime_of(text) and "\0" not in text
        # A sentence may end in ".png". A name without spaces is a file, even a missing one.
        if like_a_file and (len(text.split()) == 1 or os.path.isfile(self._meant(Path(text)))):
            return self._named_file(Path(text))
        return {"value": str(text)}

    def _named_file(self, path: Path) -> Stored:
        path = self._meant(path)
        stored = self.file(path)
        self._folders.allow(path)
        return stored

    def _meant(self, name: Path) -> Path:
        """Return the file that a name means: the one beside its table, if there is one."""
        name = Path(os.path.expanduser(name))
        if self._beside is None or not os.path.isfile(beside := self._beside / name):
            return name
        return name if self._folders.leads_to(name, beside) else beside

    def _blob(self, data: bytes) -> Stored:
        digest = hashlib.sha256(data).hexdigest()
        self.blobs[digest] = data
        # Unknown bytes are kept: the card reports them as a broken image, to be skipped.
        ending = "svg" if data.startswith(b"<svg") else filetype.guess_extension(data)
        mime = MIME_TYPES.get(f".{_PLAYED_AS.get(ending, ending)}", "image/png")
        return _media("blob", digest, mime)


def unpack(stored: Stored, convert: Callable[[Media], Any] = lambda media: media) -> Content:
    """Return an item's content, with each piece of media as `convert` makes it."""
    if "row" in stored:
        return {name: unpack(cell, convert) for name, cell in stored["row"].items()}
    return convert(Media(**stored["media"])) if "media" in stored else stored["value"]


def blobs_in(stored: Stored) -> list[str]:
    """Return the digests of the media that an item keeps in the store."""
    media = (cell["media"] for cell in stored.get("row", {"": stored}).values() if "media" in cell)
    return [each["location"] for each in media if each["source"] == "blob"]


def first_picture(cells: Iterable[Content]) -> Media | None:
    return next((cell for cell in cells if isinstance(cell, Media) and cell.kind == "image"), None)


def _media(source: Literal["path", "blob", "url"], location: str, mime: str) -> Stored:
    return {"media": asdict(Media(kind_of(mime), source, location, mime))}


def _plain(value: Any) -> Any:
    """Return the nearest JSON value, which must be the same in every run of the same cell."""
    if isinstance(value, np.ndarray | np.number | np.bool_):
        value = value.tolist()
    if value is None or value is pd.NA or value is pd.NaT:
        return None
    if isinstance(value, float):
        return value if math.isfinite(value) else None if math.isnan(value) else str(value)
    if isinstance(value, str | int):
        return value
    if isinstance(value, Mapping):
        return {str(key): _plain(entry) for key, entry in value.items()}
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, list | tuple):
        return [_plain(entry) for entry in value]
    if " at 0x" in str(value):
        raise InputError(
            f"A {type(value).__name__} cannot be stored as an item. Give text, a row or an image; "
            "or store a key to it, and show it with render=."
        )
    return str(value)


def png_of(picture: Any) -> bytes:
    """Return a PIL image or an array of pixels as a PNG file, the right way up."""
    from PIL import Image, ImageOps

    if getattr(picture, "mode", "").startswith(("I", "F")) and picture.mode != "I;16":
        picture = np.asarray(picture)  # converting these would clip them to white
    if isinstance(picture, np.ndarray):
        picture = Image.fromarray(_pixels(picture))
    picture = ImageOps.exif_transpose(picture)
    if picture.mode not in ("1", "L", "LA", "P", "RGB", "RGBA", "I;16"):
        picture = picture.convert("RGB")
    buffer = io.BytesIO()
    picture.save(buffer, "PNG")
    return buffer.getvalue()


def _pixels(array: Any) -> Any:
    """Return 8-bit pixels. Floats run from 0 to 1; a wider range is stretched to fit."""
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[:, :, 0]
    if array.shape[2:] not in ((), (3,), (4,)) or array.dtype.kind not in "buif" or not array.size:
        raise InputError(
            f"An array of {array.dtype} with shape {array.shape} is no image. "
            "Give numbers as (height, width), or with 3 or 4 channels last."
        )
    if array.dtype == np.uint8:
        return array
    values = np.nan_to_num(array.astype(float), posinf=0, neginf=0)
    low, high = min(values.min(), 0), max(values.max(), 255 if array.dtype.kind in "ui" else 1)
    return np.round(255 * (values - low) / (high - low)).astype(np.uint8)
