"""How good a question's labels are, and how that is known."""

from collections.abc import Sequence
from dataclasses import replace
from math import isnan, nan

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from ds_widget._aggregate.tables.expected_accuracy import expected_accuracy
from ds_widget._model.answers import NONE, Codes, Mask
from ds_widget._model.audit.accuracy import Interval, Population, accuracy, judge
from ds_widget._model.audit.quality import Goal, Quality, quality_table
from ds_widget._model.audit.unaudited import unaudited_accuracy
from ds_widget._model.live import LiveModel
from ds_widget._state.estimates import space_of
from ds_widget._state.project_state import QuestionState
from ds_widget._state.session import Session
from ds_widget._work.audit.goal_standing import Standing, standing_of
from ds_widget._work.audit.operations import pending

BY_CHANCE = 0.025  # below this, the audited items that were removed or relabelled were picked


def quality(session: Session) -> pd.Series:
    return quality_table([quality_of(each) for each in session.questions().values()])


def quality_rows(session: Session) -> pd.DataFrame:
    """Return the same as a table to export: a row for each question, with its figures in words."""
    rows = {}
    for name, each in session.questions().items():
        found = quality_of(each)
        words = " ".join([found.source(), *found.caveats()])
        rows[name] = {**quality_table([found]), "auditors": ", ".join(found.auditors), "how": words}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("question")


def quality_of(session: Session, *, live: bool = False) -> Quality:
    """Return one question's quality. With `live`, the latest fit will do."""
    full = None if live else session.full_fit()
    exported = full.model if full else None  # the live model adopts its fit
    with session.reading_question() as state:
        model = session.live()
        if not (full and exported and full.seq == state.project.seq):
            exported = model
        standing = standing_of(state, exported) if state.audits.by_goal else None
        goal = _goal(state, standing) if standing else None
        answered, n_items = model.fit.votes.n_labels > 0, len(state.items.kept())
        population = _population(state, answered, standing)
        n_pending = 0 if goal and goal.is_shown else len(pending(state))
        inside = population.stratum != NONE
        audited = inside & (population.answer != NONE)
        if not audited.any():
            return replace(_inferred(model, n_pending), goal=goal)
        auditors = dict.fromkeys(state.audits.auditors[item] for item in state.audits.answers)
        fit, classes = model.fit, state.classes.index()
        is_scale = state.kind.ordered and len(classes) > 2
    outcomes = judge(fit, population, classes)
    near = judge(fit, population, classes, within=1) if is_scale else None
    replaced, tested = population.replaced_gold, audited & answered
    agreed = np.where(replaced == NONE, outcomes.right & tested, replaced == population.answer)
    interval = accuracy(population, answered, outcomes)
    if standing:
        bound = standing.at_least
        estimate, low, high = (max(each, bound) for each in interval[:3])
        interval = Interval(estimate, low, high, bound)
    return Quality(
        "audit",
        interval,
        n_items=int(inside.sum()),
        n_pending=n_pending,
        n_audited=int(audited.sum()),
        n_corrected=int((audited & (tested | (replaced != NONE)) & ~agreed).sum()),
        n_skipped=population.n_skipped,
        n_cleared_out=population.n_cleared_out,
        n_outside=n_items - int(inside.sum()),
        within_one=near and accuracy(population, answered, near),
        goal=goal,
        auditors=tuple(str(name) for name in auditors if name is not None),
    )


def _goal(state: QuestionState, now: Standing) -> Goal:
    run = state.audits.goal_audit
    assert run.goal is not None
    is_shown = now.at_least >= run.goal
    is_voided, is_blocked = run.was_shown and not is_shown, now.n_allowed(run.goal) < 0
    return Goal(run.goal, is_shown, state.audits.ended, is_voided, is_blocked)


def _inferred(model: LiveModel, n_pending: int) -> Quality:
    expected = expected_accuracy(model)
    n_labelled = int(np.count_nonzero((model.n_labels > 0) | (model.gold != NONE)))
    if isnan(expected):
        return Quality("none", Interval(nan, nan, nan), n_labelled, n_pending)
    n_gold = int(np.count_nonzero(model.gold != NONE))
    interval = Interval(*unaudited_accuracy(expected, n_labelled, n_gold))
    return Quality("agreement", interval, n_labelled, n_pending)


def _population(state: QuestionState, answered: Mask, standing: Standing | None) -> Population:
    """Describe the items that a fit knows, of which some are `answered`."""
    audits, known = state.audits, slice(len(answered))

    def by_item(labels: dict[int, int]) -> Codes:
        codes = np.full(len(state.items), NONE)
        codes[list(labels)] = list(labels.values())
        return codes[known]

    items, gold = np.arange(len(answered)), state.gold_codes()[known]
    stratum = np.where(standing.inside, 0, NONE) if standing else strata_of(state)
    answer, stratum = by_item(audits.labels()), stratum[known]
    labelled = (answered | (gold != NONE)) & ~np.isin(items, list(state.items.removed))
    return Population(
        np.where(labelled, stratum, NONE),
        answer,
        gold,
        by_item({item: was.label for item, was in audits.replaced.items()}),
        np.isin(items, list(audits.early_gold)),
        len(audits.answers.keys() - audits.labels().keys() - state.items.removed),
        _count_cleared_out(state, np.flatnonzero(stratum != NONE).tolist()),
        space_of(state),
        by_risk=bool(audits.goal_audit.place),
    )


def strata_of(state: QuestionState) -> Codes:
    """Give one code to the items that were open to the same draws.

    Items that only a new draw covers stay outside until one of them has its answer.
    """
    audits, stratum = state.audits, np.zeros(len(state.items), np.intp)
    covered = np.zeros(len(stratum), bool)
    for draw in audits.draws:
        n_answered = len(audits.answers.keys() & set(draw.sample))
        if n_answered:
            stratum *= 2
            stratum[draw.population] += 1
            stratum = np.unique(stratum, return_inverse=True)[1]
            covered[draw.population] |= n_answered == len(set(draw.sample) - state.items.removed)
    sampled = {item for draw in audits.draws for item in draw.sample} & audits.answers.keys()
    covered |= np.isin(stratum, stratum[list(sampled)])
    return np.where(covered, stratum, NONE)


def _count_cleared_out(state: QuestionState, population: Sequence[int]) -> int:
    """Count the audited items that were removed or relabelled beyond their share, if maybe wrong.

    Somebody who clears out the mistakes that an audit found has not mended those that it missed.
    """
    audits, removed = state.audits, state.items.removed
    labelled = audits.labels().keys()
    gone = (labelled & removed) | (audits.withdrawn & audits.relabelled) - audits.answers.keys()
    if not gone:
        return 0
    others = set(population) - labelled - gone
    share = len(others & (removed | audits.relabelled)) / max(len(others), 1)
    n_sampled = len(labelled | gone)
    if bdtrc(len(gone) - 1, n_sampled, share) >= BY_CHANCE:
        return 0
    n_suspect = sum(not _was_confirmed(state, item) for item in gone)
    return min(round(len(gone) - share * n_sampled), n_suspect)


def _was_confirmed(state: QuestionState, item: int) -> bool:
    """Return whether most of a removed item's answers were the audit's."""
    table, answer = state.answers, state.audits.answers.get(item)
    rows = np.searchsorted(table.id, state.aside.get(item, [])).tolist()
    return 2 * sum(table.label[row] == answer for row in rows) > len(rows)
