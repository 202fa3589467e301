"""What the widgets read of one question, beyond its public tables."""

import math
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import Id
from ds_widget._base.questions import Label
from ds_widget._base.records import Annotation, Status
from ds_widget._estimators.agreement.tables import Agreement
from ds_widget._kinds.kind import Kind
from ds_widget._kinds.tags.space import OUTCOMES, chosen
from ds_widget._model.answers import NONE, Codes
from ds_widget._model.content_prior import ContentPrior
from ds_widget._model.live import LiveModel
from ds_widget._model.workers.ratings import Reliability
from ds_widget._operations.estimate_tables import EstimateTables
from ds_widget._operations.results import agreement_on
from ds_widget._routing.ranking import rank
from ds_widget._serving.choosing import ranking
from ds_widget._serving.class_counts import ClassCount, count_classes
from ds_widget._state.project_state import QuestionState
from ds_widget._state.session import Session
from ds_widget._tables.estimates import confusion_table
from ds_widget._tables.items import STATUS_NAMES, consensus_table, winners
from ds_widget._tables.scales import scale_consensus_table
from ds_widget._tables.tags import outcome_table, tag_consensus_table
from ds_widget._tables.workers import history_table

Learnt = ContentPrior  # for the panels, which may not import the model


class ItemResult(NamedTuple):
    """A row of the live `consensus()`, and why the item needs a label if it does."""

    id: Id
    label: Label
    probability: float
    n_annotations: int
    status: str
    tie: bool
    sureness: float  # what has to reach the policy's target
    expected: float = math.nan  # these three on a scale
    low: Id | None = None
    high: Id | None = None
    reason: str = ""


class DashboardQueries:
    """Read-only and thread-safe. Estimates come from the live model."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.live = EstimateTables(session, live=True)

    def classes(self) -> Kind:
        with self.session.reading_question() as state:
            return state.declared()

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
            labels = state.answers.codes(rows)[2]
            given = np.nonzero(state.tag_matrix()[labels])[1] if state.is_tags else labels
            counts = np.bincount(given, minlength=len(state.classes))
            return dict(zip(state.classes.ids, counts.tolist(), strict=True))

    def class_counts(self) -> list[ClassCount]:
        with self.session.reading_question() as state:
            model, classes = self.session.live(), state.classes.index()
            return count_classes(classes, model.probabilities(), model.status, tags=state.is_tags)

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
            return flag_sentences(state.workers.ids, self.session.live().reliability())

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
            classes = state.classes.index()
            _, true, given = self._judged(state, worker)
            shares = self.session.live().confusion_of(state.workers.code(worker))
        counts = np.zeros(shares.shape)
        np.add.at(counts, (true, given), 1)
        table = outcome_table if state.is_tags else confusion_table
        return table(classes, shares), table(classes, counts)

    def cell_items(self, worker: Id, true_class: Id, answer: Id) -> list[Id]:
        """Return the items behind one cell of a worker's confusion matrix."""
        with self.session.reading_question() as state:
            items, true, given = self._judged(state, worker)
            inside = true == state.classes.code(true_class)
            column = OUTCOMES.index(str(answer)) if state.is_tags else state.classes.code(answer)
            inside &= given == column
            return [state.items.ids[item] for item in items[inside].tolist()]

    def results(self, items: Sequence[Id]) -> list[ItemResult]:
        """Return where a few items stand."""
        with self.session.reading_question() as state:
            model, at = self.session.live(), np.array([*map(state.items.code, items)], np.intp)
            names = state.items.index("item_id").take(at), state.classes.index()
            estimate = *names, model.probabilities()[at], model.n_labels[at], model.status[at]
            if state.kind == "scale":
                table = scale_consensus_table(*estimate, state.policy)
            else:
                table = (tag_consensus_table if state.is_tags else consensus_table)(*estimate)
            table.insert(5, "sureness", model.sureness[at])
        return [ItemResult(*row) for row in table.itertuples(name=None)]

    def odds(self, item_id: Id) -> dict[Id, float]:
        """Return one item's probability of each class."""
        with self.session.reading_question() as state:
            row = self.session.live().probabilities()[state.items.code(item_id)]
            return dict(zip(state.classes.ids, row.tolist(), strict=True))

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
            counted = state.project.voices()[state.answers.codes(rows)[1]] != NONE
            return agreement_on(state, rows[counted])

    def resolve(self, what: Literal["items", "workers"], name: object) -> Id:
        """Return the project's own form of a name, or raise an `InputError` that says why not."""
        with self.session.reading_question() as state:
            return getattr(state, what).name(name)

    def resolve_cell(self, cell: object) -> tuple[Id, Id]:
        """Do the same for a true class and an answer, or for a tag and what a worker did."""
        with self.session.reading_question() as state:
            match cell:
                case (true, answer) if not state.is_tags:
                    return state.classes.name(true), state.classes.name(answer)
                case (tag, str(outcome)) if outcome in OUTCOMES:
                    return state.classes.name(tag), outcome
            outcomes = f"a tag and one of {listing(OUTCOMES)}"
            parts = outcomes if state.is_tags else "a true class and an answer"
        raise InputError(f"The cell is {cell!r}. Give {parts}, as a pair.")

    def _judged(self, state: QuestionState, worker: Id) -> tuple[Codes, Codes, Codes]:
        """Return the item, its consensus and the answer, where someone else had a say in it.

        For tags, return the item, the tag and the outcome, for each tag of such an item.
        """
        model = self.session.live()
        item, _, given = state.answers.codes(_rows_of(state, worker))
        own_vote = state.workers.code(worker) not in state.project.excluded
        checked = (model.n_labels[item] > own_vote) | (model.gold[item] != NONE)
        if model.content and model.content.counts:  # the content has a say too
            checked |= np.isin(item, np.flatnonzero(model.content.known))
        if state.is_tags:
            present = chosen(model.probabilities()[item[checked]])
            outcome = 2 * ~present + ~state.tag_matrix()[given[checked]]
            row, tag = np.indices(outcome.shape).reshape(2, -1)
            return item[checked][row], tag, outcome.ravel()
        true = winners(model.probabilities()[item[checked]], state.classes.index())
        return item[checked], true, given[checked]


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
