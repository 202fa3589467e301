"""An item's content as the parts of a page. Text stays text unless the user asks for markup."""

import base64
import json
from collections.abc import Sequence
from functools import cache
from html import escape
from pathlib import PurePosixPath
from typing import Any

import ipywidgets
import nh3
from markdown_it import MarkdownIt

from ds_widget._base.errors import Error
from ds_widget._base.ids import Id
from ds_widget._base.records import Media
from ds_widget._jupyter.media import Piece, is_web_address, read_media
from ds_widget._serving.dashboard_queries import DashboardQueries
from ds_widget._state.content import Content
from ds_widget._state.session import Session

Part = dict[str, Any]  # as in js/card/protocol.d.ts

_STYLES = {
    "color",
    "background-color",
    "font-style",
    "font-weight",
    "text-align",
    "text-decoration",
}
_LARGEST_INLINE = 20_000_000  # bytes


def parts_of(content: Content, columns: Sequence[str] | None, markup: str) -> list[Part]:
    """Return an item's parts. Media is only announced: the browser asks for it when it is near."""
    cells = _cells(content, columns)
    return [_part(cell, markup) | ({} if name is None else {"name": name}) for name, cell in cells]


def summary_of(content: Content, columns: Sequence[str] | None) -> str:
    """Return one line that tells an item from its neighbours in a list."""

    def words(cell: Content) -> str:
        if isinstance(cell, Media):
            return f"({cell.kind})" if cell.source == "blob" else PurePosixPath(cell.location).name
        return " ".join(_text(cell)[:300].split())

    return " · ".join(words(cell) for _, cell in _cells(content, columns))[:200]


def text_part(text: str, markup: str) -> Part:
    if markup == "text":
        return {"kind": "text", "text": text}
    return {"kind": "html", "html": from_markdown(text) if markup == "markdown" else _clean(text)}


def from_markdown(text: str) -> str:
    """Return safe HTML. Tags in the text show as they were typed."""
    return _clean(_markdown().render(text))


def data_url(mime: str, data: bytes) -> str:
    return f"data:{mime};base64,{base64.b64encode(data).decode()}"


def item_view(session: Session, item_id: Id) -> ipywidgets.Widget:
    """Return an item for reading only. It needs no reply from the kernel, which may be busy."""
    blocks = []
    for name, cell in _cells(DashboardQueries(session).content(item_id), None):
        if name is not None:
            blocks.append(_block(name, "font-size: 12px; font-weight: 600; margin-top: 6px"))
        blocks.append(_inline(session, cell) if isinstance(cell, Media) else _block(_text(cell)))
    return ipywidgets.HTML("".join(blocks))


def _cells(content: Content, columns: Sequence[str] | None) -> list[tuple[str | None, Content]]:
    if not isinstance(content, dict):
        return [(None, content)]
    return [(name, content[name]) for name in columns or content if name in content]


def _part(cell: Content, markup: str) -> Part:
    if not isinstance(cell, Media):
        return text_part(_text(cell), markup if isinstance(cell, str) else "text")
    kind = cell.kind if cell.kind in ("audio", "video") else "image"
    direct = cell.source == "url" and is_web_address(cell.location)
    return {"kind": kind} | ({"url": cell.location} if direct else {})


def _text(cell: Content) -> str:
    if isinstance(cell, list | dict):
        cell = json.dumps(cell, ensure_ascii=False, indent=2 if isinstance(cell, dict) else None)
    # Half of a surrogate pair, as in a tweet that was cut short, cannot be sent.
    return "" if cell is None else str(cell).encode(errors="replace").decode()


@cache
def _markdown() -> MarkdownIt:
    return MarkdownIt("js-default")


def _clean(html: str) -> str:
    attributes = {**nh3.ALLOWED_ATTRIBUTES, "*": {"dir", "lang", "style", "title"}}
    return nh3.clean(html, attributes=attributes, filter_style_properties=_STYLES)


def _block(text: str, style: str = "font-size: 14px") -> str:
    style += "; line-height: 1.5; white-space: pre-wrap; overflow-wrap: anywhere"
    return f'<div dir="auto" style="{style}; unicode-bidi: plaintext">{escape(text)}</div>'


def _inline(session: Session, media: Media) -> str:
    try:
        piece = read_media(session.locate(media), media, 0, _LARGEST_INLINE)
    except Error as error:
        return _block(str(error))
    if isinstance(piece, Piece) and piece.size > len(piece.data):
        return _block(f"{media.location} is too large to show here. The card shows it.")
    source = escape(piece if isinstance(piece, str) else data_url(piece.mime, piece.data))
    style = 'style="display: block; max-width: 100%; max-height: 320px"'
    if media.kind in ("audio", "video"):
        return f'<{media.kind} controls src="{source}" {style}></{media.kind}>'
    return f'<img alt="The item\'s image" referrerpolicy="no-referrer" src="{source}" {style}>'
