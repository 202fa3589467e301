"""A page of text, fields and buttons, which the kernel draws anew after each change."""

import json
import logging
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import anywidget
import traitlets

from ds_widget._base.errors import Error, Notice
from ds_widget._jupyter.card import STATIC
from ds_widget._jupyter.panels.markup import Node, button, div, span, tag
from ds_widget._jupyter.tab.wording import without_code

Handler = TypeVar("Handler", bound=Callable[..., None])


def changes_nothing(handler: Handler) -> Handler:
    """Mark an action that only moves about the form, and so works while that shows a fault."""
    handler.changes_nothing = True  # type: ignore[attr-defined]
    return handler


class Form(anywidget.AnyWidget):
    """A subclass writes `draw`. A click on a `button` calls `on_<action>` with its arguments.

    A field shows its default until the user changes it. The browser sends each change as JSON
    text, and keeps showing its own value until `seen` says that the change has arrived.

    While `draw` finds any `faults`, or fails, no action runs but those marked `changes_nothing`.
    """

    _esm = (STATIC / "tab.js").read_text(encoding="utf-8")
    _css = (STATIC / "tab.css").read_text(encoding="utf-8")

    tree = traitlets.List[Node]().tag(sync=True)
    seen = traitlets.Unicode().tag(sync=True)

    def __init__(self, *css: str) -> None:
        super().__init__(_dom_classes=["dsw-form", *css])
        self.typed: dict[str, Any] = {}  # what the user has changed, by field
        self.values: dict[str, Any] = {}  # what each field shows
        self.faults: dict[str, str] = {}  # what `draw` found wrong, by field
        self.errors: dict[str, str] = {}  # what the last action found wrong, by field
        self._is_drawn = False
        self._outcome: list[Node] = []
        self._drawn: list[Node] = []
        self._view = ""
        self._lock = threading.RLock()
        self.on_msg(lambda _, message, buffers: self.receive(message))

    def draw(self) -> list[Node | None]:
        """Return all that the form shows."""
        raise NotImplementedError

    def receive(self, message: Mapping[str, Any]) -> None:
        """Take the browser's changes, and then its click if there was one."""
        with self._lock:
            self._view = message.get("view", "")
            for name, text in message.get("changes", {}).items():
                self.typed[name] = self.values[name] = json.loads(text)
                self.errors.pop(name, None)
                self._outcome = []
            if "pick" in message:
                self._act(*json.loads(message["pick"]))
            with self.hold_sync():
                self.redraw()
                self.seen = message.get("number", "")

    def redraw(self) -> None:
        with self._lock:
            self.tree = self._next_tree()

    def _next_tree(self) -> list[Node]:
        self.faults, self._is_drawn = {}, False
        try:
            self._drawn = [node or div("absent") for node in self.draw()]
        except Exception as error:
            return [*self._drawn, problem(explain(error))]
        self._is_drawn = True
        return self._drawn

    def _act(self, action: str, *arguments: object) -> None:
        self.errors, self._outcome = {}, []
        self._next_tree()  # defaults and faults follow from the changes, and from the disk
        with notices() as told:
            try:
                handler = getattr(self, f"on_{action}")
                if (self._is_drawn and not self.faults) or hasattr(handler, "changes_nothing"):
                    handler(*arguments)
                else:
                    self._outcome.append(problem("Nothing was done. First mend what is in red."))
            except Exception as error:
                self._outcome.append(problem(explain(error)))
        self._outcome += map(warning, told)

    # What an action can do

    @contextmanager
    def checking(self, field: str) -> Iterator[None]:
        """Show a mistake beside a field, and carry on after the block."""
        try:
            yield
        except Error as error:
            self.errors[field] = without_code(error)

    def done(self, text: str) -> None:
        self._outcome.append(div("done", text, role="status"))

    def confirm(self, question: str, verb: str, *pick: object) -> None:
        """Ask before something that cannot be undone."""
        answers = action(verb, *pick, kinds="danger"), action("Cancel", "nothing", data_safe="")
        self._outcome.append(div("warning ask", span("grow", question), *answers, role="alert"))

    @changes_nothing
    def on_nothing(self) -> None:
        """Any click takes away a question, or what the last one came to."""

    def forget(self, *prefixes: str) -> None:
        """Let the fields whose names start so show their defaults again. With none, all do."""
        for fields in (self.typed, self.errors):
            for name in [name for name in fields if name.startswith(prefixes or "")]:
                del fields[name]

    def tell_page(self, buffer: bytes | None = None, **message: object) -> None:
        """Send the view that was clicked a `request` for Lab, or a `file` to download."""
        self.send({"view": self._view, **message}, None if buffer is None else [buffer])

    # What `draw` is made of

    def outcome(self) -> Node:
        """Return what the last click came to."""
        return div("outcome", *self._outcome)

    def value(self, name: str, default: Any) -> Any:
        self.values[name] = self.typed.get(name, default)
        return self.values[name]

    def chosen(self, name: str, options: Mapping[Any, object], default: Any = None) -> Any:
        """Return the option that is chosen: the user's, the default or the first."""
        wanted = (self.typed.get(name, default), default, *options)
        self.values[name] = next((option for option in wanted if option in options), None)
        return self.values[name]

    def field(
        self, name: str, label: str, control: Node, hint: str = "", *, with_error: bool = True
    ) -> Node:
        """Return a control between its label and its hint, with any mistake below."""
        is_group = not isinstance(control, str) and control[0] == "div"
        named = tag("div" if is_group else "label", "", div("label", label), control)
        return div("field", named, div("hint", hint), self.error(name) if with_error else None)

    def error(self, name: str) -> Node:
        text = self.faults.get(name) or self.errors.get(name)
        return div("mistake", text and without_code(text), role="alert", data_for=name)

    def text(
        self, name: str, default: str = "", *, rows: int = 0, enter: str = "", **attributes: str
    ) -> Node:
        """Return a line to type in, or a box of several `rows`. `enter` is Enter's action."""
        attributes |= {"rows": str(rows)} if rows else {"type": "text", "autocomplete": "off"}
        attributes |= {"data_enter": json.dumps([enter])} if enter else {}
        attributes |= {"data_value": self.value(name, default), "dir": "auto"}
        return self._control("textarea" if rows else "input", name, **attributes)

    def secret(self, name: str, **attributes: str) -> Node:
        """Return a line whose text arrives in `typed`, and never goes back to the page."""
        return self._control("input", name, type="password", autocomplete="off", **attributes)

    def select(
        self, name: str, options: Mapping[Any, object], default: Any = None, **attributes: str
    ) -> Node:
        chosen = json.dumps(self.chosen(name, options, default))
        each = [tag("option", "", str(text), value=json.dumps(v)) for v, text in options.items()]
        return self._control("select", name, *each, data_value=chosen, **attributes)

    def check(self, name: str, label: Node, default: bool = False) -> Node:
        checked = json.dumps(bool(self.value(name, default)))
        box = self._control("input", name, type="checkbox", data_value=checked)
        return tag("label", "check", box, span("", label))

    def radios(
        self, name: str, options: Mapping[Any, tuple[str, str]], default: Any = None
    ) -> Node:
        """Return a tile for each option, which has a title and a hint."""
        chosen, group = json.dumps(self.chosen(name, options, default)), f"{self.model_id}-{name}"
        tiles = []
        for value, (title, hint) in options.items():
            own = {"type": "radio", "name": group, "value": json.dumps(value)}
            radio = self._control("input", name, data_value=chosen, **own)
            tiles.append(
                tag("label", "tile", radio, div("", div("value", title), div("hint", hint)))
            )
        return div("tiles", *tiles, role="radiogroup")

    def _control(self, element: str, field: str, /, *children: Node, **attributes: str) -> Node:
        attributes |= {"data_field": field, "data_lm_suppress_shortcuts": "true"}
        invalid = json.dumps(field in self.errors or field in self.faults)
        return tag(element, "", *children, aria_invalid=invalid, **attributes)


def action(text: str, *pick: object, kinds: str = "", **attributes: Any) -> Node:
    """Return a button."""
    return button(f"action {kinds}", pick, text, **attributes)


def row(*children: Node | None) -> Node:
    """Return fields side by side. An absent one keeps its place, so that no focus moves."""
    return div("fields", *(child or div("absent") for child in children))


def heading(text: str, hint: str = "") -> Node:
    return div("heading", div("title", text, role="heading", aria_level="2"), div("hint", hint))


def problem(text: str) -> Node:
    return div("problem", without_code(text), role="alert")


def warning(text: str) -> Node:
    return div("warning", without_code(text))


@contextmanager
def notices() -> Iterator[list[str]]:
    """Yield a list that, after the block, holds the notices that a cell would have shown."""
    told: list[str] = []
    with warnings.catch_warnings(record=True, action="always", category=Notice) as caught:
        yield told
    told += dict.fromkeys(
        without_code(each.message) for each in caught or () if each.category is Notice
    )


def explain(error: Exception) -> str:
    """Return an error in a screen's words. One that no user can cause is logged too."""
    if isinstance(error, Error):
        return without_code(error)
    logging.getLogger("ds_widget").error("A form met an error", exc_info=error)
    return f"{type(error).__name__}: {error}"
