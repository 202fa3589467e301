"""Reads an item's media for the browser, a piece at a time."""

import io
from pathlib import Path
from typing import NamedTuple

from ds_widget._base.errors import InputError
from ds_widget._base.records import Media
from ds_widget._state.media import MIME_TYPES


class Piece(NamedTuple):
    data: bytes
    size: int  # of the whole
    mime: str


def is_web_address(location: str) -> bool:
    return location.startswith(("http://", "https://"))


def read_media(source: Path | bytes | str, media: Media, start: int, most: int) -> Piece | str:
    """Return up to `most` bytes from `start` on, or the URL from which the browser loads it."""
    # A project may come from anyone, so what it says of its media is checked again.
    if media.mime not in MIME_TYPES.values() or (
        isinstance(source, str) and not is_web_address(source)
    ):
        raise InputError(f"{media.location} is no image, sound or film that the card shows.")
    if isinstance(source, str):
        return source
    try:
        with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
            if media.mime == "image/tiff":
                return _as_png(file.read())
            size = file.seek(0, io.SEEK_END)
            file.seek(start)
            return Piece(file.read(-1 if media.mime == "image/svg+xml" else most), size, media.mime)
    except OSError as error:
        cause = error.strerror or "it is damaged"
        raise InputError(f"The {media.kind} {media.location} cannot be read: {cause}.") from None


def _as_png(data: bytes) -> Piece:
    """Most browsers cannot show a TIFF."""
    import numpy as np
    from PIL import Image

    from ds_widget._state.content import png_of

    with Image.open(io.BytesIO(data)) as image:
        deep = image.mode in ("I", "I;16", "I;16B", "F")
        png = png_of(np.asarray(image) if deep else image)
    return Piece(png, len(png), "image/png")
