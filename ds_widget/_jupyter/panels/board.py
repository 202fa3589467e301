"""A box of panels that follows a project, and the selection that they share."""

import threading
from collections.abc import Callable
from typing import Any

import ipywidgets
import traitlets

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._jupyter.lifetime import close_on_rerun
from ds_widget._jupyter.panels.crowd import MOST_SHOWN
from ds_widget._jupyter.panels.pacing import Pacer
from ds_widget._jupyter.panels.panel import Panel, close_all, explain
from ds_widget._jupyter.panels.snapshot import Focus, Snapshot
from ds_widget._serving.dashboard_queries import DashboardQueries
from ds_widget._state.session import Session

_REMEMBERED = 3  # workers who stay on show after they were selected


class Board(ipywidgets.Box):
    """Redraws on a thread of its own, so observers of `progress` are called there."""

    selected_worker: Any = traitlets.Any(None)
    selected_item: Any = traitlets.Any(None)
    selected_cell: Any = traitlets.Any(None, help="A true class and an answer")
    progress: Any = traitlets.Dict(read_only=True)

    project: Any  # the `Project` that made this widget

    _most_shown = MOST_SHOWN
    _least_rest = 0.25  # seconds between redraws
    _rest_factor = 2.0  # or this many times a redraw's own cost

    def __init__(self, session: Session, css: str) -> None:
        self.session = session
        self.panels: dict[str, Panel] = {}
        self._overview = DashboardQueries(session)
        self._lock = threading.RLock()
        self._pacer = Pacer(self._follow, least=self._least_rest, factor=self._rest_factor)
        self._unwatch: Callable[[], None] = lambda: None
        self._now: Snapshot | None = None
        self._chosen: list[Id] = []
        self._pinned: Id | None = None  # always on show
        self._cell_of: Id | None = None  # whose matrix the selected cell is in
        self._search, self._order = "", "notable"
        self._browser_reports = False
        super().__init__(_dom_classes=[css])

    def close(self) -> None:
        """Stop following the project, and take the widget off the screen."""
        if self.comm is not None:
            self._release()
        super().close()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.session.location or 'a project in memory'}>"

    def _start(self, **panels: Panel) -> None:
        self.panels = panels
        close_on_rerun(self)
        if panels:
            self._redraw()
            self._unwatch = self._overview.watch(self._pacer.request)

    def _release(self) -> None:
        self._pacer.stop()
        self._unwatch()
        with self._lock:
            parts = [self.layout, *self.children, *self.panels.values()]
            self.panels, self._now = {}, None
            super().close()
        # Outside the lock: a card takes its own to close, and may hold that in a user's callback.
        close_all(*parts)

    def _follow(self) -> None:
        self._redraw()

    def _redraw(self, stale: Panel | None = None) -> None:
        """Bring the panels that are on screen up to date. Never raises."""
        with self._lock:
            # Without a browser, nothing says what is on screen.
            panels = [p for p in self.panels.values() if p.views or not self._browser_reports]
            try:
                now = self._snapshot()
            except Exception as error:
                for panel in panels:
                    panel.drawn = None
                    panel.complain(explain(error))
                return
            for panel in panels:
                if panel is stale or panel.drawn is not now:
                    panel.refresh(now)
            for panel in list(self.panels.values())[:1]:
                with panel.reporting():
                    self.set_trait("progress", now.progress.to_dict())

    def _snapshot(self) -> Snapshot:
        chosen = self._chosen if not self._search.strip() and self._order == "notable" else []
        focus = Focus(
            self.selected_worker,
            self.selected_item,
            self.selected_cell,
            tuple(worker for worker in [self._pinned, *chosen] if worker is not None),
            self._search,
            self._order,
            self._most_shown,
        )
        old = self._now
        if old is None or (old.version, old.focus) != (self._overview.version, focus):
            old = self._now = Snapshot(self._overview, focus)
        return old

    def _views_changed(self) -> None:
        self._browser_reports = True
        self._pacer.request()

    def _narrow(self, *, search: str | None = None, order: str | None = None) -> None:
        self._search = self._search if search is None else search
        self._order = order or self._order
        self._redraw()

    def _select_cell(self, worker: Id | None, true: Id, answer: Id) -> None:
        with self._lock, self.hold_trait_notifications():
            self.selected_worker, self.selected_cell = worker, (true, answer)
            self._cell_of = worker

    @traitlets.validate("selected_worker", "selected_item", "selected_cell")
    def _check_selection(self, proposal: Any) -> Any:
        name, value = proposal["trait"].name, proposal["value"]
        if value is None:
            return None
        if name != "selected_cell":
            return self._overview.resolve("items" if name == "selected_item" else "workers", value)
        if not isinstance(value, tuple | list) or len(value) != 2:
            raise InputError(f"The cell is {value!r}. Give a true class and an answer, as a pair.")
        return tuple(self._overview.resolve("classes", each) for each in value)

    @traitlets.observe("selected_worker", "selected_item", "selected_cell")
    def _on_selection(self, change: Any) -> None:
        with self._lock:
            worker = self.selected_worker
            if change["name"] == "selected_cell":
                self._cell_of = worker
            elif change["name"] == "selected_worker":
                if worker is not None:
                    self._chosen = list(dict.fromkeys([worker, *self._chosen]))[:_REMEMBERED]
                if worker != self._cell_of:
                    self.selected_cell = None
            self._redraw()
