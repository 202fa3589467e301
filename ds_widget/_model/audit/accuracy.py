"""The accuracy of the exported labels over the audited population, with its 95% interval.

A label there is one of three things. If audited, it is known. If gold, it is right as often as the
gold that the audit came across. Otherwise it is the workers', and `prediction` speaks for it.
"""

from dataclasses import dataclass
from math import nan
from typing import NamedTuple

import numpy as np
import pandas as pd

from ds_widget._base.ids import sort_order
from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.arrays import blocks, leaders
from ds_widget._model.audit.prediction import DRAWS, predict_right
from ds_widget._model.audit.tuning import AUDIT
from ds_widget._model.fit import Fit
from ds_widget._model.own_fit import OwnFit
from ds_widget._model.space import LabelSpace


class Interval(NamedTuple):
    estimate: float
    low: float
    high: float
    at_least: float = nan  # a one-sided 95% bound


@dataclass(frozen=True)
class Population:
    """The items that audits speak for. Arrays are (items,), and labels are codes."""

    # Items of one stratum were open to the same draws, so its sample is uniform. NONE is outside.
    stratum: Codes
    answer: Codes  # of the audit, or NONE
    gold: Codes
    replaced_gold: Codes  # what an audit answer took the place of, or NONE
    early_gold: Mask  # it was gold before the first draw
    n_skipped: int
    n_cleared_out: int  # audited items that may have left because their label was wrong
    space: LabelSpace  # that knows all of these labels
    by_risk: bool  # doubtful items were likelier to be drawn


class AuditOutcomes(NamedTuple):
    """How the workers' own labels fare. Arrays are (items,)."""

    chance: Floats  # that the label is right, as the model states it before any recalibration
    right: Mask  # by the audit's answer, or else by the gold


def unaided_labels(fit: Fit, classes: pd.Index, within: int = 0) -> tuple[Codes, Floats]:
    """Return each item's label as it would be exported without its own gold or audit answer.

    It is an option for each decision, (items, decisions), and comes with its chance to be right.
    On a scale, a label that is `within` so many steps is right.
    """
    space = fit.evidence.space
    stated = space.by_option(fit.unaided())
    if space.is_one_class and len(classes) == space.n_classes:
        label = leaders(stated, np.array(sort_order(classes.tolist()), np.intp))
    else:
        label = leaders(stated, np.arange(space.n_options))
    chance = np.empty(len(label))
    for block in blocks(*stated.shape):
        near = np.abs(np.arange(space.n_options) - label[block, None]) <= within
        chance[block] = (stated[block] * near).sum(axis=1)
    by_item = len(fit.probabilities), space.n_decisions
    return label.reshape(by_item), chance.reshape(by_item).prod(axis=1)


def judge(fit: Fit, population: Population, classes: pd.Index, within: int = 0) -> AuditOutcomes:
    """Hold those labels against the audit's answers, or else against the gold."""
    known = np.where(population.answer == NONE, population.gold, population.answer)
    if isinstance(fit, OwnFit):
        own = fit.unaided_labels(population.space)
        return AuditOutcomes(own.chance, own.codes == known)
    label, chance = unaided_labels(fit, classes, within)
    steps = np.abs(label - population.space.options(known).reshape(label.shape))
    return AuditOutcomes(chance, (steps <= within).all(axis=1))


def accuracy(population: Population, answered: Mask, outcomes: AuditOutcomes) -> Interval:
    """Return the share of right labels. `answered` says which items have a worker's vote."""
    rng = np.random.default_rng(0)  # the same project always gets the same figures
    stratum, (chance, right) = population.stratum, outcomes
    inside, pinned = stratum != NONE, population.gold != NONE
    audited = inside & (population.answer != NONE)
    free = inside & ~audited & ~pinned
    # Gold that was set since may have been picked for being wrong. The sample speaks for those
    # items too, as the workers left them, and what is known of them is then taken off.
    since = inside & answered & pinned & ~audited & ~population.early_gold
    sampled = audited & answered & ~population.early_gold

    n_right = np.zeros(DRAWS)
    for code in np.unique(stratum[free]):
        seen, rest, known = (mask & (stratum == code) for mask in (sampled, free, since))
        predicted = predict_right(
            chance[seen], right[seen], chance[rest | known], rng, alike=not population.by_risk
        )
        n_right += (predicted - right[known].sum()).clip(0, rest.sum())
    # Of the items like those that the sample lost, none or all may be right. How many such items
    # there are is an estimate too.
    if n_lost := population.n_skipped + population.n_cleared_out:
        lost = rng.beta(n_lost, sampled.sum() + 1, DRAWS)
        n_right += lost * (rng.beta(0.2, 0.2, DRAWS) * free.sum() - n_right)

    n_right += _right_gold(population, audited, (inside & pinned & ~audited).sum(), rng)
    n_right += np.count_nonzero(audited & (pinned | right))
    levels = 0.025, 0.05, 0.5, 0.975
    low, at_least, estimate, high = np.quantile(n_right / inside.sum(), levels).tolist()
    # No prior may rule out what the sample has given no sign against.
    return Interval(estimate, low, 1.0 if right[audited & answered].all() else high, at_least)


def _right_gold(population: Population, audited: Mask, n: int, rng: np.random.Generator) -> Codes:
    """Return draws of how many of `n` gold labels that nobody audited are right."""
    checked = audited & (population.replaced_gold != NONE)
    n_wrong = np.count_nonzero(population.replaced_gold[checked] != population.answer[checked])
    wrong, right = AUDIT.gold_mistakes
    return rng.binomial(n, rng.beta(right + checked.sum() - n_wrong, wrong + n_wrong, DRAWS))
