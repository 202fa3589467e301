"""The lead's view of a project."""

from collections.abc import Callable

import ipywidgets
from IPython.display import display

from ds_widget._base.errors import InputError
from ds_widget._base.extras import require
from ds_widget._base.ids import Id
from ds_widget._base.wording import count, timestamp
from ds_widget._jupyter.card import worker_or_hub_user
from ds_widget._jupyter.panels.agreement import AgreementPanel
from ds_widget._jupyter.panels.audit import AuditPanel
from ds_widget._jupyter.panels.cell import CellPanel
from ds_widget._jupyter.panels.classes import ClassesPanel
from ds_widget._jupyter.panels.confidence import ConfidencePanel
from ds_widget._jupyter.panels.confused import ConfusedPanel
from ds_widget._jupyter.panels.confusion import ConfusionPanel
from ds_widget._jupyter.panels.group import Callback, PanelGroup
from ds_widget._jupyter.panels.item import ItemPanel
from ds_widget._jupyter.panels.learning import LearningPanel
from ds_widget._jupyter.panels.leniency import LeniencyPanel
from ds_widget._jupyter.panels.mistakes import MistakesPanel
from ds_widget._jupyter.panels.models import ModelsPanel
from ds_widget._jupyter.panels.needs import NeedsPanel
from ds_widget._jupyter.panels.panel import Panel, close_all
from ds_widget._jupyter.panels.policy import PolicyPanel
from ds_widget._jupyter.panels.precision import PrecisionPanel
from ds_widget._jupyter.panels.questions import QuestionsPanel
from ds_widget._jupyter.panels.ranking import RankingPanel
from ds_widget._jupyter.panels.reliability import ReliabilityPanel
from ds_widget._jupyter.panels.snapshot import Snapshot
from ds_widget._jupyter.panels.summary import SummaryPanel
from ds_widget._jupyter.panels.workers import WorkersPanel
from ds_widget._state.session import Session

_FOR_SOME_KINDS: dict[str, type[LeniencyPanel | PrecisionPanel | MistakesPanel | RankingPanel]] = {
    "ranking": RankingPanel,
    "leniency": LeniencyPanel,
    "precision": PrecisionPanel,
    "mistakes": MistakesPanel,
}


class Dashboard(PanelGroup):
    """Live panels on a project. Each of `panels` can also be shown alone.

    These traits can be read, set and observed:

    - `question`: the name of the question that the panels are about.
    - `selected_worker` and `selected_item`: an id, or None.
    - `selected_cell`: `(true class, answer)`, or None. For tags it is like `("ui", "missed")` or
      `("ui", "added")`.
    - `progress`, which is read-only: `project.live.progress()` as a dict, over all questions.

    Observers of `progress` and callbacks run on a background thread, and their errors show in the
    first panel. `close()` stops the dashboard, as does running its cell again.
    """

    _TEAM_PANELS = (
        *(
            "reliability",
            "workers",
            "models",
            "leniency",
            "precision",
            "classes",
            "confusion",
            "mistakes",
        ),
        *("cell", "needs", "item", "confidence", "agreement", "confused"),
    )
    _LONE_PANELS = ("models", "classes", "workers", "needs", "item")

    def __init__(
        self, session: Session, auditor: Callable[[], Id | None] = lambda: worker_or_hub_user(None)
    ) -> None:
        self._auditor = auditor
        self._callbacks: list[Callback] = []
        self._called_up_to = 0  # the version of the project that the callbacks know
        self._failure: str | None = None
        self._sidecar: ipywidgets.Output | None = None
        super().__init__(session, "dsw-grid")
        self.add_class("dsw-dashboard")
        panels = self._make_panels()
        self.children = [panels["summary"]]  # if the project cannot be read, this says why
        self._start(**panels)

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
        context, kinds = self._context, self._context.project.kinds.values()
        panels = {
            "summary": SummaryPanel(context),
            "reliability": ReliabilityPanel(context),
            "workers": WorkersPanel(context),
            "confusion": ConfusionPanel(context),
            "cell": CellPanel(context),
            "needs": NeedsPanel(context),
            "item": ItemPanel(context),
            "confidence": ConfidencePanel(context),
            "agreement": AgreementPanel(context),
            "classes": ClassesPanel(context),
            "policy": PolicyPanel(context),
            "audit": AuditPanel(context, self._auditor),
            "models": ModelsPanel(context),
            "confused": ConfusedPanel(context),
            "learning": LearningPanel(context),
        }
        if len(kinds) > 1:
            panels["questions"] = QuestionsPanel(context)
        for name, panel in _FOR_SOME_KINDS.items():
            if any(map(panel.suits, kinds)):
                panels[name] = panel(context)
        return panels

    def _arrange(self, now: Snapshot) -> None:
        made = [self.panels[name] for name in self._panels_for(now) if name in self.panels]
        self.children = [panel for panel in made if panel.suits(now.kind)]

    def _panels_for(self, now: Snapshot) -> list[str]:
        """Leave out the panels that compare workers while there is nothing to compare."""
        policy = ["policy"] if now.policy.is_solo or now.may_go_solo else []
        audit = ["audit"] if now.quality.n_items or now.quality.n_pending else []
        lone = len(now.crowd) <= 1 and not now.any_assessed
        has_model = any(worker.model for worker in now.crowd.values())
        with now.queries.session.reading_question() as state:
            has_model = (has_model and not lone) or bool(state.trials.by_worker)
        main = self._LONE_PANELS if lone else self._TEAM_PANELS
        return [
            "questions",
            "summary",
            "ranking",
            *audit,
            *policy,
            *(name for name in main if has_model or name != "models"),
            *(["learning"] if now.queries.learns() else []),
        ]

    def _placeholder(self) -> str:
        text, progress = "Run this cell again to see the live dashboard.", self.progress
        if not progress:
            return text
        finished, items = progress["done"] + progress["gold"], count(progress["items"], "item")
        return (
            f"{text} When it last ran, on {timestamp()}, {finished:,} of {items} were finished, "
            f"with {count(progress['annotations'], 'label')}."
        )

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
        fresh, self._called_up_to = self._context.project.annotations_after(self._called_up_to)
        if fresh:
            self._failure = None
        for annotation in fresh:
            for callback in list(self._callbacks):
                try:
                    callback(annotation)
                except Exception as error:
                    self._failure = f"An on_annotation callback raised {error!r}."
