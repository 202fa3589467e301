"""One item, with everyone's answers."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from ds_widget._base.ids import Id
from ds_widget._jupyter.content import item_view
from ds_widget._jupyter.panels.colours import STATUS
from ds_widget._jupyter.panels.crowd import Worker
from ds_widget._jupyter.panels.markup import Node, button, cut, div, span, swatch
from ds_widget._jupyter.panels.panel import Panel, close_all
from ds_widget._jupyter.panels.snapshot import Snapshot
from ds_widget._jupyter.panels.words import percent, sureness

if TYPE_CHECKING:
    from ds_widget._jupyter.panels.board import Board

_MOST_ANSWERS = 100


class Item(Panel):
    def __init__(self, board: "Board") -> None:
        super().__init__(board, "item")
        self._item: Id | None = None

    def draw(self, now: Snapshot) -> str | None:
        item = now.focus.item
        if item != self._item:
            old = self.children[1:]
            self.hold(*([] if item is None else [item_view(self.board.session, item)]))
            self._item = item
            close_all(*old)
        if item is None:
            self.heading("Item")
            self.text.main = []
            return "Click an item in a list to read it, with everyone's answers."
        standing = next(now.overview.standing([item]).itertuples())
        status = span("inline", swatch(STATUS[standing.status]), standing.status)
        self.heading(span("inline", "Item", cut(item)), status)
        answers = list(now.overview.answers(item).itertuples())
        first = answers[:_MOST_ANSWERS]
        workers = {worker.id: worker for worker in now.workers([a.worker for a in first])}
        entries = [_entry(a, workers[a.worker], now) for a in first if a.worker in workers]
        rest = len(answers) - len(first)
        self.text.main = [
            div("note", _verdict(standing)),
            div("list", *entries, div("hint", f"And {rest:,} more.") if rest else None),
        ]
        return None


def _verdict(standing: Any) -> str:
    if standing.status == "unlabelled":
        return "No answer counts yet."
    if standing.status == "gold":
        return f"Gold: {standing.label}"
    tie = ", tied with another class" if standing.tie else ""
    return f"Consensus: {standing.label} ({sureness(standing.probability)}{tie})"


def _entry(answer: Any, worker: Worker, now: Snapshot) -> Node:
    return button(
        "entry",
        ("worker", worker.id),
        div("cut grow", worker.name()),
        cut(answer.label, "answer"),
        span(
            "hint trust", f"{percent(worker.accuracy)} accurate" if worker.assessed else "unrated"
        ),
        None if pd.isna(answer.note) else div("hint below", f"“{answer.note}”", dir="auto"),
        pressed=worker.id == now.focus.worker,
        title=worker.estimate(),
    )
