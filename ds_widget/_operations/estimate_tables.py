"""The tables that both the full fit and the live model give."""

from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd

from ds_widget._base.ids import Id
from ds_widget._estimators.auto import Names
from ds_widget._model.live import LiveModel
from ds_widget._routing.outlook import labels_needed
from ds_widget._state.estimates import ItemEstimate, names_of, roster_of
from ds_widget._state.session import Session
from ds_widget._tables.estimates import confusion_table
from ds_widget._tables.items import consensus_table, probability_table
from ds_widget._tables.progress import progress_table
from ds_widget._tables.workers import worker_table


class EstimateTables:
    """A project's estimates. With `live`, as in `project.live`, they are the live model's."""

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
        if not self._live:
            fit = self._session.full_fit()
            return worker_table(fit.roster, fit.model.reliability())
        with self._session.reading() as state:
            return worker_table(roster_of(state), self._session.live().reliability())

    def confusion_matrix(self, worker: Id, *, counts: bool = False) -> pd.DataFrame:
        """Return how `worker` answers each true class: as shares, or with `counts` as counts."""
        with self._session.reading() as state:
            name = state.workers.name(worker)
        with self._model() as (model, (_, workers, classes)):
            code = workers.tolist().index(name)
            matrix = model.confusion_counts([code]) if counts else model.confusion_of(code)
        return confusion_table(classes, matrix)

    def progress(self) -> pd.Series:
        """Return the counts that `Project.progress` describes."""
        with self._model() as (model, _):
            return progress_table(model, labels_needed(model))

    @contextmanager
    def _model(self) -> Iterator[tuple[LiveModel, Names]]:
        """Hold the live model under the lock, or the full fit's, which nothing changes."""
        if self._live:
            with self._session.reading() as state:
                yield self._session.live(), names_of(state)
        else:
            fit = self._session.full_fit()
            yield fit.model, fit.names

    def _items(self) -> ItemEstimate:
        with self._model() as (model, names):
            return ItemEstimate.of(model, names)
