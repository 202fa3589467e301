"""The text and buttons around the charts, as a tree that the browser builds without parsing."""

import json
from pathlib import Path

import anywidget
import traitlets

_STATIC = Path(__file__).parents[1] / "static"

Node = str | tuple[str, dict[str, str], list["Node"]]  # text, or a tag, attributes and children


class Markup(anywidget.AnyWidget):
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


def tag(name: str, kinds: str, *children: Node | None, **attributes: str) -> Node:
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


def swatch(colour: str, *, model: bool = False) -> Node:
    return span("swatch model" if model else "swatch", style=f"--dsw-colour: {colour}")


def cut(text: object, kinds: str = "") -> Node:
    """Return one line of a user's text, which ends in an ellipsis where it does not fit."""
    return span(f"cut {kinds}", str(text), title=str(text), dir="auto")
