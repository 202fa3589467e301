"""A project's methods that return tables."""

from numbers import Integral

import numpy as np
import pandas as pd

from ds_widget._errors import InputError
from ds_widget._ids import Id, as_id
from ds_widget._model.agreement import pairwise
from ds_widget._model.answers import NONE, Codes
from ds_widget._project.estimates import FullFit, ItemEstimate, Tables, WorkerEstimate
from ds_widget._project.ledger import Ledger
from ds_widget._project.serving import ranking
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
        with self._session.reading() as ledger:
            best = ranking(ledger, self._session.live(), int(n), name, include_done=include_done)
            return suggestion_table(
                ledger.items.index().take(best.items), best.scores, best.reasons
            )

    def annotations(self, *, include_excluded: bool = False) -> pd.DataFrame:
        """Return the answers that count: `item_id, worker, label, id, time, seconds, note`."""
        with self._session.reading() as ledger:
            rows = ledger.sheet.current_rows()
            if not include_excluded:
                rows = rows[ledger.voices()[ledger.sheet.codes(rows)[1]] != NONE]
            return annotations_at(ledger, rows)

    def events(self) -> pd.DataFrame:
        """Return the whole log, with each event's names as they were then."""
        with self._session.reading():
            return event_table(self._session.log.read(0))

    def worker_history(self) -> pd.DataFrame:
        """Return each worker's accuracy as the live model estimated it over time."""
        with self._session.reading() as ledger:
            return history_table(ledger.workers.index(), self._session.live().history())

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
        with self._session.reading() as ledger:
            workers, answers = ledger.workers.index(), ledger.answers()
        return agreement_table(workers, pairwise(answers))

    def _full_fit(self) -> FullFit:
        with self._session.reading() as ledger:
            if self._last_fit is None or self._last_fit.seq != ledger.seq:
                self._last_fit = FullFit(ledger)
            return self._last_fit

    def _item_estimate(self) -> ItemEstimate:
        return self._full_fit().items

    def _worker_estimate(self) -> WorkerEstimate:
        return self._full_fit().workers


def annotations_at(ledger: Ledger, rows: Codes) -> pd.DataFrame:
    """Return some rows of the sheet in the shape of `annotations()`."""
    sheet = ledger.sheet
    item, worker, label = sheet.codes(rows)
    names = (
        ledger.items.index().take(item),
        ledger.workers.index().take(worker),
        ledger.classes.index().take(label),
    )
    ids, time, seconds = (np.asarray(c)[rows] for c in (sheet.id, sheet.time, sheet.seconds))
    return annotation_table(ids, names, time, seconds, list(map(sheet.notes.get, rows.tolist())))
