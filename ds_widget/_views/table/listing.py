"""The table's columns, and the items that a query lists, in its order."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Annotated, Literal, NamedTuple

import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import replace

from ds_widget._aggregate.tables.several import STAGES
from ds_widget._model.answers import NONE, Codes, Floats
from ds_widget._views.table.facts import Facts
from ds_widget._views.table.filters import (
    FilterValue,
    chosen_worker,
    column_id,
    filters_of,
    followed,
    titled,
    worker_id,
)
from ds_widget._views.table.search import matching, terms_of

MOST_WORKER_COLUMNS = 6  # with more workers, their answers share one column
LONGEST_SEARCH = 500

ColumnRole = Literal[
    "id", "content", "own", "label", "probability", "status", "worker", "answers", "queue"
]


class Query(Struct, frozen=True):
    search: Annotated[str, Meta(max_length=LONGEST_SEARCH)] = ""
    filters: dict[str, FilterValue] = {}
    sort: str | None = None  # a column's id; None is the project's order
    descending: bool = False


class Column(NamedTuple):
    role: ColumnRole | None  # None can be sorted by, but is not shown
    title: str
    ranks: Callable[[], Floats | Codes]  # NaN goes last
    name: str | None = None  # of the items' own column
    question: int = 0  # among those shown
    worker: int = NONE


class Listing:
    """A query at one moment. What it names that the project no longer has is left out of it."""

    def __init__(self, facts: Facts, query: Query, selection: Collection[int]) -> None:
        self.facts, self.terms = facts, terms_of(query.search)
        asked = followed(facts, query.filters)
        worker = chosen_worker(facts, asked)
        self.filters = filters_of(facts, worker, selection)
        self.columns = _columns(facts, worker)
        chosen = {
            id: value
            for id, value in asked.items()
            if id in self.filters and self.filters[id].takes(value)
        }
        sort = query.sort if query.sort in self.columns else None
        self.query = replace(query, filters=chosen, sort=sort)

    def keys(self) -> Codes:
        """Return the items that match. Removed ones are listed only when they are asked for."""
        query, chosen = self.query, self.query.filters
        wants_removed = chosen.get("status") == "removed" or "selection" in chosen
        found = ~self.facts.removed | wants_removed
        found &= matching(self.facts.items.searched, self.terms)
        for id, value in chosen.items():
            found &= self.filters[id].matches(value)
        keys = np.flatnonzero(found)
        if query.sort is None:
            return keys[::-1] if query.descending else keys
        ranks = self.columns[query.sort].ranks()[keys].astype(float)
        return keys[np.argsort(-ranks if query.descending else ranks, kind="stable")]


def _columns(facts: Facts, chosen_worker: int) -> dict[str, Column]:
    """Return the columns by their ids: what is labelled, how it stands, and then the rest."""
    own, state = facts.items.columns, facts.state
    content = [name for name in own if own[name].is_content or name is None]
    content = content or sorted(own, key=lambda name: -own[name].length)[:1]

    def own_column(role: ColumnRole, name: str | None) -> Column:
        return Column(role, "Content" if name is None else name, lambda: own[name].ranks, name)

    columns = {"id": Column("id", "Item", lambda: facts.items.ids.ranks)}
    columns |= {column_id(name): own_column("content", name) for name in content}
    for at, question in enumerate(facts.questions):
        title = question.state.name if len(facts.questions) > 1 else "Consensus"
        columns[f"label {at}"] = Column("label", title, question.consensus_ranks, question=at)
        columns[f"probability {at}"] = Column(
            "probability",
            titled("Probability", question, facts),
            question.probability.view,
            question=at,
        )
    columns["status"] = Column("status", "Status", lambda: np.argsort(STAGES)[facts.status])
    few = len(facts.workers) <= MOST_WORKER_COLUMNS
    for worker in facts.workers if few else {chosen_worker} - {NONE}:
        title = str(state.workers.ids[worker])
        ranks = partial(_answer_ranks, facts, worker)
        columns[worker_id(facts, worker)] = Column("worker", title, ranks, worker=worker)
    title = "Number of answers" if few else "Answers"
    columns["answers"] = Column(None if few else "answers", title, lambda: facts.n_answers)
    columns["disagreement"] = Column(None, "Disagreement", lambda: facts.disagreement)
    if state.priority or state.assigned:
        columns["queue"] = Column("queue", "Queue", partial(_queue_ranks, facts))
    return columns | {column_id(n): own_column("own", n) for n in own if n not in content}


def _answer_ranks(facts: Facts, worker: int) -> Floats:
    """Order by the first question's answer, and then by the next one's."""
    each = np.array([question.answer_ranks(worker) for question in facts.questions])
    ranks = np.zeros(len(facts.status), np.intp)
    for own in np.nan_to_num(each, nan=-1) + 1:
        ranks = np.unique(ranks * (own.max(initial=0) + 1) + own, return_inverse=True)[1]
    return np.where(np.isnan(each).all(axis=0), np.nan, ranks)


def _queue_ranks(facts: Facts) -> Floats:
    """Put the prioritized items first, and then those that are assigned, team by team."""
    assigned, ranks = facts.state.assigned, facts.priority
    last = max(facts.state.priority.values(), default=0)
    place = {team: at for at, team in enumerate(sorted(set(assigned.values()), key=str), 1)}
    keys = list(assigned)
    ranks[keys] = np.fmin(ranks[keys], [last + place[team] for team in assigned.values()])
    return ranks
