"""The headline figures, and the items by status."""

import io
from itertools import accumulate, pairwise

import bqplot as bq
import pandas as pd

from ds_widget._base.wording import UNKNOWN, count, percent
from ds_widget._io.writers import write_csv
from ds_widget._jupyter.panels import charts
from ds_widget._jupyter.panels.colours import STATUS
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.markup import Node, button, div, span, swatch
from ds_widget._jupyter.panels.panel import Panel
from ds_widget._jupyter.panels.snapshot import Snapshot
from ds_widget._operations.exporting import table_of


class SummaryPanel(Panel):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, "summary")
        self.add_class("dsw-wide")
        scales = {"x": charts.linear(0, 1), "y": charts.linear(-1, 1)}
        self._bar = bq.Lines(scales=scales, stroke_width=12)
        self._parts: list[tuple[str, float]] = []
        self.connect_mark(self._bar, self._describe)
        self.set_content(charts.figure([self._bar], [], 12))

    def draw(self, now: Snapshot) -> str | None:
        download = button("action", ("download",), "Download consensus", title="As a CSV file")
        self.set_heading("Progress", download)
        progress = now.progress
        self.text.top = [div("figures", *_figures(now))]
        self._parts = [(status, progress[status]) for status in STATUS if progress[status]]
        edges = accumulate((number / progress["items"] for _, number in self._parts), initial=0)
        strokes = [[(left, 0), (right, 0)] for left, right in pairwise(edges)]
        charts.plot(self._bar, strokes, [STATUS[status] for status, _ in self._parts])
        key = [
            span("inline", swatch(colour), f"{progress[status]:,.0f} {status}")
            for status, colour in STATUS.items()
        ]
        self.text.foot = [div("wrap key", *key)]
        return None if progress["items"] else "The project has no items. Add some with add_items()."

    def on_download(self) -> None:
        file = io.BytesIO()
        write_csv(table_of(self.context.session, "consensus"), file)
        self.send_file("consensus.csv", file.getvalue())

    def _describe(self, part: int) -> list[Node]:
        status, number = self._parts[part]
        return [f"{status.capitalize()}: {count(number, 'item')}"]


def _figures(now: Snapshot) -> list[Node]:
    progress, alpha = now.progress, now.queries.alpha()
    settled = progress["done"] + progress["gold"]
    # Without overlap, the model's accuracy would be its prior and no more.
    accuracy = percent(progress["expected_accuracy"]) if now.any_assessed else UNKNOWN
    figures = [
        (f"{settled:,.0f}", f"of {count(progress['items'], 'item')} settled", "Done or gold"),
        (
            f"{progress['annotations']:,.0f}",
            f"labels by {count(len(now.crowd), 'worker')}",
            "Each worker's latest answer on an item",
        ),
        (
            accuracy,
            "expected accuracy",
            "The share of the consensus that the model expects to be right. "
            "It needs items that several workers have labelled.",
        ),
        (
            UNKNOWN if pd.isna(alpha) else f"{alpha:.2f}",
            "agreement (alpha)",
            "Krippendorff's alpha: 1 is full agreement, and 0 is chance",
        ),
        (
            f"{progress['labels_needed']:,.0f}",
            "labels still needed",
            "An estimate, to meet the policy with workers like these",
        ),
        (
            f"{progress['labels_saved']:,.0f}",
            "labels saved",
            "Against giving each item the policy's maximum",
        ),
    ]
    return [
        div("", div("number", number), div("hint", caption), title=tooltip)
        for number, caption, tooltip in figures
    ]
