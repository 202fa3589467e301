"""The card, with live panels around it."""

import ipywidgets

from ds_widget._base.ids import Id
from ds_widget._jupyter.card import Card
from ds_widget._jupyter.panels.classes import OwnClassesPanel
from ds_widget._jupyter.panels.group import Callback, PanelGroup
from ds_widget._jupyter.panels.learning import LearningPanel
from ds_widget._jupyter.panels.needs import NeedsPanel
from ds_widget._jupyter.panels.pace import PacePanel
from ds_widget._jupyter.panels.policy import PolicyPanel
from ds_widget._jupyter.panels.questions import QuestionsPanel
from ds_widget._jupyter.panels.reliability import ReliabilityPanel
from ds_widget._jupyter.panels.snapshot import Snapshot
from ds_widget._jupyter.panels.workers import WorkersPanel
from ds_widget._state.session import Session
from ds_widget._views.card.options import CardOptions


class Annotator(PanelGroup):
    """A worker's `card` and `panels`. The panels give away no answer, guess or gold check.

    Setting `card.worker` changes whose answers it saves. `card.progress` holds `answered`,
    `skipped` and `remaining` for this worker, and `done` and `items` for the project. Its observers
    may be called on a background thread.
    """

    # The keys come first: a redraw takes the kernel's time and the browser's.
    _most_workers = 6
    _least_rest = 0.5
    _rest_factor = 8.0

    def __init__(
        self, session: Session, worker: Id | None, options: CardOptions, *, panels: bool
    ) -> None:
        self.card = Card(session, worker, options)
        super().__init__(session, "dsw-annotator")
        if panels:
            self._add_panels()
        else:
            self._start()
            self.layout.display = "block"
            self.children = [self.card]

    def _add_panels(self) -> None:
        self._side = ipywidgets.Box(_dom_classes=["dsw-side"])
        self.children = [self.card, self._side]
        self.card.observe(self._on_card, ["worker", "progress"])
        self._read_card()
        several = len(self._context.project.questions) > 1
        self._start(
            reliability=ReliabilityPanel(self._context, compact=True),
            workers=WorkersPanel(self._context, lead=False),
            needs=NeedsPanel(self._context, blind=True),
            pace=PacePanel(self._context),
            policy=PolicyPanel(self._context),
            learning=LearningPanel(self._context, height=150),
            classes=OwnClassesPanel(self._context),
            **({"questions": QuestionsPanel(self._context, lead=False)} if several else {}),
        )

    def on_annotation(self, callback: Callback) -> Callback:
        """Call `callback` with the `Annotation` of each answer saved on this card. Returns it.

        With several questions, the `label` is a dictionary of their answers. If the callback
        raises, the card shows the error.
        """
        return self.card.on_annotation(callback)

    def _arrange(self, now: Snapshot) -> None:
        names = ["pace", "policy", "classes"] if now.alone else ["reliability", "workers", "needs"]
        if now.alone and not now.may_go_solo:
            names.remove("policy")
        if now.alone and now.queries.learns() and LearningPanel.suits(now.kind):
            names.append("learning")
        if now.several:
            names.insert(names.index("classes") if now.alone else 0, "questions")
        self._side.children = [self.panels[name] for name in names]

    def _placeholder(self) -> str:
        return "Run this cell again to label. The answers are in the project, not in this notebook."

    def _on_card(self, _: object) -> None:
        self._read_card()
        self._throttle.request()

    def _read_card(self) -> None:
        self._card_worker = self.card.worker
        self._card_remaining = self.card.progress.get("remaining", 0)
