"""Turns a long frame into a batch's answers, by whole columns."""

import json
import math
from collections.abc import Container
from dataclasses import astuple
from datetime import timedelta
from itertools import repeat
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ds_widget._aggregate.tables.coding import code_column, last_of_each
from ds_widget._base import marks
from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import Id, as_id, is_missing
from ds_widget._base.messages import fix
from ds_widget._base.questions import Label
from ds_widget._base.records import Counts
from ds_widget._kinds.tags.kind import as_tags
from ds_widget._model.answers import NONE, Codes
from ds_widget._state.batch import Batch
from ds_widget._state.codebook import Codebook
from ds_widget._state.events import ImportedAnswer
from ds_widget._state.project_state import QuestionState
from ds_widget._state.store.values import to_json
from ds_widget._work.importing.replacing import Replaced


class _Column(NamedTuple):
    """A frame's column, as positions in a list of the project's own names."""

    cells: Codes  # NONE where empty
    names: NDArray[np.object_]
    known_as: Codes  # each name's code in the project, or NONE if it is new

    def codes(self, rows: Codes) -> Codes:
        return self.known_as[self.cells[rows]]

    def ids(self, rows: Codes) -> list[Any]:
        return list(self.names[self.cells[rows]].tolist())


def stage_answers(batch: Batch, frame: pd.DataFrame) -> tuple[Counts, int]:
    """Add a long frame's new answers to a batch, which may itself add their items and classes.

    Also counts the rows that are left out because they were corrected after an earlier load.
    A project with several questions needs the column `question`.
    """
    if len(batch.questions) == 1 and ("question" not in frame or not batch.question_name):
        return stage_question(batch, frame)[:2]
    if list(frame.columns).count("question") != 1:
        raise InputError(
            "The annotations need one column 'question', since the project asks "
            f"{listing(each.name for each in batch.questions)}."
            + fix(
                "For the answers to one of them, use {question}.",
                screen="Or choose one question first.",
            )
        )
    asked = frame["question"].astype(object)
    for name in asked[frame["label"].notna()].drop_duplicates():
        if batch.state.question(name) not in batch.questions:
            raise InputError(f"This is the question {batch.question.name!r}, not {name!r}.")
    parts = [
        stage_question(batch if len(batch.questions) == 1 else batch.about(each), rows)[:2]
        for each in batch.questions
        for rows in [frame[(asked == each.name).to_numpy()]]
    ]
    added, changed, unchanged, _ = np.sum([astuple(part) for part, _ in parts], axis=0).tolist()
    counts = Counts(added, changed, unchanged, len(frame) - added - changed - unchanged)
    return counts, sum(corrected for _, corrected in parts)


def stage_question(batch: Batch, frame: pd.DataFrame) -> tuple[Counts, int, Replaced]:
    """Do that for the batch's one question, and also return the answers that give way."""
    state, table, n_rows = batch.question, batch.question.answers, len(frame)

    frame, n_outdated = _without_removed(frame, state)
    if state.is_tags:
        labels = _tag_sets(frame["label"], batch)
    else:
        labels = _named(frame["label"], state.classes, batch.new_classes)
    voted = labels.cells != NONE
    frame, labels = frame[voted], labels._replace(cells=labels.cells[voted])
    items = _named(frame["item_id"], state.items, batch.new_items)
    workers = _named(frame["worker"], state.workers, None)
    for name, column in (("item_id", items), ("worker", workers)):
        if (column.cells == NONE).any():
            row = frame.index[np.argmax(column.cells == NONE)]
            raise InputError(f"Row {row} has no {name}. Fill it in, or drop the row.")

    rows = np.sort(last_of_each(items.cells * len(workers.names) + workers.cells))
    item, worker = items.codes(rows), workers.codes(rows)
    now = table.last_among(table.current_rows(), item, worker)
    loaded = table.last_among(np.flatnonzero(table.imported), item, worker)
    label, label_in = labels.codes(rows), np.append(table.label, NONE - 1)
    differs = label_in[now] != label
    corrected = differs & (label_in[loaded] == label)
    fresh = differs & ~corrected

    new = rows[fresh]
    given, times = labels.ids(new), _times(frame, new, batch.now)
    details = _details(frame, new, batch.question_name, given if state.is_tags else None)
    classes = None if state.is_tags else given
    batch.add_many(ImportedAnswer, items.ids(new), workers.ids(new), classes, details, times)
    added = int(np.count_nonzero(now[fresh] == NONE))
    n_votes = len(frame) + n_outdated
    counts = Counts(added, len(new) - added, n_votes - len(new), n_rows - n_votes)
    shared = now != NONE
    replaced = Replaced(
        now[fresh & shared],
        np.full(len(new) - added, _times(frame, rows[fresh & shared], math.nan) or math.nan),
        np.bincount(worker[shared], minlength=len(state.workers)),
    )
    return counts, int(corrected.sum()) + n_outdated, replaced


