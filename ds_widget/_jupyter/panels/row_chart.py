"""A list whose rows can be clicked, with a chart of shares down its middle."""

from collections.abc import Sequence
from dataclasses import dataclass

import bqplot as bq

from ds_widget._jupyter.panels import charts
from ds_widget._jupyter.panels.colours import INK, PAPER
from ds_widget._jupyter.panels.markup import Node, button, div
from ds_widget._jupyter.panels.panel import Panel

_AXIS = 34  # pixels


@dataclass(frozen=True)
class Row:
    """One line: text on both sides, and between them a `stroke` (from, to) and a `dot`."""

    pick: tuple[object, ...] | None
    selected: bool
    tooltip: str
    left: Sequence[Node | None]
    right: Sequence[Node | None]
    colour: str
    stroke: tuple[float, float] | None
    dot: float | None = None


class RowChart:
    """A panel's list of rows. Their text is HTML: SVG can neither shorten it nor take the focus."""

    def __init__(self, panel: Panel, axis_title: str, *, height: int, opacity: float) -> None:
        self._text, self._height = panel.text, height
        panel.add_class("dsw-rows")
        scales = {"x": charts.linear(0, 1), "y": charts.linear(-1, 0)}
        plain = {"scales": scales, "apply_clip": False}
        self.strokes = bq.Lines(stroke_width=6, opacities=[opacity], **plain)
        self.dots = bq.Scatter(default_size=90, stroke=PAPER, **plain)
        self._rule = bq.Lines(colors=[INK], stroke_width=1, opacities=[0.7], **plain)
        axis = bq.Axis(
            scale=scales["x"], label=axis_title, tick_values=[0, 0.5, 1], tick_format=".0%"
        )
        axis.label_offset = "29px"
        marks = [self.strokes, self.dots, self._rule]
        self.figure = charts.figure(marks, [axis], height + _AXIS, bottom=_AXIS, left=14, right=10)

    def show(self, rows: Sequence[Row], *, rule: float | None = None) -> None:
        """Draw the rows, with an upright line at `rule`."""
        self._text.main = [div("", *map(_text, rows), style=f"--dsw-height: {self._height}px")]
        depth = max(len(rows), 1)
        self.figure.layout.min_height = f"{depth * self._height + _AXIS}px"
        self.strokes.scales["y"].min = -depth
        placed = [(-place - 0.5, row) for place, row in enumerate(rows)]
        drawn = [(row.stroke, y, row.colour) for y, row in placed if row.stroke]
        colours = [colour for _, _, colour in drawn]
        charts.plot(self.strokes, [[(x, y) for x in ends] for ends, y, _ in drawn], colours)
        charts.plot(self.dots, [(row.dot, y) for y, row in placed if row.dot is not None], colours)
        charts.plot(self._rule, [] if rule is None else [(rule, 0), (rule, -depth)])


def _text(row: Row) -> Node:
    sides = div("", *row.left), div("", *row.right)
    if row.pick is None:
        return div("row", *sides, title=row.tooltip)
    return button("row", row.pick, *sides, pressed=row.selected, title=row.tooltip)
