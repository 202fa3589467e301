"""Turns a long frame into a batch's answers, by whole columns."""

import math
from collections.abc import Container
from datetime import timedelta
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id, is_missing
from ds_widget._base.records import Counts
from ds_widget._model.answers import NONE, Codes
from ds_widget._state.batch import Batch
from ds_widget._state.codebook import Codebook
from ds_widget._state.events import ImportedAnswer
from ds_widget._tables.coding import code_column, last_of_each


class _Column(NamedTuple):
    """A frame's column, as positions in a list of the project's own names."""

    cells: Codes  # NONE where empty
    names: NDArray[np.object_]
    known_as: Codes  # each name's code in the project, or NONE if it is new

    def codes(self, rows: Codes) -> Codes:
        return self.known_as[self.cells[rows]]

    def ids(self, rows: Codes) -> list[Id]:
        return list(self.names[self.cells[rows]].tolist())


def stage_answers(batch: Batch, frame: pd.DataFrame) -> tuple[Counts, int]:
    """Add a long frame's new answers to a batch, which may itself add their items and classes.

    Also counts the rows that are left out because they were corrected after an earlier load.
    """
    state, table, n_rows = batch.state, batch.state.answers, len(frame)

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
    names = items.ids(new), workers.ids(new), labels.ids(new)
    batch.add_many(ImportedAnswer, *names, _details(frame, new), _times(frame, new, batch.now))
    added = int(np.count_nonzero(now[fresh] == NONE))
    counts = Counts(added, len(new) - added, len(frame) - len(new), n_rows - len(frame))
    return counts, int(corrected.sum())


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


def _times(frame: pd.DataFrame, rows: Codes, now: float) -> list[float] | None:
    if "time" not in frame or frame["time"].dtype.kind != "M":
        return None
    since = pd.to_datetime(frame["time"].iloc[rows], utc=True) - pd.Timestamp(0, tz="UTC")
    return since.dt.total_seconds().fillna(now).tolist()


def _details(frame: pd.DataFrame, rows: Codes) -> list[str | None] | None:
    if "seconds" not in frame and "note" not in frame:
        return None
    nothing: list[Any] = [None] * len(rows)
    seconds, notes = (
        frame[name].iloc[rows].tolist() if name in frame else nothing
        for name in ("seconds", "note")
    )
    return list(map(ImportedAnswer.detail, map(as_seconds, seconds), map(as_note, notes)))
