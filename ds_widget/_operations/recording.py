"""Saves answers, skips and gold. Each function returns once its change is on disk."""

import warnings
from datetime import UTC, datetime
from numbers import Integral

from ds_widget._base.errors import InputError, Notice
from ds_widget._base.frames import Frame, long_frame
from ds_widget._base.ids import Id
from ds_widget._base.records import Annotation, Counts
from ds_widget._operations.bulk_answers import as_note, as_seconds, stage_answers
from ds_widget._state import events
from ds_widget._state.session import Session


def record(
    session: Session,
    item_id: Id,
    worker: Id,
    label: Id,
    note: str | None = None,
    seconds: float | None = None,
) -> Annotation:
    seconds, note = as_seconds(seconds), as_note(note)
    with session.writing() as batch:
        state = batch.state
        item, label = state.items.name(item_id), state.classes.name(label)
        worker = state.workers.present(worker)
        entry = batch.add(events.Answer(item, worker, label, seconds, note))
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
