"""Safe HTML from users' Markdown and HTML."""

import re
from collections.abc import Callable

import nh3
from markdown_it import MarkdownIt

_STYLES = {
    "color",
    "background-color",
    "font-style",
    "font-weight",
    "text-align",
    "text-decoration",
}


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Leave that to `from_html`, which allows a picture's data URL of any type."""
        return True


_MARKDOWN = _Markdown("js-default")
_CHAT = _Markdown("js-default", {"breaks": True})


def from_markdown(text: str, source_of: Callable[[str], str] = str) -> str:
    """Return safe HTML. Tags in the text show as they were typed.

    `source_of` turns the address that the text gives a picture into the one to load it from.
    """
    return from_html(_MARKDOWN.render(text), source_of)


def from_chat(text: str) -> str:
    """Return a message's Markdown as chat programs show it, with every line break."""
    return from_html(_CHAT.render(text))


def from_html(html: str, source_of: Callable[[str], str] = str) -> str:
    """Return HTML without scripts, frames or positioning."""

    def checked(tag: str, name: str, value: str) -> str | None:
        """Let only a picture have a data URL: as a link, one is a page with scripts."""
        if (tag, name) == ("img", "src"):
            return source_of(value)
        scheme = re.sub(r"[\x00- ]", "", value).lower()  # browsers pass over these characters
        return None if name in ("href", "cite") and scheme.startswith("data:") else value

    return nh3.clean(
        html.encode(errors="replace").decode(),  # half of a surrogate pair cannot be sent
        attributes={**nh3.ALLOWED_ATTRIBUTES, "*": {"dir", "lang", "style", "title"}},
        attribute_filter=checked,
        url_schemes={*nh3.ALLOWED_URL_SCHEMES, "data"},
        filter_style_properties=_STYLES,
    )
