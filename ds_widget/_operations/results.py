"""A project's methods that return tables."""

from numbers import Integral

import numpy as np
import pandas as pd

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id, as_id
from ds_widget._model.agreement import pairwise
from ds_widget._model.answers import NONE, Codes
from ds_widget._serving.choosing import ranking
from ds_widget._state.estimates import FullFit, ItemEstimate, Tables, WorkerEstimate
from ds_widget._state.project_state import ProjectState
from ds_widget._tables.agreement import agreement_table
from ds_widget._tables.items import gold_table, suggestion_table
from ds_widget._tables.log import annotation_table, event_table
from ds_widget._tables.workers import history_table


class Results(Tables):
    """The estimates come from a full fit, which depends on the current answers alone."""

    _last_fit: FullFit | None = None

    def suggest(
        self, n: int = 10, *, worker: Id | None = None, include_done: bool = False
    ) -> pd.DataFrame:
        """Return the items that most need a label, best first: `item_id, score, reason`.

        With `worker`, they are ranked by what that worker's answer would settle, without those
        that they answered or skipped. `include_done=True` ranks every item that is not gold.
        """
        if not isinstance(n, Integral) or n < 0:
            raise InputError(f"n is {n!r}. Give the number of items to suggest, 0 or more.")
        name = None if worker is None else as_id(worker, "worker")
        with self._session.reading() as state:
            best = ranking(state, self._session.live(), int(n), name, include_done=include_done)
            return suggestion_table(state.items.index().take(best.items), best.scores, best.reasons)

    def annotations(self, *, include_excluded: bool = False) -> pd.DataFrame:
        """Return the answers that count: `item_id, worker, label, id, time, seconds, note`."""
        with self._session.reading() as state:
            rows = state.answers.current_rows()
            if not include_excluded:
                rows = rows[state.voices()[state.answers.codes(rows)[1]] != NONE]
            return annotations_at(state, rows)

    def events(self) -> pd.DataFrame:
        """Return the whole log, with each event's names as they were then."""
        with self._session.reading():
            return event_table(self._session.log.read(0))

    def worker_history(self) -> pd.DataFrame:
        """Return each worker's accuracy as the live model estimated it over time."""
        with self._session.reading() as state:
            return history_table(state.workers.index(), self._session.live().history())

    def gold(self) -> pd.DataFrame:
        """Return the gold items beside the crowd's verdict, made without that item's gold.

        The mean of `agrees` is the accuracy on gold. It is missing where nobody has answered.
        """
        fit = self._full_fit()
        now, pinned = fit.items, np.flatnonzero(fit.items.gold != NONE)
        answered = now.n_labels[pinned] > 0
        items, gold = now.items.take(pinned), now.gold[pinned]
        return gold_table(items, now.classes, gold, fit.fitted.held_out, answered)

    def agreement(self) -> pd.DataFrame:
        """Return how often each pair of workers agree, and Cohen's kappa."""
        with self._session.reading() as state:
            workers, answers = state.workers.index(), state.coded_answers()
        return agreement_table(workers, pairwise(answers))

    def _full_fit(self) -> FullFit:
        with self._session.reading() as state:
            if self._last_fit is None or self._last_fit.seq != state.seq:
                self._last_fit = FullFit(state)
            return self._last_fit

    def _item_estimate(self) -> ItemEstimate:
        return self._full_fit().items

    def _worker_estimate(self) -> WorkerEstimate:
        return self._full_fit().workers


def annotations_at(state: ProjectState, rows: Codes) -> pd.DataFrame:
    """Return some rows of the table in the shape of `annotations()`."""
    table = state.answers
    item, worker, label = table.codes(rows)
    names = (
        state.items.index().take(item),
        state.workers.index().take(worker),
        state.classes.index().take(label),
    )
    ids, time, seconds = (np.asarray(c)[rows] for c in (table.id, table.time, table.seconds))
    return annotation_table(ids, names, time, seconds, list(map(table.notes.get, rows.tolist())))
