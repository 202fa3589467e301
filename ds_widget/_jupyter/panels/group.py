"""A box of panels that follows a project, and the selection that they share."""

from collections.abc import Callable
from typing import Any

import ipywidgets
import traitlets

from ds_widget._base.ids import Id
from ds_widget._base.records import Annotation
from ds_widget._base.throttle import Throttle
from ds_widget._jupyter.lifetime import close_on_rerun
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.crowd import MOST_SHOWN
from ds_widget._jupyter.panels.panel import Panel, close_all, explain
from ds_widget._jupyter.panels.snapshot import PanelSelection, Snapshot
from ds_widget._jupyter.placeholder import display_with_placeholder
from ds_widget._state.session import Session
from ds_widget._views.dashboard.project_queries import ProjectQueries

Callback = Callable[[Annotation], object]

_REMEMBERED = 3  # workers who stay on show after they were selected


class PanelGroup(ipywidgets.Box):
    """Redraws its panels on a background thread, where observers of `progress` are called too."""

    question = traitlets.Any(help="The name of the question that the panels are about")
    selected_worker = traitlets.Any(None, help="A worker's name, or None")
    selected_item = traitlets.Any(None, help="An item's id, or None")
    selected_cell = traitlets.Any(None, help="A true class and an answer, or None")
    progress = traitlets.Dict(read_only=True, help="The project's live progress()")

    project: Any  # the `Project` that made this widget, which lies in a layer above

    _most_workers = MOST_SHOWN
    _least_rest = 0.25  # seconds between redraws
    _rest_factor = 2.0  # or this many times a redraw's own cost

    def __init__(self, session: Session, css: str) -> None:
        self.panels: dict[str, Panel] = {}
        self._throttle = Throttle(self._follow, least=self._least_rest, factor=self._rest_factor)
        self._context = PanelContext(
            ProjectQueries(session),
            self.set_trait,
            self._redraw,
            self._throttle.request,
            self._most_workers,
        )
        self._unwatch: Callable[[], None] = lambda: None
        self._latest: Snapshot | None = None
        self._remembered: tuple[Id, ...] = ()
        self._card_worker: Id | None = None
        self._card_remaining = 0
        super().__init__(_dom_classes=[css])

    def close(self) -> None:
        """Stop following the project, and take the widget off the screen."""
        if self.comm is not None:
            self._release()
        super().close()

    def __repr__(self) -> str:
        location = self._context.session.location
        return f"<{type(self).__name__} of {location or 'a project in memory'}>"

    def _ipython_display_(self) -> None:
        display_with_placeholder(self, self._placeholder())

    def _placeholder(self) -> str:
        """Return what a saved notebook says in this widget's place."""
        raise NotImplementedError

    def _arrange(self, now: Snapshot) -> None:
        """Put on screen the panels that suit the project as it is now."""
        raise NotImplementedError

    def _start(self, **panels: Panel) -> None:
        self.panels = panels
        close_on_rerun(self)
        if panels:
            self._redraw()
            self._unwatch = self._context.session.watcher.watch(self._throttle.request)

    def _switch_to(self, session: Session) -> None:
        """Follow another project."""
        self._unwatch()
        self.selected_worker = self.selected_item = self.selected_cell = None
        self._context.project, self._latest = ProjectQueries(session), None
        self._redraw()
        if self.panels:
            self._unwatch = session.watcher.watch(self._throttle.request)

    def _release(self) -> None:
        self._throttle.stop()
        self._unwatch()
        with self._context.lock:
            parts = [self.layout, *self.children, *self.panels.values()]
            self.panels, self._latest = {}, None
            super().close()
        # Outside the lock: a card takes its own to close, and may hold that in a user's callback.
        close_all(*parts)

    def _follow(self) -> None:
        """React to a change in the project. It runs on the throttle's thread."""
        self._redraw()

    def _redraw(self) -> None:
        """Bring the panels that are on screen up to date. Never raises."""
        with self._context.lock:
            panels = list(self.panels.values())
            # Without a browser, nothing says what is on screen.
            if any(panel.views is not None for panel in panels):
                panels = [panel for panel in panels if panel.views]
            try:
                now = self._snapshot()
                if self.panels:
                    self._arrange(now)
            except Exception as error:
                for panel in panels:
                    panel.drawn = None
                    panel.show_problem(explain(error))
                return
            for panel in panels:
                if panel.drawn is not now:
                    panel.refresh(now)
            for panel in list(self.panels.values())[:1]:
                with panel.showing_errors():
                    self.set_trait("progress", now.overall_progress.to_dict())

    def _snapshot(self) -> Snapshot:
        """Return the latest snapshot, or a new one if the project or the selection has changed."""
        context, now = self._context, self._latest
        selection = PanelSelection(
            self.question,
            self.selected_worker,
            self.selected_item,
            self.selected_cell,
            self._remembered,
            context.filter,
            self._card_worker,
            self._card_remaining,
        )
        if now is None or (now.stamp, now.selection) != (context.project.stamp(), selection):
            now = self._latest = Snapshot(context.project, selection, context.most_workers)
        return now

    @traitlets.default("question")
    def _first_question(self) -> str:
        return next(iter(self._context.project.questions))

    @traitlets.validate("question")
    def _check_question(self, proposal: traitlets.Bunch) -> str:
        return self._context.project.check_question(proposal.value)

    @traitlets.validate("selected_worker", "selected_item", "selected_cell")
    def _check_selection(self, proposal: traitlets.Bunch) -> Id | tuple[Id, ...] | None:
        name, value = proposal.trait.name, proposal.value
        queries = self._context.project.questions[self.question]
        if value is None:
            return None
        if name == "selected_cell":
            return queries.resolve_cell(value)
        return queries.resolve("items" if name == "selected_item" else "workers", value)

    @traitlets.observe("question", "selected_worker", "selected_item", "selected_cell")
    def _on_selection(self, change: traitlets.Bunch) -> None:
        with self._context.lock:
            if change.name == "selected_worker" and change.new is not None:
                recent = dict.fromkeys([change.new, *self._remembered])
                self._remembered = tuple(recent)[:_REMEMBERED]
            if change.name in ("question", "selected_worker"):
                self.selected_cell = None  # it was in another matrix
            self._redraw()
