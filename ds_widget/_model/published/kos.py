"""KOS: Karger, Oh and Shah (2013), "Efficient crowdsourcing for multi-class labeling"."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh

from ds_widget._model.answers import Answers, Floats
from ds_widget._model.arrays import one_hot

ZERO = 1e-9  # an entry this small has its sign from rounding


def kos(answers: Answers) -> Floats:
    """Return one-hot rows (items, classes), uniform for an item with no answer.

    Each threshold between classes is a yes-or-no task, "is the class above it?". An item takes
    the first class at which the answer is no.
    """
    winner = np.full(answers.n_items, answers.n_classes - 1)
    where, shape = (answers.item, answers.worker), (answers.n_items, answers.n_workers)
    for threshold in reversed(range(answers.n_classes - 1)):
        signs = sparse.csr_array((np.where(answers.label > threshold, 1.0, -1.0), where), shape)
        scores = _leading_scores(signs)
        # Centring erases what all items share, so the votes decide where nothing is left.
        winner[np.where(np.abs(scores) > ZERO, scores < 0, signs.sum(axis=1) <= 0)] = threshold
    probabilities = one_hot(winner, answers.n_classes)
    probabilities[answers.per_item() == 0] = 1 / max(answers.n_classes, 1)
    return probabilities


def _leading_scores(signs: sparse.csr_array) -> Floats:
    """Return the items' side of the leading singular pair, after centring the columns."""
    n_workers = signs.shape[1]

    def scores(weights: Floats) -> Floats:
        product = signs @ weights  # centring the matrix itself would make it dense
        return product - product.mean()

    gram = LinearOperator((n_workers, n_workers), lambda w: signs.T @ scores(w), dtype=np.float64)
    weights = np.random.default_rng(0).uniform(0.5, 1, n_workers)
    if n_workers > 1 and np.abs(scores(weights)).max() > ZERO:
        weights = eigsh(gram, k=1, v0=weights)[1][:, 0]
    # A singular pair has no sign of its own: most of the weight is taken to be honest.
    return scores(weights if weights @ np.abs(weights) >= 0 else -weights)
