"""What the items can be filtered by. A page draws a control for each filter that it is sent."""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id, sort_order
from ds_widget._base.records import Status
from ds_widget._model.answers import NONE, Floats, Mask
from ds_widget._state.project_state import QuestionState
from ds_widget._views.table.columns import ItemColumn
from ds_widget._views.table.facts import Facts, QuestionFacts
from ds_widget._views.table.search import terms_of

FilterValue = str | tuple[float | None, float | None]  # an option's id, some words, or a range


class Option(NamedTuple):
    title: str
    matches: Callable[[], Mask]
    group: str = ""


class Filter:
    control: Literal["choice", "words", "range"]

    def __init__(self, title: str) -> None:
        self.title = title
        self.options: dict[str, Option] = {}  # by an id that a change of other options leaves alone

    def takes(self, value: FilterValue) -> bool:
        raise NotImplementedError

    def matches(self, value: FilterValue) -> Mask:
        raise NotImplementedError


class ChoiceFilter(Filter):
    control = "choice"

    def __init__(self, title: str, options: Mapping[str, Option]) -> None:
        super().__init__(title)
        self.options = dict(options)

    def takes(self, value: FilterValue) -> bool:
        return value in self.options

    def matches(self, value: FilterValue) -> Mask:
        return self.options[str(value)].matches()


class WordsFilter(Filter):
    control = "words"

    def __init__(self, title: str, column: ItemColumn) -> None:
        super().__init__(title)
        self._column = column

    def takes(self, value: FilterValue) -> bool:
        return isinstance(value, str)

    def matches(self, value: FilterValue) -> Mask:
        return self._column.matches(terms_of(str(value)))


class RangeFilter(Filter):
    control = "range"

    def __init__(self, title: str, numbers: Floats) -> None:
        super().__init__(title)
        self._numbers = numbers

    def takes(self, value: FilterValue) -> bool:
        return isinstance(value, tuple)

    def matches(self, value: FilterValue) -> Mask:
        assert isinstance(value, tuple)
        low, high = value
        above = self._numbers >= (-np.inf if low is None else low)
        return above & (self._numbers <= (np.inf if high is None else high))


def column_id(name: str | None) -> str:
    return "content" if name is None else f"column {name!a}"


def worker_id(facts: Facts, worker: int) -> str:
    return f"worker {facts.state.workers.ids[worker]!a}"


def chosen_worker(facts: Facts, chosen: Mapping[str, FilterValue]) -> int:
    """Return the worker whom the table is filtered by, or NONE."""
    wanted, workers = chosen.get("worker"), range(len(facts.state.workers))
    return next((w for w in workers if wanted and worker_id(facts, w) == wanted), NONE)


def titled(title: str, question: QuestionFacts, facts: Facts) -> str:
    """Return a title that names its question, where there are several."""
    return title if len(facts.questions) == 1 else f"{question.state.name}: {title.lower()}"


def filters_of(facts: Facts, worker: int, selection: Collection[int]) -> dict[str, Filter]:
    """Return the filters by their ids. With a `worker`, those on answers look at theirs alone."""
    filters: dict[str, Filter] = {
        "class": ChoiceFilter("Class", dict(_classes(facts))),
        "status": ChoiceFilter("Status", dict(_statuses(facts))),
        "worker": ChoiceFilter("Worker", dict(_workers(facts))),
        "disagreement": ChoiceFilter("Disagreement", _disagreements(facts, worker)),
        "answer": ChoiceFilter("Has the answer", dict(_answers(facts, worker))),
        "queue": ChoiceFilter("Queue", dict(_queues(facts))),
        "selection": ChoiceFilter(
            "Selection", {"selected": Option("selected", lambda: facts.among(selection))}
        ),
    }
    for question in facts.questions:
        shown = np.floor(question.probability * 100 + 1e-9)  # as `sureness` rounds
        title = titled("Probability (%)", question, facts)
        filters[f"probability {question.state.position}"] = RangeFilter(title, shown)
    for name, column in facts.items.columns.items():
        if name is not None:
            filters[column_id(name)] = _own_filter(name, column)
    return filters


