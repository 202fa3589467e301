"""The lead's place at a project: the items that more labels will not settle."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ds_widget._base.ids import Id
from ds_widget._base.records import Status
from ds_widget._model.answers import NONE, Codes
from ds_widget._serving.backend import (
    CardBackend,
    Choice,
    Evidence,
    QueueState,
    Receipt,
    Standing,
    opinions_on,
)
from ds_widget._serving.choosing import seen_by
from ds_widget._state import events
from ds_widget._state.estimates import FullFit
from ds_widget._state.project_state import ProjectState
from ds_widget._state.session import Session

STRONG = 0.8  # the crowd's probability for another class, from which gold is worth a second look
REST = 10  # times as long as a fit took, before the next


@dataclass(frozen=True)
class Case:
    """Why an item is up for review."""

    kind: str
    verdict: str
    gold: Id | None = None  # then


@dataclass(frozen=True)
class Settled(Receipt):
    """Gold that was set, and the gold before it."""

    before: Choice | None = None
    was_reviewed: bool = False


class ReviewBackend(CardBackend):
    """Works from the full fit. That is slow, so it is made again only when the list runs out."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._cases: dict[int, Case] = {}
        self._passed: set[int] = set()
        self._accuracy: dict[Id, tuple[float, float, float]] = {}
        self._rested_at = 0.0
        self._seq = 0
        self.look_further()

    def look_further(self) -> None:
        began, fit = time.monotonic(), self.session.full_fit()
        known, names = fit.workers.reliability, fit.workers.roster.names.tolist()
        figures = zip(known.accuracy.tolist(), known.low.tolist(), known.high.tolist(), strict=True)
        with self.session.reading() as state:
            self._accuracy = dict(zip(names, figures, strict=True))
            handled = {key: case for key, case in self._cases.items() if not self._open(state, key)}
            self._cases = handled | _doubtful_gold(state, fit) | _unsettled(state, fit)
            self._seq = fit.seq
        self._rested_at = time.monotonic() + REST * (time.monotonic() - began)

    def deal(self, showing: int | None, n: int) -> QueueState:
        with self.session.reading() as state:
            left = [key for key in self._cases if self._open(state, key)]
            stale = showing if showing in self._cases and showing not in left else None
            keys = sorted(left, key=lambda key: key != showing)[:n]
            skipped = sum(not self._settled(state, key) for key in self._passed)
            settled = sum(self._settled(state, key) for key in self._cases)
            progress = {"settled": settled, "skipped": skipped, "remaining": len(left)}
            behind = not keys and state.seq != self._seq
        due = behind and time.monotonic() >= self._rested_at
        return QueueState(keys, progress, "reviewed", stale, unchecked=due, watchful=behind)

    def answer(self, key: int, choice: Choice, note: str, seconds: float) -> Receipt:
        with self.session.writing() as batch:
            state = batch.state
            before = Choice(self.scheme(), state.gold[key]) if key in state.gold else None
            reviewed, label = key in state.reviewed, self._chosen(state, choice)
            event = batch.add(events.SetGold(state.items.ids[key], label, reviewed=True))
        return Settled(key, event.seq, None, before, reviewed)

    def skip(self, key: int, note: str) -> Receipt:
        """Leave an item for the next review."""
        self._passed.add(key)
        return Receipt(key, NONE)

    def undo(self, receipt: Receipt) -> None:
        if not isinstance(receipt, Settled):
            self._passed.discard(receipt.key)
            return
        with self.session.writing() as batch:
            item = batch.state.items.ids[receipt.key]
            if receipt.before is not None:
                label = self._chosen(batch.state, receipt.before)
                batch.add(events.SetGold(item, label, receipt.was_reviewed))
            elif receipt.key in batch.state.gold:
                batch.add(events.ClearGold(item))

    def standings(self, start: int, n: int) -> tuple[list[Standing], int]:
        with self.session.reading() as state:
            page = []
            for key, case in list(self._cases.items())[start : start + n]:
                gold = _gold_of(state, key)
                text = f"settled: {gold}" if self._settled(state, key) else case.kind
                page.append(Standing(key, text, gold))
            return page, len(self._cases)

    def evidence(self, keys: Sequence[int]) -> list[Evidence]:
        with self.session.reading() as state:
            newcomer = (np.nan,) * 3
            accuracy = {name: self._accuracy.get(name, newcomer) for name in state.workers.ids}
            return [
                Evidence(
                    self._cases[key].verdict if key in self._cases else "",
                    opinions_on(state, key, accuracy),
                    _gold_of(state, key),
                )
                for key in keys
            ]

    def _settled(self, state: ProjectState, key: int) -> bool:
        """Whether gold was set since the item came up, here or anywhere else."""
        gold, case = _gold_of(state, key), self._cases.get(key)
        return gold is not None and (key in state.reviewed or not case or gold != case.gold)

    def _open(self, state: ProjectState, key: int) -> bool:
        return key not in self._passed and not self._settled(state, key)


