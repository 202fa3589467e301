"""The project as one redraw sees it. Each table is made when a panel first asks for it."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from ds_widget._base.ids import Id
from ds_widget._card.content import summary_of
from ds_widget._jupyter.panels.colours import worker_colours
from ds_widget._jupyter.panels.crowd import Worker, choose, read_workers
from ds_widget._serving.dashboard_queries import DashboardQueries


@dataclass(frozen=True)
class Selection:
    """What the user has selected, and which workers they want to see."""

    worker: Id | None
    item: Id | None
    cell: tuple[Id, Id] | None
    card_worker: Id | None  # beside a card, whose it is
    remembered: tuple[Id, ...]  # the workers who were selected last
    search: str
    order: str


class Snapshot:
    """What the panels of one redraw share, so that each table is made once."""

    def __init__(self, queries: DashboardQueries, selection: Selection, most_workers: int) -> None:
        self.queries, self.selection, self.most_workers = queries, selection, most_workers
        with queries.session.reading() as state:
            self.version, self.policy = state.seq, state.policy

    @cached_property
    def progress(self) -> pd.Series:
        return self.queries.live.progress()

    @cached_property
    def crowd(self) -> dict[Id, Worker]:
        return read_workers(self.queries.live.workers(), self.queries.colleagues())

    @cached_property
    def shown(self) -> list[Worker]:
        """The few workers whom the charts show, the most accurate first."""
        selection = self.selection
        search, order = selection.search, selection.order
        narrowed = search.strip() or order != "notable"
        kept = selection.worker, selection.card_worker, *(() if narrowed else selection.remembered)
        chosen = [worker for worker in kept if worker is not None]
        return self.workers(choose(self.crowd, self.most_workers, chosen, search, order))

    @cached_property
    def subject(self) -> Worker | None:
        """The selected worker; until there is one, the one most worth a look."""
        return max(
            self.shown,
            key=lambda w: (
                w.id == self.selection.worker,
                w.assessed,
                bool(w.concerns),
                -w.accuracy,
            ),
            default=None,
        )

    @cached_property
    def confusion(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The subject's confusion matrix, and its counts of items."""
        assert self.subject
        return self.queries.confusion(self.subject.id)

    @cached_property
    def flag_sentences(self) -> dict[Id, dict[str, str]]:
        return self.queries.flag_sentences()

    @cached_property
    def any_assessed(self) -> bool:
        return any(worker.assessed for worker in self.crowd.values())

    @property
    def why_no_workers(self) -> str | None:
        if self.shown:
            return None
        if len(self.crowd):
            return f"No worker's name has “{self.selection.search.strip()}” in it."
        return "No labels yet. Workers appear here with their first one."

    def workers(self, ids: list[Id]) -> list[Worker]:
        # One who joined a moment ago is not in the crowd yet; the next redraw has them.
        known = [worker for worker in ids if worker in self.crowd]
        colours = worker_colours(self.queries.session, self.queries.arrivals(known))
        return [self.crowd[worker]._replace(colour=colours[worker]) for worker in known]

    def preview(self, item_id: Id) -> str:
        """Return the start of an item, as one line of text."""
        return summary_of(self.queries.content(item_id), None)