def followed(facts: Facts, chosen: Mapping[str, FilterValue]) -> dict[str, FilterValue]:
    """Return the chosen values, with the present names of renamed classes and merged workers."""
    workers, now = facts.state.workers, {}
    for old, code in workers.former.items():
        now["worker", f"worker {old!a}"] = worker_id(facts, code)
    for question in (each.state for each in facts.questions):
        for old, at in question.classes.former.items():
            was, new = (_class_id(question, name) for name in (old, question.classes.ids[at]))
            now["class", was] = now["answer", was] = new
    return {id: now.get((id, str(value)), value) for id, value in chosen.items()}


def check_values(filters: Mapping[str, Filter], chosen: Mapping[str, FilterValue]) -> None:
    for id, value in chosen.items():
        if id not in filters or not filters[id].takes(value):
            raise InputError(f"The table has no filter {id!r} that takes {value!r}. Choose again.")


def _class_id(question: QuestionState, name: Id) -> str:
    return f"{question.position} {name!a}"


def _each_class(facts: Facts) -> Iterator[tuple[str, str, str, QuestionFacts, int]]:
    """Yield each class's id, title, group, question and position."""
    for question in facts.questions:
        group = question.state.name if len(facts.questions) > 1 else ""
        for at, name in enumerate(question.state.classes.ids):
            yield _class_id(question.state, name), str(name), group, question, at


def _classes(facts: Facts) -> Iterator[tuple[str, Option]]:
    for id, title, group, question, at in _each_class(facts):
        yield id, Option(title, partial(question.has_class, at), group)
        kind = question.state.kind
        if not kind.one_class and at == len(question.state.classes) - 1:
            none = Option(f"no {kind.terms.many}", partial(question.has_class, None), group)
            yield str(question.state.position), none


def _answers(facts: Facts, worker: int) -> Iterator[tuple[str, Option]]:
    def given(question: QuestionFacts, position: int) -> Mask:
        return question.items_with(question.gives_class(position) & _by(question, worker))

    for id, title, group, question, at in _each_class(facts):
        yield id, Option(title, partial(given, question, at), group)


def _statuses(facts: Facts) -> Iterator[tuple[str, Option]]:
    for status in Status:
        name = status.name.lower()
        yield name, Option(name, partial(np.equal, facts.status, status))


def _workers(facts: Facts) -> Iterator[tuple[str, Option]]:
    def answered(worker: int) -> Mask:
        return np.any([q.items_with(q.worker == worker) for q in facts.questions], axis=0)

    names = facts.state.workers.ids
    for worker in sort_order(names):
        yield worker_id(facts, worker), Option(str(names[worker]), partial(answered, worker))


def _disagreements(facts: Facts, worker: int) -> dict[str, Option]:
    def overruled(question: QuestionFacts) -> Mask:
        own = np.flatnonzero(_by(question, worker))
        return question.items_with(own[question.differs(own)])

    who = "an answer" if worker == NONE else facts.state.workers.ids[worker]
    return {
        "disagree": Option("workers disagree", lambda: facts.disagreement > 0),
        "agree": Option("workers agree", lambda: facts.disagreement == 0),
        "differs": Option(
            f"{who} differs from the consensus",
            lambda: np.any([overruled(question) for question in facts.questions], axis=0),
        ),
    }


def _queues(facts: Facts) -> Iterator[tuple[str, Option]]:
    assigned = facts.state.assigned

    def assigned_to(name: object) -> Mask:
        return facts.among(item for item, team in assigned.items() if name in team)

    yield "first", Option("prioritized", lambda: facts.among(facts.state.priority))
    yield "assigned", Option("assigned", lambda: facts.among(assigned))
    yield "free", Option("not assigned", lambda: ~facts.among(assigned))
    for name in sorted({name for team in set(assigned.values()) for name in team}, key=str):
        yield f"for {name!a}", Option(f"for {name}", partial(assigned_to, name))


def _own_filter(name: str, column: ItemColumn) -> Filter:
    def holds(value: str) -> Mask:
        return np.array([words == value for words in column.words])

    if column.numbers is not None:
        return RangeFilter(name, column.numbers)
    if column.choices is None:
        return WordsFilter(name, column)
    options = {ascii(v): Option(v or "(empty)", partial(holds, v)) for v in column.choices}
    return ChoiceFilter(name, options)


def _by(question: QuestionFacts, worker: int) -> Mask:
    """Return whether each answer is a worker's. For NONE, all are."""
    return (question.worker == worker) | (worker == NONE)
