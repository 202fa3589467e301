"""An item for reading only, as the dashboard shows it."""

from html import escape

import ipywidgets

from ds_widget._base.errors import Error
from ds_widget._base.ids import Id
from ds_widget._base.records import Media
from ds_widget._state.content import unpack
from ds_widget._state.session import Session
from ds_widget._views.card.content import NOTHING_SHOWN, cells_of, is_on_the_web, text_of
from ds_widget._views.card.media import data_url, read_media

_LARGEST_INLINE = 20_000_000  # bytes


def item_view(session: Session, item_id: Id) -> ipywidgets.Widget:
    """Return a widget that needs no reply from the kernel, which may be busy."""
    with session.reading() as state:
        cells = cells_of(unpack(state.shown_content(state.items.code(item_id))), None)
    blocks = [] if cells else [_block(NOTHING_SHOWN)]
    for name, cell in cells:
        if name is not None:
            blocks.append(_block(name, "font-size: 12px; font-weight: 600; margin-top: 6px"))
        blocks.append(_inline(session, cell) if isinstance(cell, Media) else _block(text_of(cell)))
    return ipywidgets.HTML("".join(blocks))


def _block(text: str, style: str = "font-size: 14px") -> str:
    style += "; line-height: 1.5; white-space: pre-wrap; overflow-wrap: anywhere"
    return f'<div dir="auto" style="{style}; unicode-bidi: plaintext">{escape(text)}</div>'


def _inline(session: Session, media: Media) -> str:
    source = escape(media.location)
    if not is_on_the_web(media):
        try:
            piece = read_media(session, media, 0, _LARGEST_INLINE)
        except Error as error:
            return _block(str(error))
        if piece.size > len(piece.data):
            return _block(f"{media.location} is too large to show here. The card shows it.")
        source = data_url(piece.mime, piece.data)
    style = 'style="display: block; max-width: 100%; max-height: 320px"'
    if media.kind in ("audio", "video"):
        return f'<{media.kind} controls src="{source}" {style}></{media.kind}>'
    return f'<img alt="The item\'s image" referrerpolicy="no-referrer" src="{source}" {style}>'
