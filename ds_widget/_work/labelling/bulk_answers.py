"""Turns a long frame into a batch's answers, by whole columns."""

import math
from collections.abc import Container
from dataclasses import astuple
from datetime import timedelta
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ds_widget._aggregate.tables.coding import code_column, last_of_each
from ds_widget._base import marks
from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import Id, is_missing
from ds_widget._base.messages import fix
from ds_widget._base.questions import Label
from ds_widget._base.records import Counts
from ds_widget._model.answers import NONE, Codes
from ds_widget._state.batch import Batch, Loaded
from ds_widget._state.codebook import Codebook
from ds_widget._state.events import ImportedAnswer
from ds_widget._state.project_state import QuestionState
from ds_widget._state.store.values import to_json
from ds_widget._work.importing.replacing import Replaced
from ds_widget._work.labelling.label_checker import LabelChecker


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
    if one_class := state.kind.one_class:
        labels = _named(frame["label"], state.classes, batch.new_classes)
    else:
        labels, n_gone = _compound(frame, batch)
        n_outdated += n_gone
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
    details = _details(frame, new, batch.question_name, None if one_class else given)
    classes = given if one_class else None
    batch.add_many(ImportedAnswer, items.ids(new), workers.ids(new), classes, details, times)
    batch.loaded.append(Loaded(state, given, int(np.count_nonzero(workers.known_as == NONE))))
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
    if state.kind.one_class:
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


def _compound(frame: pd.DataFrame, batch: Batch) -> tuple[_Column, int]:
    """Code labels that are more than one class, and count those that went with a removed class."""
    checker, places = LabelChecker(batch), dict[Label, int]()
    cells, n_gone = np.full(len(frame), NONE), 0
    for row, (item, cell) in enumerate(zip(frame["item_id"], frame["label"].tolist(), strict=True)):
        if is_missing(cell):
            continue
        if (label := checker.checked(cell, item)) is None:
            n_gone += 1
        else:
            cells[row] = places.setdefault(label, len(places))
    codes = np.fromiter(map(batch.question.code_of, places), np.intp, len(places))
    return _Column(cells, np.fromiter(places, object, len(places)), codes), n_gone


def _times(frame: pd.DataFrame, rows: Codes, now: float) -> list[float] | None:
    if "time" not in frame or frame["time"].dtype.kind != "M":
        return None
    since = pd.to_datetime(frame["time"].iloc[rows], utc=True) - pd.Timestamp(0, tz="UTC")
    return since.dt.total_seconds().fillna(now).tolist()


def _details(
    frame: pd.DataFrame, rows: Codes, question: str | None, labels: list[Label] | None
) -> list[str | None] | None:
    """Return the events' details as JSON, with any `labels` that the log's column cannot hold."""
    columns: dict[str, list[Any]] = {}
    if question is not None:
        columns["question"] = [question] * len(rows)
    for name, convert in (("seconds", as_seconds), ("note", as_note)):
        if name in frame:
            columns[name] = list(map(convert, frame[name].iloc[rows].tolist()))
    if labels is not None:
        columns["label"] = labels
    if (in_view := marks.in_view_in(frame)) is not None:
        columns["saw"] = [None if is_missing(whose) else whose for whose in in_view.iloc[rows]]
    if (mirrored := marks.mirrored_in(frame)) is not None:
        columns["mirrored"] = mirrored.iloc[rows].tolist()
    columns = {name: cells for name, cells in columns.items() if cells.count(None) < len(cells)}
    if columns.keys() == {"seconds"}:  # the usual case, in which `to_json` would take most time
        return [None if n is None else f'{{"seconds":{n!r}}}' for n in columns["seconds"]]
    filled = (
        {name: cell for name, cell in zip(columns, cells, strict=True) if cell is not None}
        for cells in zip(*columns.values(), strict=True)
    )
    return [to_json(detail or None) for detail in filled] or None
