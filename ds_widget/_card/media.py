"""Serves what an item's parts only announce: media, a piece at a time, and what `render` makes."""

import base64
import io
from collections.abc import Callable
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
from PIL import ExifTags, Image, ImageOps

from ds_widget._base.errors import InputError
from ds_widget._base.records import Media
from ds_widget._card import protocol
from ds_widget._card.content import cells_of
from ds_widget._card.options import CardOptions
from ds_widget._state.content import Content, png_of
from ds_widget._state.media import MIME_TYPES
from ds_widget._state.session import Session

PIECE = 2_000_000  # bytes of media in a message

# A host's way to show what the user's `render` function makes of an item.
Renderer = Callable[[protocol.Render, Content], protocol.Message]


class MediaServer:
    def __init__(self, session: Session, options: CardOptions, renderer: Renderer | None) -> None:
        self._options = options
        self._session = session
        self._renderer = renderer

    def serve(
        self, request: protocol.Media | protocol.Render, content: Content
    ) -> tuple[protocol.Message, list[bytes]]:
        """Return the result of a read of an item's content, and the bytes that go with it."""
        if isinstance(request, protocol.Render):
            if self._renderer is None:
                raise InputError("This card has no render function.")
            return self._renderer(request, self._session.plain_content(request.key)), []
        media = dict(cells_of(content, self._options.columns)).get(request.column)
        if self._options.render is not None or not isinstance(media, Media):
            raise InputError("The card shows no image, sound or film in this part of the item.")
        piece = read_media(self._session, media, request.start, PIECE)
        if piece.mime == "image/svg+xml":
            # Opened in a tab, a blob's scripts would run as the page's. A data URL's would not.
            return {"url": data_url(piece.mime, piece.data)}, []
        return {"size": piece.size, "mime": piece.mime}, [piece.data]


class Piece(NamedTuple):
    data: bytes
    size: int  # of the whole
    mime: str


def data_url(mime: str, data: bytes) -> str:
    return f"data:{mime};base64,{base64.b64encode(data).decode()}"


def read_media(session: Session, media: Media, start: int, most: int) -> Piece:
    """Return up to `most` bytes of a file or a stored picture, from `start` on."""
    source = session.locate(media)
    # A project may come from anyone, so what it says of its media is checked again.
    if media.mime not in MIME_TYPES.values() or isinstance(source, str):
        raise InputError(f"{media.location} is no image, sound or film that the card shows.")
    try:
        with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
            if start == 0 and (converted := _converted(file, media.mime)):
                return converted
            size = file.seek(0, io.SEEK_END)
            file.seek(start)
            return Piece(file.read(-1 if media.mime == "image/svg+xml" else most), size, media.mime)
    except OSError as error:
        cause = error.strerror or "it is damaged"
        raise InputError(f"The {media.kind} {media.location} cannot be read: {cause}.") from None


def _converted(file: IO[bytes], mime: str) -> Piece | None:
    """Return a picture in another form, if browsers would show it sideways or not at all."""
    if mime not in ("image/tiff", "image/webp"):
        return None
    with Image.open(file) as image:
        if mime == "image/tiff":
            deep = image.mode in ("I", "I;16", "I;16B", "F")
            data, mime = png_of(np.asarray(image) if deep else image), "image/png"
        elif image.getexif().get(ExifTags.Base.Orientation, 1) == 1:
            return None
        else:
            buffer = io.BytesIO()
            ImageOps.exif_transpose(image).save(buffer, "WEBP", quality=95, method=0)
            data = buffer.getvalue()
    return Piece(data, len(data), mime)
