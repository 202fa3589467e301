"""Who rates harshly on a scale, and who leniently."""

import math

from ds_widget._base.wording import leaning
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.crowd import NO_OVERLAP, Worker
from ds_widget._jupyter.panels.markup import span
from ds_widget._jupyter.panels.panel import Panel
from ds_widget._jupyter.panels.row_chart import Row, RowChart, Stroke
from ds_widget._jupyter.panels.snapshot import Snapshot


class LeniencyPanel(Panel):
    view = "leniency"

    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, "leniency")
        self.rows = RowChart(self, "← harsh · steps · lenient →", height=34, stroke_width=12)
        self.set_content(self.rows.figure)

    def draw(self, now: Snapshot) -> str | None:
        hint = "How many steps each worker's ratings lie below or above the consensus, on average"
        self.set_heading("Harsh or lenient", hint=hint)
        rated = [worker for worker in now.shown if _is_rated(worker)]
        reach = max((abs(worker.figures["leniency"]) for worker in rated), default=0)
        self.rows.centre_on_zero(max(math.ceil(reach), 1))
        self.rows.show([_row(w, w.id == now.selection.worker) for w in now.shown], rule=0)
        if rated:
            return None
        return now.why_no_workers or "This shows once workers have rated some of the same items."


def _is_rated(worker: Worker) -> bool:
    return worker.assessed and not math.isnan(worker.figures["leniency"])


def _row(worker: Worker, selected: bool) -> Row:
    rated = _is_rated(worker)
    figures = [
        span("value", leaning(worker.figures["leniency"])),
        span("hint", f"{worker.figures['distance']:.1f} steps off"),
    ]
    return Row(
        pick=("worker", worker.id),
        selected=selected,
        tooltip=f"{worker.id}: {worker.estimate()}",
        left=[worker.name()],
        right=figures if rated else [span("hint", NO_OVERLAP)],
        strokes=[Stroke(0, worker.figures["leniency"], worker.colour)] if rated else [],
    )
