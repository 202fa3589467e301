"""The text and buttons around the charts, as a tree that the browser builds without parsing."""

import json
from collections.abc import Iterable
from pathlib import Path

import anywidget
import pandas as pd
import traitlets

from ds_widget._base.ids import Id
from ds_widget._base.wording import shorten
from ds_widget._jupyter.panels.colours import STATUS
from ds_widget._views.card.previews import Preview

_STATIC = Path(__file__).parents[1] / "static"

Node = str | tuple[str, dict[str, str], list["Node"]]  # text, or a tag, attributes and children


class MarkupWidget(anywidget.AnyWidget):
    """A panel's text, in slots that the stylesheet places around its chart, which is in `main`.

    The browser sends a `pick` for each click on a button, and whether the panel is `shown`.
    It takes a `tip` to show at the pointer, or a `file` to download.
    """

    _esm = (_STATIC / "panels.js").read_text(encoding="utf-8")
    _css = (_STATIC / "panels.css").read_text(encoding="utf-8")

    head = traitlets.List[Node]().tag(sync=True)
    problem = traitlets.List[Node]().tag(sync=True)
    top = traitlets.List[Node]().tag(sync=True)
    main = traitlets.List[Node]().tag(sync=True)
    foot = traitlets.List[Node]().tag(sync=True)
    cover = traitlets.List[Node]().tag(sync=True)
    resume = traitlets.Unicode(help="What to do once the kernel has gone").tag(sync=True)


def tag(name: str, kinds: str, /, *children: Node | None, **attributes: str) -> Node:
    """Return an element. Each word of `kinds` is a CSS class, less its `dsw-`.

    >>> tag("div", "hint cut", "<b>", None, aria_label="x")
    ('div', {'class': 'dsw-hint dsw-cut', 'aria-label': 'x'}, ['<b>'])
    """
    named = {key.replace("_", "-"): sendable(value) for key, value in attributes.items()}
    css = " ".join(f"dsw-{kind}" for kind in kinds.split())
    inside = [sendable(child) if isinstance(child, str) else child for child in children if child]
    return name, {"class": css, **named}, inside


def sendable(text: str) -> str:
    """Replace half of a surrogate pair, as in a name that was cut short. UTF-8 has none."""
    return text.encode(errors="replace").decode()


def div(kinds: str, *children: Node | None, **attributes: str) -> Node:
    return tag("div", kinds, *children, **attributes)


def span(kinds: str, *children: Node | None, **attributes: str) -> Node:
    return tag("span", kinds, *children, **attributes)


def button(
    kinds: str,
    pick: tuple[object, ...],
    *children: Node | None,
    pressed: bool | None = None,
    **attributes: str,
) -> Node:
    """Return a button whose click hands `pick`, an action and its arguments, to its panel."""
    if pressed is not None:
        attributes["aria_pressed"] = json.dumps(pressed)
    # As text, an id above 2^53 comes back whole. Jupyter would take Enter for itself.
    attributes |= {"data_pick": json.dumps(pick), "data_lm_suppress_shortcuts": "true"}
    return tag("button", kinds, *children, type="button", **attributes)


def switch(action: str, options: dict[str, str], chosen: str) -> Node:
    """Return a button for each option, with its tooltip."""
    buttons = [
        button("action", (action, name), name.capitalize(), pressed=name == chosen, title=tip)
        for name, tip in options.items()
    ]
    return div("wrap", *buttons, role="group")


def pager(page: int, pages: int, things: str) -> Node | None:
    """Return the arrows that call a panel's `on_page` with a step of -1 or 1."""
    if pages == 1:
        return None
    return div(
        "inline",
        button("action", ("page", -1), "←", aria_label=f"Previous {things}"),
        span("hint", f"{page + 1} of {pages}"),
        button("action", ("page", 1), "→", aria_label=f"Next {things}"),
    )


def swatch(colour: str, *, model: bool = False) -> Node:
    """Return a dot, or a diamond for a model. Without a colour it is hollow."""
    kinds = "swatch" + " model" * model + " hollow" * (not colour)
    return span(kinds, style=f"--dsw-colour: {colour}")


def status_key(statuses: Iterable[str], counts: pd.Series | None = None) -> Node:
    """Return the key to the colours, with the number of items of each status if that is given."""
    texts = {name: name if counts is None else f"{counts[name]:,} {name}" for name in statuses}
    return div("wrap key", *(span("inline", swatch(STATUS[n]), text) for n, text in texts.items()))


def figure(number: str, caption: str, tooltip: str) -> Node:
    """Return a headline figure."""
    return div("", div("number", number), div("hint", caption), title=tooltip)


def thumbnail(preview: Preview) -> Node | None:
    if preview.image is None:
        return None
    return tag("img", "thumbnail", referrerpolicy="no-referrer", alt="", src=preview.image)


def item_line(item: Id, preview: Preview) -> Node:
    """Return an item's id and the start of its text, on one line."""
    if not preview.text:
        return div("inline grow", span("cut value", shorten(item, 36), title=str(item)))
    name = span("cut id", shorten(item, 16), title=str(item))
    return div("inline grow", name, cut(preview.text))


def cut(text: object, kinds: str = "") -> Node:
    """Return one line of a user's text, which ends in an ellipsis where it does not fit."""
    return span(f"cut {kinds}", str(text), title=str(text), dir="auto")
