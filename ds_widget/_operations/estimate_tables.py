"""The tables that both the full fit and the live model give."""

import pandas as pd

from ds_widget._base.ids import Id
from ds_widget._routing.outlook import labels_needed
from ds_widget._state.estimates import ItemEstimate, WorkerEstimate, live_items, live_workers
from ds_widget._state.session import Session
from ds_widget._tables.estimates import confusion_table
from ds_widget._tables.items import consensus_table, probability_table
from ds_widget._tables.progress import progress_table
from ds_widget._tables.workers import worker_table


class EstimateTables:
    """A project's estimates. With `live`, as in `project.live`, they never wait for a full fit."""

    def __init__(self, session: Session, *, live: bool = False) -> None:
        self._session = session
        self._live = live

    def consensus(self) -> pd.DataFrame:
        """Return each item's label, as `Project.consensus` describes."""
        now = self._items()
        return consensus_table(now.items, now.classes, now.probabilities, now.n_labels, now.status)

    def probabilities(self) -> pd.DataFrame:
        """Return a row for each item and a column for each class."""
        now = self._items()
        return probability_table(now.items, now.classes, now.probabilities)

    def workers(self) -> pd.DataFrame:
        """Return each worker's accuracy, with its 95% interval, and any flags."""
        now = self._workers()
        return worker_table(now.roster, now.reliability)

    def confusion_matrix(self, worker: Id, *, counts: bool = False) -> pd.DataFrame:
        """Return how `worker` answers each true class: as shares, or with `counts` as counts."""
        with self._session.reading() as state:
            name = state.workers.name(worker)
        now = self._workers()
        matrices = now.reliability.counts if counts else now.reliability.confusion
        return confusion_table(now.classes, matrices[now.roster.names.tolist().index(name)])

    def progress(self) -> pd.Series:
        """Return the counts that `Project.progress` describes."""
        now, workers = self._items(), self._workers()
        needed = labels_needed(
            now.probabilities, now.n_labels, now.gold, workers.reliability, now.policy
        )
        return progress_table(now.confidence, now.n_labels, now.status, now.policy, needed)

    def _items(self) -> ItemEstimate:
        if not self._live:
            return self._session.full_fit().items
        with self._session.reading() as state:
            return live_items(state, self._session.live())

    def _workers(self) -> WorkerEstimate:
        if not self._live:
            return self._session.full_fit().workers
        with self._session.reading() as state:
            return live_workers(state, self._session.live())
