"""Chooses how likely each item is to be drawn, so that a goal is shown with the fewest checks.

A plan gives each item a rate r, at which it is drawn before the end with the chance 1 - exp(-r).
Doubtful items get high rates, which mends them. All others keep a low one, which gives the proof.
A poor plan costs checks, and never makes the proof wrong.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import logit

from ds_widget._model.answers import Codes, Floats

_HIGHEST_RATE = 8.0  # at which an item is as good as sure to be drawn
_EXPOSURES = np.geomspace(0.001, 3, 20)
_PRICES = np.geomspace(0.3, 1e6, 48)  # of a unit of evidence, in checks
_HIGHEST_STAKE = 0.5  # so that a few mistakes where none were expected do not ruin the proof
_HOPE = 0.85  # of the risk. A plan that is too lean can be made up for, and a wasteful one cannot.


class Plan(NamedTuple):
    rates: Floats  # (items,)
    exposure: float  # what a wrong label that stays undrawn earns from now until the end
    n_checks: float  # that are expected


class Draws(NamedTuple):
    """Arrays are (draws,), as in `Bets`."""

    places: Codes  # among the plan's items
    chance: Floats
    stake: Floats


def plan(risk: Floats, earned: Floats, n_allowed: int, lacking: float) -> Plan:
    """Return the cheapest plan that is expected to show that at most `n_allowed` labels are wrong.

    Args:
        risk: For each item that can be drawn, the chance that its label is wrong.
        earned: What each has earned so far, if it is wrong.
        n_allowed: How many of them may be wrong in the end.
        lacking: The evidence that the proof still needs against one more than that.
    """
    # Labels that came late have earned less, and the proof supposes that the wrong ones are those.
    late = earned.max() - earned
    late *= np.sort(late)[::-1][: n_allowed + 1].sum() / max(late.sum(), 1e-12)
    alike = np.round(4 * logit(risk.clip(1e-4, 1 - 1e-4))) + 1000 * np.round(40 * late)
    _, group, size = np.unique(alike, return_inverse=True, return_counts=True)
    risk, earned, late = ((np.bincount(group, x) / size)[:, None] for x in (risk, earned, late))

    # Where nothing short of everything will do, the riskiest still come first.
    rates = 1 + _HIGHEST_RATE * risk[group, 0]
    best = Plan(rates, _HIGHEST_STAKE, len(group))
    for exposure in _EXPOSURES[: _EXPOSURES.searchsorted(_HIGHEST_STAKE * _HIGHEST_RATE)]:
        rates = np.geomspace(exposure / _HIGHEST_STAKE, _HIGHEST_RATE, 20)
        drawn = -np.expm1(-rates)
        # A wrong label that is drawn costs its stake, and keeps what it has earned until then.
        if_wrong = drawn * (earned + np.log1p(-exposure / rates))
        if_wrong += exposure * (drawn / rates - 1 + drawn)
        gain = _HOPE * risk * if_wrong + late * drawn
        choice = np.argmax(_PRICES[:, None, None] * gain - drawn, axis=2)
        evidence = gain[np.arange(len(size)), choice] @ size + exposure * (n_allowed + 1)
        if evidence[-1] >= lacking:
            n_checks = float(np.interp(lacking, evidence, drawn[choice] @ size))
            if n_checks < best.n_checks:
                cheapest = choice[np.argmax(evidence >= lacking)]
                best = Plan(rates[cheapest][group], float(exposure), n_checks)
    return best


def draw(plan: Plan, n: int, rng: np.random.Generator) -> Draws:
    """Draw items one after another, each time in proportion to the rates of those that are left."""
    order = np.argsort(rng.exponential(size=len(plan.rates)) / plan.rates)
    rates = plan.rates[order]
    chance = rates / np.cumsum(rates[::-1])[::-1]
    return Draws(order[:n], chance[:n], plan.exposure / rates[:n])
