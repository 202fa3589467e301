"""The lead's view of a project."""

from collections.abc import Callable
from typing import Any

from IPython.display import display

from ds_widget._base.errors import InputError
from ds_widget._base.extras import require
from ds_widget._base.records import Annotation
from ds_widget._jupyter.panels.agreement import Agreement
from ds_widget._jupyter.panels.board import Board
from ds_widget._jupyter.panels.cell import Cell
from ds_widget._jupyter.panels.confidence import Confidence
from ds_widget._jupyter.panels.confusion import Confusion
from ds_widget._jupyter.panels.item import Item
from ds_widget._jupyter.panels.needs import Needs
from ds_widget._jupyter.panels.panel import Panel, close_all
from ds_widget._jupyter.panels.reliability import Reliability
from ds_widget._jupyter.panels.summary import Summary
from ds_widget._jupyter.panels.workers import Workers
from ds_widget._state.session import Session

Callback = Callable[[Annotation], object]


class Dashboard(Board):
    """Live panels on a project. Each of `panels` can also be shown alone.

    `selected_worker`, `selected_item`, `selected_cell` and `progress` are traits to observe.
    """

    def __init__(self, session: Session) -> None:
        self._callbacks: list[Callback] = []
        self._heard = 0  # the version up to which the callbacks have been told
        self._failure: str | None = None
        self._sidecar: Any = None
        super().__init__(session, "dsw-grid")
        self.add_class("dsw-dashboard")
        self._start(**self._make_panels())
        self.children = list(self.panels.values())

    def on_annotation(self, callback: Callback) -> Callback:
        """Call back, on a background thread, with each answer saved from now on in any kernel."""
        if not callable(callback):
            raise InputError(f"{callback!r} is not callable. Give a function of an annotation.")
        if not self._callbacks:
            self._heard = self._overview.version
        self._callbacks.append(callback)
        return callback

    def dock(self) -> None:
        """Open the dashboard beside the notebook in JupyterLab."""
        sidecar = require("sidecar", extra="dock", purpose="Docking the dashboard")
        close_all(self._sidecar)
        self._sidecar = sidecar.Sidecar(title="Dashboard", anchor="split-right")
        with self._sidecar:
            display(self)

    def _release(self) -> None:
        close_all(self._sidecar)
        super()._release()

    def _make_panels(self) -> dict[str, Panel]:
        return {
            "summary": Summary(self),
            "reliability": Reliability(self),
            "workers": Workers(self),
            "confusion": Confusion(self),
            "cell": Cell(self),
            "needs": Needs(self),
            "item": Item(self),
            "confidence": Confidence(self),
            "agreement": Agreement(self),
        }

    def _follow(self) -> None:
        self._redraw()
        for summary in list(self.panels.values())[:1]:
            with summary.reporting():
                self._tell()
            if self._failure:
                summary.complain(self._failure)

    def _tell(self) -> None:
        if not self._callbacks:
            return
        fresh, self._heard = self._overview.annotations_after(self._heard)
        if fresh:
            self._failure = None
        for annotation in fresh:
            for callback in list(self._callbacks):
                try:
                    callback(annotation)
                except Exception as error:
                    self._failure = f"An on_annotation callback raised {error!r}."
