"""What the widgets read of a project, beyond its public tables."""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Literal

import numpy as np
import pandas as pd

from ds_widget._ids import Id
from ds_widget._model.agreement import alpha, pairwise
from ds_widget._model.answers import NONE, Answers, Codes
from ds_widget._project.content import Content, unpack
from ds_widget._project.ledger import Ledger
from ds_widget._project.project import ProjectBase
from ds_widget._project.results import annotations_at
from ds_widget._project.serving import ranking
from ds_widget._records import Annotation
from ds_widget._routing.ranking import rank
from ds_widget._routing.stopping import statuses
from ds_widget._tables.agreement import agreement_table
from ds_widget._tables.estimates import confusion_table
from ds_widget._tables.items import STATUS_NAMES, consensus_table, winners
from ds_widget._tables.workers import history_table


class Overview:
    """Read-only and thread-safe. Estimates come from the live model."""

    def __init__(self, project: ProjectBase) -> None:
        self.project = project
        self._session = project._session

    @property
    def version(self) -> int:
        """Grows with each event, from any kernel."""
        with self._session.reading() as ledger:
            return ledger.seq

    @property
    def problem(self) -> str | None:
        """Why the store could not be read at the last poll."""
        return self._session.watcher.problem

    def watch(self, callback: Callable[[], None]) -> Callable[[], None]:
        """Call back, on the polling thread, when `version` or `problem` changes.

        Returns the function that stops it.
        """
        return self._session.watcher.watch(callback)

    def content(self, item_id: Id) -> Content:
        with self._session.reading() as ledger:
            return unpack(ledger.contents[ledger.items.code(item_id)])

    def answers(self, item_id: Id) -> pd.DataFrame:
        """Return one item's current answers, in the shape of `annotations()`."""
        with self._session.reading() as ledger:
            item = ledger.items.code(item_id)
            rows = sorted(own[item] for own in ledger.sheet.current if item in own)
            return annotations_at(ledger, np.array(rows, dtype=np.intp))

    def history(self, workers: Sequence[Id]) -> pd.DataFrame:
        """Return `worker_history()` for a few workers."""
        with self._session.reading() as ledger:
            history = self._session.live().history([ledger.workers.code(w) for w in workers])
            return history_table(ledger.workers.index(), history)

    def flag_sentences(self) -> dict[Id, dict[str, str]]:
        """Return each flagged worker's flags, with a sentence for each."""
        with self._session.reading() as ledger:
            names, flags = ledger.workers.ids, self._session.live().reliability().flags
            return {
                names[worker]: {
                    f.name: f.sentence.replace("{other}", str(names[f.other or 0])) for f in raised
                }
                for worker, raised in enumerate(flags)
                if raised
            }

    def arrivals(self, workers: Sequence[Id]) -> dict[Id, int]:
        """Return how many workers joined before each of these."""
        with self._session.reading() as ledger:
            return {worker: ledger.workers.code(worker) for worker in workers}

    def colleagues(self) -> set[Id]:
        """Return the workers who have answered in the project itself, and not only in an import."""
        with self._session.reading() as ledger:
            sheet = ledger.sheet
            workers = zip(ledger.workers.ids, sheet.current, sheet.last_import, strict=True)
            return {name for name, answers, imported in workers if len(answers) > len(imported)}

    def confusion(self, worker: Id) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return a worker's confusion matrix, and the number of items behind each of its cells."""
        with self._session.reading() as ledger:
            classes = ledger.classes.index()
            _, true, given = self._judged(ledger, worker)
            shares = self._session.live().confusion_of(ledger.workers.code(worker))
        counts = np.zeros(shares.shape)
        np.add.at(counts, (true, given), 1)
        return confusion_table(classes, shares), confusion_table(classes, counts)

    def cell_items(self, worker: Id, true_class: Id, answer: Id) -> list[Id]:
        """Return the items behind one cell of a worker's confusion matrix."""
        with self._session.reading() as ledger:
            items, true, given = self._judged(ledger, worker)
            inside = true == ledger.classes.code(true_class)
            inside &= given == ledger.classes.code(answer)
            return [ledger.items.ids[item] for item in items[inside].tolist()]

    def standing(self, items: Sequence[Id]) -> pd.DataFrame:
        """Return a few rows of the live `consensus()`."""
        with self._session.reading() as ledger:
            return self._standing(ledger, np.array([ledger.items.code(i) for i in items], np.intp))

    def needs(self, n: int, *, unclaimed: bool = False) -> pd.DataFrame:
        """Return the items that most need a label, as `standing` with the `reason`.

        Items without a label are all alike, so they take few of the places while others wait.
        `unclaimed` leaves out the items that are on someone's card.
        """
        with self._session.reading() as ledger:
            model = self._session.live()
            claimed = [item for item, _ in self._session.log.claims()] if unclaimed else []
            barred = [ledger.items.codes[item] for item in claimed if item in ledger.items.codes]
            best = ranking(ledger, model, n, None, barred=barred)
            rows = list(zip(best.items.tolist(), best.reasons, strict=True))
            surplus = [row for row in rows if not model.n_labels[row[0]]][max(n // 4, 1) :]
            if surplus:
                seen = np.concatenate([np.flatnonzero(model.n_labels == 0), best.items, barred])
                more = rank(
                    model, ledger.policy, len(surplus), worker=None, barred=seen.astype(int)
                )
                rows = [row for row in rows if row not in surplus[len(surplus) - len(more.items) :]]
                rows += zip(more.items.tolist(), more.reasons, strict=True)
            items = np.array([item for item, _ in rows], np.intp)
            return self._standing(ledger, items).assign(reason=[reason for _, reason in rows])

    def confidence(self, bins: int) -> pd.DataFrame:
        """Count the items of each status (rows) by their confidence (equal bins from 0 to 1)."""
        with self._session.reading() as ledger:
            model = self._session.live()
            status = statuses(model.confidence, model.n_labels, model.gold, ledger.policy)
            place = np.minimum(model.confidence * bins + 1e-9, bins - 1).astype(np.intp)
        counts = np.bincount(status * bins + place, minlength=len(STATUS_NAMES) * bins)
        return pd.DataFrame(counts.reshape(-1, bins), index=STATUS_NAMES)

    def agreement(self, workers: Sequence[Id]) -> pd.DataFrame:
        """Return `agreement()` among a few workers."""
        with self._session.reading() as ledger:
            rows = np.concatenate([np.empty(0, np.intp), *(_rows_of(ledger, w) for w in workers)])
            sizes = len(ledger.items), len(ledger.workers), len(ledger.classes)
            names, answers = ledger.workers.index(), Answers(*ledger.sheet.codes(rows), *sizes)
        return agreement_table(names, pairwise(answers))

    def alpha(self) -> float:
        """Return Krippendorff's alpha, or NaN while no item has two answers."""
        with self._session.reading() as ledger:
            answers = ledger.answers()
        return alpha(answers)

    def annotations_after(self, version: int) -> tuple[list[Annotation], int]:
        """Return the answers saved since `version`, and the version now."""
        with self._session.reading() as ledger:
            sheet = ledger.sheet
            found = [
                Annotation(
                    sheet.id[row],
                    ledger.items.ids[sheet.item[row]],
                    ledger.workers.ids[sheet.worker[row]],
                    ledger.classes.ids[sheet.label[row]],
                    datetime.fromtimestamp(sheet.time[row], UTC),
                    None if math.isnan(sheet.seconds[row]) else sheet.seconds[row],
                    sheet.notes.get(row),
                )
                for row in range(bisect_right(sheet.id, version), len(sheet.id))
            ]
            return found, ledger.seq

    def resolve(self, what: Literal["items", "workers", "classes"], name: object) -> Id:
        """Return the project's own form of a name, or raise an `InputError` that says why not."""
        with self._session.reading() as ledger:
            names = getattr(ledger, what)
            return names.ids[names.code(name)]

    def _standing(self, ledger: Ledger, items: Codes) -> pd.DataFrame:
        model = self._session.live()
        n_labels = model.n_labels[items]
        status = statuses(model.confidence[items], n_labels, model.gold[items], ledger.policy)
        names = ledger.items.index("item_id").take(items), ledger.classes.index()
        return consensus_table(*names, model.probabilities()[items], n_labels, status)

    def _judged(self, ledger: Ledger, worker: Id) -> tuple[Codes, Codes, Codes]:
        """Return the item, its consensus and the answer, where someone else had a say in it."""
        model = self._session.live()
        item, _, given = ledger.sheet.codes(_rows_of(ledger, worker))
        own_vote = ledger.workers.code(worker) not in ledger.excluded
        checked = (model.n_labels[item] > own_vote) | (model.gold[item] != NONE)
        true = winners(model.probabilities()[item[checked]], ledger.classes.index())
        return item[checked], true, given[checked]


def _rows_of(ledger: Ledger, worker: Id) -> Codes:
    own = ledger.sheet.current[ledger.workers.code(worker)]
    return np.fromiter(own.values(), np.intp, len(own))
