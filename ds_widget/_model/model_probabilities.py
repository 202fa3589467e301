"""What models' own probabilities add to the prior on each item.

The model already learns what a model's *answer* is worth. This adds how one answer differs from
that model's usual one: its log-probabilities, less those of an answer of average conviction. Each
model's conviction gets a weight, fitted to what people and gold say, so a model whose
probabilities mean nothing is left with its answers alone.
"""

import numpy as np
from scipy.special import softmax

from ds_widget._model.answers import Codes, Floats
from ds_widget._model.regression import regress
from ds_widget._model.tuning import KNOWS, TUNING

FLOOR = 0.01  # LLMs state 0 and 1 far too often
WEIGHT = 0.3  # of conviction before anything has checked it, and the spread of that
STEPS = 100


def conviction_of(probabilities: Floats, given: Codes) -> Floats:
    """Return the conviction (decisions, options) of one model's decisions."""
    k, logs = probabilities.shape[1], np.log(probabilities + FLOOR)
    logs -= logs.mean(axis=1, keepdims=True)
    usual = logs[np.arange(len(given)), given].mean() * k / (k - 1)
    return logs - usual * ((given[:, None] == np.arange(k)) - 1 / k)


def earned_odds(convictions: Floats, vote: Floats, said: Floats) -> Floats:
    """Return the log-odds (decisions, options) that `convictions` (models, ...the same) earn.

    `vote` is each option's share of the models' answers, and `said` counts people's and gold's.
    """
    judged, n, k = said.any(axis=1) & vote.any(axis=1), len(convictions), vote.shape[1]
    features = np.concatenate([vote[None, judged], convictions[:, judged]]).reshape(n + 1, -1).T
    worth = np.log1p(k * KNOWS / (1 - KNOWS))  # of a stranger's answer
    centre = np.array([worth, *[WEIGHT / n] * n])
    spread = np.array([2 * TUNING.trust_spread, *[WEIGHT] * n])
    offset, likelihood = (features @ centre).reshape(-1, k), softmax(worth * said[judged], axis=1)
    weights = centre + regress(features, offset, likelihood, spread, 0 * centre, STEPS)
    return np.tensordot(weights[1:].clip(0).round(3), convictions, 1)
