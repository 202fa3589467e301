"""Workers ranked by accuracy, with their flags explained."""

import math
from dataclasses import replace

import ipywidgets

from ds_widget._base.ids import Id
from ds_widget._base.wording import count, duration, percent
from ds_widget._jupyter.panels.context import PanelContext
from ds_widget._jupyter.panels.crowd import NO_OVERLAP, Worker, WorkerFilter, count_pages
from ds_widget._jupyter.panels.markup import Node, button, div, pager, span, switch
from ds_widget._jupyter.panels.panel import Panel
from ds_widget._jupyter.panels.row_chart import Row, RowChart, Stroke
from ds_widget._jupyter.panels.snapshot import Snapshot
from ds_widget._work.setup.editing import exclude_worker, restore_worker

_ORDERS = {
    "notable": "The flagged and the most active",
    "flagged": "Everyone who is flagged or excluded",
    "best": "Those most surely accurate",
    "worst": "Those most surely inaccurate",
}
_MOST_EXTRA = 10  # flagged or excluded workers who are named below the list without a row in it


class WorkersPanel(Panel):
    """Only a `lead` gets the search box, and the buttons that exclude and restore."""

    def __init__(self, context: PanelContext, *, lead: bool = True) -> None:
        super().__init__(context, "workers")
        self._lead = lead
        self.rows = RowChart(self, "", height=38, opacity=0.45)
        self.search = ipywidgets.Text(placeholder="Search workers", _dom_classes=["dsw-search"])
        self.search.observe(self._on_search, "value")
        self.set_content(self.rows.figure, self.search)

    def draw(self, now: Snapshot) -> str | None:
        wanted, crowd = now.selection.filter, len(now.crowd) > now.most_workers
        controls = self._lead and (crowd or wanted != WorkerFilter())
        self.search.layout.display = None if controls else "none"
        pages = count_pages(now.crowd, now.most_workers, wanted)
        self.set_heading(
            "Workers",
            switch("order", _ORDERS, wanted.order) if controls else None,
            pager(wanted.page % pages, pages, "workers"),
            hint=_tally(now) if crowd else now.terms.rating_means,
        )
        self.rows.set_title(f"{now.terms.rating} (95% interval)")
        self.rows.show([_row(worker, worker.id == now.selection.worker) for worker in now.shown])
        self.text.foot = self._explain(now)
        return now.why_no_workers

    def on_order(self, order: str) -> None:
        self.context.filter = replace(self.context.filter, order=order, page=0)

    def on_page(self, step: int) -> None:
        self.context.filter = replace(self.context.filter, page=self.context.filter.page + step)

    def on_exclude(self, worker: Id) -> None:
        exclude_worker(self.context.session, worker)

    def on_restore(self, worker: Id) -> None:
        restore_worker(self.context.session, worker)

    def _on_search(self, _: object) -> None:
        self.context.filter = replace(self.context.filter, search=self.search.value, page=0)
        self.context.redraw()

    def _explain(self, now: Snapshot) -> list[Node]:
        """Return each sentence once, with the workers whom it is about. Flags come first."""
        shown, extra = {worker.id for worker in now.shown}, []
        if self._lead and now.selection.filter == WorkerFilter():
            extra = [w for w in now.crowd.values() if w.marks and w.id not in shown]
            extra.sort(key=lambda worker: worker.excluded)
        about: dict[tuple[str, str], list[Worker]] = {}
        workers = [*now.shown, *extra[:_MOST_EXTRA]]
        for worker in sorted(workers, key=lambda worker: (not worker.marks, worker.excluded)):
            for note in self._notes_on(worker, now).items():
                about.setdefault(note, []).append(worker)
        # A worker's button stands beside their name the first time only.
        offered = set() if self._lead else shown
        nodes = []
        for (name, sentence), workers in about.items():
            named = workers if name != NO_OVERLAP else []
            names = [
                div("inline", w.name(), None if w.id in offered else _action(w)) for w in named
            ]
            offered |= {worker.id for worker in named}
            text = div("hint", span("value", f"{name.capitalize()}. "), sentence)
            nodes.append(div("note", text, div("wrap names", *names)))
        if rest := len(extra[_MOST_EXTRA:]):
            more = button("action", ("order", "flagged"), "Show the flagged")
            nodes.append(div("note inline", f"{rest:,} more are flagged or excluded.", more))
        return nodes

    def _notes_on(self, worker: Worker, now: Snapshot) -> dict[str, str]:
        if worker.excluded:
            return {"excluded": "Their answers are kept, and have no vote."}
        notes = now.flag_sentences.get(worker.id, {}) if worker.flags else {}
        if self._lead and worker.id == now.selection.worker and not worker.concerns:
            return {"selected": worker.estimate(), **notes}
        return notes


def _tally(now: Snapshot) -> str:
    excluded = sum(worker.excluded for worker in now.crowd.values())
    flagged = sum(bool(worker.marks) for worker in now.crowd.values()) - excluded
    rest = [f"{n:,} {what}" for n, what in [(flagged, "flagged"), (excluded, "excluded")] if n]
    return " · ".join([f"{len(now.shown)} of {len(now.crowd):,} shown", *rest])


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


def _habit(worker: Worker) -> Node | None:
    habit = worker.kind.results.habit(worker.figures) if worker.assessed else ""
    return span("hint", habit) if habit else None


def _row(worker: Worker, selected: bool) -> Row:
    work, marks = count(worker.n_annotations, "label"), worker.marks
    if not math.isnan(worker.seconds):
        work += f" · {duration(worker.seconds)} each"
    more = f" +{len(marks) - 1}" if len(marks) > 1 else ""
    return Row(
        pick=("worker", worker.id),
        selected=selected,
        tooltip=f"{worker.id}: {', '.join([work, *marks])}. {worker.estimate()}",
        left=[worker.name(), div("hint cut indent", work)],
        right=[
            span("value", percent(worker.accuracy))
            if worker.assessed
            else span("hint", NO_OVERLAP),
            span("badge flag", marks[0] + more) if marks else _habit(worker),
        ],
        strokes=[Stroke(worker.low, worker.high, worker.colour)] if worker.assessed else [],
        dot=worker.accuracy if worker.assessed else None,
    )
