"""Copies out of the state what a kind's results need beyond the model."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ds_widget._kinds.facts import AnswerFacts
from ds_widget._model.answers import NONE, Answers, Floats
from ds_widget._state.content import unpack
from ds_widget._state.estimates import results_of
from ds_widget._state.project_state import QuestionState

_FRESH = 50  # turns are worked out again once the answers have grown by one part in this many

_items: WeakKeyDictionary[QuestionState, tuple[object, Any]] = WeakKeyDictionary()
_turns: WeakKeyDictionary[QuestionState, tuple[object, int, Floats | None]] = WeakKeyDictionary()


def facts_of(question: QuestionState) -> AnswerFacts:
    """Return the facts of one question. Only while the project's lock is held."""
    state, table, rows = question.project, question.answers, question.counted_rows()
    mirrored = np.full(len(table.id), NONE)
    mirrored[list(table.mirrored)] = list(table.mirrored.values())
    both_ways = [
        (item, worker, *labels)
        for (item, name), labels in question.both_ways.items()
        if (worker := state.workers.find(state.workers.present(name))) is not None
        if item not in state.items.removed
    ]
    workers = np.arange(len(state.workers))
    return AnswerFacts(
        answers=Answers(*table.codes(rows), len(state.items), len(workers), len(question.book)),
        mirrored=mirrored[rows],
        both_ways=np.array(both_ways, np.intp).reshape(-1, 4),
        gold=question.gold_codes(),
        workers=state.workers.index(),
        is_model=np.isin(workers, list(state.models)),
        is_excluded=np.isin(workers, list(state.excluded)),
        items=_items_of(question),
    )


def turns_of(question: QuestionState) -> Floats | None:
    """Return the order in which a kind wants its unlabelled items served, if it has one."""
    if not question.kind.results.reads_facts:
        return None
    edition, n_answers = _edition(question), question.answers.count
    known = _turns.get(question)
    if not known or known[0] != edition or abs(n_answers - known[1]) > n_answers // _FRESH:
        turns = results_of(question).turns(facts_of(question))
        _turns[question] = known = edition, n_answers, turns
    return known[2]


def _edition(question: QuestionState) -> object:
    state = question.project
    return state.contents.revision, len(state.contents), frozenset(state.items.removed)


def _items_of(question: QuestionState) -> Any:
    """Decode the items only when they have changed."""
    state, edition = question.project, _edition(question)
    if _items.get(question, (None,))[0] != edition:
        rows: Any = (
            unpack(stored) if "row" in stored and item not in state.items.removed else {}
            for item, stored in enumerate(state.contents)
        )
        _items[question] = edition, results_of(question).read_items(rows)
    return _items[question][1]
