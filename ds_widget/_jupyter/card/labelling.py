"""A worker's card."""

import os
from collections.abc import Callable
from typing import Any, TypeVar

import traitlets

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id, as_id, spelling
from ds_widget._base.records import Annotation
from ds_widget._jupyter.card.options import Options
from ds_widget._jupyter.card.screen import Screen
from ds_widget._serving.backend import CardBackend, Receipt
from ds_widget._serving.labelling import LabellingBackend
from ds_widget._state.session import Session

Callback = TypeVar("Callback", bound=Callable[[Annotation], object])


class Card(Screen):
    """Shows the item that most needs this worker's answer, with a button and a key for each class.

    Without a `worker` it takes the JupyterHub user, or asks for a name.
    """

    worker = traitlets.Any(None, allow_none=True, help="Whose answers the card saves.")

    def __init__(self, session: Session, worker: Id | None, options: Options) -> None:
        if worker is None:
            worker = os.environ.get("JUPYTERHUB_USER") or None
        station = CardBackend(session) if worker is None else LabellingBackend(session, worker)
        self._callbacks: list[Callable[[Annotation], object]] = []
        super().__init__(station, options, review=False, may_rename=worker is None)
        self.worker = station.worker
        self.observe(self._on_worker, "worker")

    def on_annotation(self, callback: Callback) -> Callback:
        """Call back with each answer that is given on this card, once it is saved."""
        if not callable(callback):
            raise InputError(f"The callback is {callback!r}. Give a function of an annotation.")
        self._callbacks.append(callback)
        return callback

    @traitlets.validate("worker")
    def _check_worker(self, proposal: Any) -> Id | None:
        return None if proposal["value"] is None else as_id(proposal["value"], "worker")

    def _on_worker(self, change: Any) -> None:
        worker = change["new"]
        self._seat(
            CardBackend(self._station.session)
            if worker is None
            else LabellingBackend(self._station.session, worker)
        )

    def _introduce(self, name: str) -> None:
        # "Ann" on Tuesday is Monday's "ann", and not a second opinion.
        name, known = " ".join(name.split()), self._station.workers()
        alike = (worker for worker in known if spelling(worker) == spelling(name))
        self.worker = name if name in known else next(alike, name)

    def _saved(self, receipt: Receipt) -> None:
        if receipt.annotation is None:
            return
        for callback in list(self._callbacks):
            try:
                callback(receipt.annotation)
            except Exception as error:
                failure = f"{type(error).__name__}: {error}"
                self.send({"notice": f"The answer was saved, but on_annotation raised {failure}"})
