"""An item's content as the parts of a page. Text stays text unless the user asks for markup."""

import json
import re
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

import nh3
from markdown_it import MarkdownIt

from ds_widget._base.records import Media
from ds_widget._card.options import CardOptions
from ds_widget._card.protocol import Part
from ds_widget._state.content import Content

NOTHING_SHOWN = "This item has no column that is shown. The project's lead chooses the columns."
_MARKDOWN = MarkdownIt("js-default")
_MARKDOWN.validateLink = lambda url: True  # type: ignore[method-assign]  # `_clean` decides
_PICTURE = re.compile(r"data:image/[\w.+-]+[;,]\S+", re.IGNORECASE)  # one that is its own address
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
        return " ".join(_PICTURE.sub("(image)", text_of(cell)[:300]).split())

    return " · ".join(words(cell) for _, cell in cells_of(content, columns))[:200]


def text_part(text: str, markup: str) -> Part:
    if markup == "text":
        return {"kind": "text", "text": text}
    return {"kind": "html", "html": from_markdown(text) if markup == "markdown" else _clean(text)}


def from_markdown(text: str, source_of: Callable[[str], str] = str) -> str:
    """Return safe HTML. Tags in the text show as they were typed.

    `source_of` turns the address that the text gives a picture into the one to load it from.
    """
    return _clean(_MARKDOWN.render(text), source_of)


def cells_of(content: Content, columns: Sequence[str] | None) -> list[tuple[str | None, Content]]:
    """Return the columns to show with their cells. An item that is no row is one unnamed cell."""
    if not isinstance(content, dict):
        return [(None, content)]
    shown = content if columns is None else columns
    return [(name, content[name]) for name in shown if name in content]


def _part(cell: Content, markup: str) -> Part:
    if _is_picture(cell):
        return {"kind": "image", "url": text_of(cell)}
    if not isinstance(cell, Media):
        return text_part(text_of(cell), markup if isinstance(cell, str) else "text")
    kind = cell.kind if cell.kind in ("audio", "video") else "image"
    return {"kind": kind} | ({"url": cell.location} if is_on_the_web(cell) else {})


def _is_picture(cell: Content) -> bool:
    return isinstance(cell, str) and _PICTURE.fullmatch(cell) is not None


def is_on_the_web(media: Media) -> bool:
    """Whether the browser loads it by itself."""
    return media.source == "url" and media.location.startswith(("http://", "https://"))


def text_of(cell: Content) -> str:
    if isinstance(cell, list | dict):
        cell = json.dumps(cell, ensure_ascii=False, indent=2 if isinstance(cell, dict) else None)
    # Half of a surrogate pair, as in a tweet that was cut short, cannot be sent.
    return "" if cell is None else str(cell).encode(errors="replace").decode()


def _clean(html: str, source_of: Callable[[str], str] = str) -> str:
    def checked(tag: str, name: str, value: str) -> str | None:
        """Let only a picture have a data URL: as a link, one is a page with scripts."""
        if (tag, name) == ("img", "src"):
            return source_of(value)
        scheme = re.sub(r"[\x00- ]", "", value).lower()  # browsers pass over these characters
        return None if name in ("href", "cite") and scheme.startswith("data:") else value

    return nh3.clean(
        html,
        attributes={**nh3.ALLOWED_ATTRIBUTES, "*": {"dir", "lang", "style", "title"}},
        attribute_filter=checked,
        url_schemes={*nh3.ALLOWED_URL_SCHEMES, "data"},
        filter_style_properties=_STYLES,
    )
