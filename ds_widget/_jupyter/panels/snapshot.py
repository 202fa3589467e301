"""The project as one redraw sees it. Each table is made when a panel first asks for it."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from ds_widget._base.ids import Id
from ds_widget._base.policy import Policy
from ds_widget._jupyter.content import summary_of
from ds_widget._jupyter.panels.colours import worker_colours
from ds_widget._jupyter.panels.crowd import Worker, choose, read_workers
from ds_widget._serving.dashboard_queries import DashboardQueries


@dataclass(frozen=True)
class Focus:
    """What the user has selected, and which workers they want to see."""

    worker: Id | None
    item: Id | None
    cell: tuple[Id, Id] | None
    chosen: tuple[Id, ...]
    search: str
    order: str
    most_shown: int


class Snapshot:
    def __init__(self, overview: DashboardQueries, focus: Focus) -> None:
        self.overview, self.focus = overview, focus
        self.version = overview.version

    @cached_property
    def policy(self) -> Policy:
        return self.overview.policy

    @cached_property
    def progress(self) -> pd.Series:
        return self.overview.live.progress()

    @cached_property
    def crowd(self) -> dict[Id, Worker]:
        return read_workers(self.overview.live.workers(), self.overview.colleagues())

    @cached_property
    def shown(self) -> list[Worker]:
        """The few workers whom the charts show, the most accurate first."""
        focus = self.focus
        chosen = [focus.worker, *focus.chosen] if focus.worker is not None else focus.chosen
        return self.workers(
            choose(
                self.crowd, focus.most_shown, chosen=chosen, search=focus.search, order=focus.order
            )
        )

    @cached_property
    def subject(self) -> Worker | None:
        """The selected worker; until there is one, the one most worth a look."""
        return max(
            self.shown,
            key=lambda w: (w.id == self.focus.worker, w.assessed, bool(w.concerns), -w.accuracy),
            default=None,
        )

    @cached_property
    def confusion(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The subject's confusion matrix, and its counts of items."""
        assert self.subject
        return self.overview.confusion(self.subject.id)

    @cached_property
    def flag_sentences(self) -> dict[Id, dict[str, str]]:
        return self.overview.flag_sentences()

    @cached_property
    def any_assessed(self) -> bool:
        return any(worker.assessed for worker in self.crowd.values())

    @property
    def why_no_workers(self) -> str | None:
        if self.shown:
            return None
        if len(self.crowd):
            return f"No worker's name has “{self.focus.search.strip()}” in it."
        return "No labels yet. Workers appear here with their first one."

    def workers(self, ids: list[Id]) -> list[Worker]:
        # One who joined a moment ago is not in the crowd yet; the next redraw has them.
        known = [worker for worker in ids if worker in self.crowd]
        colours = worker_colours(self.overview.session, self.overview.arrivals(known))
        return [self.crowd[worker]._replace(colour=colours[worker]) for worker in known]

    def preview(self, item_id: Id) -> str:
        """Return the start of an item, as one line of text."""
        return summary_of(self.overview.content(item_id), None)