def _gold_of(state: ProjectState, key: int) -> Id | None:
    return state.classes.ids[state.gold[key]] if key in state.gold else None


def _doubtful_gold(state: ProjectState, fit: FullFit) -> dict[int, Case]:
    """Return gold that the crowd contradicts, most strongly first. Wrong gold misjudges workers."""
    now, crowd = fit.items, fit.fitted.held_out
    pinned, cases = np.flatnonzero(now.gold != NONE), {}
    for at in np.argsort(-crowd.max(axis=1), kind="stable"):
        key, best = int(pinned[at]), crowd[at].argmax()
        contradicted = best != now.gold[key] and crowd[at, best] >= STRONG
        if contradicted and now.n_labels[key] > 1 and key not in state.reviewed:
            verdict = (
                f"The gold is “{now.classes[now.gold[key]]}”, but the workers say "
                f"“{now.classes[best]}” ({crowd[at, best]:.0%}). Confirm the gold or correct it."
            )
            cases[key] = Case("doubtful gold", verdict, _gold_of(state, key))
    return cases


def _unsettled(state: ProjectState, fit: FullFit) -> dict[int, Case]:
    """Return the contested items and those that have run out of workers, least sure first."""
    now, cases = fit.items, {}
    keys = np.union1d(np.flatnonzero(now.status == Status.CONTESTED), _out_of_workers(state, fit))
    for key in keys[np.argsort(now.confidence[keys], kind="stable")].tolist():
        shares = now.probabilities[key]
        leading = np.argsort(-shares, kind="stable")[:2]
        odds = ", ".join(f"“{now.classes[code]}” {shares[code]:.0%}" for code in leading)
        if now.status[key] == Status.CONTESTED:
            cases[key] = Case("contested", f"Contested after {now.n_labels[key]} answers: {odds}.")
        else:
            cases[key] = Case("disputed", f"Disputed, and every worker has seen it: {odds}.")
    return cases


def _out_of_workers(state: ProjectState, fit: FullFit) -> Codes:
    """Return open items with differing answers that no active worker is left to answer.

    A team of three never reaches `max_labels`. Workers who are known only from an import, and
    models, count as active only where there is nobody else.
    """
    table, rows = state.answers, state.answers.current_rows()
    item, worker, label = table.codes(rows)
    voting = state.voices()[worker] != NONE
    present = voting & ~np.frombuffer(bytes(table.imported), np.bool_)[rows]
    active = set(worker[present].tolist()) - state.models or set(worker[voting].tolist())
    seen = Counter(key for code in active for key in set(seen_by(state, state.workers.ids[code])))
    by_all = np.array([key for key, count in seen.items() if count == len(active)], np.intp)
    distinct = np.unique(item[voting] * len(state.classes) + label[voting]) // len(state.classes)
    disputed = np.flatnonzero(np.bincount(distinct) > 1)
    return np.intersect1d(
        np.intersect1d(by_all, disputed), np.flatnonzero(fit.items.status == Status.OPEN)
    )
