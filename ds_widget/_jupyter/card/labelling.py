"""A worker's card."""

import os
from collections.abc import Callable
from typing import Any, TypeVar

import traitlets

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id, as_id, spelling
from ds_widget._base.records import Annotation
from ds_widget._jupyter.card.options import read_options
from ds_widget._jupyter.card.screen import Screen
from ds_widget._operations.project import ProjectBase
from ds_widget._serving.backend import CardBackend, Receipt
from ds_widget._serving.labelling import LabellingBackend

Callback = TypeVar("Callback", bound=Callable[[Annotation], object])


class Card(Screen):
    """Shows the item that most needs this worker's answer, with a button and a key for each class.

    Without a `worker` it takes the JupyterHub user, or asks for a name. The options:

    - `columns`: which columns of a row to show, in order.
    - `render`: a function from an item's content to anything that IPython can display.
    - `markup`: how to read text: "text", "markdown" or "html".
    - `keys`: a mapping from class to key, or the keys in the order of the classes.
    - `show_answers`: show others' answers and the model's guess, at the cost of independence.
    """

    worker = traitlets.Any(None, allow_none=True, help="Whose answers the card saves.")

    def __init__(self, project: ProjectBase, worker: Id | None = None, **options: Any) -> None:
        if worker is None:
            worker = os.environ.get("JUPYTERHUB_USER") or None
        station = CardBackend(project) if worker is None else LabellingBackend(project, worker)
        checked = read_options(station, **options)
        self._callbacks: list[Callable[[Annotation], object]] = []
        super().__init__(station, checked, review=False, may_rename=worker is None)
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
            CardBackend(self.project) if worker is None else LabellingBackend(self.project, worker)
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
