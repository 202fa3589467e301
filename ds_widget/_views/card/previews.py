"""An item as one entry of a list: a line of text, and a thumbnail of its first image."""

from pathlib import PurePosixPath
from typing import NamedTuple

from ds_widget._base.ids import Id
from ds_widget._state.content import first_picture, unpack
from ds_widget._state.session import Session
from ds_widget._views.card.content import cells_of, summary_of
from ds_widget._views.card.media import THUMBNAIL, thumbnail_of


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
    image = None if first is None else thumbnail_of(session, first, THUMBNAIL)
    repeats = "", str(item_id), PurePosixPath(str(item_id)).name
    words = [summary_of(cell, None) for cell in cells if not (image and cell is first)]
    return Preview(" · ".join(each for each in words if each not in repeats), image)
