"""Workers ranked by accuracy, with their flags explained."""

import ipywidgets
import pandas as pd

from ds_widget._base.ids import Id
from ds_widget._base.wording import count, percent
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.crowd import NO_OVERLAP, Worker
from ds_widget._jupyter.panels.markup import Node, button, div, span, switch
from ds_widget._jupyter.panels.panel import Panel
from ds_widget._jupyter.panels.row_chart import Row, RowChart
from ds_widget._jupyter.panels.snapshot import Snapshot
from ds_widget._operations.editing import exclude_worker, restore_worker

_ORDERS = {
    "notable": "The flagged and the most active",
    "best": "Those most surely accurate",
    "worst": "Those most surely inaccurate",
}


class WorkersPanel(Panel):
    """Only a `lead` gets the search box, and the buttons that exclude and restore."""

    def __init__(self, context: PanelContext, *, lead: bool = True) -> None:
        super().__init__(context, "workers")
        self._lead = lead
        self.rows = RowChart(self, "Accuracy (95% interval)", height=38, opacity=0.45)
        self.search = ipywidgets.Text(placeholder="Search workers", _dom_classes=["dsw-search"])
        self.search.observe(self._on_search, "value")
        self.set_content(self.rows.figure, self.search)

    def draw(self, now: Snapshot) -> str | None:
        crowd = len(now.crowd) > now.most_workers
        self.search.layout.display = None if self._lead and (crowd or self.search.value) else "none"
        self.set_heading(
            "Workers",
            switch("order", _ORDERS, now.selection.order) if crowd and self._lead else None,
            hint=f"{len(now.shown)} of {len(now.crowd):,} shown" if crowd else "",
        )
        self.rows.show([_row(worker, worker.id == now.selection.worker) for worker in now.shown])
        self.text.foot = self._explain(now)
        return now.why_no_workers

    def on_order(self, order: str) -> None:
        self.context.order = order

    def on_exclude(self, worker: Id) -> None:
        exclude_worker(self.context.session, worker)

    def on_restore(self, worker: Id) -> None:
        restore_worker(self.context.session, worker)

    def _on_search(self, _: object) -> None:
        self.context.search = self.search.value
        self.context.redraw()

    def _explain(self, now: Snapshot) -> list[Node]:
        """Return each sentence once, with the workers whom it is about."""
        about: dict[tuple[str, str], list[Worker]] = {}
        for worker in now.shown:
            notes = now.flag_sentences.get(worker.id, {}) if worker.flags else {}
            if worker.excluded:
                notes = {"excluded": "Their answers are kept, and have no vote.", **notes}
            if self._lead and worker.id == now.selection.worker and notes.keys() <= {NO_OVERLAP}:
                notes = {"selected": worker.estimate(), **notes}
            for note in notes.items():
                about.setdefault(note, []).append(worker)
        # A worker's button stands beside their name the first time only.
        offered = set() if self._lead else {worker.id for worker in now.shown}
        nodes = []
        for (name, sentence), workers in about.items():
            named = workers if name != NO_OVERLAP else []
            names = [
                div("inline", w.name(), None if w.id in offered else _action(w)) for w in named
            ]
            offered |= {worker.id for worker in named}
            text = div("hint", span("value", f"{name.capitalize()}. "), sentence)
            nodes.append(div("note", text, div("wrap names", *names)))
        return nodes


def _action(worker: Worker) -> Node:
    action, effect = (
        ("restore", "Count their answers again")
        if worker.excluded
        else ("exclude", "Leave their answers out of the consensus. Nothing is deleted.")
    )
    name = action.capitalize()
    return button(
        "action", (action, worker.id), name, title=effect, aria_label=f"{name} {worker.id}"
    )


def _row(worker: Worker, selected: bool) -> Row:
    work = count(worker.n_annotations, "label")
    if not pd.isna(worker.seconds):
        pace = f"{worker.seconds:.{1 if worker.seconds < 10 else 0}f}"
        work += f" · {pace if worker.seconds >= 0.1 else '<0.1'} s each"
    marks = ["excluded"] * worker.excluded + worker.concerns
    more = f" +{len(marks) - 1}" if len(marks) > 1 else ""
    return Row(
        pick=("worker", worker.id),
        selected=selected,
        tooltip=f"{worker.id}: {work}. {worker.estimate()}",
        left=[worker.name(), div("hint cut indent", work)],
        right=[
            span("value", percent(worker.accuracy))
            if worker.assessed
            else span("hint", NO_OVERLAP),
            span("badge flag", marks[0] + more) if marks else None,
        ],
        colour=worker.colour,
        stroke=(worker.low, worker.high) if worker.assessed else None,
        dot=worker.accuracy if worker.assessed else None,
    )
