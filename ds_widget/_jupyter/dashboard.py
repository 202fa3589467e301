"""The lead's view of a project."""

import ipywidgets
from IPython.display import display

from ds_widget._base.errors import InputError
from ds_widget._base.extras import require
from ds_widget._jupyter.panels.agreement import AgreementPanel
from ds_widget._jupyter.panels.cell import CellPanel
from ds_widget._jupyter.panels.confidence import ConfidencePanel
from ds_widget._jupyter.panels.confusion import ConfusionPanel
from ds_widget._jupyter.panels.group import Callback, PanelGroup
from ds_widget._jupyter.panels.item import ItemPanel
from ds_widget._jupyter.panels.needs import NeedsPanel
from ds_widget._jupyter.panels.panel import Panel, close_all
from ds_widget._jupyter.panels.reliability import ReliabilityPanel
from ds_widget._jupyter.panels.summary import SummaryPanel
from ds_widget._jupyter.panels.workers import WorkersPanel
from ds_widget._state.session import Session


class Dashboard(PanelGroup):
    """Live panels on a project. Each of `panels` can also be shown alone.

    `selected_worker`, `selected_item`, `selected_cell` and `progress` are traits to observe.
    """

    def __init__(self, session: Session) -> None:
        self._callbacks: list[Callback] = []
        self._called_up_to = 0  # the version of the project that the callbacks know
        self._failure: str | None = None
        self._sidecar: ipywidgets.Output | None = None
        super().__init__(session, "dsw-grid")
        self.add_class("dsw-dashboard")
        self._start(**self._make_panels())
        self.children = list(self.panels.values())

    def on_annotation(self, callback: Callback) -> Callback:
        """Call `callback` with the `Annotation` of each answer saved from now on, in any kernel.

        It runs on a background thread. Returns the callback, so this can be a decorator.
        """
        if not callable(callback):
            raise InputError(f"{callback!r} is not callable. Give a function of an annotation.")
        if not self._callbacks:
            self._called_up_to = self._context.session.version()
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
            "summary": SummaryPanel(self._context),
            "reliability": ReliabilityPanel(self._context),
            "workers": WorkersPanel(self._context),
            "confusion": ConfusionPanel(self._context),
            "cell": CellPanel(self._context),
            "needs": NeedsPanel(self._context),
            "item": ItemPanel(self._context),
            "confidence": ConfidencePanel(self._context),
            "agreement": AgreementPanel(self._context),
        }

    def _follow(self) -> None:
        self._redraw()
        for summary in list(self.panels.values())[:1]:
            with summary.showing_errors():
                self._call_back()
            if self._failure:
                summary.show_problem(self._failure)

    def _call_back(self) -> None:
        if not self._callbacks:
            return
        fresh, self._called_up_to = self._context.queries.annotations_after(self._called_up_to)
        if fresh:
            self._failure = None
        for annotation in fresh:
            for callback in list(self._callbacks):
                try:
                    callback(annotation)
                except Exception as error:
                    self._failure = f"An on_annotation callback raised {error!r}."