def _without_removed(frame: pd.DataFrame, state: QuestionState) -> tuple[pd.DataFrame, int]:
    """Drop and count the answers on items, or of classes, that the project has removed."""
    if not (state.items.removed or state.classes.dropped):
        return frame, 0
    outdated = frame["item_id"].isin([state.items.ids[item] for item in state.items.removed])
    if not state.is_tags:
        outdated |= frame["label"].isin(list(state.classes.dropped))
    outdated &= frame["label"].notna()
    return frame[~outdated.to_numpy()], int(outdated.sum())


def as_note(note: object) -> str | None:
    return None if is_missing(note) else str(note)


def as_seconds(spent: object) -> float | None:
    if isinstance(spent, timedelta | np.timedelta64):
        spent = pd.Timedelta(spent).total_seconds()
    if is_missing(spent):
        return None
    if not isinstance(spent, Real) or not 0 <= float(spent) < math.inf:
        raise InputError(f"seconds is {spent!r}. Give the time spent, as a number.")
    return float(spent)


def _named(column: pd.Series, known: Codebook, new: Container[Id] | None) -> _Column:
    """Code a column whose values are `known`, now or formerly, or `new`. None allows any."""
    cells, distinct = code_column(column, known.what)
    names = distinct.to_numpy(object, copy=True)
    codes = known.codes_of(names.tolist())
    for at in np.flatnonzero(codes == NONE).tolist():
        if new is None or names[at] not in new:
            name = known.present(names[at])
            codes[at] = known.codes.get(name, NONE) if new is None else known.code(name)
    found = codes != NONE
    names[found] = np.array(known.ids, object)[codes[found]]
    # Two values may have come to share one name.
    recode, _ = pd.factorize(np.where(found, codes, len(known) + np.arange(len(codes))))
    first = np.unique(recode, return_index=True)[1]
    return _Column(np.append(recode, NONE)[cells], names[first], codes[first])


def _tag_sets(column: pd.Series, batch: Batch) -> _Column:
    """Code a column of lists of tags. An empty list is an answer, and an empty cell is none."""
    question = batch.question
    order = {name: at for at, name in enumerate([*question.classes.ids, *batch.new_classes])}
    places: dict[Label, int] = {}
    cells = np.full(len(column), NONE)
    for row, cell in enumerate(column.tolist()):
        if not is_missing(cell):
            tags = [as_id(tag, "tag") for tag in as_tags(cell)]
            own = {t if t in batch.new_classes else question.classes.present(t) for t in tags}
            own -= question.classes.dropped - batch.new_classes
            question.checked(own - batch.new_classes)
            label = tuple(sorted(own, key=order.__getitem__))
            cells[row] = places.setdefault(label, len(places))
    codes = np.fromiter(map(question.code_of, places), np.intp, len(places))
    return _Column(cells, np.fromiter(places, object, len(places)), codes)


def _times(frame: pd.DataFrame, rows: Codes, now: float) -> list[float] | None:
    if "time" not in frame or frame["time"].dtype.kind != "M":
        return None
    since = pd.to_datetime(frame["time"].iloc[rows], utc=True) - pd.Timestamp(0, tz="UTC")
    return since.dt.total_seconds().fillna(now).tolist()


def _details(
    frame: pd.DataFrame, rows: Codes, question: str | None, tags: list[Label] | None
) -> list[str | None] | None:
    in_view = marks.in_view_in(frame)
    has_more = "seconds" in frame or "note" in frame or in_view is not None
    if not has_more and question is None and tags is None:
        return None
    nothing: list[Any] = [None] * len(rows)
    seconds, notes = (
        frame[name].iloc[rows].tolist() if name in frame else nothing
        for name in ("seconds", "note")
    )
    parts = map(as_seconds, seconds), map(as_note, notes), repeat(question), tags or nothing
    details = list(map(ImportedAnswer.detail, *parts))
    for at, whose in enumerate(() if in_view is None else in_view.iloc[rows].tolist()):
        if isinstance(whose, str):
            details[at] = to_json(json.loads(details[at] or "{}") | {"saw": whose})
    return details
