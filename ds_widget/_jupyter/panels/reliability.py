"""Each worker's accuracy, as it was estimated over time."""

import math
from functools import partial

import bqplot as bq
import numpy as np

from ds_widget._jupyter.panels import charts
from ds_widget._jupyter.panels.colours import INK, PAPER
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.crowd import Worker
from ds_widget._jupyter.panels.curves import Line, Point, curves_of
from ds_widget._jupyter.panels.markup import Node, button, div, span, switch
from ds_widget._jupyter.panels.panel import Panel
from ds_widget._jupyter.panels.snapshot import Snapshot
from ds_widget._work.llms.prompt_history import ChangeOfInstructions, changes_of_instructions

_SPANS = {"overall": "Over all of a worker's answers", "recent": "Over their latest answers"}
LATE = 0.75  # of the project's labels: the chart closes in on a worker who joined after them
NARROWEST = 50  # labels


class ReliabilityPanel(Panel):
    def __init__(self, context: PanelContext, *, compact: bool = False) -> None:
        super().__init__(context, "history")
        self._compact = compact
        self._span = "overall"
        self._workers: list[Worker] = []
        self._raised: list[Point] = []
        scales = {"x": charts.linear(0, 1), "y": charts.linear(0, 1)}
        plain = {"scales": scales, "apply_clip": False}
        self.band = bq.Lines(scales=scales, fill="inside", stroke_width=0, fill_opacities=[0.16])
        # A mark for each worker: their lines differ in length and in style.
        self.lines = [bq.Lines(**plain) for _ in range(context.most_workers)]
        self.ends = bq.Scatter(default_size=50, stroke=PAPER, stroke_width=1, **plain)
        self.flags = bq.Scatter(marker="triangle-up", default_size=90, stroke=PAPER, **plain)
        self._changes: list[ChangeOfInstructions] = []
        self.change_lines = bq.Lines(scales=scales, colors=[INK], stroke_width=1, opacities=[0.4])
        self.change_marks = bq.Scatter(marker="square", default_size=60, colors=[INK], **plain)
        self.connect_mark(self.change_marks, self._describe_change)
        for place, line in enumerate(self.lines):
            self.connect_mark(line, partial(self._describe, place), partial(self._pick, place))
        self.connect_mark(self.ends, self._describe, self._pick)
        self.connect_mark(self.flags, self._describe_flag, self._pick_flag)
        self._time = bq.Axis(
            scale=scales["x"], label="Labels in the project", grid_lines="none", label_offset="32px"
        )
        self._accuracy = bq.Axis(
            scale=scales["y"], side="left", label="Accuracy", tick_format=".0%", label_offset="40px"
        )
        chart = charts.figure(
            [self.band, *self.lines, self.ends, self.flags, self.change_lines, self.change_marks],
            [self._time, self._accuracy],
            180 if compact else 290,
            top=12,
            bottom=40,
            left=52,
            right=14,
        )
        self.set_content(chart)

    def draw(self, now: Snapshot) -> str | None:
        self.set_heading("Reliability over time", switch("span", _SPANS, self._span))
        self._accuracy.label = now.terms.rating
        # A lone worker has nothing to be checked against: the line would be the model's prior.
        checkable = now.any_assessed or sum(w.n_annotations > 0 for w in now.crowd.values()) > 1
        # In the order of their colours, a change of rank moves nobody to another mark.
        workers = sorted(now.shown, key=lambda worker: worker.colour) if checkable else []
        history = now.queries.history([worker.id for worker in workers])
        curves = curves_of(history, workers, recent=self._span == "recent")
        # Only the assessed get a dot at the end, so they come first: a dot's place is its line's.
        curves.sort(key=lambda curve: not curve.worker.assessed)
        self._workers = [curve.worker for curve in curves]
        last = int(max((curve.step[-1] for curve in curves), default=0))
        start = self._start(now, curves, last)
        self._raised = [p for curve in curves for p in curve.raised() if p.step >= start]
        curves = [curve.until(last).since(start) for curve in curves]
        selected = next(
            (curve for curve in curves if curve.worker.id == now.selection.worker), None
        )
        self._draw_lines(curves, selected)
        # The interval is that of the overall accuracy.
        self._draw_band(selected if self._span == "overall" else None)
        _draw_points(self.ends, [curve.end() for curve in curves if curve.worker.assessed])
        _draw_points(self.flags, self._raised)
        self._fit_axes(curves, start, last)
        self._draw_changes(now, start, last)
        self._draw_key(now)
        if curves:
            return None
        return now.why_no_workers or (
            "Too little overlap so far. Reliability shows once a second worker has labelled "
            "some of the same items, or some of them are gold."
        )

    def on_span(self, span: str) -> None:
        self._span = span

    def _start(self, now: Snapshot, curves: list[Line], last: int) -> int:
        """Return the first step to show. After an import, a newcomer's line would be a speck."""
        subject = (
            now.selection.card_worker if now.selection.worker is None else now.selection.worker
        )
        for curve in curves:
            first = int(curve.step[0])
            if curve.worker.id == subject and first > LATE * last:
                return max(min(first, last - NARROWEST), 0)
        # After a model's first pass nobody can be rated for long, and all the lines start late.
        first = int(min((curve.step[0] for curve in curves), default=0))
        return max(min(first, last - NARROWEST), 0) if first > last / 2 else 0

    def _draw_lines(self, curves: list[Line], selected: Line | None) -> None:
        for line, curve in zip(self.lines, curves, strict=False):
            worker = curve.worker
            aside = selected is not None and curve is not selected
            charts.plot(
                line,
                np.column_stack([curve.step, curve.accuracy]),
                [worker.colour],
                opacities=[0.55 if aside or worker.excluded or not worker.assessed else 1],
                stroke_width=3 if curve is selected else 2,
                line_style=_style(worker),
            )
        for line in self.lines[len(curves) :]:
            charts.plot(line, [])

    def _draw_band(self, curve: Line | None) -> None:
        charts.update(
            self.band,
            x=charts.numbers([*curve.step, *curve.step[::-1]] if curve else []),
            y=charts.numbers([*curve.high, *curve.low[::-1]] if curve else []),
            fill_colors=[curve.worker.colour] if curve else self.band.fill_colors,
        )

    def _draw_changes(self, now: Snapshot, start: int, last: int) -> None:
        changes = changes_of_instructions(now.queries.session) if last else []
        self._changes = [change for change in changes if change.step >= start]
        steps, low = [min(change.step, last) for change in self._changes], self._accuracy.scale.min
        charts.plot(self.change_lines, [[(step, low), (step, 1)] for step in steps])
        charts.plot(self.change_marks, [(step, 1) for step in steps])

    def _describe_change(self, place: int) -> list[Node]:
        step, worker = self._changes[place]
        what = "The guidelines" if worker is None else f"The prompt of {worker}"
        return [div("", f"{what} changed after label {step:,} of the project.")]

    def _fit_axes(self, curves: list[Line], start: int, last: int) -> None:
        charts.count_up_to(self._time, max(last, 1), 6, start)
        lowest = min([0.6, *self.band.y, *(curve.accuracy.min() for curve in curves)])
        fifths = np.arange(math.floor(lowest * 5 + 1e-9), 6) / 5
        charts.update(self._accuracy.scale, min=float(fifths[0]))
        charts.update(self._accuracy, tick_values=fifths)

    def _draw_key(self, now: Snapshot) -> None:
        # Beside the card, the panel of workers is the key to the colours.
        chips = [
            button(
                "chip",
                ("worker", worker.id),
                worker.name(),
                pressed=worker.id == now.selection.worker,
            )
            for worker in now.shown
            if worker in self._workers and not self._compact
        ]
        notes = {
            "Band: 95% interval": len(self.band.x),
            "▲ Flag raised": self._raised,
            "■ Guidelines or a prompt changed": self._changes,
            "Dashed: a model": any(_style(worker) == "dashed" for worker in self._workers),
            "Dotted: too little overlap": any(not worker.assessed for worker in self._workers),
        }
        key = [span("hint", note) for note, applies in notes.items() if applies]
        self.text.foot = [div("wrap", *chips), div("wrap key", *key)]

    def _pick(self, place: int, _: object = None) -> None:
        self.on_worker(self._workers[place].id)

    def _describe(self, place: int, _: object = None) -> list[Node]:
        worker = self._workers[place]
        return [worker.name(), div("", worker.estimate())]

    def _pick_flag(self, place: int) -> None:
        self.on_worker(self._raised[place].worker.id)

    def _describe_flag(self, place: int) -> list[Node]:
        worker, step, _, flag = self._raised[place]
        return [worker.name(), div("", f"Flagged as {flag} at label {step:,} of the project.")]


def _style(worker: Worker) -> str:
    return "dotted" if not worker.assessed else "dashed" if worker.model else "solid"


def _draw_points(mark: bq.Scatter, points: list[Point]) -> None:
    charts.plot(mark, [(p.step, p.accuracy) for p in points], [p.worker.colour for p in points])
