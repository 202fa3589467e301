"""What models' own probabilities add to the prior on each item.

The model already learns what a model's *answer* is worth. This adds how one answer differs from
that model's usual one: its log-probabilities, less those of an answer of average conviction. Each
model's lean gets a weight, fitted to what people and gold say, so a model whose probabilities mean
nothing is left with its answers alone.
"""

import numpy as np
from scipy.special import softmax

from ds_widget._model.answers import Codes, Floats

FLOOR = 0.01  # LLMs state 0 and 1 far too often
SLIPS = 0.15  # the share of people's answers that is taken to be a guess
USUAL, SPREAD = 0.3, 0.3  # of the normal prior on a lean's weight
VOTE, VOTE_SPREAD = 2.0, 2.0  # of that on the weight of the models' vote, which is fitted beside it


def lean_of(probabilities: Floats, label: Codes) -> Floats:
    """Return the lean (answers, classes) of one model's answers."""
    k, logs = probabilities.shape[1], np.log(probabilities + FLOOR)
    logs -= logs.mean(axis=1, keepdims=True)
    usual = logs[np.arange(len(label)), label].mean() * k / (k - 1)
    return logs - usual * ((label[:, None] == np.arange(k)) - 1 / k)


def weighted_lean(leans: Floats, vote: Floats, said: Floats) -> Floats:
    """Return the log-odds (items, classes) that the models' `leans` (models, items, classes) earn.

    `vote` is each class's share of the models' answers, and `said` counts people's and gold's.
    """
    from scipy.optimize import minimize  # slow to import

    judged = said.any(axis=1) & vote.any(axis=1)
    features, counts = np.concatenate([vote[None, judged], leans[:, judged]]), said[judged]
    centre = np.array([VOTE, *[USUAL / len(leans)] * len(leans)])
    spread = np.array([VOTE_SPREAD, *[SPREAD] * len(leans)])

    def loss(weights: Floats) -> tuple[float, Floats]:
        belief = softmax(np.tensordot(weights, features, 1), axis=1)
        chance = (1 - SLIPS) * belief + SLIPS / belief.shape[1]
        pull = counts * (1 - SLIPS) * belief / chance
        slopes = np.tensordot(features, belief * pull.sum(axis=1, keepdims=True) - pull, 2)
        standard = (weights - centre) / spread
        return standard @ standard / 2 - (counts * np.log(chance)).sum(), standard / spread + slopes

    bounds = [(None, None), *[(0, None)] * len(leans)]
    weights = minimize(loss, centre, jac=True, method="L-BFGS-B", bounds=bounds).x
    return np.tensordot(weights[1:].round(3), leans, 1)
