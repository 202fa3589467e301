"""The items behind one cell of a confusion matrix."""

from typing import TYPE_CHECKING

from ds_widget._base.ids import Id
from ds_widget._jupyter.panels.confusion import shown_cell
from ds_widget._jupyter.panels.markup import Node, button, cut, div, span
from ds_widget._jupyter.panels.panel import Panel
from ds_widget._jupyter.panels.snapshot import Snapshot
from ds_widget._jupyter.panels.words import count, sureness

if TYPE_CHECKING:
    from ds_widget._jupyter.panels.board import Board

_AT_ONCE = 30


class Cell(Panel):
    def __init__(self, board: "Board") -> None:
        super().__init__(board, "cell")
        self._listed: tuple[Id, ...] = ()  # the worker, the true class and the answer
        self._length = _AT_ONCE

    def draw(self, now: Snapshot) -> str | None:
        worker = now.subject
        cell = shown_cell(now) if worker and worker.assessed else None
        if worker is None or cell is None:
            self.heading("Items behind a cell")
            self.text.main = []
            return "Click a cell of a confusion matrix to list its items."
        if self._listed != (worker.id, *cell):
            self._listed, self._length = (worker.id, *cell), _AT_ONCE
        true, answer = cell
        items = now.overview.cell_items(worker.id, true, answer)
        hint = f"{count(len(items), 'item')} of class “{true}” that {worker.id} labelled “{answer}”"
        self.heading("Items behind a cell", hint=hint)
        first = items[: self._length]
        sure = now.overview.standing(first)["probability"]
        entries = [_entry(*pair, now) for pair in zip(first, sure, strict=True)]
        more = button("action", ("more",), "Show more") if len(items) > len(first) else None
        self.text.main = [div("list", *entries, more)]
        if items:
            return None
        return "No such item. The cell's estimate also allows for doubt about the true class."

    def on_more(self) -> None:
        self._length *= 2
        self.board._redraw(self)


def _entry(item: Id, sure: float, now: Snapshot) -> Node:
    return button(
        "entry",
        ("item", item),
        cut(item, "id"),
        cut(now.preview(item), "grow"),
        span("hint", sureness(sure), title="The probability of the consensus label"),
        pressed=item == now.focus.item,
    )
