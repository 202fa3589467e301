"""An item's content as the parts of a page. Text stays text unless the user asks for markup."""

import json
from collections.abc import Sequence
from pathlib import PurePosixPath

import nh3
from markdown_it import MarkdownIt

from ds_widget._base.records import Media
from ds_widget._card.options import CardOptions
from ds_widget._card.protocol import Part
from ds_widget._state.content import Content

_MARKDOWN = MarkdownIt("js-default")
_STYLES = {
    "color",
    "background-color",
    "font-style",
    "font-weight",
    "text-align",
    "text-decoration",
}


def parts_of(content: Content, options: CardOptions) -> list[Part]:
    """Return an item's parts. Media is only announced: the browser asks for it when it is near."""
    if options.render is not None:
        return [{"kind": "rendered"}]
    cells, markup = cells_of(content, options.columns), options.markup
    return [_part(cell, markup) | ({} if name is None else {"name": name}) for name, cell in cells]


def summary_of(content: Content, columns: Sequence[str] | None, *, file_names: bool = True) -> str:
    """Return one line that tells an item from its neighbours in a list."""

    def words(cell: Content) -> str:
        if isinstance(cell, Media):
            named = file_names and cell.source != "blob"
            return PurePosixPath(cell.location).name if named else f"({cell.kind})"
        return " ".join(text_of(cell)[:300].split())

    return " · ".join(words(cell) for _, cell in cells_of(content, columns))[:200]


def text_part(text: str, markup: str) -> Part:
    if markup == "text":
        return {"kind": "text", "text": text}
    return {"kind": "html", "html": from_markdown(text) if markup == "markdown" else _clean(text)}


def from_markdown(text: str) -> str:
    """Return safe HTML. Tags in the text show as they were typed."""
    return _clean(_MARKDOWN.render(text))


def cells_of(content: Content, columns: Sequence[str] | None) -> list[tuple[str | None, Content]]:
    """Return the columns to show with their cells. An item that is no row is one unnamed cell."""
    if not isinstance(content, dict):
        return [(None, content)]
    return [(name, content[name]) for name in columns or content if name in content]


def _part(cell: Content, markup: str) -> Part:
    if not isinstance(cell, Media):
        return text_part(text_of(cell), markup if isinstance(cell, str) else "text")
    kind = cell.kind if cell.kind in ("audio", "video") else "image"
    return {"kind": kind} | ({"url": cell.location} if is_on_the_web(cell) else {})


def is_on_the_web(media: Media) -> bool:
    """Whether the browser loads it by itself."""
    return media.source == "url" and media.location.startswith(("http://", "https://"))


def text_of(cell: Content) -> str:
    if isinstance(cell, list | dict):
        cell = json.dumps(cell, ensure_ascii=False, indent=2 if isinstance(cell, dict) else None)
    # Half of a surrogate pair, as in a tweet that was cut short, cannot be sent.
    return "" if cell is None else str(cell).encode(errors="replace").decode()


def _clean(html: str) -> str:
    attributes = {**nh3.ALLOWED_ATTRIBUTES, "*": {"dir", "lang", "style", "title"}}
    return nh3.clean(html, attributes=attributes, filter_style_properties=_STYLES)
