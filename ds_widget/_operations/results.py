"""The tables of what a project holds."""

from operator import attrgetter

import numpy as np
import pandas as pd

from ds_widget._model.agreement import pairwise
from ds_widget._model.answers import NONE, Codes
from ds_widget._state.content import unpack
from ds_widget._state.project_state import ProjectState
from ds_widget._state.session import Session
from ds_widget._tables.agreement import agreement_table
from ds_widget._tables.items import content_table, gold_table
from ds_widget._tables.log import annotation_table, event_table
from ds_widget._tables.workers import history_table


def items(session: Session) -> pd.DataFrame:
    with session.reading() as state:
        contents = [unpack(stored, attrgetter("location")) for stored in state.contents]
        return content_table(state.items.index("item_id"), contents)


def annotations(session: Session, *, include_excluded: bool = False) -> pd.DataFrame:
    with session.reading() as state:
        rows = state.answers.current_rows()
        if not include_excluded:
            rows = rows[state.voices()[state.answers.codes(rows)[1]] != NONE]
        return annotations_at(state, rows)


def annotations_at(state: ProjectState, rows: Codes) -> pd.DataFrame:
    """Return some rows of the answer table in the shape of `annotations()`."""
    table = state.answers
    item, worker, label = table.codes(rows)
    names = (
        state.items.index().take(item),
        state.workers.index().take(worker),
        state.classes.index().take(label),
    )
    ids, time, seconds = (np.asarray(c)[rows] for c in (table.id, table.time, table.seconds))
    return annotation_table(ids, names, time, seconds, list(map(table.notes.get, rows.tolist())))


def events(session: Session) -> pd.DataFrame:
    with session.reading():
        return event_table(session.log.read(0))


def worker_history(session: Session) -> pd.DataFrame:
    with session.reading() as state:
        return history_table(state.workers.index(), session.live().history())


def gold(session: Session) -> pd.DataFrame:
    fit = session.full_fit()
    now, pinned = fit.items, np.flatnonzero(fit.items.gold != NONE)
    answered = now.n_labels[pinned] > 0
    return gold_table(
        now.items.take(pinned), now.classes, now.gold[pinned], fit.fitted.held_out, answered
    )


def agreement(session: Session) -> pd.DataFrame:
    with session.reading() as state:
        workers, answers = state.workers.index(), state.coded_answers()
    return agreement_table(workers, pairwise(answers))
