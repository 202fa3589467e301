"""Pairs of workers who share more errors than independent workers would."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ds_widget._model.answers import Answers, Floats

MIN_SHARED = 100


@dataclass(frozen=True)
class Copying:
    """Two workers, and the share of items on which one seems to repeat the other."""

    first: int
    second: int
    share: float


def find_copying(answers: Answers, probabilities: Floats) -> list[Copying]:
    """Return the pairs who agree far more often than either agrees with everybody else."""
    ones, shape = np.ones(len(answers)), (answers.n_items, answers.n_workers)
    seen = sparse.csr_array((ones, (answers.item, answers.worker)), shape=shape)
    cell = answers.item * answers.n_classes + answers.label
    said = sparse.csr_array(
        (ones, (cell, answers.worker)), shape=(shape[0] * answers.n_classes, shape[1])
    )
    shared, agreed = (seen.T @ seen).toarray(), (said.T @ said).toarray()
    np.fill_diagonal(shared, 0)
    np.fill_diagonal(agreed, 0)
    found = []
    for a, b in zip(*np.nonzero(np.triu(shared >= MIN_SHARED)), strict=True):
        others = shared[[a, b]].sum(axis=1) - shared[a, b]
        if others.min() >= MIN_SHARED:
            usual = ((agreed[[a, b]].sum(axis=1) - agreed[a, b]) / others).max()
            share = (agreed[a, b] / shared[a, b] - usual) / max(1 - usual, 0.1)
            if share > 0.7:
                found.append(Copying(int(a), int(b), float(share)))
    return found
