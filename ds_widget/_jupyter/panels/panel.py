"""What every panel has: a title, an empty state, and a place for what went wrong."""

import json
import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import bqplot as bq
import ipywidgets

from ds_widget._base.errors import Error
from ds_widget._base.ids import Id
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.markup import MarkupWidget, Node, div, span
from ds_widget._jupyter.panels.snapshot import Snapshot
from ds_widget._jupyter.placeholder import display_with_placeholder
from ds_widget._kinds.kind import Kind

_UPDATING = "The latest answers are counted. The estimates may move a little when the fit ends."


class Panel(ipywidgets.VBox):
    """A chart with text around it. A subclass calls `set_content` and writes `draw`.

    A click on a `button` calls the method `on_<action>` with the button's arguments, and redraws.
    """

    view: str | None = None  # what it draws, if only some kinds of question have that
    shows_estimates = True  # so it says when the model has answers to catch up with

    def __init__(self, context: PanelContext, name: str) -> None:
        super().__init__(_dom_classes=["dsw-panel", f"dsw-{name}"])
        self.context = context
        self.views: set[str] | None = None  # those on screen, once a browser has said
        self.drawn: Snapshot | None = None
        self._clicked_view = ""
        self._updating = False
        self.text = MarkupWidget(resume=context.session.advice.resume)
        self.text.on_msg(self._on_message)
        self.children = [self.text]

    def _ipython_display_(self) -> None:
        display_with_placeholder(self, "Run this cell again to see the live panel.")

    @classmethod
    def suits(cls, kind: type[Kind]) -> bool:
        """Whether the panel has something to show for a kind of question."""
        return cls.view is None or cls.view in kind.results.views

    def draw(self, now: Snapshot) -> str | None:
        """Show the project's state, or return why there is nothing to show."""
        raise NotImplementedError

    def connect_mark(
        self,
        mark: bq.Mark,
        describe: Callable[[int], list[Node]],
        on_click: Callable[[int], None] | None = None,
    ) -> None:
        """Give a mark a tooltip and a click. Both get the number of the element."""

        def hover(_: bq.Mark, event: Mapping[str, Mapping[str, int]]) -> None:
            # The element may have gone while the message was on its way.
            with self.context.lock, suppress(LookupError):
                self.text.send({"tip": describe(_number(event["data"]))})

        def click(_: bq.Mark, event: Mapping[str, Mapping[str, int]]) -> None:
            with self.context.lock, self.showing_errors(), suppress(IndexError):
                if on_click:
                    on_click(_number(event["data"]))

        mark.on_hover(hover)
        mark.on_element_click(click)

    def set_content(self, *widgets: ipywidgets.Widget) -> None:
        self.children = [self.text, *widgets]

    def set_heading(self, title: Node, *controls: Node | None, hint: str = "") -> None:
        name = div("title", title, role="heading", aria_level="3")
        updating = span("hint updating", "Updating…", title=_UPDATING) if self._updating else None
        self.text.head = [div("head", div("inline", name, updating), *controls), div("hint", hint)]

    def refresh(self, now: Snapshot) -> None:
        with self.text.hold_sync(), self.showing_errors():
            self._updating = self.shows_estimates and now.stamp.updating
            blank = self.draw(now) if self.suits(now.kind) else self._draw_nothing(now)
            # The empty state covers the chart, since bqplot cannot lay out one that has no size.
            self.text.cover = [div("blank", blank)] if blank else []
            self.drawn = now
            self.show_problem(None)

    def send_file(self, name: str, data: bytes) -> None:
        """Make the browser download a file, after a click."""
        self.text.send({"view": self._clicked_view, "file": name}, buffers=[data])

    def show_problem(self, problem: str | None) -> None:
        self.text.problem = [div("problem", problem, role="alert")] if problem else []

    @contextmanager
    def showing_errors(self) -> Iterator[None]:
        """Put an error on screen. Raised in a handler or a thread, it would go unseen."""
        try:
            yield
        except Exception as error:
            self.show_problem(explain(error))

    def on_worker(self, worker: Id) -> None:
        """Select a worker. A click on the one who is selected lets them go."""
        again = self.drawn is not None and worker == self.drawn.selection.worker
        self.context.select("selected_worker", None if again else worker)

    def on_item(self, item: Id) -> None:
        self.context.select("selected_item", item)

    def _draw_nothing(self, now: Snapshot) -> str:
        self.text.head = []
        return f"This panel does not apply to the question “{now.selection.question}”."

    def _on_message(self, _: MarkupWidget, message: Mapping[str, Any], buffers: object) -> None:
        with self.context.lock, self.showing_errors():
            if "shown" in message:
                others = (self.views or set()) - {message["view"]}
                self.views = others | {message["view"]} if message["shown"] else others
                self.context.request_redraw()
                return
            self._clicked_view, before = message["view"], self.drawn
            action, *arguments = json.loads(message["pick"])
            getattr(self, f"on_{action}")(*arguments)
            if self.drawn is before:
                self.drawn = None
                self.context.redraw()


def _number(element: Mapping[str, int]) -> int:
    return element["cellNum" if "cellNum" in element else "index"]


def explain(error: Exception) -> str:
    """Return what a panel says about an error."""
    if isinstance(error, Error):
        return str(error)
    logging.getLogger("ds_widget").debug("A panel failed", exc_info=error)
    return f"This panel may be out of date. {type(error).__name__}: {error}"


def close_all(*parts: object) -> None:
    """Close widgets and all that they hold. ipywidgets keeps each one alive until then."""
    for part in parts:
        if isinstance(part, ipywidgets.Widget) and part.comm is not None:
            held = [getattr(part, key) for key in part.keys]
            part.close()
            close_all(*held)
        elif isinstance(part, list | tuple | dict):
            close_all(*(part.values() if isinstance(part, dict) else part))
