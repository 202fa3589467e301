"""What the classifier has gained from the labels so far, and whether more would help it."""

import bqplot as bq
import numpy as np

from ds_widget._base.wording import count, percent
from ds_widget._jupyter.panels import charts
from ds_widget._jupyter.panels.colours import INK, PALETTE
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.markup import Node, div
from ds_widget._jupyter.panels.panel import Panel
from ds_widget._jupyter.panels.snapshot import Snapshot
from ds_widget._kinds.kind import Kind
from ds_widget._model.tuning import TUNING
from ds_widget._views.dashboard.queries import Learnt

_GAIN = 0.015  # of accuracy from the last doubling, below which the curve has levelled off


class LearningPanel(Panel):
    @classmethod
    def suits(cls, kind: type[Kind]) -> bool:
        return kind.one_class

    def __init__(self, context: PanelContext, *, height: int = 220) -> None:
        super().__init__(context, "learning")
        scales = {"x": charts.linear(0, 1), "y": charts.linear(0, 1)}
        shared = {"scales": scales, "apply_clip": False}
        self.line = bq.Lines(colors=[PALETTE[0]], stroke_width=2, **shared)
        self.points = bq.Scatter(colors=[PALETTE[0]], default_size=40, **shared)
        self.connect_mark(self.points, self._describe)
        self.baseline = bq.Lines(colors=[INK], stroke_width=1, line_style="dashed", **shared)
        self._caption = bq.Label(
            text=np.array(["Always the commonest class"]),
            colors=[INK],
            default_size=11,
            font_weight="normal",
            align="end",
            y_offset=10,
            **shared,
        )
        self._spent = bq.Axis(
            scale=scales["x"], label="Labels spent", grid_lines="none", label_offset="32px"
        )
        self._accuracy = bq.Axis(scale=scales["y"], side="left", tick_format=".0%")
        marks = [self.baseline, self._caption, self.line, self.points]
        margins = {"top": 12, "bottom": 40, "left": 44, "right": 16}
        self.set_content(charts.figure(marks, [self._spent, self._accuracy], height, **margins))

    def draw(self, now: Snapshot) -> str | None:
        hint = "Accuracy on labelled items that the classifier has not learnt from"
        self.set_heading("Learning from content", hint=hint)
        learnt, n_blind = now.queries.content_prior()
        self.text.foot = []
        if n_blind:
            self.text.foot = [div("hint", f"{count(n_blind, 'item')} without features left out.")]
        if learnt is None or not len(learnt.curve.n_labels):
            return verdict(learnt)
        self.text.foot = [div("", verdict(learnt)), *self.text.foot]
        spent, accuracy, baseline = learnt.curve
        charts.count_up_to(self._spent, spent[-1], 5)
        low = max(np.floor(5 * min(accuracy.min(), baseline) - 0.4), 0) / 5
        charts.update(self._accuracy.scale, min=low)
        self._accuracy.tick_values = np.arange(low, 1.01, 0.1 if low > 0.5 else 0.2)
        for mark in (self.line, self.points):
            charts.plot(mark, np.column_stack([spent, accuracy]))
        end = self._spent.scale.max
        charts.plot(self.baseline, [(0, baseline), (end, baseline)])
        charts.plot(self._caption, [(end, baseline)])
        return None

    def _describe(self, at: int) -> list[Node]:
        after = f"after {count(int(self.points.x[at]), 'label')}"
        return [div("value", f"{percent(self.points.y[at])} held out"), div("", after)]


def verdict(learnt: Learnt | None) -> str:
    """Say whether the content helps, and whether it still gains from labels."""
    if learnt is None:
        return "The classifier is being trained."
    if not len(learnt.curve.n_labels):
        return f"The classifier starts once {TUNING.known_answers} items have a label."
    if not learnt.tells:
        return "So far the content tells nothing about the class, so it changes nothing."
    accuracy = learnt.curve.accuracy
    gain = accuracy[-1] - accuracy[-2:][0]
    trend = "It has levelled off: more labels add little to it."
    if accuracy[-1] < learnt.curve.baseline + _GAIN:
        trend = "It ranks the items, but does not beat the commonest class yet."
    elif gain >= _GAIN:
        trend = f"The last doubling of the labels added {count(round(100 * gain), 'point')}."
    use = "counts in the consensus" if learnt.counts else "orders the queue"
    share = percent(accuracy[-1])
    return f"The content helps: it predicts {share} of the labels, and {use}. {trend}"
