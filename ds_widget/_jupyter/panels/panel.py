"""What every panel has: a title, an empty state, and a place for what went wrong."""

import json
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

import bqplot as bq
import ipywidgets

from ds_widget._base.errors import Error
from ds_widget._jupyter.panels.markup import Markup, Node, div
from ds_widget._jupyter.panels.snapshot import Snapshot

if TYPE_CHECKING:
    from ds_widget._jupyter.panels.board import Board


class Panel(ipywidgets.VBox):
    """A subclass calls `hold` with its chart, and its `draw` fills that and the slots of `text`.

    A click on a `button` calls the method `on_<action>` with the button's arguments.
    """

    def __init__(self, board: "Board", name: str) -> None:
        super().__init__(_dom_classes=["dsw-panel", f"dsw-{name}"])
        self.board = board
        self.views: set[str] = set()  # those on screen
        self.drawn: Snapshot | None = None
        self._clicked_view = ""
        self.text = Markup()
        self.text.on_msg(self._on_message)
        self.children = [self.text]

    def draw(self, now: Snapshot) -> str | None:
        """Show the project's state, or return why there is nothing to show."""
        raise NotImplementedError

    def listen(
        self,
        mark: bq.Mark,
        describe: Callable[[Any], list[Node]],
        on_click: Callable[[Any], None] | None = None,
    ) -> None:
        """Give a mark a tooltip and a click. Both take bqplot's data of the element."""

        def hover(_: bq.Mark, event: dict[str, Any]) -> None:
            # The element may have gone while the message was on its way.
            with self.board._lock, suppress(LookupError):
                self.text.send({"tip": describe(event["data"])})

        def click(_: bq.Mark, event: dict[str, Any]) -> None:
            with self.board._lock, self.reporting(), suppress(IndexError):
                if on_click:
                    on_click(event["data"])

        mark.on_hover(hover)
        mark.on_element_click(click)

    def hold(self, *widgets: ipywidgets.Widget) -> None:
        self.children = [self.text, *widgets]

    def heading(self, title: Node, *controls: Node | None, hint: str = "") -> None:
        name = div("title", title, role="heading", aria_level="3")
        self.text.head = [div("head", name, *controls), div("hint", hint)]

    def refresh(self, now: Snapshot) -> None:
        with self.text.hold_sync(), self.reporting():
            blank = self.draw(now)
            # The empty state covers the chart, since bqplot cannot lay out one that has no size.
            self.text.cover = [div("blank", blank)] if blank else []
            self.drawn = now
            self.complain(None)

    def hand_over(self, name: str, data: bytes) -> None:
        """Make the browser download a file, after a click."""
        self.text.send({"view": self._clicked_view, "file": name}, buffers=[data])

    def complain(self, problem: str | None) -> None:
        self.text.problem = [div("problem", problem, role="alert")] if problem else []

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Put an error on screen. Raised in a handler or a thread, it would go unseen."""
        try:
            yield
        except Exception as error:
            self.complain(explain(error))

    def on_worker(self, worker: object) -> None:
        self.board.selected_worker = None if worker == self.board.selected_worker else worker

    def on_item(self, item: object) -> None:
        self.board.selected_item = item

    def _on_message(self, _: Markup, message: dict[str, Any], buffers: object) -> None:
        with self.board._lock, self.reporting():
            if "shown" in message:
                (self.views.add if message["shown"] else self.views.discard)(message["view"])
                self.board._views_changed()
            else:
                self._clicked_view = message["view"]
                action, *arguments = json.loads(message["pick"])
                getattr(self, f"on_{action}")(*arguments)


def explain(error: Exception) -> str:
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
