"""The card, with live panels around it."""

import ipywidgets
import traitlets

from ds_widget._base.ids import Id
from ds_widget._card.options import CardOptions
from ds_widget._jupyter.card import Card
from ds_widget._jupyter.panels.group import Callback, PanelGroup
from ds_widget._jupyter.panels.needs import NeedsPanel
from ds_widget._jupyter.panels.reliability import ReliabilityPanel
from ds_widget._jupyter.panels.workers import WorkersPanel
from ds_widget._state.session import Session


class Annotator(PanelGroup):
    """A worker's `card` and `panels`. The panels give away no answer, guess or gold check."""

    # The keys come first: a redraw takes the kernel's time and the browser's.
    _most_workers = 6
    _least_rest = 0.5
    _rest_factor = 8.0

    def __init__(
        self, session: Session, worker: Id | None, options: CardOptions, *, panels: bool
    ) -> None:
        self.card = Card(session, worker, options)
        super().__init__(session, "dsw-annotator")
        self._card_worker = self.card.worker
        self.card.observe(self._on_worker, "worker")
        if not panels:
            self._start()
            self.layout.display = "block"
            self.children = [self.card]
            return
        self._start(
            reliability=ReliabilityPanel(self._context, compact=True),
            workers=WorkersPanel(self._context, lead=False),
            needs=NeedsPanel(self._context, blind=True),
        )
        side = ipywidgets.Box(list(self.panels.values()), _dom_classes=["dsw-side"])
        self.children = [self.card, side]

    def on_annotation(self, callback: Callback) -> Callback:
        """Call `callback` with the `Annotation` of each answer saved on this card. Returns it."""
        return self.card.on_annotation(callback)

    def _on_worker(self, change: traitlets.Bunch) -> None:
        self._card_worker = change.new
        self._throttle.request()
