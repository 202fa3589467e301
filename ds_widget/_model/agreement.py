"""Agreement between workers, from their answers alone."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ds_widget._model.answers import Answers, Codes, Floats


@dataclass(frozen=True)
class Pairs:
    """Each pair of workers who share an item, in order, with first < second."""

    first: Codes
    second: Codes
    n_shared: Codes
    agreement: Floats
    kappa: Floats


def alpha(answers: Answers) -> float:
    """Return Krippendorff's alpha for nominal classes; NaN if no item has two answers.

    Where every answer is one class the formula is 0/0. Nobody disagrees, so that counts as 1.
    """
    sizes = answers.per_item()
    paired = answers.take(sizes[answers.item] > 1)
    if not len(paired):
        return float("nan")
    keys, votes = np.unique(paired.item * paired.n_classes + paired.label, return_counts=True)
    size = sizes[keys // paired.n_classes]
    observed = (votes * (size - votes) / (size - 1)).sum()
    totals = np.bincount(paired.label)
    expected = (totals * (len(paired) - totals)).sum() / (len(paired) - 1)
    return float(1 - observed / expected) if expected else 1.0


def pairwise(answers: Answers) -> Pairs:
    """Return each pair's agreement and Cohen's kappa on the items that both answered.

    Where both gave one and the same class throughout, kappa is 0/0 and counts as 1.
    """
    answered = _answered(answers)
    shared = sparse.triu(answered.T @ answered, k=1, format="csr")
    shared.sort_indices()
    first, second = shared.nonzero()
    n_shared = shared.data.astype(np.intp)
    same, chance = np.zeros((2, len(first)))
    for label in np.unique(answers.label) if len(first) else ():
        gave = _answered(answers.take(answers.label == label))
        same += _at(gave.T @ gave, first, second)
        uses = gave.T @ answered  # how often the row gave this class on the column's items
        chance += _at(uses, first, second) * _at(uses, second, first)
    room = n_shared**2 - chance
    kappa = np.divide(same * n_shared - chance, room, out=np.ones(len(room)), where=room > 0)
    return Pairs(first.astype(np.intp), second.astype(np.intp), n_shared, same / n_shared, kappa)


def _answered(answers: Answers) -> sparse.csr_array:
    """Return the matrix (items, workers) with a 1 for each answer."""
    where = answers.item.astype(np.int32), answers.worker.astype(np.int32)
    shape = answers.n_items, answers.n_workers
    return sparse.csr_array((np.ones(len(answers), dtype=np.int32), where), shape=shape)


def _at(matrix: sparse.sparray, rows: Codes, columns: Codes) -> Floats:
    by_row = matrix.tocsr()
    by_row.sort_indices()  # SciPy then searches each row instead of scanning it
    return np.asarray(by_row[rows, columns], dtype=np.float64)
