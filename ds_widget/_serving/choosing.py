"""Chooses a worker's next items: the ranking, less colleagues' claims, plus hidden gold checks."""

import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from numbers import Integral

import numpy as np
import pandas as pd

from ds_widget._base.errors import InputError, StoreError
from ds_widget._base.ids import Id, as_id
from ds_widget._model.live import LiveModel
from ds_widget._routing.gold_checks import check_due
from ds_widget._routing.ranking import Ranking, lacking, rank
from ds_widget._state.project_state import ProjectState
from ds_widget._state.session import Session
from ds_widget._tables.items import suggestion_table

CLAIM_SECONDS = 120.0


def ranking(
    state: ProjectState,
    model: LiveModel,
    n: int,
    worker: Id | None,
    *,
    barred: Iterable[int] = (),
    include_done: bool = False,
) -> Ranking:
    """Rank the items for a worker, within the budget, without those that they have seen."""
    code = None
    if worker is not None:
        code = state.workers.find(worker)
        barred = [*barred, *seen_by(state, worker)]
        code = len(state.workers) if code is None else code
    codes = np.fromiter(barred, np.intp)
    return rank(model, n, worker=code, barred=codes, include_done=include_done)


def suggest(session: Session, n: int, worker: Id | None, include_done: bool) -> pd.DataFrame:
    """Return `Project.suggest`'s table."""
    if not isinstance(n, Integral) or n < 0:
        raise InputError(f"n is {n!r}. Give the number of items to suggest, 0 or more.")
    name = None if worker is None else as_id(worker, "worker")
    with session.reading() as state:
        best = ranking(state, session.live(), int(n), name, include_done=include_done)
        return suggestion_table(state.items.index().take(best.items), best.scores, best.reasons)


def serve(
    session: Session,
    holder: str,
    worker: Id,
    n: int,
    *,
    avoid: Collection[Id] = (),
    include_done: bool = False,
) -> list[Id]:
    """Choose up to `n` items, and claim them all."""
    with session.reading():
        session.live()  # a first load is slow, and must not hold up colleagues' writes
    with session.writing() as batch:
        state = batch.state
        chosen, _ = choose(
            state,
            session.live(),
            worker,
            n,
            taken=taken_by_others(session, state, worker),
            avoid=[state.items.codes[item] for item in avoid],
            include_done=include_done,
        )
        items = [state.items.ids[item] for item in chosen]
        session.log.claim(holder, worker, items, CLAIM_SECONDS)
    return items


def choose(
    state: ProjectState,
    model: LiveModel,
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
    if state.policy.budget is not None and not include_done:
        n = max(0, min(n, state.policy.budget - state.answers.count - len(held)))

    def best(n: int, barred: list[int]) -> list[int]:
        found = ranking(state, model, n, worker, barred=barred, include_done=include_done)
        return found.items.tolist()

    fresh = best(n, [*own, *taken])
    waiting = len(fresh) < n and bool(taken) and bool(best(1, own + fresh))
    return _with_checks(state, model, worker, fresh, list(held), own)[:n], waiting


def taken_by_others(session: Session, state: ProjectState, worker: Id) -> list[int]:
    """Return the items that colleagues' claims would bring to the minimum, or add a label to."""
    claims: Counter[int] = Counter()
    for name, by in set(session.log.claims()):
        item, code = state.items.codes.get(name), state.workers.find(by)
        answered = code is not None and item in state.answers.current[code]
        # A worker's own claims never hold them up, say after a restart.
        if item is not None and by != worker and not answered and code not in state.excluded:
            claims[item] += 1

    short = lacking(session.live(), np.fromiter(claims, np.intp))
    return sorted(i for i, need in zip(claims, short, strict=True) if claims[i] >= max(need, 1))


def release(session: Session, holder: str, worker: Id) -> None:
    """Give up a holder's claims. If the store is out of reach, they expire by themselves."""
    with suppress(StoreError), session.writing():
        session.log.claim(holder, worker, [], 0)


def seen_by(state: ProjectState, worker: Id) -> list[int]:
    """Return the items that a worker has answered or skipped."""
    code = state.workers.find(worker)
    return [] if code is None else [*state.answers.current[code], *state.skipped(code).values()]


def _with_checks(
    state: ProjectState,
    model: LiveModel,
    worker: Id,
    fresh: list[int],
    held: list[int],
    own: list[int],
) -> list[int]:
    """Mix gold items that the worker has not seen into `fresh`, at the policy's rate."""
    if not state.gold or not fresh:
        return fresh
    before = {*seen_by(state, worker), *held}
    n_answered, n_checked = len(before), len(before & state.gold.keys())
    salt = zlib.crc32(ascii(worker).encode())
    # Gold that took many labels and a review is hard, and a poor measure of a worker: use it
    # last. Among the rest, each worker has their own order.
    unseen = sorted(
        state.gold.keys() - before - set(own),
        key=lambda i: (model.n_labels[i] >= state.policy.max_labels, hash((salt, i))),
        reverse=True,
    )
    queue: list[int] = []
    for item in fresh:
        if unseen and check_due(
            state.policy, n_answered=n_answered + len(queue), n_checked=n_checked
        ):
            queue.append(unseen.pop())
            n_checked += 1
        queue.append(item)
    return queue
