"""Each worker's accuracy, as it was estimated over time."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import bqplot as bq
import numpy as np
import pandas as pd

from ds_widget._ui.panels import charts
from ds_widget._ui.panels.colours import PAPER
from ds_widget._ui.panels.crowd import NO_OVERLAP, Worker, split_flags
from ds_widget._ui.panels.markup import Node, button, div, span, switch
from ds_widget._ui.panels.panel import Panel
from ds_widget._ui.panels.snapshot import Snapshot

if TYPE_CHECKING:
    from ds_widget._ui.panels.board import Board

_SPANS = {"overall": "Over all of a worker's answers", "recent": "Over their latest answers"}


class Reliability(Panel):
    def __init__(self, board: "Board", *, compact: bool = False) -> None:
        super().__init__(board, "history")
        self._compact = compact
        self._span = "overall"
        self._workers: list[Worker] = []
        self._raised: list[tuple[Worker, str, float, float]] = []  # flag, step, accuracy
        scales = {"x": charts.linear(0, 1), "y": charts.linear(0, 1)}
        plain = {"scales": scales, "apply_clip": False}
        self.band = bq.Lines(scales=scales, fill="inside", stroke_width=0, fill_opacities=[0.16])
        # A mark for each worker: their lines differ in length and in style.
        self.lines = [bq.Lines(**plain) for _ in range(board.most_shown)]
        self.ends = bq.Scatter(default_size=50, stroke=PAPER, stroke_width=1, **plain)
        self.flags = bq.Scatter(marker="triangle-up", default_size=90, stroke=PAPER, **plain)
        self._listen()
        self._time = bq.Axis(
            scale=scales["x"], label="Labels in the project", grid_lines="none", label_offset="32px"
        )
        self._accuracy = bq.Axis(
            scale=scales["y"], side="left", label="Accuracy", tick_format=".0%", label_offset="40px"
        )
        chart = charts.figure(
            [self.band, *self.lines, self.ends, self.flags],
            [self._time, self._accuracy],
            180 if compact else 290,
            top=12,
            bottom=40,
            left=52,
            right=14,
        )
        self.hold(chart)

    def _listen(self) -> None:
        def worker_at(place: Callable[[Any], int], mark: bq.Mark) -> None:
            self.listen(
                mark,
                lambda element: self._describe(place(element)),
                lambda element: self.on_worker(self._workers[place(element)].id),
            )

        for line in self.lines:
            worker_at(lambda _, line=line: self.lines.index(line), line)  # type: ignore[misc]
        worker_at(lambda end: end["index"], self.ends)
        self.listen(
            self.flags,
            lambda flag: self._describe_flag(flag["index"]),
            lambda flag: self.on_worker(self._raised[flag["index"]][0].id),
        )

    def draw(self, now: Snapshot) -> str | None:
        self.heading("Reliability over time", switch("span", _SPANS, self._span))
        history = now.overview.history([worker.id for worker in now.shown])
        by_worker = dict(list(history.groupby("worker", sort=False)))
        # A lone worker has nothing to be checked against: the line would be the model's prior.
        checkable = now.any_assessed or (now.table["n_annotations"] > 0).sum() > 1
        # In the order of their colours, a change of rank moves nobody to another mark.
        workers = sorted(now.shown, key=lambda worker: worker.colour) if checkable else []
        self._workers = [worker for worker in workers if worker.id in by_worker]
        curves = [(worker, self._curve(worker, by_worker[worker.id])) for worker in self._workers]
        self._draw_lines(curves, now)
        self._draw_marks(curves)
        self._draw_band(curves, now)
        self._fit_axes(curves)
        self._draw_key(now)
        if curves:
            return None
        return now.why_no_workers or (
            "Too little overlap so far. Reliability shows once a second worker has labelled "
            "some of the same items, or some of them are gold."
        )

    def on_span(self, span: str) -> None:
        self._span = span
        self.board._redraw(self)

    def _curve(self, worker: Worker, points: pd.DataFrame) -> pd.DataFrame:
        column = "recent_accuracy" if self._span == "recent" else "accuracy"
        if worker.assessed:
            known = np.array([NO_OVERLAP not in flags for flags in points["flags"]])
            points = points[known] if known.any() else points
        return points.assign(y=points[column])

    def _draw_lines(self, curves: list[tuple[Worker, pd.DataFrame]], now: Snapshot) -> None:
        anyone = any(worker.id == now.focus.worker for worker, _ in curves)
        for line, (worker, points) in zip(self.lines, curves, strict=False):
            selected = worker.id == now.focus.worker
            faint = worker.excluded or not worker.assessed or (anyone and not selected)
            charts.update(
                line,
                x=charts.numbers(points["step"]),
                y=charts.numbers(points["y"]),
                colors=[worker.colour],
                opacities=[0.55 if faint else 1],
                stroke_width=3 if selected else 2,
                line_style=_style(worker),
            )
        for line in self.lines[len(curves) :]:
            charts.update(line, x=charts.numbers([]), y=charts.numbers([]))

    def _draw_marks(self, curves: list[tuple[Worker, pd.DataFrame]]) -> None:
        ends = [
            (worker, points["step"].iloc[-1], points["y"].iloc[-1]) for worker, points in curves
        ]
        self._raised = [
            (worker, flag, points["step"].iloc[at], points["y"].iloc[at])
            for worker, points in curves
            for flag, at in first_raised(points["flags"].tolist()).items()
        ]
        marks: list[tuple[bq.Scatter, Any]] = [(self.ends, ends), (self.flags, self._raised)]
        for mark, points in marks:
            charts.update(
                mark,
                x=charts.numbers([point[-2] for point in points]),
                y=charts.numbers([point[-1] for point in points]),
                colors=[point[0].colour for point in points] or mark.colors,
            )

    def _draw_band(self, curves: list[tuple[Worker, pd.DataFrame]], now: Snapshot) -> None:
        """Outline the selected worker's interval, which is that of the overall accuracy."""
        x, y, colour = [], [], self.band.fill_colors
        for worker, points in curves:
            if worker.id == now.focus.worker and self._span == "overall":
                x = [*points["step"], *points["step"][::-1]]
                y = [*points["accuracy_high"], *points["accuracy_low"][::-1]]
                colour = [worker.colour]
        charts.update(self.band, x=charts.numbers(x), y=charts.numbers(y), fill_colors=colour)

    def _fit_axes(self, curves: list[tuple[Worker, pd.DataFrame]]) -> None:
        charts.count_up_to(self._time, max((p["step"].max() for _, p in curves), default=1), 6)
        lowest = min([0.6, *self.band.y, *(points["y"].min() for _, points in curves)])
        fifths = np.arange(math.floor(lowest * 5 + 1e-9), 6) / 5
        charts.update(self._accuracy.scale, min=float(fifths[0]))
        charts.update(self._accuracy, tick_values=fifths)

    def _draw_key(self, now: Snapshot) -> None:
        # Beside the card, the panel of workers is the key to the colours.
        chips = [
            button(
                "chip", ("worker", worker.id), worker.name(), pressed=worker.id == now.focus.worker
            )
            for worker in now.shown
            if worker in self._workers and not self._compact
        ]
        notes = {
            "Band: 95% interval": len(self.band.x),
            "▲ Flag raised": self._raised,
            "Dashed: a model": any(_style(worker) == "dashed" for worker in self._workers),
            "Dotted: too little overlap": any(not worker.assessed for worker in self._workers),
        }
        key = [span("hint", note) for note, applies in notes.items() if applies]
        self.text.foot = [div("wrap", *chips), div("wrap key", *key)]

    def _describe(self, place: int) -> list[Node]:
        worker = self._workers[place]
        return [worker.name(), div("", worker.estimate())]

    def _describe_flag(self, place: int) -> list[Node]:
        worker, flag, step, _ = self._raised[place]
        return [worker.name(), div("", f"Flagged as {flag} at label {step:,} of the project.")]


def _style(worker: Worker) -> str:
    return "dotted" if not worker.assessed else "dashed" if worker.model else "solid"


def first_raised(flags: list[str]) -> dict[str, int]:
    """Return where each flag first appears. One that comes and goes would litter the line.

    >>> first_raised(["too little overlap", "", "drifting", "", "guessing, drifting"])
    {'drifting': 2, 'guessing': 4}
    """
    first: dict[str, int] = {}
    for at, text in enumerate(flags):
        for flag in split_flags(text):
            if flag != NO_OVERLAP:
                first.setdefault(flag, at)
    return first
