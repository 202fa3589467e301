"""The true mean of something over groups of items, from an audit's random draws.

Items are put into cells by the workers' label, and each cell's draws speak for its other items.
Where the workers are mostly right a cell is nearly pure, which narrows the interval. Nothing is
assumed of the workers, so a bias of theirs in one group does no harm.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from ds_widget._model.answers import Codes, Floats, Mask


class Design(NamedTuple):
    """How the items were sampled. Arrays are (items,)."""

    stratum: Codes  # items that were open to the same draws
    known: Mask  # they count for themselves
    weight: Floats  # how many unknown items each stands for; their sum is right on average
    spread: Floats  # the root of what each adds to the variance of that sum; 0 if it is no draw


class Means(NamedTuple):
    """Arrays are (groups,), and the ends are those of a 95% interval."""

    estimate: Floats
    low: Floats
    high: Floats


def means(design: Design, group: Codes, label: Codes, truth: Floats, guess: Floats) -> Means:
    """Return each group's mean of a value from 0 to 1.

    `truth` is the value by the audit, and NaN where there is none. `guess` is the value by the
    workers, whose `label` must not depend on the item's own audit answer.
    """
    keys = (group * (label.max() + 1) + label) * (design.stratum.max() + 2) + design.stratum + 1
    _, first, cell = np.unique(keys, return_index=True, return_inverse=True)
    # A skipped draw may be anything, so each end takes it at its worst.
    estimate, low, high = (
        _quantile(design, group[first], cell, np.where(np.isnan(truth), fill, truth), level)
        for fill, level in ((guess, None), (0, 0.025), (1, 0.975))
    )
    return Means(estimate, np.minimum(low, estimate), np.maximum(high, estimate))


def _quantile(
    design: Design, group: Codes, cell: Codes, value: Floats, level: float | None
) -> Floats:
    """Return a quantile of each group's mean, or its estimate. `group` is by cell."""

    def by_cell(values: Floats | Mask) -> Floats:
        return np.bincount(cell, values).astype(float)

    def by_group(values: Floats) -> Floats:
        return np.bincount(group, values).astype(float)

    _, known, weight, spread = design
    n_unknown, has_draws = by_cell(~known), by_cell(spread) > 0
    n_inferred = n_unknown * has_draws
    total = by_group(by_cell(value * known) + by_cell(value * ~known) * ~has_draws)

    mass = by_cell(spread).clip(1e-12)
    seen = by_cell(spread * value) / mass
    residual = value - seen[cell]
    mean = (seen + by_cell(weight * residual) / n_inferred.clip(1)).clip(0, 1)
    size, in_group = by_group(n_inferred), np.bincount(group[cell])
    if level is None:
        return (total + by_group(n_inferred * mean)) / in_group

    # Each cell's mean gets a beta distribution, from as many plain draws as its own are worth.
    n_draws = np.minimum(mass, n_inferred) ** 2 / by_cell(spread**2).clip(1e-12)
    # Values between 0 and 1 vary less than the two ends, which takes more than a few to see.
    scatter = by_cell(spread**2 * residual**2) / by_cell(spread**2).clip(1e-12)
    widest = (seen * (1 - seen)).clip(1e-12)
    n_draws *= ((n_draws + 2) / (n_draws * scatter / widest + 2)).clip(1) ** (scatter > 1e-12)
    prior = np.sqrt(n_inferred / size.clip(1)[group]) / 2  # Jeffreys's, for a lone cell
    mean = (n_draws * mean + prior) / (n_draws + 2 * prior).clip(1e-12)
    variance = mean * (1 - mean) / (n_draws + 2 * prior + 1)

    centre = (by_group(n_inferred * mean) / size.clip(1)).clip(1e-9, 1 - 1e-9)
    variance = (by_group(n_inferred**2 * variance) / size.clip(1) ** 2).clip(1e-12)
    worth = (centre * (1 - centre) / variance - 1).clip(1e-3)
    share = betaincinv(worth * centre, worth * (1 - centre), level)
    return np.asarray((total + size * share) / in_group)
