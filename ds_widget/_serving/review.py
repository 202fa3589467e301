"""Review: the lead settles the items that more answers will not finish, by setting their gold."""

import time
from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from ds_widget._base.records import Status
from ds_widget._model.answers import NONE, Codes
from ds_widget._serving.backend import (
    CardBackend,
    Choice,
    Ending,
    Evidence,
    ListRow,
    QueueState,
    Receipt,
    accuracies_of,
    answers_on,
)
from ds_widget._serving.choosing import seen_by
from ds_widget._state import events
from ds_widget._state.estimates import FullFit
from ds_widget._state.project_state import ProjectState
from ds_widget._state.session import Session

STRONG = 0.8  # the crowd's probability for another class, from which gold is worth a second look
REST = 10  # times as long as a fit took, before the next
_ENDING = Ending("Nothing left to review", "Contested items and doubtful gold will show here.")


class Case(Struct):
    """Why an item is up for review."""

    kind: str
    explanation: str
    gold: str | None = None  # when it came up


class Settled(Receipt):
    """Gold that was set, and the gold before it."""

    before: Choice | None = None
    was_reviewed: bool = False


class ReviewBackend(CardBackend):
    """Works from the full fit. That is slow, so it is made again only when the list runs out."""

    is_review = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._cases: dict[int, Case] = {}
        self._passed: set[int] = set()
        self.refit()

    def refit(self) -> None:
        began, fit = time.monotonic(), self.session.full_fit()
        names = fit.workers.roster.names.tolist()
        with self.session.reading() as state:
            self._accuracy = accuracies_of(names, fit.workers.reliability)
            handled = {key: case for key, case in self._cases.items() if not self._open(state, key)}
            self._cases = handled | _doubtful_gold(state, fit) | _unsettled(state, fit)
            self._seq = fit.seq
        self._rested_at = time.monotonic() + REST * (time.monotonic() - began)

    def queue(self, showing: int | None, n: int) -> QueueState:
        with self.session.reading() as state:
            left = [key for key in self._cases if self._open(state, key)]
            gone = showing if showing in self._cases and showing not in left else None
            keys = sorted(left, key=lambda key: key != showing)[:n]
            skipped = sum(not self._settled(state, key) for key in self._passed)
            settled = sum(self._settled(state, key) for key in self._cases)
            progress = {"settled": settled, "skipped": skipped, "remaining": len(left)}
            behind = not keys and state.seq != self._seq
        due = behind and time.monotonic() >= self._rested_at
        return QueueState(keys, progress, _ENDING, gone, needs_fit=due, poll=behind)

    def answer(self, key: int, choice: Choice, note: str, seconds: float) -> Receipt:
        with self.session.writing() as batch:
            state = batch.state
            before = Choice(self.schema(), state.gold[key]) if key in state.gold else None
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

    def list_keys(self) -> list[int]:
        return list(self._cases)

    def list_row(self, key: int) -> ListRow:
        with self.session.reading() as state:
            gold, settled = _gold_of(state, key), self._settled(state, key)
        return ListRow(f"settled: {gold}" if settled else self._cases[key].kind, gold)

    def evidence(self, keys: Sequence[int]) -> list[Evidence]:
        with self.session.reading() as state:
            newcomer = (np.nan,) * 3
            accuracy = {name: self._accuracy.get(name, newcomer) for name in state.workers.ids}
            return [
                Evidence(
                    self._cases[key].explanation if key in self._cases else "",
                    answers_on(state, key, accuracy),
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


def _gold_of(state: ProjectState, key: int) -> str | None:
    return str(state.classes.ids[state.gold[key]]) if key in state.gold else None


def _doubtful_gold(state: ProjectState, fit: FullFit) -> dict[int, Case]:
    """Return gold that the crowd contradicts, most strongly first. Wrong gold misjudges workers."""
    now, crowd = fit.items, fit.fitted.held_out
    pinned, cases = np.flatnonzero(now.gold != NONE), {}
    for at in np.argsort(-crowd.max(axis=1), kind="stable"):
        key, best = int(pinned[at]), crowd[at].argmax()
        contradicted = best != now.gold[key] and crowd[at, best] >= STRONG
        if contradicted and now.n_labels[key] > 1 and key not in state.reviewed:
            explanation = (
                f"The gold is “{now.classes[now.gold[key]]}”, but the workers say "
                f"“{now.classes[best]}” ({crowd[at, best]:.0%}). Confirm the gold or correct it."
            )
            cases[key] = Case("doubtful gold", explanation, _gold_of(state, key))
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
