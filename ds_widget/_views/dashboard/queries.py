"""What the widgets read of one question, beyond its public tables."""

import math
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from ds_widget._aggregate.agreement.tables import Agreement
from ds_widget._aggregate.tables.workers import history_table
from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import Id
from ds_widget._base.records import STATUS_NAMES, Annotation, Status
from ds_widget._kinds.kind import Kind
from ds_widget._kinds.modelling import Consensus
from ds_widget._model.answers import NONE, Codes
from ds_widget._model.content_prior import ContentPrior
from ds_widget._model.live import LiveModel
from ds_widget._model.routing.ranking import rank
from ds_widget._model.workers.ratings import Reliability
from ds_widget._state.estimates import results_of
from ds_widget._state.project_state import QuestionState
from ds_widget._state.session import Session
from ds_widget._views.dashboard.class_counts import ClassCount, count_classes
from ds_widget._work.labelling.choosing import ranking
from ds_widget._work.results.estimate_tables import EstimateTables
from ds_widget._work.results.tables import agreement_on

Learnt = ContentPrior  # for the panels, which may not import the model


class ItemResult(NamedTuple):
    """A row of the live `consensus()`, and why the item needs a label if it does."""

    id: Id
    label: str  # in words
    probability: float
    n_annotations: int
    status: str
    tie: bool
    sureness: float  # what has to reach the policy's target
    reason: str = ""


