"""Serves what an item's parts only announce: media, a piece at a time, and what `render` makes."""

import base64
import io
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from ds_widget._base.errors import InputError
from ds_widget._base.records import Media
from ds_widget._card import protocol
from ds_widget._state.content import Content, png_of, unpack
from ds_widget._state.media import MIME_TYPES
from ds_widget._state.session import Session

PIECE = 2_000_000  # bytes of media in a message

# A host's way to show what the user's `render` function makes of an item.
Renderer = Callable[[protocol.Render, Content], protocol.Message]


class MediaServer:
    def __init__(self, session: Session, renderer: Renderer | None) -> None:
        self._session = session
        self._renderer = renderer

    def serve(
        self, request: protocol.Media | protocol.Render
    ) -> tuple[protocol.Message, list[bytes]]:
        """Return a read's result, and the bytes that go with it."""
        if isinstance(request, protocol.Render):
            assert self._renderer
            return self._renderer(request, self._session.plain_content(request.key)), []
        with self._session.reading() as state:
            content = unpack(state.contents[request.key])
        media = content.get(request.column or "") if isinstance(content, dict) else content
        if not isinstance(media, Media):
            raise InputError("This part of the item is no image, sound or film.")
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
    with Image.open(io.BytesIO(data)) as image:
        deep = image.mode in ("I", "I;16", "I;16B", "F")
        png = png_of(np.asarray(image) if deep else image)
    return Piece(png, len(png), "image/png")
