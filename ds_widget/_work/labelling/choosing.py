"""Chooses a worker's next items: the ranking, less colleagues' claims, plus hidden gold checks.

All but `suggest`, `serve` and `release` are called while the project's lock is held.
"""

import sys
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence, Set
from contextlib import suppress
from functools import partial, reduce
from itertools import chain
from numbers import Integral
from operator import and_

import numpy as np
import pandas as pd

from ds_widget._aggregate.tables.items import suggestion_table
from ds_widget._base.errors import InputError, StoreError
from ds_widget._base.ids import Id, as_id
from ds_widget._model.routing.gold_checks import check_due
from ds_widget._model.routing.ranking import Need, Ranking, lacking, rank_together
from ds_widget._state.answer_facts import turns_of
from ds_widget._state.estimates import outdated_items
from ds_widget._state.session import Session

CLAIM_SECONDS = 120.0


def ranking(
    session: Session,
    n: int,
    worker: Id | None,
    *,
    barred: Iterable[int] = (),
    include_done: bool = False,
) -> Ranking:
    """Rank the items for a worker, within the budget, without those that they have seen."""
    state, barred, needs = session.project.state, list(barred), {}
    known = None if worker is None else state.workers.find(worker)
    code = len(state.workers) if worker is not None and known is None else known
    if worker is not None:
        barred += state.assigned_to_others(worker)
    if known is not None:
        barred += state.skipped(known).values()
    for question in session.question_states():
        own: Iterable[int] = () if known is None else question.answers.current[known]
        if known is not None and len(outdated := outdated_items(question, known)):
            own = set(own).difference(outdated.tolist())
        codes = np.fromiter(chain(barred, own), np.intp)
        model, turns = session.live(question), turns_of(question)
        needs[question.name] = Need(model, code, codes, include_done, turns)
    return rank_together(needs, n, sorted(state.priority, key=state.priority.__getitem__))


def suggest(session: Session, n: int, worker: Id | None, include_done: bool) -> pd.DataFrame:
    """Return `Project.suggest`'s table."""
    if not isinstance(n, Integral) or n < 0:
        raise InputError(f"n is {n!r}. Give the number of items to suggest, 0 or more.")
    name = None if worker is None else as_id(worker, "worker")
    with session.reading() as state:
        best = ranking(session, int(n), name, include_done=include_done)
        return suggestion_table(state.items.index().take(best.items), best.scores, best.reasons)


def serve(
    session: Session,
    holder: str,
    worker: Id,
    n: int,
    *,
    held: Sequence[int],
    avoid: Sequence[int],
    include_done: bool,
) -> list[int]:
    """Choose up to `n` items, and claim them beside those that are `held` already."""
    with session.reading():
        session.live_models()  # a first load is slow, and must not hold up colleagues' writes
    with session.writing() as batch:
        taken = taken_by_others(session, worker)
        chosen, _ = choose(
            session, worker, n, taken=taken, held=held, avoid=avoid, include_done=include_done
        )
        names = [batch.state.items.ids[item] for item in (*held, *chosen)]
        session.log.claim(holder, worker, names, CLAIM_SECONDS)
    return chosen


def choose(
    session: Session,
    worker: Id,
    n: int,
    *,
    taken: Sequence[int],
    held: Sequence[int] = (),
    avoid: Sequence[int] = (),
    include_done: bool = False,
) -> tuple[list[int], bool]:
    """Return up to `n` items beyond those `held`, and whether `taken` ones kept them fewer."""
    own = [*held, *avoid]
    if not include_done:
        n = max(0, min(n, budget_left(session) - len(held)))

    def best(n: int, barred: list[int]) -> list[int]:
        return ranking(session, n, worker, barred=barred, include_done=include_done).items.tolist()

    fresh = best(n, [*own, *taken])
    waiting = len(fresh) < n and bool(taken) and bool(best(1, own + fresh))
    return _with_checks(session, worker, fresh, list(held), own)[:n], waiting


