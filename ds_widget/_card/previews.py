"""An item as one entry of a list: a line of text, and a thumbnail of its first image."""

import io
from pathlib import PurePosixPath
from typing import NamedTuple

from PIL import Image, ImageOps

from ds_widget._base.errors import Error
from ds_widget._base.ids import Id
from ds_widget._base.records import Media
from ds_widget._card.content import cells_of, is_on_the_web, summary_of
from ds_widget._card.media import data_url, read_media
from ds_widget._state.content import first_picture, unpack
from ds_widget._state.session import Session

_THUMBNAIL = 128  # pixels
_LARGEST_IMAGE, _LARGEST_SVG = 50_000_000, 50_000  # bytes


class Preview(NamedTuple):
    text: str  # empty where it would only repeat the item's id
    image: str | None  # a data URL, or the web address that the item gives


def preview_of(session: Session, item_id: Id) -> Preview:
    """Return an item's preview. An image that cannot be read goes by its name."""
    with session.reading() as state:
        content = unpack(state.contents[state.items.code(item_id)])
        columns = state.display.columns
    cells = [cell for _, cell in cells_of(content, columns)]
    first = first_picture(cells)
    image = None if first is None else thumbnail_of(session, first, _THUMBNAIL)
    repeats = "", str(item_id), PurePosixPath(str(item_id)).name
    words = [summary_of(cell, None) for cell in cells if not (image and cell is first)]
    return Preview(" · ".join(each for each in words if each not in repeats), image)


def thumbnail_of(session: Session, media: Media, pixels: int) -> str | None:
    """Return the URL of a small copy of a picture, or None if it cannot be read."""
    if is_on_the_web(media):
        return media.location
    try:
        piece = read_media(session, media, 0, _LARGEST_IMAGE)
        if piece.mime == "image/svg+xml":
            return data_url(piece.mime, piece.data) if piece.size <= _LARGEST_SVG else None
        with Image.open(io.BytesIO(piece.data)) as image:
            image.thumbnail((pixels, pixels))
            small = io.BytesIO()
            ImageOps.exif_transpose(image).convert("RGBA").save(small, "WEBP")
    except (Error, OSError, ValueError, Image.DecompressionBombError):
        return None
    return data_url("image/webp", small.getvalue())
