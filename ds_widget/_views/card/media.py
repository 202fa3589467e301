"""Serves what an item's parts only announce: media, a piece at a time, and what `render` makes."""

import base64
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from ds_widget._base.errors import InputError
from ds_widget._base.records import Media
from ds_widget._state.content import Content
from ds_widget._state.media import MIME_TYPES
from ds_widget._state.session import Session
from ds_widget._views.card import protocol
from ds_widget._views.card.content import cells_of, is_on_the_web
from ds_widget._views.card.options import CardOptions
from ds_widget._views.card.pictures import PictureError, converted, reduced

PIECE = 2_000_000  # bytes of media in a message
THUMBNAIL = 128  # pixels, in a list
_LARGEST_SVG = 50_000  # bytes, as a thumbnail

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
        if request.thumbnail:
            return {"url": thumbnail_of(self._session, media, THUMBNAIL)}, []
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
    with _opened(session, media) as file:
        if start == 0 and (picture := converted(file, media.mime)):
            return Piece(picture[0], len(picture[0]), picture[1])
        size = file.seek(0, io.SEEK_END)
        file.seek(start)
        return Piece(file.read(-1 if media.mime == "image/svg+xml" else most), size, media.mime)


def thumbnail_of(session: Session, media: Media, pixels: int) -> str | None:
    """Return the URL of a small copy of a picture, or None if it cannot be read."""
    if is_on_the_web(media):
        return media.location
    with suppress(InputError), _opened(session, media) as file:
        if media.mime != "image/svg+xml":
            return data_url("image/webp", reduced(file, pixels))
        if len(drawing := file.read(_LARGEST_SVG + 1)) <= _LARGEST_SVG:
            return data_url(media.mime, drawing)
    return None


@contextmanager
def _opened(session: Session, media: Media) -> Iterator[IO[bytes]]:
    source = session.locate(media)
    # A project may come from anyone, so what it says of its media is checked again.
    if media.mime not in MIME_TYPES.values() or isinstance(source, str):
        raise InputError(f"{media.location} is no image, sound or film that the card shows.")
    try:
        with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
            yield file
    except (OSError, PictureError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        name = "" if media.source == "blob" else f" {media.location}"
        raise InputError(f"The {media.kind}{name} cannot be read: {cause}.") from None
