"""A project's methods that save answers and gold."""

import math
import warnings
from datetime import UTC, datetime
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from ds_widget._base.errors import InputError, Notice
from ds_widget._base.frames import long_frame
from ds_widget._base.ids import Id, as_id, is_missing
from ds_widget._base.records import Annotation, Counts
from ds_widget._model.answers import NONE
from ds_widget._state.project_state import ProjectState
from ds_widget._state.session import Batch, Session
from ds_widget._tables.coding import code_column, last_of_each


class Recording:
    """Each method returns once its change is on disk."""

    _session: Session

    def record(
        self,
        item_id: Id,
        *,
        worker: Id,
        label: Id,
        note: str | None = None,
        seconds: float | None = None,
    ) -> Annotation:
        """Save one answer and update the live model. It replaces the worker's earlier one."""
        detail = _detail(note, seconds)
        with self._session.lock:
            with self._session.writing() as batch:
                state = batch.state
                item = state.items.ids[state.items.code(item_id)]
                label = state.classes.ids[state.classes.code(label)]
                worker = worker_name(state, worker)
                event = batch.add("label", item, worker, label, detail or None)
            self._session.live()
        time = datetime.fromtimestamp(event.time, UTC)
        return Annotation(event.seq, item, worker, label, time, **detail)

    def record_many(self, frame: Any) -> Counts:
        """Save a long frame of answers, all or nothing. `time`, `seconds` and `note` are kept.

        A row that was loaded before is not loaded again, so repeating the call changes nothing,
        and undoes no correction made since.
        """
        frame = long_frame(frame)
        with self._session.writing() as batch:
            counts, corrected = stage_answers(batch, frame)
        if corrected:
            message = f"{corrected:,} of these answers were corrected or retracted, and stay so."
            warnings.warn(message, Notice, stacklevel=2)
        return counts

    def skip(self, item_id: Id, *, worker: Id) -> int:
        """Pass over an item: no vote, and not served to them again. Returns an id for `retract`."""
        with self._session.writing() as batch:
            state = batch.state
            item = state.items.ids[state.items.code(item_id)]
            return batch.add("skip", item, worker_name(state, worker)).seq

    def retract(self, annotation_id: int) -> None:
        """Withdraw an answer or a skip. The worker's earlier answer, if any, counts again."""
        if not isinstance(annotation_id, Integral):
            raise InputError(f"{annotation_id!r} is no annotation id. Give the annotation's .id.")
        id = int(annotation_id)
        with self._session.writing() as batch:
            state, table = batch.state, batch.state.answers
            row = table.row_of(id)
            if row is not None and row not in table.retracted:
                item, worker = table.item[row], table.worker[row]
            elif id in state.skips:
                item, worker = state.skips[id]
            else:
                raise InputError(f"There is no annotation {id}, or it was already retracted.")
            batch.add("retract", state.items.ids[item], state.workers.ids[worker], None, {"id": id})

    def set_gold(self, item_id: Id, label: Id) -> None:
        """Pin an item to its known class. Workers are then measured against it."""
        with self._session.writing() as batch:
            state = batch.state
            item, gold = state.items.code(item_id), state.classes.code(label)
            if state.gold.get(item) != gold:
                batch.add("gold", state.items.ids[item], label=state.classes.ids[gold])

    def clear_gold(self, item_id: Id) -> None:
        """Hand an item back to the workers' answers."""
        with self._session.writing() as batch:
            item = batch.state.items.code(item_id)
            if item in batch.state.gold:
                batch.add("clear_gold", batch.state.items.ids[item])


def worker_name(state: ProjectState, worker: object) -> Id:
    """Return the name to save under. A spelling that was merged away leads to the kept one."""
    name = as_id(worker, "worker")
    code = state.workers.find(name)
    return name if code is None else state.workers.ids[code]


def stage_answers(batch: Batch, frame: pd.DataFrame) -> tuple[Counts, int]:
    """Add a long frame's new answers to a batch, which may itself add their items and classes.

    Also counts the rows that are left out because they were corrected after an earlier load.
    """
    state, table = batch.state, batch.state.answers
    rows, missing = _answer_rows(batch, frame)
    added = changed = corrected = 0
    for item, worker, label, time, detail in rows:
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
        batch.add("imported_label", item, worker, label, detail, time)
        added += now is None
        changed += now is not None
    return Counts(added, changed, len(frame) - missing - added - changed, missing), corrected


def _answer_rows(batch: Batch, frame: pd.DataFrame) -> tuple[Any, int]:
    """Return each worker's last answer on each item, by the project's names, in row order."""
    state = batch.state
    staged_items = {event.item for event in batch.events if event.kind == "item"}
    staged_classes = {event.label for event in batch.events if event.kind == "add_class"}

    def item_name(name: Id) -> Id:
        return name if name in staged_items else state.items.ids[state.items.code(name)]

    def class_name(name: Id) -> Id:
        code = state.classes.former.get(name)
        if name in staged_classes:
            return name
        return state.classes.ids[state.classes.code(name) if code is None else code]

    label, classes = _named(frame["label"], "class", class_name)
    voted = label != NONE
    frame, label = frame[voted], label[voted]
    item, items = _named(frame["item_id"], "item id", item_name)
    worker, workers = _named(frame["worker"], "worker", lambda name: worker_name(state, name))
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


def _extras(frame: pd.DataFrame) -> tuple[list[float | None], list[dict[str, Any] | None]]:
    """Return each row's time and detail, from the optional columns."""
    nothing: list[Any] = [None] * len(frame)
    times = details = nothing
    if "time" in frame and frame["time"].dtype.kind == "M":
        since = pd.to_datetime(frame["time"], utc=True) - pd.Timestamp(0, tz="UTC")
        times = [None if math.isnan(t) else t for t in since.dt.total_seconds().tolist()]
    if "note" in frame or "seconds" in frame:
        notes, seconds = (frame[c].tolist() if c in frame else nothing for c in ("note", "seconds"))
        details = [_detail(*pair) or None for pair in zip(notes, seconds, strict=True)]
    return times, details


def _detail(note: object, seconds: object) -> dict[str, Any]:
    detail: dict[str, Any] = {}
    if not is_missing(note):
        detail["note"] = str(note)
    if not is_missing(seconds):
        if not isinstance(seconds, Real) or not 0 <= float(seconds) < math.inf:
            raise InputError(f"seconds is {seconds!r}. Give the time spent, as a number.")
        detail["seconds"] = float(seconds)
    return detail
