"""The full fit: calibrated class probabilities from all current answers, whatever their order."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from ds_widget._model.answers import NONE, Answers, Codes, Floats


@dataclass(frozen=True)
class Fit:
    """What the full fit believes about the items."""

    probabilities: Floats  # (items, classes); a gold item's row is one-hot
    held_out: Floats  # (gold items, classes), each with its own gold answer withheld


def full_fit(
    answers: Answers, *, gold: Codes, voice: Codes, prior_counts: Floats | None = None
) -> Fit:
    """Fit a shrunk, damped Dawid-Skene model."""
    n, w, k = answers.n_items, answers.n_workers, answers.n_classes
    pinned = np.flatnonzero(gold != NONE)
    if not n or not k:
        return Fit(np.zeros((n, k)), np.zeros((len(pinned), k)))
    _, group, size = np.unique(
        answers.item * (w + 1) + voice[answers.worker], return_inverse=True, return_counts=True
    )
    cells = answers.item, answers.worker * k + answers.label
    votes = sparse.csr_array((1 / size[group], cells), shape=(n, w * k))
    damping = 1 + 0.3 * np.maximum(votes.sum(axis=1) - 1, 0)[:, None]
    prior = (2 * np.eye(k) + 1 / k) + (0 if prior_counts is None else prior_counts)
    scores = votes @ np.tile(np.eye(k), (w, 1))
    for _ in range(30):
        belief = special.softmax(scores, axis=1)
        belief[pinned] = np.eye(k)[gold[pinned]]
        counts = (votes.T @ belief).reshape(w, k, k).transpose(0, 2, 1) + prior
        confusion = counts / counts.sum(axis=2, keepdims=True)
        scores = votes @ np.log(confusion).transpose(0, 2, 1).reshape(w * k, k)
    belief = special.softmax(scores / damping, axis=1)
    held_out = belief[pinned]
    belief[pinned] = np.eye(k)[gold[pinned]]
    return Fit(belief, held_out)
