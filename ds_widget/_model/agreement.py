"""The pairs of workers who share items, and how often they give the same answer."""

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


def pairwise(answers: Answers) -> Pairs:
    """Return each pair's agreement on the items that both answered."""
    answered = by_worker(answers.item, answers.worker, answers.n_workers)
    shared = sparse.triu(answered.T @ answered, k=1, format="csr")
    shared.sort_indices()
    first, second = (ends.astype(np.intp) for ends in shared.nonzero())
    votes = np.unique(answers.item * answers.n_classes + answers.label, return_inverse=True)[1]
    gave = by_worker(votes, answers.worker, answers.n_workers)
    same = cells(gave.T @ gave, first, second)
    return Pairs(first, second, shared.data.astype(np.intp), same / shared.data)


def by_worker(row: Codes, worker: Codes, n_workers: int) -> sparse.csr_array:
    """Return the matrix (rows, workers) with a 1 for each answer."""
    where = row.astype(np.int32), worker.astype(np.int32)
    shape = row.max(initial=0) + 1, n_workers
    return sparse.csr_array((np.ones(len(row), dtype=np.int32), where), shape=shape)


def cells(matrix: sparse.sparray, rows: Codes, columns: Codes) -> Floats:
    """Return some cells of a sparse matrix."""
    by_row = matrix.tocsr()
    by_row.sort_indices()  # SciPy then searches each row instead of scanning it
    return np.asarray(by_row[rows, columns], dtype=np.float64) if len(rows) else np.zeros(0)
