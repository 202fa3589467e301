"""Each worker's precision and recall."""

import math

from ds_widget._base.wording import percent
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.crowd import NO_OVERLAP, Worker
from ds_widget._jupyter.panels.markup import span
from ds_widget._jupyter.panels.panel import Panel
from ds_widget._jupyter.panels.row_chart import Row, RowChart, Stroke
from ds_widget._jupyter.panels.snapshot import Snapshot

_APART = 0.21  # of a row: each bar is level with its line of text


class PrecisionPanel(Panel):
    view = "precision"

    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, "precision")
        self.rows = RowChart(self, "Precision above, recall below", height=38, stroke_width=7)
        self.set_content(self.rows.figure)

    def draw(self, now: Snapshot) -> str | None:
        hint = "Precision: how much of what they mark is right. Recall: how much they find."
        self.set_heading("Precision and recall", hint=hint)
        self.rows.show([_row(w, w.id == now.selection.worker) for w in now.shown])
        if any(worker.assessed for worker in now.shown):
            return None
        return now.why_no_workers or "This shows once workers have answered some of the same items."


def _row(worker: Worker, selected: bool) -> Row:
    rates = (
        {"precision": worker.figures["precision"], "recall": worker.figures["recall"]}
        if worker.assessed
        else {}
    )
    figures = [span("", span("hint", f"{n} "), span("value", percent(r))) for n, r in rates.items()]
    return Row(
        pick=("worker", worker.id),
        selected=selected,
        tooltip=f"{worker.id}: {worker.estimate()}",
        left=[worker.name()],
        right=figures or [span("hint", NO_OVERLAP)],
        strokes=[
            Stroke(0, rate, worker.colour, lift)
            for rate, lift in zip(rates.values(), (_APART, -_APART), strict=False)
            if not math.isnan(rate)
        ],
    )
