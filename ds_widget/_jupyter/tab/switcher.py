"""A bar of buttons, and one view at a time."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import ipywidgets

from ds_widget._jupyter.panels.markup import Node, button, div
from ds_widget._jupyter.tab.form import Form, changes_nothing
from ds_widget._state.session import Session
from ds_widget._state.watcher import Gate


class TabView(NamedTuple):
    make: Callable[[Session], ipywidgets.Widget]
    basis: Callable[[], object] = lambda: None  # when this changes, the view is made anew


class _Made(NamedTuple):
    widget: ipywidgets.Widget
    frame: ipywidgets.Box
    gate: Gate
    basis: object


class Switcher(ipywidgets.Box):
    """Makes each view when it is first shown. A hidden one hears nothing of the project."""

    def __init__(
        self, session: Session, views: Mapping[str, TabView], bar: "Bar", *css: str
    ) -> None:
        super().__init__([bar], _dom_classes=["dsw-switcher", *css])
        self.views, self.bar, self.current = dict(views), bar, ""
        self._session = session
        self._made: dict[str, _Made] = {}
        bar.switcher = self
        self.show(next(iter(views)))
        bar.redraw()

    def view(self, name: str) -> ipywidgets.Widget | None:
        """Return a view, if it has been made."""
        return self._made[name].widget if name in self._made else None

    def show(self, name: str) -> None:
        basis, old = self.views[name].basis(), self._made.get(name)
        if old is None or old.basis != basis:
            gate = Gate(self._session.watcher)
            widget = self.views[name].make(self._session.gated(gate))
            frame = old.frame if old else ipywidgets.Box(_dom_classes=["dsw-view", css_of(name)])
            frame.children = [widget]
            self._made[name] = _Made(widget, frame, gate, basis)
            if old:
                old.widget.close()
        self.current = name
        for other, made in self._made.items():
            made.frame.layout.display = None if other == name else "none"
            made.gate.set_open(other == name)
        # Frames only join the end, since the browser draws anew all that follows a change.
        self.children = [self.bar, *(made.frame for made in self._made.values())]

    def close(self) -> None:
        if self.comm is not None:
            for made in self._made.values():
                made.widget.close()
                made.frame.close()
            self.bar.close()
        super().close()


def css_of(view: str) -> str:
    """Return the class of a view's frame."""
    return f"dsw-view-{'-'.join(view.lower().split())}"


class Bar(Form):
    """The buttons of a `Switcher`."""

    switcher: Switcher

    def draw(self) -> list[Node | None]:
        return [self.buttons(), self.outcome()]

    def buttons(self) -> Node:
        current = self.switcher.current
        each = [button("nav", ("show", n), n, pressed=n == current) for n in self.switcher.views]
        return div("navs", *each, role="group", aria_label="Views")

    @changes_nothing
    def on_show(self, name: str) -> None:
        self.switcher.show(name)