class DashboardQueries:
    """Read-only and thread-safe. Estimates come from the live model."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.live = EstimateTables(session, live=True)

    def classes(self) -> Kind:
        with self.session.reading_question() as state:
            return state.kind

    def present_name(self, worker: Id) -> Id:
        """Return what a worker is called after any merging."""
        with self.session.reading_question() as state:
            return state.workers.present(worker)

    def answer_counts(self, worker: Id | None) -> dict[Id, int]:
        """Count one worker's current answers by class."""
        with self.session.reading_question() as state:
            rows: Codes = np.empty(0, np.intp)
            if worker is not None and state.workers.find(worker) is not None:
                rows = _rows_of(state, state.workers.present(worker))
            given = Consensus(state.answers.codes(rows)[2], state.book.coded)
            counts = results_of(state).counts_by_class(given, np.zeros_like(rows), 1)[:, 0]
            return dict(zip(state.classes.ids, counts.tolist(), strict=True))

    def class_counts(self) -> list[ClassCount]:
        with self.session.reading_question() as state:
            return count_classes(results_of(state), self.session.live())

    def learns(self) -> bool:
        with self.session.reading() as state:
            return state.features.is_on

    def content_prior(self) -> tuple[ContentPrior | None, int]:
        """Return what the latest fit has learnt from content, and the items without features."""
        with self.session.reading_question() as state:
            if (learnt := self.session.live().content) is None:
                return None, 0
            kept = state.items.kept()
            return learnt, int(np.sum(~learnt.known[kept[kept < len(learnt.known)]]))

    def edition(self, item_id: Id | None) -> tuple[Id, int] | None:
        """Return an item with the edition of its content, or None if it has been removed."""
        with self.session.reading() as state:
            item = None if item_id is None else state.items.find(item_id)
            if item is None or item in state.items.removed:
                return None
            return state.items.ids[item], state.contents.edition(item)

    def answers(self, item_id: Id) -> list[Annotation]:
        """Return one item's current answers, the earliest first."""
        with self.session.reading_question() as state:
            item = state.items.code(item_id)
            rows = sorted(own[item] for own in state.answers.current if item in own)
            return [annotation_at(state, row) for row in rows]

    def history(self, workers: Sequence[Id]) -> pd.DataFrame:
        """Return `worker_history()` for a few workers."""
        with self.session.reading_question() as state:
            history = self.session.live().history([state.workers.code(w) for w in workers])
            return history_table(state.workers.index(), history)

    def flag_sentences(self) -> dict[Id, dict[str, str]]:
        with self.session.reading_question() as state:
            found = flag_sentences(state.workers.ids, self.session.live().reliability())
            for flag in state.kind.results.flags:
                raised = self.live.workers()["flags"].str.contains(flag.name)
                for name in raised.index[raised]:
                    found.setdefault(name, {})[flag.name] = flag.sentence
            return found

    def arrivals(self, workers: Sequence[Id]) -> dict[Id, int]:
        """Return how many workers joined before each of these."""
        with self.session.reading_question() as state:
            return {worker: state.workers.code(worker) for worker in workers}

    def colleagues(self) -> set[Id]:
        """Return the workers who have answered in the project itself, and not only in an import."""
        with self.session.reading_question() as state:
            return {state.workers.ids[code] for code in state.answers.answered_here}

    def confusion(self, worker: Id) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return a worker's confusion matrix, and the number of items behind each of its cells."""
        with self.session.reading_question() as state:
            results, (_, row, column) = results_of(state), self._judged(state, worker)
            shares = results.mistake_shares(self.session.live(), state.workers.code(worker))
        counts, axes = np.zeros(shares.shape), results.mistake_axes()
        np.add.at(counts, (row, column), 1)
        return pd.DataFrame(shares, *axes), pd.DataFrame(counts, *axes)

    def cell_items(self, worker: Id, true_class: Id, answer: Id) -> list[Id]:
        """Return the items behind one cell of a worker's confusion matrix."""
        with self.session.reading_question() as state:
            items, row, column = self._judged(state, worker)
            columns = results_of(state).mistake_axes()[1].tolist()
            inside = (row == state.classes.code(true_class)) & (column == columns.index(answer))
            return [state.items.ids[item] for item in dict.fromkeys(items[inside].tolist())]

    def results(self, items: Sequence[Id]) -> list[ItemResult]:
        """Return where a few items stand."""
        with self.session.reading_question() as state:
            model, at = self.session.live(), np.array([*map(state.items.code, items)], np.intp)
            table = results_of(state).consensus_table(model, at, state.items.index().take(at))
            rows = zip(at.tolist(), table.iloc[:, :5].itertuples(name=None), strict=True)
            return [
                ItemResult(
                    id,
                    _in_words(state, label, item) if status != "unlabelled" else "",
                    p,
                    n,
                    status,
                    tie,
                    model.sureness[item],
                )
                for item, (id, label, p, n, status, tie) in rows
            ]

    def in_words(self, label: object, item_id: Id) -> str:
        with self.session.reading_question() as state:
            return _in_words(state, label, state.items.code(item_id))

    def details(self, item_id: Id) -> list[str]:
        """Return what there is to say of an item, beyond its label and probability."""
        with self.session.reading_question() as state:
            return results_of(state).details(self.session.live(), state.items.code(item_id))

    def needs(self, n: int, *, unclaimed: bool = False) -> list[ItemResult]:
        """Return the items that most need a label.

        Items without a label are all alike, so they take few of the places while others wait.
        `unclaimed` leaves out the items that are on someone's card.
        """
        with self.session.reading_question() as state:
            model = self.session.live()
            claimed = [item for item, _ in self.session.log.claims()] if unclaimed else []
            barred = [state.items.codes[item] for item in claimed if item in state.items.codes]
            best = ranking(self.session, n, None, barred=barred)
            rows = list(zip(best.items.tolist(), best.reasons, strict=True))
            surplus = [row for row in rows if not model.n_labels[row[0]]][max(n // 4, 1) :]
            if surplus:
                seen = np.concatenate([np.flatnonzero(model.n_labels == 0), best.items, barred])
                more = rank(model, len(surplus), worker=None, barred=seen.astype(int))
                rows = [row for row in rows if row not in surplus[len(surplus) - len(more.items) :]]
                rows += zip(more.items.tolist(), more.reasons, strict=True)
            found = self.results([state.items.ids[item] for item, _ in rows])
        return [each._replace(reason=why) for each, (_, why) in zip(found, rows, strict=True)]

    def confidence(self, bins: int) -> pd.DataFrame:
        with self.session.reading():
            return count_by_sureness(self.session.live(), bins)

    def agreement(self, workers: Sequence[Id]) -> pd.DataFrame:
        """Return `agreement()` for a few workers."""
        with self.session.reading_question() as state:
            rows = np.concatenate([np.empty(0, np.intp), *(_rows_of(state, w) for w in workers)])
            rows = np.intersect1d(rows, state.counted_rows()) if state.answers.saw else rows
            found = agreement_on(state, rows)
        return found.by_pair()

    def overall_agreement(self) -> Agreement:
        """Return the answers that count, ready for measuring how well they agree."""
        with self.session.reading_question() as state:
            rows = state.counted_rows()
            counted = state.project.vote_groups()[state.answers.codes(rows)[1]] != NONE
            return agreement_on(state, rows[counted])

    def resolve(self, what: Literal["items", "workers"], name: object) -> Id:
        """Return the project's own form of a name, or raise an `InputError` that says why not."""
        with self.session.reading_question() as state:
            return getattr(state, what).name(name)

    def resolve_cell(self, cell: object) -> tuple[Id, Id]:
        """Do the same for a cell of the confusion matrix: a class, and what a worker did."""
        with self.session.reading_question() as state:
            columns = results_of(state).mistake_axes()[1]
            match cell:
                case (row, column) if state.kind.one_class:
                    return state.classes.name(row), state.classes.name(column)
                case (row, str(column)) if column in columns:
                    return state.classes.name(row), column
        raise InputError(
            f"The cell is {cell!r}. Give a {state.kind.terms.one} and one of "
            f"{listing(columns.tolist())}, as a pair."
        )

    def _judged(self, state: QuestionState, worker: Id) -> tuple[Codes, Codes, Codes]:
        """Return the item, row and column of each cell in which a worker's checked answers fall."""
        model = self.session.live()
        item, _, given = state.answers.codes(_rows_of(state, worker))
        own_vote = state.workers.code(worker) not in state.project.excluded
        checked = (model.n_labels[item] > own_vote) | (model.gold[item] != NONE)
        if model.content and model.content.counts:  # the content has a say too
            checked |= np.isin(item, np.flatnonzero(model.content.known))
        results, item = results_of(state), item[checked]
        answer, row, column = results.mistake_cells(results.consensus(model, item), given[checked])
        return item[answer], row, column


def _in_words(state: QuestionState, label: object, item: int) -> str:
    return state.kind.describe(label, state.content_for(item))


def count_by_sureness(model: LiveModel, bins: int) -> pd.DataFrame:
    """Count the items of each status (rows) by how sure they are (equal bins from 0 to 1)."""
    place = np.minimum(model.sureness * bins + 1e-9, bins - 1).astype(np.intp)
    counts = np.bincount(model.status * bins + place, minlength=len(Status) * bins)
    return pd.DataFrame(counts.reshape(-1, bins)[: len(STATUS_NAMES)], index=STATUS_NAMES)


def flag_sentences(names: Sequence[Id], reliability: Reliability) -> dict[Id, dict[str, str]]:
    """Return each flagged worker's flags, with a sentence for each."""
    return {
        name: {f.name: f.sentence.replace("{other}", str(names[f.other or 0])) for f in raised}
        for name, raised in zip(names, reliability.flags, strict=True)
        if raised
    }


def annotation_at(state: QuestionState, row: int) -> Annotation:
    """Return one row of a question's answers."""
    table = state.answers
    return Annotation(
        table.id[row],
        state.items.ids[table.item[row]],
        state.workers.ids[table.worker[row]],
        state.label_of(table.label[row]),
        datetime.fromtimestamp(table.time[row], UTC),
        None if math.isnan(table.seconds[row]) else table.seconds[row],
        table.notes.get(row),
    )


def _rows_of(state: QuestionState, worker: Id) -> Codes:
    own = state.answers.current[state.workers.code(worker)]
    return np.fromiter(own.values(), np.intp, len(own))
