"""A grid of shares, coloured and written out."""

from collections.abc import Callable, Sequence

import bqplot as bq
import numpy as np

from ds_widget._base.wording import coefficient, distinct_names
from ds_widget._jupyter.panels import charts
from ds_widget._jupyter.panels.colours import INK
from ds_widget._jupyter.panels.markup import Node, sendable
from ds_widget._jupyter.panels.panel import Panel

# Seen through to the theme's background, so that the theme's text can be read on every cell.
_SHADES = ["rgba(30, 136, 229, 0.05)", "rgba(30, 136, 229, 0.72)"]
_LETTER = 6.4  # pixels, on average
_LONGEST = 26  # letters
_NARROWEST = 290  # pixels of grid


class HeatMap:
    """A panel's grid of shares. `describe` and `on_click` are given a cell's row and column."""

    def __init__(
        self,
        panel: Panel,
        titles: tuple[str, str],
        describe: Callable[[int, int], list[Node]],
        on_click: Callable[[int, int], None],
    ) -> None:
        # Rows run down from 0. An ordinal scale that changes puts its ticks at NaN for a moment.
        rows, columns = charts.linear(-2, 0), charts.linear(0, 2)
        shades = bq.ColorScale(min=0, max=1, colors=_SHADES)
        self.cells = bq.GridHeatMap(
            color=np.zeros((2, 2)),
            row=[0, -1, -2],
            column=[0, 1, 2],
            scales={"row": rows, "column": columns, "color": shades},
            stroke="transparent",
            selected_style={"stroke": INK},
        )
        self._numbers = bq.Label(
            scales={"x": columns, "y": rows},
            colors=[INK],
            align="middle",
            default_size=11,
            font_weight="normal",
        )
        self._left = bq.Axis(scale=rows, side="left", label=titles[0], grid_lines="none")
        self._bottom = bq.Axis(scale=columns, label=titles[1], grid_lines="none")
        self.figure = charts.figure([self.cells, self._numbers], [self._left, self._bottom], 200)
        panel.connect_mark(
            self.cells,
            lambda cell: describe(*divmod(cell, self.cells.color.shape[1])),
            lambda cell: on_click(*divmod(cell, self.cells.color.shape[1])),
        )
        self.figure.add_class("dsw-heat")

    def set_row_title(self, title: str) -> None:
        self._left.label = title

    def show(
        self,
        shares: charts.Numbers,
        rows: Sequence[object],
        columns: Sequence[object],
        selected: Sequence[tuple[int, ...]],
        *,
        decimals: bool = False,
    ) -> None:
        """Draw `shares`, of at least two rows and two columns. NaN leaves a cell empty.

        With `decimals` they are coefficients, which may be negative, and not percentages.
        """
        down, across = -np.arange(len(rows) + 1.0), np.arange(len(columns) + 1.0)
        self._left.scale.min, self._bottom.scale.max = down[-1], across[-1]
        charts.update(self.cells, color=charts.numbers(shares.clip(0)), row=down, column=across)
        self.cells.selected = np.array(selected, dtype=np.int32) if selected else None
        row, column = np.nonzero(shares >= (-np.inf if len(columns) <= 8 else 0.005))
        sign = "%" if len(columns) <= 7 else ""
        texts = [
            coefficient(s) if decimals else f"{100 * s:.0f}{sign}" for s in shares[row, column]
        ]
        charts.update(
            self._numbers,
            x=column + 0.5,
            y=-row - 0.5,
            text=np.array(texts, dtype=str),
        )
        self._name_axes(
            *([*map(sendable, distinct_names(names, _LONGEST))] for names in (rows, columns))
        )

    def _name_axes(self, rows: list[str], columns: list[str]) -> None:
        row_width, column_width = (_LETTER * max(map(len, names)) for names in (rows, columns))
        slanted = column_width > _NARROWEST / len(columns)
        left = round(max(row_width, 0.5 * column_width * slanted)) + 34
        bottom = round(0.55 * column_width * slanted) + 42
        charts.update(self._left, **_ticks(rows, -1), label_offset=f"{left - 11}px")
        charts.update(
            self._bottom,
            **_ticks(columns, 1),
            tick_rotate=-35 if slanted else 0,
            tick_style={"text-anchor": "end" if slanted else "middle"},
            label_offset=f"{bottom - 7}px",
        )
        height = max(24 * len(rows), 170) + bottom + 6
        charts.set_size(self.figure, height, top=6, right=2, bottom=bottom, left=left)


def _ticks(names: list[str], direction: int) -> dict[str, object]:
    middles = direction * (np.arange(len(names)) + 0.5)
    return {"tick_values": middles, "tick_labels": dict(zip(map(str, middles), names, strict=True))}
