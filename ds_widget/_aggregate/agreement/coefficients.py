"""Krippendorff's alpha and Cohen's kappa, for classes, scales and tags alike.

Each label is a point, and two answers disagree by the squared distance between their points. So
one formula serves every level of measurement, and only the points, (labels, axes), differ.
"""

from typing import Literal

import numpy as np
from scipy import sparse

from ds_widget._model.agreement import Pairs, by_worker, cells
from ds_widget._model.answers import Answers, Floats

Level = Literal["nominal", "ordinal", "interval"]
Weights = Literal["linear", "quadratic"]


def paired(answers: Answers) -> Answers:
    """Return the answers that have another on their item."""
    return answers.take(answers.per_item()[answers.item] > 1)


def rank_points(answers: Answers, values: Floats) -> Floats:
    """Return the points of ordinal alpha: each step's mean rank among the paired answers."""
    steps, step = np.unique(values, return_inverse=True)
    counts = np.bincount(step[paired(answers).label], minlength=len(steps))
    return (np.cumsum(counts) - counts / 2)[step, None]


def value_points(values: Floats, weights: Weights = "quadratic") -> Floats:
    """Return points whose squared distance is the gap between two values, or its square."""
    steps = np.unique(values)
    if weights == "linear":
        return np.where(values[:, None] > steps[:-1], np.sqrt(np.diff(steps)), 0.0)
    return (values - steps[:1])[:, None]


def disagreement(answers: Answers, points: Floats) -> tuple[Floats, Floats]:
    """Return, for each axis, the disagreement within items and the one that chance would give."""
    answers = paired(answers)
    shape, n = (answers.n_items, answers.n_classes), len(answers)
    votes = sparse.csr_array((np.ones(n), (answers.item, answers.label)), shape=shape)
    sizes, totals = answers.per_item(), np.bincount(answers.label, minlength=answers.n_classes)
    weight, sums = 1 / np.maximum(sizes - 1, 1), votes @ sparse.csr_array(points)
    observed = (sizes * weight) @ votes @ points**2 - weight @ sums**2
    expected = totals @ (points - totals @ points / max(n, 1)) ** 2 * n / max(n - 1, 1)
    return observed, expected * (np.ptp(points[totals > 0], axis=0) > 0) if n else expected


def alpha(answers: Answers, points: Floats) -> float:
    """Return Krippendorff's alpha; NaN if no item has two answers.

    Where every answer is the same the formula is 0/0. Nobody disagrees, so that counts as 1.
    """
    if answers.per_item().max(initial=0) < 2:
        return float("nan")
    observed, expected = (part.sum() for part in disagreement(answers, points))
    return float(1 - observed / expected) if expected else 1.0


def kappa(answers: Answers, pairs: Pairs, points: Floats) -> Floats:
    """Return each pair's Cohen's kappa on the items that both answered.

    Where both gave one and the same answer throughout, kappa is 0/0 and counts as 1.
    """
    answered = by_worker(answers.item, answers.worker, answers.n_workers)

    def placed(values: Floats) -> sparse.csr_array:
        """Return the matrix (items, workers) of a value for each label."""
        rows = np.flatnonzero((values != 0)[answers.label])
        where = answers.item[rows], answers.worker[rows]
        return sparse.csr_array((values[answers.label[rows]], where), shape=answered.shape)

    def sums(values: sparse.csr_array) -> tuple[Floats, Floats]:
        """Sum the first's values and the second's, over the items that they share."""
        both = values.T @ answered
        return cells(both, pairs.first, pairs.second), cells(both, pairs.second, pairs.first)

    squares = np.add(*sums(placed((points**2).sum(axis=1))))
    observed, expected = squares.copy(), squares.copy()
    for values in map(placed, points.T) if len(pairs.first) else ():
        observed -= 2 * cells(values.T @ values, pairs.first, pairs.second)
        expected -= 2 * np.multiply(*sums(values)) / pairs.n_shared
    room = expected > 1e-12 * squares
    return 1 - np.divide(observed, expected, out=np.zeros(len(room)), where=room)
