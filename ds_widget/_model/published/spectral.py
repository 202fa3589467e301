"""The start of Opt-D&S: Zhang, Chen, Zhou and Jordan (2014), "Spectral methods meet EM"."""

import contextlib

import numpy as np
from scipy.optimize import linear_sum_assignment

from ds_widget._model.answers import Codes, Floats
from ds_widget._model.published.dawid_skene import AnswerMatrix, vote_shares

MAX_CLASSES = 30  # taking the third moment apart costs classes ** 4
N_GROUPINGS = 10
N_RESTARTS = 10
N_POWER_STEPS = 30
THRESHOLD = 1e-6  # the least entry of a confusion matrix; moments can give negative ones


def spectral_start(matrix: AnswerMatrix, rng: np.random.Generator) -> Floats | None:
    """Return probabilities (items, classes) by the method of moments, or None if it has none.

    One random grouping of the workers is at the mercy of noise, so average several.
    """
    answers = matrix.answers
    if not 2 <= answers.n_classes <= MAX_CLASSES or answers.n_workers < 3:
        return None
    estimates = []
    for _ in range(N_GROUPINGS):
        with contextlib.suppress(np.linalg.LinAlgError):
            estimates.append(_confusion(matrix, rng.permutation(answers.n_workers) % 3, rng))
    if not estimates:
        return None
    start, _ = matrix.posterior(np.mean(estimates, axis=0))
    # The likelihood is the same for any naming of the classes; the votes tell which is meant.
    return start[:, _matching(vote_shares(answers).T @ start)]


def _confusion(matrix: AnswerMatrix, group: Codes, rng: np.random.Generator) -> Floats:
    """Return the workers' confusion (cells, true), each read off the two other groups."""
    views = [  # each group's mean one-hot answer: (items, given)
        matrix.answers.per_item_and_class((group == g)[matrix.answers.worker] / np.sum(group == g))
        for g in range(3)
    ]
    joint = np.zeros((len(matrix.worker), matrix.answers.n_classes))
    for g in range(3):
        shares, means = _components(views[g - 2], views[g - 1], views[g], rng)
        outside = group[matrix.worker] != g
        joint[outside] += matrix.counts(views[g])[outside] @ np.linalg.inv((means * shares).T)
    return matrix.confusion(np.maximum(joint / matrix.answers.n_items, THRESHOLD))


def _components(a: Floats, b: Floats, c: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Return the class shares and group c's mean answer (given, true), from three views."""
    # Map views a and b onto c, which makes the moments symmetric.
    a, b = a @ np.linalg.solve(b.T @ a, b.T @ c), b @ np.linalg.solve(a.T @ b, a.T @ c)
    second = a.T @ b / len(a)
    values, vectors = np.linalg.eigh(second + second.T)
    scales = np.sqrt(np.abs(values) / 2)  # noise can push a small eigenvalue below zero
    if not scales.min() > 1e-7 * scales.max():
        raise np.linalg.LinAlgError("The second moment is singular.")
    a, b, c = (view @ (vectors / scales) for view in (a, b, c))
    third = np.stack([(b * column[:, None]).T @ c for column in a.T]) / len(a)
    third = third + third.transpose(1, 2, 0) + third.transpose(2, 0, 1)
    weights, directions = _power_method((third + third.transpose(0, 2, 1)) / 6, rng)
    means = (vectors * scales) @ directions * weights
    order = _matching(means / np.abs(means).sum(axis=0))
    return weights[order] ** -2, means[:, order]


def _power_method(tensor: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Return a symmetric tensor's eigenvalues, and its eigenvectors as columns."""
    size = len(tensor)
    values, vectors = np.empty(size), np.empty((size, size))
    for found in range(size):
        tries = rng.standard_normal((size, N_RESTARTS))
        for _ in range(N_POWER_STEPS):
            tries = ((tensor @ tries) * tries).sum(axis=1)
            lengths = np.linalg.norm(tries, axis=0)
            if not lengths.min() > 1e-12:
                raise np.linalg.LinAlgError("The third moment has too few components.")
            tries /= lengths
        heights = (((tensor @ tries) * tries).sum(axis=1) * tries).sum(axis=0)
        values[found], vector = heights.max(), tries[:, heights.argmax()]
        vectors[:, found] = vector
        tensor = tensor - values[found] * np.einsum("i,j,k->ijk", vector, vector, vector)
    return values, vectors


def _matching(affinity: Floats) -> Codes:
    """Return for each row its own column, so that the total affinity is greatest."""
    return linear_sum_assignment(affinity, maximize=True)[1]
