"""An item's content as the parts of a page. Text stays text unless the user asks for markup."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from ds_widget._base.chats import plain_text, turns_of
from ds_widget._base.records import Media
from ds_widget._state.content import Content
from ds_widget._views.card.markup import from_html, from_markdown
from ds_widget._views.card.nested import nested_html
from ds_widget._views.card.options import CardOptions
from ds_widget._views.card.protocol import Part

NOTHING_SHOWN = "This item has no column that is shown. The project's lead chooses the columns."
_PICTURE = re.compile(r"data:image/[\w.+-]+[;,]\S+", re.IGNORECASE)  # one that is its own address


def parts_of(content: Content, options: CardOptions) -> list[Part]:
    """Return an item's parts. Media is only announced: the browser asks for it when it is near."""
    if options.render is not None:
        return [{"kind": "rendered"}]
    cells, markup = cells_of(content, options.columns), options.markup
    if not cells:
        return [{"kind": "problem", "text": NOTHING_SHOWN}]
    return [_part(cell, markup) | ({} if name is None else {"name": name}) for name, cell in cells]


def summary_of(content: Content, columns: Sequence[str] | None, *, file_names: bool = True) -> str:
    """Return one line that tells an item from its neighbours in a list."""

    def words(cell: Content) -> str:
        if isinstance(cell, Media):
            named = file_names and cell.source != "blob"
            return PurePosixPath(cell.location).name if named else f"({cell.kind})"
        if _is_picture(cell):
            return "(image)"
        return " ".join(_PICTURE.sub("(image)", text_of(cell, system_last=True)[:300]).split())

    return " · ".join(words(cell) for _, cell in cells_of(content, columns))[:200]


def text_part(text: str, markup: str) -> Part:
    if markup == "text":
        return {"kind": "text", "text": text}
    return {
        "kind": "html",
        "html": from_markdown(text) if markup == "markdown" else from_html(text),
    }


def cells_of(content: Content, columns: Sequence[str] | None) -> list[tuple[str | None, Content]]:
    """Return the columns to show with their cells. An item that is no row is one unnamed cell."""
    if not isinstance(content, dict):
        return [(None, content)]
    shown = content if columns is None else columns
    return [(name, content[name]) for name in shown if name in content]


def _part(cell: Content, markup: str) -> Part:
    if _is_picture(cell):
        return {"kind": "image", "url": text_of(cell)}
    if isinstance(cell, list | dict) or turns_of(cell):
        return {"kind": "html", "html": _sendable(nested_html(cell, markup))}
    if not isinstance(cell, Media):
        return text_part(text_of(cell), markup if isinstance(cell, str) else "text")
    kind = cell.kind if cell.kind in ("audio", "video") else "image"
    return {"kind": kind} | ({"url": cell.location} if is_on_the_web(cell) else {})


def _is_picture(cell: Content) -> bool:
    return isinstance(cell, str) and _PICTURE.fullmatch(cell) is not None


def is_on_the_web(media: Media) -> bool:
    """Whether the browser loads it by itself."""
    return media.source == "url" and media.location.startswith(("http://", "https://"))


def text_of(cell: Content, *, system_last: bool = False) -> str:
    return _sendable(plain_text(cell, system_last=system_last))


def _sendable(text: str) -> str:
    """Half of a surrogate pair, as in a tweet that was cut short, cannot be sent."""
    return text.encode(errors="replace").decode()
