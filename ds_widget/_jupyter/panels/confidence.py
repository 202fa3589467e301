"""How likely more answers are to keep each item's label, against the policy's target."""

import bqplot as bq
import numpy as np

from ds_widget._base.wording import count, percent
from ds_widget._jupyter.panels import charts
from ds_widget._jupyter.panels.colours import INK, STATUS
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.markup import Node, div, status_key
from ds_widget._jupyter.panels.panel import Panel
from ds_widget._jupyter.panels.snapshot import Snapshot

_BINS = 20
_STACK = ["done", "open", "contested"]


class ConfidencePanel(Panel):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, "confidence")
        across, up = charts.linear(0, 1), charts.linear(0, 1)
        self.bars = bq.Bars(
            x=(np.arange(_BINS) + 0.5) / _BINS,
            y=np.zeros((len(_STACK), _BINS)),
            colors=[STATUS[status] for status in _STACK],
            scales={"x": across, "y": up},
        )
        self.connect_mark(self.bars, self._describe)
        overlay = {"scales": {"x": across, "y": charts.linear(0, 1)}, "apply_clip": False}
        self.target = bq.Lines(colors=[INK], stroke_width=1, **overlay)
        self._caption = bq.Label(
            y=[1.04], colors=[INK], default_size=11, font_weight="normal", **overlay
        )
        self._items = bq.Axis(scale=up, side="left", label="Items", label_offset="40px")
        self._sureness = bq.Axis(
            scale=across,
            tick_values=np.linspace(0, 1, 6),
            tick_format=".0%",
            grid_lines="none",
            label_offset="32px",
        )
        marks, axes = [self.bars, self.target, self._caption], [self._sureness, self._items]
        chart = charts.figure(marks, axes, 220, top=20, bottom=40, left=52, right=16)
        self.text.foot = [status_key(_STACK)]
        self.set_content(chart)

    def draw(self, now: Snapshot) -> str | None:
        hint = "Labelled items that are not gold. A settled label may still be wrong."
        self.set_heading("How settled", hint=hint)
        kept = now.kind.results.target_of(now.policy)
        self._sureness.label = f"Chance that more answers would keep {kept}"
        counts = now.queries.confidence(_BINS).loc[_STACK].to_numpy()
        charts.update(self.bars, y=charts.numbers(counts))
        charts.count_up_to(self._items, counts.sum(axis=0).max(), 4)
        target = now.policy.target
        charts.plot(self.target, [(target, 0), (target, 1.06)])
        charts.update(
            self._caption,
            x=charts.numbers([target]),
            text=np.array([f"Target {percent(target)}"]),
            align="end" if target > 0.3 else "start",
            x_offset=-5 if target > 0.3 else 5,
        )
        if not counts.any():
            return "This fills in as items get labels."
        return None if now.checked else "Too few answers have been checked to say how settled."

    def _describe(self, at: int) -> list[Node]:
        lines = [
            div("", count(number, f"{status} item"))
            for status, number in zip(_STACK, self.bars.y[:, at], strict=True)
            if number
        ]
        return [div("value", f"{at / _BINS:.0%} to {(at + 1) / _BINS:.0%} settled"), *lines]
