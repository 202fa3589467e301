"""Helpers for bqplot that several panels share. Each avoids one of its pitfalls."""

import math
from collections.abc import Sequence

import bqplot as bq
import ipywidgets
import numpy as np
from numpy.typing import ArrayLike, NDArray

Numbers = NDArray[np.float64]


def figure(marks: list[bq.Mark], axes: list[bq.Axis], height: int, **margins: int) -> bq.Figure:
    chart = bq.Figure(
        marks=marks,
        axes=axes,
        fig_margin={"top": 0, "bottom": 0, "left": 0, "right": 0},
        padding_y=0,
        display_toolbar=False,
        max_aspect_ratio=1000,
    )
    set_size(chart, height, **margins)
    return chart


def set_size(
    chart: bq.Figure, height: int, top: int = 0, right: int = 0, bottom: int = 0, left: int = 0
) -> None:
    """Give a chart its least height, within which the margins hold the axes.

    The margins are the page's. bqplot would take its own from the size of a chart in a hidden tab,
    which is 0, and log an error for the negative rest.
    """
    margin = f"{top}px calc({right}px + var(--dsw-chart-right, 0px)) {bottom}px"
    margin += f" calc({left}px + var(--dsw-chart-left, 0px))"
    update(chart.layout, min_height=f"{height - top - bottom}px", margin=margin)


def linear(low: float, high: float) -> bq.LinearScale:
    """Return a scale with fixed ends. One that follows the data redraws every mark on it."""
    return bq.LinearScale(min=low, max=high, allow_padding=False)


def update(widget: ipywidgets.Widget, **traits: object) -> None:
    """Send the traits that change in one message, so that the browser never sees half of it."""
    with widget.hold_sync():
        for name, value in traits.items():
            setattr(widget, name, value)


def numbers(values: ArrayLike) -> Numbers:
    """Return a new array for a mark: 64-bit integers would wrap, and an edit would not redraw."""
    return np.array(values, dtype=np.float64)


def plot(mark: bq.Mark, points: ArrayLike, colors: Sequence[str] = (), **traits: object) -> None:
    """Put a mark through `points`: pairs of x and y, or a list of those for each of its lines."""
    x, y = np.moveaxis(numbers(points), -1, 0) if np.size(points) else ((), ())
    update(mark, x=numbers(x), y=numbers(y), colors=list(colors) or mark.colors, **traits)


def round_ticks(largest: float, most: int) -> tuple[Numbers, float]:
    """Return whole, round ticks from 0, and an end for the axis a little past `largest`.

    >>> round_ticks(130, 5)
    (array([  0.,  50., 100.]), 140.0)
    """
    largest = max(largest, 1)
    unit = 10 ** max(math.floor(math.log10(largest / most)), 0)
    step = next(unit * size for size in (1, 2, 5, 10) if unit * size * most >= largest)
    end = (5 * largest // step + 1) * step / 5
    return numbers(np.arange(end // step + 1) * step), float(end)


def count_up_to(axis: bq.Axis, largest: float, most: int, start: int = 0) -> None:
    """Fit an axis of counts, which then keeps still until they outgrow it."""
    # From a late start the ticks are long numbers, so fewer fit.
    ticks, length = round_ticks(largest - start, most - 2 * bool(start))
    if start:
        ticks += -start % ticks[1]
    update(axis.scale, min=float(start), max=start + length)
    update(axis, tick_values=start + ticks[ticks <= length], tick_format=",d" if start else "~s")
