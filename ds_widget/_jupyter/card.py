"""Hosts the card in a Jupyter widget, for labelling and for review."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import anywidget
import traitlets

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id, as_id
from ds_widget._base.records import Annotation
from ds_widget._jupyter.lifetime import close_on_rerun
from ds_widget._jupyter.placeholder import display_with_placeholder
from ds_widget._jupyter.rendering import WidgetRenderer
from ds_widget._jupyter.signed_in import AsksWho, hub_user
from ds_widget._state.session import Session
from ds_widget._views.card.controller import CardController
from ds_widget._views.card.options import CardOptions
from ds_widget._work.labelling.backend import backend_for
from ds_widget._work.labelling.card_backend import CardBackend

STATIC = Path(__file__).with_name("static")
CardCallback = TypeVar("CardCallback", bound=Callable[[Annotation], object])


def worker_or_hub_user(worker: Id | None) -> Id | None:
    return hub_user() if worker is None else as_id(worker, "worker")


class CardWidget(anywidget.AnyWidget):
    """Passes messages between the browser and a `CardController`."""

    _esm = (STATIC / "card.js").read_text(encoding="utf-8")
    _css = (STATIC / "card.css").read_text(encoding="utf-8")

    progress = traitlets.Dict(read_only=True, help="Counts of what is done and what remains.")
    project: Any  # the `Project` that made this widget

    def __init__(
        self,
        backend: CardBackend,
        options: CardOptions,
        on_name: Callable[[Id], object] | None = None,
    ) -> None:
        super().__init__()
        self._renderer = WidgetRenderer(options.render, options.markup) if options.render else None
        self._controller = CardController(
            backend,
            options,
            self.send,
            on_progress=lambda counts: self.set_trait("progress", counts),
            on_name=on_name,
            renderer=self._renderer,
        )
        self.on_msg(lambda _, request, buffers: self._controller.receive(request))
        close_on_rerun(self)

    def _ipython_display_(self) -> None:
        backend = self._controller.backend
        doing = "review" if backend.is_review else "audit" if backend.is_audit else "label"
        hint = (
            f"Run this cell again to {doing}. The answers are in the project, not in this notebook."
        )
        display_with_placeholder(self, hint)

    def close(self) -> None:
        """Stop following the project and give up the claimed items. The project stays open."""
        if self.comm is not None and hasattr(self, "_controller"):
            self._controller.close()
            if self._renderer:
                self._renderer.keep(())
            self.layout.close()
        super().close()


class Card(CardWidget, AsksWho):
    """A worker's card. Without a `worker` it takes the JupyterHub user, or asks for a name."""

    worker = traitlets.Any(None, allow_none=True, help="Whose answers the card saves.")

    def __init__(self, session: Session, worker: Id | None, options: CardOptions) -> None:
        given, worker = worker is not None, worker_or_hub_user(worker)
        on_name = None if given else (lambda name: self.set_trait("worker", name))
        super().__init__(backend_for(session, worker), options, on_name)
        self.worker = worker
        self.observe(lambda change: self._controller.set_worker(change["new"]), "worker")
        if not given:
            self.ask_who()

    def on_annotation(self, callback: CardCallback) -> CardCallback:
        """Call back with each answer that is given on this card, once it is saved."""
        if not callable(callback):
            raise InputError(f"The callback is {callback!r}. Give a function of an annotation.")
        self._controller.on_annotation.append(callback)
        return callback

    @traitlets.validate("worker")
    def _check_worker(self, proposal: dict[str, object]) -> Id | None:
        return None if proposal["value"] is None else as_id(proposal["value"], "worker")
