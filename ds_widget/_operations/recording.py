"""Saves answers, skips and gold. Each function returns once its change is on disk."""

import math
import warnings
from datetime import UTC, datetime
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from ds_widget._base.errors import InputError, Notice
from ds_widget._base.frames import Frame, long_frame
from ds_widget._base.ids import Id, is_missing
from ds_widget._base.records import Annotation, Counts
from ds_widget._model.answers import NONE
from ds_widget._state import events
from ds_widget._state.session import Batch, Session
from ds_widget._tables.coding import code_column, last_of_each


def record(
    session: Session,
    item_id: Id,
    worker: Id,
    label: Id,
    note: str | None = None,
    seconds: float | None = None,
) -> Annotation:
    seconds, note = _seconds(seconds), _note(note)
    with session.lock:
        with session.writing() as batch:
            state = batch.state
            item, label = state.items.name(item_id), state.classes.name(label)
            worker = state.workers.present(worker)
            entry = batch.add(events.Answer(item, worker, label, seconds, note))
        session.live()
    time = datetime.fromtimestamp(entry.time, UTC)
    return Annotation(entry.seq, item, worker, label, time, seconds, note)


def record_many(session: Session, frame: Frame) -> Counts:
    frame = long_frame(frame)
    with session.writing() as batch:
        counts, corrected = stage_answers(batch, frame)
    if corrected:
        message = f"{corrected:,} of these answers were corrected or retracted, and stay so."
        warnings.warn(message, Notice, stacklevel=3)
    return counts


def skip(session: Session, item_id: Id, worker: Id) -> int:
    with session.writing() as batch:
        state = batch.state
        return batch.add(events.Skip(state.items.name(item_id), state.workers.present(worker))).seq


def retract(session: Session, annotation_id: int) -> None:
    if not isinstance(annotation_id, Integral):
        raise InputError(f"{annotation_id!r} is no annotation id. Give the annotation's .id.")
    id = int(annotation_id)
    with session.writing() as batch:
        state, table = batch.state, batch.state.answers
        row = table.row_of(id)
        if row is not None and row not in table.retracted:
            item, worker = table.item[row], table.worker[row]
        elif id in state.skips:
            item, worker = state.skips[id]
        else:
            raise InputError(f"There is no annotation {id}, or it was already retracted.")
        batch.add(events.Retract(state.items.ids[item], state.workers.ids[worker], id))


def set_gold(session: Session, item_id: Id, label: Id) -> None:
    with session.writing() as batch:
        state = batch.state
        item, gold = state.items.code(item_id), state.classes.code(label)
        if state.gold.get(item) != gold:
            batch.add(events.SetGold(state.items.ids[item], state.classes.ids[gold]))


def clear_gold(session: Session, item_id: Id) -> None:
    with session.writing() as batch:
        if batch.state.items.code(item_id) in batch.state.gold:
            batch.add(events.ClearGold(batch.state.items.name(item_id)))


def stage_answers(batch: Batch, frame: pd.DataFrame) -> tuple[Counts, int]:
    """Add a long frame's new answers to a batch, which may itself add their items and classes.

    Also counts the rows that are left out because they were corrected after an earlier load.
    """
    state, table = batch.state, batch.state.answers
    rows, missing = _answer_rows(batch, frame)
    added = changed = corrected = 0
    for item, worker, label, time, seconds, note in rows:
        at, by = state.items.codes.get(item, NONE), state.workers.codes.get(worker)
        now = before = None
        if by is not None:
            now, before = table.current[by].get(at), table.last_import[by].get(at)
        code = state.classes.codes.get(label)
        if now is not None and table.label[now] == code:
            continue
        if before is not None and table.label[before] == code:
            corrected += 1
            continue
        batch.add(events.ImportedAnswer(item, worker, label, seconds, note), time)
        added += now is None
        changed += now is not None
    return Counts(added, changed, len(frame) - missing - added - changed, missing), corrected


def _answer_rows(batch: Batch, frame: pd.DataFrame) -> tuple[Any, int]:
    """Return each worker's last answer on each item, by the project's names, in row order."""
    state = batch.state
    staged_items = {entry.item for entry in batch.entries if entry.kind == events.AddItem.kind}
    staged_classes = {entry.label for entry in batch.entries if entry.kind == events.AddClass.kind}

    def item_name(name: Id) -> Id:
        return name if name in staged_items else state.items.name(name)

    def class_name(name: Id) -> Id:
        code = state.classes.former.get(name)
        if name in staged_classes:
            return name
        return state.classes.ids[state.classes.code(name) if code is None else code]

    label, classes = _named(frame["label"], "class", class_name)
    voted = label != NONE
    frame, label = frame[voted], label[voted]
    item, items = _named(frame["item_id"], "item id", item_name)
    worker, workers = _named(frame["worker"], "worker", state.workers.present)
    for column, codes in (("item_id", item), ("worker", worker)):
        if (codes == NONE).any():
            row = frame.index[np.argmax(codes == NONE)]
            raise InputError(f"Row {row} has no {column}. Fill it in, or drop the row.")
    kept = np.sort(last_of_each(item * len(workers) + worker))
    columns = items[item[kept]], workers[worker[kept]], classes[label[kept]]
    return zip(*columns, *_extras(frame.iloc[kept]), strict=True), int((~voted).sum())


def _named(column: pd.Series, what: str, rename: Any) -> tuple[Any, Any]:
    """Return a column's codes, and the project's name for each code. Two may share one name."""
    codes, distinct = code_column(column, what)
    code_of: dict[Id, int] = {}
    recode = [code_of.setdefault(rename(name), len(code_of)) for name in distinct.tolist()]
    return np.array([*recode, NONE])[codes], np.array(list(code_of), dtype=object)


def _extras(frame: pd.DataFrame) -> tuple[list[float | None], list[float | None], list[str | None]]:
    """Return each row's time, seconds and note, from the optional columns."""
    nothing: list[Any] = [None] * len(frame)
    times = nothing
    if "time" in frame and frame["time"].dtype.kind == "M":
        since = pd.to_datetime(frame["time"], utc=True) - pd.Timestamp(0, tz="UTC")
        times = [None if math.isnan(t) else t for t in since.dt.total_seconds().tolist()]
    return (
        times,
        list(map(_seconds, frame["seconds"].tolist())) if "seconds" in frame else nothing,
        list(map(_note, frame["note"].tolist())) if "note" in frame else nothing,
    )


def _note(note: object) -> str | None:
    return None if is_missing(note) else str(note)


def _seconds(seconds: object) -> float | None:
    if is_missing(seconds):
        return None
    if not isinstance(seconds, Real) or not 0 <= float(seconds) < math.inf:
        raise InputError(f"seconds is {seconds!r}. Give the time spent, as a number.")
    return float(seconds)