def budget_left(session: Session) -> int:
    """Return how many more items may be answered. Each question has the whole budget."""
    budget = session.project.state.policy.budget
    spent = min(question.answers.count for question in session.question_states())
    return sys.maxsize if budget is None else budget - spent


def taken_by_others(session: Session, worker: Id) -> list[int]:
    """Return the items that colleagues' claims would bring to the minimum, or add a label to."""
    state, questions, claims = session.project.state, session.question_states(), Counter[int]()
    for name, by in set(session.log.claims()):
        item, code = state.items.codes.get(name), state.workers.find(by)
        answered = code is not None and all(item in q.answers.current[code] for q in questions)
        # A worker's own claims never hold them up, say after a restart.
        if item is not None and by != worker and not answered and code not in state.excluded:
            claims[item] += 1

    items = np.fromiter(claims, np.intp)
    short = np.max([lacking(model, items) for model in session.live_models()], axis=0)
    return sorted(i for i, need in zip(claims, short, strict=True) if claims[i] >= max(need, 1))


def release(session: Session, holder: str, worker: Id) -> None:
    """Give up a holder's claims. If the store is out of reach, they expire by themselves."""
    with suppress(StoreError), session.writing():
        session.log.claim(holder, worker, [], 0)


def answered_by(session: Session, worker: Id) -> Set[int]:
    """Return the items on which a worker has answered every question."""
    code = session.project.state.workers.find(worker)
    if code is None:
        return set()
    each: list[Set[int]] = [q.answers.current[code].keys() for q in session.question_states()]
    return reduce(and_, each)


def seen_by(session: Session, worker: Id) -> set[int]:
    """Return the items that a worker has answered or skipped."""
    state = session.project.state
    code = state.workers.find(worker)
    return set() if code is None else {*answered_by(session, worker), *state.skipped(code).values()}


def checks_to_come(session: Session, worker: Id, wanted: int, showing: Sequence[int]) -> int:
    """Return how many gold checks will come among `wanted` items, counting one that is showing."""
    due, gold, seen = _schedule(session, worker), _gold(session), seen_by(session, worker)
    unseen, n_checked, n = _checks_left(session, worker, gold - seen), len(seen & gold), 0
    while wanted and n < len(unseen):
        if not due(n_answered=len(seen) + wanted - 1 + n, n_checked=n_checked + n):
            break
        n += 1
    return max(n, len(unseen.intersection(showing)))


def _schedule(session: Session, worker: Id) -> Callable[..., bool]:
    """Return `check_due` for one worker."""
    state = session.project.state
    secret = next((state.invitations[digest].secret for digest in state.links_of(worker)), "")
    return partial(check_due, state.policy, secret=secret)


def _gold(session: Session) -> set[int]:
    return {item for question in session.question_states() for item in question.gold}


def _checks_left(session: Session, worker: Id, unseen_gold: set[int]) -> set[int]:
    state = session.project.state
    return unseen_gold - {*state.items.removed, *state.assigned_to_others(worker)}


def _with_checks(
    session: Session, worker: Id, fresh: list[int], held: list[int], own: list[int]
) -> list[int]:
    """Mix gold items that the worker has not seen into `fresh`, at the policy's rate."""
    state, gold = session.project.state, _gold(session)
    if not gold or not fresh:
        return fresh
    before = {*seen_by(session, worker), *held}
    n_answered, n_checked = len(before), len(before & gold)
    n_labels = reduce(np.maximum, [model.n_labels for model in session.live_models()])
    salt = zlib.crc32(ascii(worker).encode())
    # Gold that took many labels and a review is hard, and a poor measure of a worker: use it
    # last. Among the rest, each worker has their own order.
    unseen = sorted(
        _checks_left(session, worker, gold - before - set(own)),
        key=lambda i: (n_labels[i] >= state.policy.max_labels, hash((salt, i))),
        reverse=True,
    )
    due = _schedule(session, worker)
    queue: list[int] = []
    for item in fresh:
        if unseen and due(n_answered=n_answered + len(queue), n_checked=n_checked):
            queue.append(unseen.pop())
            n_checked += 1
        queue.append(item)
    return queue
