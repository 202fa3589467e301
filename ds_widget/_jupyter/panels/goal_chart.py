"""The accuracy that an audit has shown against the items checked, and what more would take."""

from collections.abc import Mapping

import bqplot as bq
import numpy as np

from ds_widget._jupyter.panels import charts
from ds_widget._jupyter.panels.colours import INK, PALETTE
from ds_widget._model.audit.quality import exactly


class GoalChart:
    def __init__(self) -> None:
        scales = {"x": charts.linear(0, 1), "y": charts.linear(0, 1)}
        shared = {"scales": scales, "apply_clip": False}
        self.shown = bq.Lines(colors=[PALETTE[0]], stroke_width=2, scales=scales)
        self.ahead = bq.Lines(
            colors=[PALETTE[0]], stroke_width=1, line_style="dashed", scales=scales
        )
        self._goal = bq.Lines(colors=[INK], stroke_width=1, opacities=[0.6], **shared)
        self._points = bq.Scatter(colors=[PALETTE[0]], default_size=40, **shared)
        self._names = bq.Label(
            colors=[INK], default_size=11, font_weight="normal", x_offset=7, y_offset=9, **shared
        )
        self._checked = bq.Axis(
            scale=scales["x"], label="Items checked", grid_lines="none", label_offset="32px"
        )
        self._accuracy = bq.Axis(
            scale=scales["y"], side="left", tick_format=".0%", label="Shown", label_offset="42px"
        )
        marks = [self._goal, self.shown, self.ahead, self._points, self._names]
        axes = [self._checked, self._accuracy]
        self.figure = charts.figure(marks, axes, 240, top=12, bottom=40, left=56, right=40)

    def show(self, past: Mapping[int, float], forecast: Mapping[float, int], goal: float) -> None:
        """Draw the bound by the items checked, and the further checks that some goals take."""
        curve = sorted(past.items())
        n_checked, bound = curve[-1]
        ahead = sorted((n_checked + n, each) for each, n in forecast.items())
        charts.count_up_to(self._checked, max([n_checked, *(n for n, _ in ahead)]), 5)
        # The first checks show next to nothing, and would leave no room for the last few points.
        low = max(np.floor(10 * min(bound, goal) - 1) / 10, 0)
        charts.update(self._accuracy.scale, min=low)
        self._accuracy.tick_values = np.arange(1, low - 0.01, -0.05 if low >= 0.7 else -0.2)
        charts.plot(self.shown, curve if len(curve) > 1 else [])
        charts.plot(self.ahead, [curve[-1], *ahead] if ahead else [])
        charts.plot(self._goal, [(0, goal), (self._checked.scale.max, goal)])
        charts.plot(self._points, [curve[-1], *ahead])
        names = np.array(["Now", *(exactly(each) for _, each in ahead)])
        charts.plot(self._names, [curve[-1], *ahead], text=names)
