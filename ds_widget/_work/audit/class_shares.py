"""How common each class really is, by the audit's random draws."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ds_widget._base.checks import is_number
from ds_widget._base.errors import InputError, did_you_mean, listing
from ds_widget._base.questions import Label
from ds_widget._kinds.kind import Kind
from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.audit.accuracy import unaided_labels
from ds_widget._model.audit.shares import Design, Means, means
from ds_widget._model.own_fit import OwnFit
from ds_widget._state.estimates import consensus_of
from ds_widget._state.project_state import ProjectState, QuestionState
from ds_widget._state.session import Session
from ds_widget._work.audit.goal_standing import bets_of
from ds_widget._work.audit.quality import strata_of

_ENDS = "", "_low", "_high"


def class_shares(session: Session, by: str | None = None) -> pd.DataFrame:
    tables = {name: shares_of(each, by) for name, each in session.questions().items()}
    return pd.concat(tables, names=["question"]) if len(tables) > 1 else tables.popitem()[1]


def shares_of(session: Session, by: str | None = None, *, live: bool = False) -> pd.DataFrame:
    """Return one question's shares. With `live`, the latest fit will do."""
    if not live:
        _ = session.full_fit().fitted  # the live model adopts it
    with session.reading_question() as state:
        model, kind, classes = session.live(), state.kind, state.classes.index()
        fit, (codes, labels) = model.fit, consensus_of(state, model)
        codes[list(state.items.removed)] = NONE
        items = np.flatnonzero(codes != NONE)
        group, groups = _groups(state.project, items, by)
        answer = np.full(len(codes), NONE)
        answer[list(state.audits.answers)] = list(state.audits.answers.values())
        design = Design._make(each[items] for each in _design(state, answer != NONE))
    exported, answer, is_audited = codes[items], answer[items], bool(design.spread.any())
    # The workers' own labels, since an audited item's exported one is the audit's.
    options, by_class = np.zeros((0, 1), np.intp), kind.modelling.asks_each_class
    if is_audited and isinstance(fit, OwnFit):
        own = fit.unaided_labels(fit.evidence.space)
        options, by_class = _holds(kind, own.labels)[own.codes].astype(np.intp), True
    elif is_audited:
        options = unaided_labels(fit, classes)[0]
    options = np.pad(options, [(0, len(codes) - len(options)), (0, 0)])[items]

    def measure(value: Floats, cell: Codes) -> Means:
        if is_audited:
            truth = np.where(answer == NONE, np.nan, value[answer])
            return means(design, group, cell, truth, value[exported])
        counted = np.bincount(group, value[exported]) / np.bincount(group)
        return Means(counted, np.nan * counted, np.nan * counted)

    holds, found = _holds(kind, labels), []
    for position, column in enumerate(holds.T):
        if options.shape[1] == 1 and not by_class:
            said = column.take(options[:, 0], mode="clip") if len(items) else options[:, 0]
        else:
            said = options[:, position % options.shape[1]]
        found.append(measure(column.astype(float), said.astype(np.intp)))
    # (classes, ends, groups) becomes a row for each class of each group
    rows = np.transpose(found, (2, 0, 1)).reshape(-1, len(_ENDS))
    index = pd.MultiIndex.from_product([groups, classes], names=[by, "class"])
    table = pd.DataFrame(rows, index, [f"share{end}" for end in _ENDS])
    table["basis"] = "audit" if is_audited else "workers"
    if kind.ordered:
        steps = _numbers(kind.names)
        mean = measure((steps - steps.min()) / np.ptp(steps), options[:, 0])
        for end, values in zip(_ENDS, mean, strict=True):
            table[f"mean{end}"] = np.repeat(steps.min() + np.ptp(steps) * values, len(classes))
    return table.droplevel(0) if by is None else table


def _holds(kind: Kind, labels: Sequence[Label]) -> Mask:
    holds = np.zeros((max(len(labels), 1), len(kind.names)), bool)
    for code, label in enumerate(labels):
        holds[code, kind.classes_in(label)] = True
    return holds


def _numbers(steps: Sequence[Any]) -> Floats:
    """Return what each step counts for in a mean: itself, or else its place from 1."""
    return np.array(steps if all(map(is_number, steps)) else range(1, len(steps) + 1), float)


def _groups(state: ProjectState, items: Codes, by: str | None) -> tuple[Codes, pd.Index]:
    """Return each item's group, and the groups' values in the column `by`."""
    if by is None:
        return np.zeros(len(items), np.intp), pd.RangeIndex(min(len(items), 1))
    names = list(state.column_verdicts)
    if not isinstance(by, str) or by not in names:
        has = f"They have: {listing(names, 20)}.{did_you_mean(by, names)}"
        raise InputError(f"The items have no column {by!r}. {has if names else 'They have none.'}")
    cells = [state.contents[item].get("row", {}).get(by, {}) for item in items.tolist()]
    if any("media" in cell or isinstance(cell.get("value"), list | dict) for cell in cells):
        raise InputError(f"The column {by!r} holds media or lists. Group by text or numbers.")
    values = pd.Series([cell.get("value") for cell in cells], dtype=object)
    group, groups = pd.factorize(values, sort=True, use_na_sentinel=False)
    return group, pd.Index(groups).infer_objects()


def _design(state: QuestionState, answered: Mask) -> Design:
    """Describe the draws of the latest kind of audit that has any answers."""
    plain, by_goal = _plain_design(state, answered), _goal_design(state, answered)
    first, second = (by_goal, plain) if state.audits.by_goal else (plain, by_goal)
    return first if first.spread.any() or not second.spread.any() else second


def _plain_design(state: QuestionState, answered: Mask) -> Design:
    stratum, drawn = strata_of(state), np.zeros(len(answered), bool)
    drawn[[item for draw in state.audits.draws for item in draw.sample]] = True
    drawn &= np.isin(np.arange(len(drawn)), list(state.audits.answers)) & (stratum != NONE)
    n_drawn, n_all = (np.bincount(stratum + 1, each)[stratum + 1] for each in (drawn, None))
    weight = drawn * (n_all / n_drawn.clip(1) - 1)
    # Where all were drawn the spread is 0, and a little is left to mark them as draws.
    return Design(stratum, drawn & answered, weight, np.sqrt(weight * (1 + weight)) + 1e-6 * drawn)


def _goal_design(state: QuestionState, answered: Mask) -> Design:
    """A draw stands for its stake, less what it earned, in units of what an undrawn item earns."""
    run, bets, n = state.audits.goal_audit, bets_of(state), len(answered)
    stratum, weight, spread = np.full(n, NONE), np.zeros(n), np.zeros(n)
    stratum[list(run.noted)] = [each.open_since for each in run.noted.values()]
    stratum[stratum >= bets.n_settled] = NONE
    drawn, exposure = np.fromiter(run.place, np.intp)[: bets.n_settled], bets.exposure
    before = exposure[stratum[drawn]]
    unit, stake = exposure[bets.n_settled] - before, bets.stake[: bets.n_settled]
    weight[drawn] = (stake - exposure[1 : bets.n_settled + 1] + before) / unit
    spread[drawn] = stake / unit
    return Design(stratum, answered & (spread > 0), weight, spread)
