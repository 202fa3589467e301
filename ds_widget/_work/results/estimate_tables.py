"""The tables that both the full fit and the live model give."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd

from ds_widget._aggregate.auto import IdIndexes
from ds_widget._aggregate.tables import several
from ds_widget._aggregate.tables.items import probability_table
from ds_widget._aggregate.tables.progress import progress_table
from ds_widget._aggregate.tables.workers import worker_table
from ds_widget._base.ids import Id
from ds_widget._base.records import Status
from ds_widget._kinds.results import Results
from ds_widget._model.answers import Codes
from ds_widget._model.estimate import Estimate
from ds_widget._model.live import LiveModel
from ds_widget._model.routing.outlook import labels_needed
from ds_widget._model.status import done_by_models
from ds_widget._state.answer_facts import facts_of
from ds_widget._state.estimates import names_of, results_of, roster_of
from ds_widget._state.session import Session


class EstimateTables:
    """A project's estimates. With `live`, as in `project.live`, they are the live model's."""

    def __init__(self, session: Session, *, live: bool = False) -> None:
        self._session = session
        self._live = live

    def consensus(self) -> pd.DataFrame:
        """Return each item's label, as `Project.consensus` describes."""
        return several.consensus({name: each.consensus() for name, each in self._questions()})

    def probabilities(self) -> pd.DataFrame:
        """Return a row for each item and a column for each class."""
        tables = {name: each.probabilities() for name, each in self._questions()}
        return several.side_by_side(tables)

    def workers(self) -> pd.DataFrame:
        """Return each worker's accuracy, with its 95% interval, and any flags."""
        return several.stacked({name: each.workers() for name, each in self._questions()})

    def confusion_matrix(self, worker: Id, *, counts: bool = False) -> pd.DataFrame:
        """Return how `worker` answers each true class: as shares, or with `counts` as counts."""
        return QuestionTables(self._session, self._live).confusion_matrix(worker, counts=counts)

    def progress(self) -> pd.Series:
        """Return the counts that `Project.progress` describes."""
        return several.progress([each.progress() for _, each in self._questions()])

    def _questions(self) -> "list[tuple[str, QuestionTables]]":
        sessions = self._session.questions().items()
        return [(name, QuestionTables(each, self._live)) for name, each in sessions]


class QuestionTables:
    """The same tables for one question."""

    def __init__(self, session: Session, live: bool) -> None:
        self._session = session
        self._live = live

    def consensus(self) -> pd.DataFrame:
        with self._model() as (model, results, (items, _, _)):
            return results.consensus_table(model, *_kept(model, items))

    def probabilities(self) -> pd.DataFrame:
        with self._model() as (model, results, (items, _, classes)):
            kept, index = _kept(model, items)
            return probability_table(index, classes, results.probabilities(model, kept))

    def workers(self) -> pd.DataFrame:
        table = self._ratings()
        with self._session.reading_question() as state:
            if not state.kind.results.reads_facts:
                return table
            results, facts = results_of(state), facts_of(state)
        return results.with_habits(table, facts)

    def _ratings(self) -> pd.DataFrame:
        if not self._live:
            fit = self._session.full_fit()
            return worker_table(fit.roster, fit.model.reliability())
        with self._session.reading_question() as state:
            return worker_table(roster_of(state), self._session.live().reliability())

    def confusion_matrix(self, worker: Id, *, counts: bool = False) -> pd.DataFrame:
        with self._session.reading_question() as state:
            name = state.workers.name(worker)
        with self._model() as (model, results, (_, workers, _)):
            code = workers.tolist().index(name)
            if counts:
                return pd.DataFrame(
                    results.mistake_counts(model, np.array([code])), *results.mistake_axes()
                )
            return pd.DataFrame(results.mistake_shares(model, code), *results.mistake_axes())

    def progress(self) -> several.QuestionProgress:
        with self._session.reading() as state:
            passed = [i for i, by in set(state.skips.values()) if by not in state.models]
        with self._model() as (model, _, _):
            status = model.status.copy()
            skipped = np.bincount(passed, minlength=len(status))[: len(status)]
            figures = progress_table(model, labels_needed(model, skipped))
            return several.QuestionProgress(figures, status, done_by_models(status, model.votes))

    @contextmanager
    def _model(self) -> Iterator[tuple[LiveModel, Results, IdIndexes]]:
        """Hold the live model under the lock, or the full fit's, which nothing changes."""
        if self._live:
            with self._session.reading_question() as state:
                yield self._session.live(), results_of(state), names_of(state)
        else:
            fit = self._session.full_fit()
            yield fit.model, fit.results, fit.names


def _kept(model: Estimate, items: pd.Index) -> tuple[Codes, pd.Index]:
    """Return the codes and the ids of the items that are not removed."""
    kept = np.flatnonzero(model.status != Status.REMOVED)
    return kept, items if len(kept) == len(items) else items.take(kept)
