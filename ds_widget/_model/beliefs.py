"""From a prior and people's answers to a belief about each decision: equation 5.

A *state* is an option together with the item's difficulty. Arrays have a row for each decision.
The EM of the full fit and the live model's step both end in these functions.
"""

import numpy as np

from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.arrays import softmax

LEAD = 1.001  # a hair, by which a label leads an option that may not win


def to_belief(scores: Floats, prior: Floats, difficulty: Floats) -> float:
    """Turn log-likelihoods by state into probabilities, in place. Return the log-likelihood.

    `prior` holds log-odds by option, for each row or for each decision of any item.
    `difficulty` is the share of the items that has each.
    """
    if scores.size:
        shaped = scores.reshape(-1, len(prior), len(difficulty), prior.shape[1])
        shaped += prior[:, None]
        if len(difficulty) > 1:
            shaped += np.log(difficulty)[:, None]
    return softmax(scores)


def over_difficulty(by_state: Floats, n_options: int) -> Floats:
    """Sum values (rows, states) into (rows, options)."""
    if by_state.shape[1] == n_options:
        return by_state
    return by_state[:, :n_options] + by_state[:, n_options:]


def pin(scores: Floats, gold: Codes, n_options: int) -> None:
    """Rule out all but the gold's option in log-odds (rows, states), in place."""
    pinned = np.flatnonzero(gold != NONE)
    if len(pinned):
        barred = np.arange(scores.shape[1]) % n_options != gold[pinned, None]
        scores[pinned] = np.where(barred, -np.inf, scores[pinned])


def keep_to(probabilities: Floats, supported: Mask) -> None:
    """Raise each row's best supported option until it leads the unsupported ones, in place."""
    if not probabilities.size:
        return
    best = np.where(supported, probabilities, -1).argmax(axis=1)
    rows = np.arange(len(best))
    least = LEAD * np.where(supported, 0, probabilities).max(axis=1)
    rows = rows[supported[rows, best] & (probabilities[rows, best] < least)]
    probabilities[rows, best[rows]] = least[rows]
    probabilities[rows] /= probabilities[rows].sum(axis=1, keepdims=True)
