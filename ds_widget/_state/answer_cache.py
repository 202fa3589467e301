"""Keeps a large project's answer tables, so that opening it reads few of its events."""

import json

import numpy as np
from numpy.typing import NDArray

from ds_widget._base.questions import frozen
from ds_widget._kinds.label_book import LabelBook
from ds_widget._state import cache
from ds_widget._state.answer_table import COLUMNS
from ds_widget._state.loading import apply_chunks
from ds_widget._state.project_state import ProjectState
from ds_widget._state.store.log import Log


def cache_answers(state: ProjectState, log: Log) -> None:
    """Keep the tables, and the numbers of the events that do more than add a row to one."""
    replayed, arrays = np.ones(state.seq + 1, bool), dict[str, np.ndarray]()
    replayed[0] = False
    for question in state.questions:
        columns = question.answers.columns()
        replayed[np.delete(columns["id"], list(question.answers.retracted))] = False
        columns["book"] = np.frombuffer(json.dumps(question.book.coded).encode(), np.uint8)
        arrays |= {f"{question.position} {name}": column for name, column in columns.items()}
    replayed[[*state.first_answers, *state.detailed_answers, *state.saved_together]] = True
    arrays |= {"replayed": np.flatnonzero(replayed), "origin": _origin(log, state.seq)}
    cache.save(log.location, arrays)


def cached_state(log: Log) -> ProjectState:
    """Return the state up to the last `cache_answers` of this history, or an empty one."""
    state = ProjectState()
    if log.end() < cache.LARGE or (arrays := cache.load(log.location)) is None:
        return state
    seq = int(arrays["origin"][0])
    if seq > log.end() or not np.array_equal(arrays["origin"], _origin(log, seq)):
        return state
    replayed = arrays["replayed"].tolist()
    apply_chunks(state, log.chunks_at(replayed), len(replayed))
    for question in state.questions:
        book = LabelBook(question.kind)
        for coded in json.loads(arrays[f"{question.position} book"].tobytes()):
            book.enter(frozen(coded))
        question.recode_labels(book, list(map(book.enter, question.book.coded)))
        question.answers.fill_in({name: arrays[f"{question.position} {name}"] for name in COLUMNS})
    state.seq = seq
    return state


def _origin(log: Log, seq: int) -> NDArray[np.float64]:
    """Return what tells this history from others: its length, and its first and last time."""
    [(_, times, *_)] = log.chunks_at([1, seq])
    return np.array([seq, *times])
