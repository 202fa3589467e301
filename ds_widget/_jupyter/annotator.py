"""The card, with live panels around it."""

from collections.abc import Callable
from typing import Any

import ipywidgets

from ds_widget._base.ids import Id
from ds_widget._base.records import Annotation
from ds_widget._jupyter.card import Card
from ds_widget._jupyter.card.options import Options
from ds_widget._jupyter.panels.board import Board
from ds_widget._jupyter.panels.needs import Needs
from ds_widget._jupyter.panels.reliability import Reliability
from ds_widget._jupyter.panels.workers import Workers
from ds_widget._state.session import Session


class Annotator(Board):
    """A worker's view. Its panels show no answer, no guess, and no hint of a gold check."""

    # The keys come first: a redraw takes the kernel's time and the browser's.
    _most_shown = 6
    _least_rest = 0.5
    _rest_factor = 8.0

    def __init__(
        self, session: Session, worker: Id | None, options: Options, *, panels: bool
    ) -> None:
        self.card = Card(session, worker, options)
        super().__init__(session, "dsw-annotator")
        self._pinned = self.card.worker
        self.card.observe(self._on_worker, "worker")
        if not panels:
            self._start()
            self.layout.display = "block"
            self.children = [self.card]
            return
        self._start(
            reliability=Reliability(self, compact=True),
            workers=Workers(self, lead=False),
            needs=Needs(self, blind=True),
        )
        side = ipywidgets.Box(list(self.panels.values()), _dom_classes=["dsw-side"])
        self.children = [self.card, side]

    def on_annotation(self, callback: Callable[[Annotation], object]) -> Any:
        """Call back with each answer that is given on this card, once it is saved."""
        return self.card.on_annotation(callback)

    def _on_worker(self, change: Any) -> None:
        self._pinned = change["new"]
        self._pacer.request()
