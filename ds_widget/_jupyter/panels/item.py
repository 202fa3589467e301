"""One item, with everyone's answers."""

from ds_widget._base.records import Annotation
from ds_widget._base.wording import sureness
from ds_widget._jupyter.content import item_view
from ds_widget._jupyter.panels.colours import STATUS
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.crowd import Worker
from ds_widget._jupyter.panels.markup import Node, button, cut, div, span, swatch
from ds_widget._jupyter.panels.panel import Panel, close_all
from ds_widget._jupyter.panels.snapshot import Snapshot
from ds_widget._views.dashboard.queries import ItemResult

_MOST_ANSWERS = 100


class ItemPanel(Panel):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, "item")
        self._shown: object = None  # the item, its edition and its columns

    def draw(self, now: Snapshot) -> str | None:
        shown = now.queries.edition(now.selection.item)
        item = None if shown is None else shown[0]
        if (view := (shown, now.queries.session.project.state.shown_columns)) != self._shown:
            old = self.children[1:]
            self.set_content(*([] if item is None else [item_view(now.queries.session, item)]))
            self._shown = view
            close_all(*old)
        if item is None:
            self.set_heading("Item")
            self.text.main = []
            return "Click an item in a list to read it, with everyone's answers."
        result = now.queries.results([item])[0]
        status = span("inline", swatch(STATUS[result.status]), result.status)
        self.set_heading(span("inline", "Item", cut(item)), status)
        answers = now.queries.answers(item)
        first = answers[:_MOST_ANSWERS]
        entries = [_entry(a, worker, now) for a in first if (worker := now.worker(a.worker))]
        rest = len(answers) - len(first)
        self.text.main = [
            div("note", _verdict(result, now), _doubts(result, now)),
            div("list", *entries, div("hint", f"And {rest:,} more.") if rest else None),
        ]
        return None


def _verdict(result: ItemResult, now: Snapshot) -> str:
    if result.status == "unlabelled":
        return "No answer counts yet."
    if result.status == "gold":
        return f"Gold: {result.label}"
    tie = f", tied with another {now.terms.one}" if result.tie and now.kind.one_class else ""
    sure = f" ({sureness(result.probability)})" if now.checked else ""
    return f"Consensus: {result.label}{sure}{tie}"


def _doubts(result: ItemResult, now: Snapshot) -> Node | None:
    known = now.checked and result.status not in ("unlabelled", "gold")
    details = now.queries.details(result.id) if known else []
    return div("wrap key", *(span("hint", text) for text in details)) if details else None


def _entry(answer: Annotation, worker: Worker, now: Snapshot) -> Node:
    return button(
        "entry",
        ("worker", worker.id),
        div("cut grow", worker.name()),
        span("answer", now.queries.in_words(answer.label, answer.item_id), dir="auto"),
        span("hint trust", worker.rating() if worker.assessed else "unrated"),
        None if answer.note is None else div("hint below", f"“{answer.note}”", dir="auto"),
        pressed=worker.id == now.selection.worker,
        title=worker.estimate(),
    )
