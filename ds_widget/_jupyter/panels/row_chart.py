"""A list whose rows can be clicked, with a chart down its middle."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import bqplot as bq

from ds_widget._jupyter.panels import charts
from ds_widget._jupyter.panels.colours import INK, PAPER
from ds_widget._jupyter.panels.markup import Node, button, div
from ds_widget._jupyter.panels.panel import Panel

_AXIS = 38  # pixels
_MARGINS = {"left": 14, "right": 10, "bottom": _AXIS}


class Stroke(NamedTuple):
    start: float
    end: float
    colour: str
    lift: float = 0  # from the middle of the row, in rows


@dataclass(frozen=True)
class Row:
    """One line: text on both sides, and between them strokes and a dot in the first's colour."""

    tooltip: str
    left: Sequence[Node | None]
    right: Sequence[Node | None]
    strokes: Sequence[Stroke]
    dot: float | None = None
    pick: tuple[object, ...] | None = None
    selected: bool = False


class RowChart:
    """A panel's rows. Their text is HTML: SVG can neither shorten it nor take the focus."""

    def __init__(
        self, panel: Panel, title: str, *, height: int, stroke_width: int = 6, opacity: float = 1
    ) -> None:
        self._text, self._height = panel.text, height
        panel.add_class("dsw-rows")
        scales = {"x": charts.linear(0, 1), "y": charts.linear(-1, 0)}
        plain = {"scales": scales, "apply_clip": False}
        self.strokes = bq.Lines(stroke_width=stroke_width, opacities=[opacity], **plain)
        self.dots = bq.Scatter(default_size=90, stroke=PAPER, **plain)
        self._rule = bq.Lines(colors=[INK], stroke_width=1, opacities=[0.7], **plain)
        self._axis = bq.Axis(
            scale=scales["x"], label=title, tick_values=[0, 0.5, 1], tick_format=".0%"
        )
        self._axis.label_offset = "29px"
        marks = [self.strokes, self.dots, self._rule]
        self.figure = charts.figure(marks, [self._axis], height + _AXIS, **_MARGINS)

    def set_title(self, title: str) -> None:
        self._axis.label = title

    def centre_on_zero(self, reach: int) -> None:
        """Let the axis run from -`reach` to `reach`, in place of shares."""
        charts.update(self._axis.scale, min=-reach, max=reach)
        charts.update(self._axis, tick_values=[-reach, 0, reach], tick_format="d")

    def show(
        self, rows: Sequence[Row], *, rule: float | None = None, largest: int | None = None
    ) -> None:
        """Draw the rows, with an upright line at `rule`: as shares, or as counts to `largest`."""
        # With no share to draw, the text takes the chart's room.
        kind = "text-only" if largest is None and not any(row.strokes for row in rows) else ""
        self._text.main = [div(kind, *map(_text, rows), style=f"--dsw-height: {self._height}px")]
        depth = max(len(rows), 1)
        charts.set_size(self.figure, depth * self._height + _AXIS, **_MARGINS)
        self.strokes.scales["y"].min = -depth
        if largest is not None:
            charts.count_up_to(self._axis, largest, 4)
        placed = [(-place - 0.5, row) for place, row in enumerate(rows)]
        strokes = [(stroke, y + stroke.lift) for y, row in placed for stroke in row.strokes]
        lines = [[(stroke.start, y), (stroke.end, y)] for stroke, y in strokes]
        charts.plot(self.strokes, lines, [stroke.colour for stroke, _ in strokes])
        dots = [((row.dot, y), row.strokes[0].colour) for y, row in placed if row.dot is not None]
        charts.plot(self.dots, [point for point, _ in dots], [colour for _, colour in dots])
        charts.plot(self._rule, [] if rule is None else [(rule, 0), (rule, -depth)])


def _text(row: Row) -> Node:
    sides = div("", *row.left), div("", *row.right)
    if row.pick is None:
        return div("row", *sides, title=row.tooltip)
    return button("row", row.pick, *sides, pressed=row.selected, title=row.tooltip)
