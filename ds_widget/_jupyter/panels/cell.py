"""The items behind one cell of a confusion matrix."""

from ds_widget._base.ids import Id
from ds_widget._base.wording import count, sureness
from ds_widget._jupyter.panels.confusion import shown_cell
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.markup import Node, button, div, item_line, span, thumbnail
from ds_widget._jupyter.panels.mistakes import shown_mistake
from ds_widget._jupyter.panels.panel import Panel
from ds_widget._jupyter.panels.snapshot import Snapshot
from ds_widget._views.dashboard.queries import ItemResult

_AT_ONCE = 30


class CellPanel(Panel):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, "cell")
        self._listed: tuple[Id, ...] = ()  # the worker, the true class and the answer
        self._length = _AT_ONCE

    def draw(self, now: Snapshot) -> str | None:
        worker = now.subject
        find = shown_cell if now.kind.one_class else shown_mistake
        cell = find(now) if worker and worker.assessed else None
        if worker is None or cell is None:
            self.set_heading("Items behind a cell")
            self.text.main = []
            return "Click a cell of a worker's mistakes to list its items."
        if self._listed != (worker.id, *cell):
            self._listed, self._length = (worker.id, *cell), _AT_ONCE
        true, answer = cell
        items = now.queries.cell_items(worker.id, true, answer)
        which = f"of {now.terms.one} “{true}” that {worker.id} labelled “{answer}”"
        if not now.kind.one_class:
            which = f"on which {worker.id} {str(answer).replace('_', ' ')} “{true}”"
        hint = f"{count(len(items), 'item')} {which}"
        self.set_heading("Items behind a cell", hint=hint)
        first = items[: self._length]
        entries = [self._entry(item, now) for item in now.queries.results(first)]
        more = button("action", ("more",), "Show more") if len(items) > len(first) else None
        self.text.main = [div("list", *entries, more)]
        if items:
            return None
        doubt = " The cell's estimate also allows for doubt about the true class."
        return "No such item." + doubt * now.kind.one_class

    def on_more(self) -> None:
        self._length *= 2

    def _entry(self, item: ItemResult, now: Snapshot) -> Node:
        preview = self.context.preview(item.id)
        sure = span("hint", sureness(item.probability), title="The probability of its consensus")
        parts = thumbnail(preview), item_line(item.id, preview), sure if now.checked else None
        return button("entry", ("item", item.id), *parts, pressed=item.id == now.selection.item)
