"""Tests whether scores go with the answers, and turns them into log-odds."""

import numpy as np
from scipy import special

from ds_widget._model.answers import Codes, Floats

SAMPLE = 100_000  # items * classes
SCALINGS = 30  # rounds of iterative scaling, for the offsets
STEEPEST = 10.0  # log-odds for a standard deviation of the scores


def z_score(scores: Floats, surprises: Floats) -> float:
    """Return the covariance of two arrays (items, classes), in standard errors under shuffling.

    Held-out scores count each pair of items twice, since either is learnt from to score the
    other. That doubles the variance.
    """
    scores, surprises = scores - scores.mean(axis=0), surprises - surprises.mean(axis=0)
    variance = ((scores.T @ scores) * (surprises.T @ surprises)).sum() / len(scores)
    return float((scores * surprises).sum() / np.sqrt(2 * variance + 1e-12))


def log_odds(scores: Floats, before: Floats, answers: Floats, rows: Codes) -> Floats:
    """Return what the scores add to the log-odds of every item, so that they are calibrated.

    `before` (rows, classes) is the prior of the items `rows`, and `answers` the log-likelihood of
    their answers. The slope is the one under which those are likeliest. Offsets keep the class
    shares where they were: left free, they can hand all items to a class that explains any answer.
    """
    from scipy.optimize import minimize_scalar  # slow to import

    kept = slice(SAMPLE // scores.shape[1])
    scores = scores / (scores[rows].std() + 1e-12)
    own, before = scores[rows[kept]], special.softmax(before[kept], axis=1)
    likelihood, wanted = special.softmax(answers[kept], axis=1), before.sum(axis=0)

    def prior_at(slope: float) -> tuple[Floats, Floats]:
        tilted = before * special.softmax(slope * own, axis=1) + 1e-300
        factors = np.ones(len(wanted))
        for _ in range(SCALINGS):
            factors = wanted / ((1 / (tilted @ factors)) @ tilted)
        return tilted * factors / (tilted @ factors)[:, None], np.log(factors)

    def loss(slope: float) -> float:
        chances = np.einsum("ic,ic->i", prior_at(slope)[0], likelihood)
        return -float(np.log(chances + 1e-12).sum())

    slope = minimize_scalar(loss, bounds=(0, STEEPEST), options={"xatol": 0.01}).x
    offsets = prior_at(slope)[1]
    return slope * scores + offsets - offsets.mean()
