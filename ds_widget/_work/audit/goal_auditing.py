"""An audit with a goal: sets the goal, draws the next items, and forecasts the checks to come."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ds_widget._base.checks import check_count, check_seed, is_number
from ds_widget._base.errors import InputError, Notice
from ds_widget._base.ids import Id
from ds_widget._base.questions import Label
from ds_widget._base.wording import count
from ds_widget._model.answers import Floats
from ds_widget._model.audit.planning import Plan, draw, plan
from ds_widget._model.audit.quality import exactly
from ds_widget._state import events
from ds_widget._state.project_state import QuestionState
from ds_widget._state.session import Session
from ds_widget._work.audit.goal_risks import risks_of
from ds_widget._work.audit.goal_standing import Standing, standing_of
from ds_widget._work.audit.operations import pending, population_for
from ds_widget._work.items.preparing import ItemIds, item_codes

USUAL_GOALS = 0.9, 0.95, 0.99
_USUAL_DRAWS = 10
_NEARLY_ALL = 0.97


class Forecast(NamedTuple):
    n_checks: list[int | None]  # further ones for each goal; None if skips put it out of reach
    n_unchecked: int
    past: dict[int, float]  # items checked -> the accuracy shown; empty until one is, for a goal


def start_goal_audit(
    session: Session, goal: float, seed: int | None = None, only: ItemIds | None = None
) -> list[Id]:
    """Set the goal, and return the first items to check."""
    check_seed(seed)
    with session.reading() as state:
        among = None if only is None else sorted(set(item_codes(state, only)))
    if _set_goal(session, goal, lambda _: (None if seed is None else int(seed), among)):
        _warn_if_all(session, goal)
    return audit_queue(session, _USUAL_DRAWS)


def change_goal(session: Session, goal: float, *, warn: bool = True) -> None:
    """Set the goal for the same items as before, or for all."""
    is_new = _set_goal(
        session, goal, lambda q: (q.audits.goal_audit.seed, q.audits.goal_audit.only)
    )
    if is_new and warn:
        _warn_if_all(session, goal)


def _set_goal(
    session: Session,
    goal: float,
    scope: Callable[[QuestionState], tuple[int | None, list[int] | None]],
) -> bool:
    """Set the goal with a seed and some items, and return whether anything is new."""
    if isinstance(goal, bool) or not is_number(goal) or not 0.5 <= goal <= 1:
        raise InputError(
            f"The goal is {goal!r}. Give the accuracy that you need as a share from 0.5 to 1, "
            "such as 0.95."
        )
    with session.writing() as batch:
        for question in batch.questions:
            (seed, among), run = scope(question), question.audits.goal_audit
            only = None if among is None else [question.items.ids[item] for item in among]
            population_for(batch.questions, only)
            if (question.audits.open_goal, run.seed, run.only) != (goal, seed, among):
                batch.about(question).add(events.SetAuditGoal(float(goal), seed, only))
    return bool(batch)


def _warn_if_all(session: Session, goal: float) -> None:
    for each in session.questions().values():
        [n_checks], n_unchecked, _ = forecast(each, [goal])
        if n_checks and n_checks == n_unchecked:
            warnings.warn(
                f"To show {exactly(goal)}, you will have to check all {count(n_unchecked, 'item')} "
                "that are left, or nearly all. A lower goal takes fewer.",
                Notice,
                stacklevel=4,
            )
            break


def audit_queue(session: Session, n: int) -> list[Id]:
    """Return up to `n` items that wait for their audit answer, drawing them if need be."""
    check_count("n", n, 1)
    advance(session, int(n))
    with session.reading() as state:
        waiting = dict.fromkeys(i for each in session.question_states() for i in pending(each))
        return [state.items.ids[item] for item in waiting][:n]


def advance(session: Session, n: int, *, live: bool = False) -> None:
    """Note each goal that is shown, and have about `n` items wait for the first that is not.

    With `live` the latest fit will do, but for saying that a goal is shown.
    """
    for each in session.questions().values():
        while not _advance(each, n, live):
            pass
        with each.reading_question() as state:
            if pending(state):
                return


def forecast(session: Session, goals: Sequence[float]) -> Forecast:
    """Return what some goals would take of one question, by the latest fit."""
    with session.reading_question() as state:
        now, risks = standing_of(state, session.live()), risks_of(state, session.live().fit)
        history = state.audits.goal_audit.history
        past = {n: bound for n, bound in history.items() if n < now.n_checked}
    risk, n_unchecked = risks(), len(now.items) - now.n_skipped
    n_waiting = n_unchecked - int(now.is_free.sum())

    def n_checks(goal: float) -> int | None:
        if now.at_least >= goal:
            return 0
        if now.n_allowed(goal) < 0:
            return None
        if not now.is_free.any():
            return n_waiting
        n = max(round(_plan(now, risk, goal).n_checks + n_waiting / 2), 1)
        return n_unchecked if n >= _NEARLY_ALL * n_unchecked or not now.n_allowed(goal) else n

    past |= {now.n_checked: now.at_least} if past else {}
    return Forecast(list(map(n_checks, goals)), n_unchecked, past)


def _advance(session: Session, n: int, live: bool) -> bool:
    """Do that for one question. Return False if the audit changed meanwhile."""
    with session.reading_question() as state:
        if (goal := state.audits.open_goal) is None:
            return True
        live = live and standing_of(state, session.live()).at_least < goal
    fit = None if live else session.full_fit()
    model = fit.model if fit else None
    with session.reading_question() as state:
        if not (fit and model and fit.seq == state.project.seq):
            model = session.live()
        run, basis = state.audits.goal_audit, _basis(state)
        now, waiting = standing_of(state, model), state.audits.unanswered(state.items.removed)
        is_shown = now.at_least >= goal
        can_draw = not is_shown and now.is_free.any() and now.n_allowed(goal) >= 0
        risks = risks_of(state, model.fit) if can_draw and len(waiting) < n else None
        if not risks and is_shown == run.is_shown:
            return True
        rng = np.random.default_rng(None if run.seed is None else [run.seed, len(run.place)])
    step = events.AuditDraws(now.n_checked, now.at_least, is_shown)
    if risks:
        planned = _plan(now, risks(), goal)
        # Near the end they come a few at a time, so that none is checked for nothing.
        size = min(max(n - len(waiting), _USUAL_DRAWS), max(round(planned.n_checks / 3), 3))
        places, chances, stakes = draw(planned, size, rng)
        step = replace(step, chances=chances.tolist(), stakes=stakes.tolist())
        step = replace(step, n_expected=now.n_checked + round(planned.n_checks))
    with session.writing() as batch:
        if _basis(state := batch.question) != basis:
            return False
        if risks:
            items = [state.items.ids[item] for item in now.items[now.is_free][places]]
            step = replace(_noting(step, state, now), items=items)
        batch.add(step)
    return True


def _basis(state: QuestionState) -> object:
    """Return what must not change between a look at the labels and saving its draws."""
    return state.audits.n_changes, list(state.classes.ids), state.project.contents.revision


def _plan(now: Standing, risk: Floats, goal: float) -> Plan:
    exposure, n_settled = now.bets.exposure, now.bets.n_settled
    earned = exposure[n_settled] - exposure[now.since[now.is_free].clip(max=n_settled)]
    return plan(risk[now.items[now.is_free]], earned, now.n_allowed(goal), now.lacking(goal))


def _noting(step: events.AuditDraws, state: QuestionState, now: Standing) -> events.AuditDraws:
    """Add the labels that are newly at stake, and the items that can no longer be drawn."""
    run, ids = state.audits.goal_audit, state.items.ids
    changed: dict[Label, list[Id]] = {}
    for at in np.flatnonzero(now.is_free & (now.since == len(run.place))).tolist():
        changed.setdefault(now.labels[at], []).append(ids[now.items[at]])
    gone = run.noted.keys() - run.place.keys() - set(now.items[now.is_free].tolist())
    labels = [(state.kind.named(coded), items) for coded, items in changed.items()]
    return replace(step, labels=labels or None, dropped=[ids[i] for i in sorted(gone)] or None)
