"""One worker's confusion matrix."""

import numpy as np

from ds_widget._base.ids import Id
from ds_widget._base.wording import count, percent
from ds_widget._jupyter.panels.charts import Numbers
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.heat_map import HeatMap
from ds_widget._jupyter.panels.markup import Node, div, pager, span
from ds_widget._jupyter.panels.panel import Panel
from ds_widget._jupyter.panels.snapshot import Snapshot

MOST_CLASSES = 10
MOST_STEPS = 11  # as in 0 to 10


class ConfusionPanel(Panel):
    view = "confusion"

    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, "confusion")
        self._page = 0
        self._worker: Id | None = None
        self._classes: list[Id] = []
        self._shares = self._counts = np.empty((0, 0))
        self.heat = HeatMap(self, ("True class", "Answer"), self._describe, self._pick)
        self.set_content(self.heat.figure)

    def draw(self, now: Snapshot) -> str | None:
        worker = now.subject
        if worker is None or not worker.assessed:
            self.set_heading(span("inline", "Confusion", worker and worker.name()))
            return worker.estimate() if worker else now.why_no_workers
        shares, counts = (table.to_numpy() for table in now.confusion)
        classes = now.confusion[0].index.tolist()
        if len(classes) < 2:
            return "A confusion matrix needs two classes."
        pages = step_pages(len(classes)) if now.kind.ordered else class_pages(counts)
        self._page = self._page % len(pages) if worker.id == self._worker else 0
        self._worker, page = worker.id, pages[self._page]
        self._classes = [classes[code] for code in page]
        # A row without items would show the model's prior, which says nothing of this worker.
        seen = np.where(counts.any(axis=1, keepdims=True), shares, np.nan)
        self._shares, self._counts = seen[np.ix_(page, page)], counts[np.ix_(page, page)]
        hint = f"How they answer each true {now.terms.one}, in percent. Click a cell"
        hint += ", or another worker." if now.selection.worker is None else " for its items."
        if len(pages) > 1:
            hint += f" {len(page)} of {len(classes)} {now.terms.many}"
            hint += "." if now.kind.ordered else ", the most confused first."
        self.set_heading(
            span("inline", "Confusion", worker.name()),
            pager(self._page, len(pages), now.terms.many),
            hint=hint,
        )
        cell = shown_cell(now)
        inside = cell is not None and set(cell) <= set(self._classes)
        selected = [tuple(map(self._classes.index, cell))] if cell and inside else []
        self.heat.set_row_title(f"True {now.terms.one}")
        self.heat.show(self._shares, self._classes, self._classes, selected)
        return None

    def on_page(self, step: int) -> None:
        self._page += step

    def _describe(self, row: int, column: int) -> list[Node]:
        share, items = self._shares[row, column], count(self._counts[row, column], "item")
        amount = "No items of this class yet" if np.isnan(share) else f"{percent(share)} · {items}"
        return [
            div("", f"True class: {self._classes[row]}"),
            div("", f"Answer: {self._classes[column]}"),
            div("value", amount),
        ]

    def _pick(self, row: int, column: int) -> None:
        cell = self._classes[row], self._classes[column]
        self.context.select("selected_worker", self._worker)
        self.context.select("selected_cell", cell)


def shown_cell(now: Snapshot) -> tuple[Id, Id] | None:
    """Return the selected cell; until there is one, the subject's most frequent mistake."""
    counts = now.confusion[1]
    classes = counts.index.tolist()
    if now.selection.cell is not None and set(now.selection.cell) <= set(classes):
        return now.selection.cell
    mistakes = _mistakes(counts.to_numpy())
    return (classes[mistakes[0][0]], classes[mistakes[0][1]]) if mistakes else None


def class_pages(counts: Numbers) -> list[list[int]]:
    """Split the classes into pages that can be read, so that every mistake is on one of them.

    A page takes pairs of classes that were confused, the most frequent first.
    """
    if len(counts) <= MOST_CLASSES:
        return [list(range(len(counts)))]
    pages: list[set[int]] = []
    on_pages: list[set[int]] = [set() for _ in counts]
    by_use = np.argsort(-counts.sum(axis=1), kind="stable").tolist()
    for true, given in [*_mistakes(counts), *zip(by_use, by_use, strict=True)]:
        if not on_pages[true] & on_pages[given]:
            if not pages or len(pages[-1] | {true, given}) > MOST_CLASSES:
                pages.append(set())
            for code in (true, given):
                pages[-1].add(code)
                on_pages[code].add(len(pages) - 1)
    if len(pages[-1]) == 1:  # bqplot cannot draw a single row
        pages[-1].add(min(pages[0] - pages[-1]))
    return [sorted(page) for page in pages]


def step_pages(n_steps: int) -> list[list[int]]:
    """Return runs of a scale's steps. They overlap, so that every near miss is on a page."""
    last = max(n_steps - MOST_STEPS, 0)
    starts = [*range(0, last, MOST_STEPS // 2), last]
    return [list(range(start, min(start + MOST_STEPS, n_steps))) for start in starts]


def _mistakes(counts: Numbers) -> list[tuple[int, int]]:
    true, given = np.nonzero(counts * (1 - np.eye(len(counts))))
    order = np.argsort(-counts[true, given], kind="stable")
    return list(zip(true[order].tolist(), given[order].tolist(), strict=True))
