"""Hosts the table of items in a Jupyter widget."""

from collections.abc import Iterable
from typing import Any

import anywidget
import traitlets

from ds_widget._base.ids import Id
from ds_widget._jupyter.card import STATIC, Card, worker_or_hub_user
from ds_widget._jupyter.lifetime import close_on_rerun
from ds_widget._jupyter.placeholder import display_with_placeholder
from ds_widget._jupyter.signed_in import AsksWho
from ds_widget._state.session import Session
from ds_widget._views.card.options import read_options
from ds_widget._views.table.controller import ShownCard, TableController


class ItemTable(anywidget.AnyWidget, AsksWho):
    """Passes messages between the page and a `TableController`."""

    _esm = (STATIC / "table.js").read_text(encoding="utf-8")
    _css = (STATIC / "table.css").read_text(encoding="utf-8")

    # It stays in the kernel: the page needs to know only of the rows that it shows.
    selection = traitlets.Any(help="The ids of the selected items, as a list.")
    worker = traitlets.Any(None, allow_none=True, help="Whose answers the table saves.")
    project: Any  # the `Project` that made this widget

    def __init__(
        self, session: Session, worker: Id | None, columns: str | Iterable[str] | None
    ) -> None:
        def open_card(on_items: Session, worker: Id) -> ShownCard:
            card = Card(on_items, worker, read_options(session, options.given_columns))
            return ShownCard(card.model_id, card.close)

        given, options = worker is not None, read_options(session, columns)
        worker = worker_or_hub_user(worker)
        super().__init__()
        self._controller = TableController(
            session,
            worker,
            options,
            self.send,
            open_card=open_card,
            on_selection=lambda ids: self.set_trait("selection", ids),
        )
        self.selection, self.worker = [], worker
        self.observe(
            lambda change: self._controller.set_worker(worker_or_hub_user(change.new)), "worker"
        )
        if not given:
            self.ask_who()
        self.on_msg(lambda _, request, buffers: self._controller.receive(request))
        close_on_rerun(self)

    def close(self) -> None:
        """Stop following the project. The project stays open."""
        if self.comm is not None and hasattr(self, "_controller"):
            self._controller.close()
            self.layout.close()
        super().close()

    def _ipython_display_(self) -> None:
        display_with_placeholder(self, "Run this cell again to see the table of items.")

    @traitlets.validate("selection")
    def _select(self, proposal: dict[str, Any]) -> list[Id]:
        # An observer would miss `selection += [...]`, which changes the old list too.
        return self._controller.select(proposal["value"])
