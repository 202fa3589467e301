"""Batch Dawid-Skene: each half-step of EM is one sparse product.

Equation numbers are those of Zhu, Xu and Yan, "Online Crowdsourcing".
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ds_widget._model.answers import Answers, Codes, Floats

FLOOR = 1e-10  # the least expected count, so that no logarithm is infinite


class AnswerMatrix:
    """The answers as a sparse matrix of items by cells.

    A cell is a (worker, given class) that occurs. Confusion matrices are kept as an array
    (cells, true), which is never larger than the answers are many.
    """

    def __init__(self, answers: Answers) -> None:
        self.answers = answers
        keys = answers.worker * answers.n_classes + answers.label
        used = np.bincount(keys, minlength=answers.n_workers * answers.n_classes) > 0
        self.worker, self.given = np.divmod(np.flatnonzero(used), max(answers.n_classes, 1))
        cell = (np.cumsum(used) - 1)[keys]
        self._by_item = _incidence(answers.item, cell, (answers.n_items, len(self.worker)))
        self._by_cell = self._by_item.T
        cells = np.arange(len(self.worker))
        self._by_worker = _incidence(self.worker, cells, (answers.n_workers, len(cells)))

    def counts(self, probabilities: Floats) -> Floats:
        """Return the expected counts (cells, true), given probabilities (items, classes)."""
        return self._by_cell @ probabilities

    def per_worker(self, values: Floats) -> Floats:
        """Sum values (cells, ...) over each worker's cells."""
        return self._by_worker @ values

    def per_item(self, values: Floats) -> Floats:
        """Sum values (cells, ...) over each item's answers."""
        return self._by_item @ values

    def confusion(self, counts: Floats) -> Floats:
        """Turn counts (cells, true) into P(given | true), in place. Equation 6."""
        np.maximum(counts, FLOOR, out=counts)
        totals = self.per_worker(counts)
        # In blocks, since a second array of this size may be hundreds of megabytes.
        for block in blocks(*counts.shape):
            counts[block] /= totals.take(self.worker[block], axis=0)
        return counts


@dataclass(frozen=True)
class Estimate:
    """Where EM ended."""

    matrix: AnswerMatrix
    probabilities: Floats  # (items, classes)
    log_confusion: Floats  # (cells, true): what the probabilities were computed from
    log_likelihoods: list[float]  # equation 2, one a round

    def confusion(self, worker: int) -> Floats:
        """Return one worker's matrix (true, given), uniform if they gave no answer."""
        n_classes, cells = self.matrix.answers.n_classes, self.matrix.worker == worker
        confusion = np.full(
            (n_classes, n_classes), 0 if cells.any() else 1 / max(n_classes, 1), float
        )
        confusion[:, self.matrix.given[cells]] = np.exp(self.log_confusion[cells].T)
        return confusion


def expectation_maximisation(
    matrix: AnswerMatrix, probabilities: Floats, *, n_iter: int, tol: float
) -> Estimate:
    """Alternate equations 6 and 5 from `probabilities`, at least once, with no class prior.

    Stops once a round gains less than `tol` in log-likelihood an answer; `tol=0` never stops.
    """
    history: list[float] = []
    while True:
        confusion = matrix.confusion(matrix.counts(probabilities))
        probabilities = matrix.per_item(np.log(confusion, out=confusion))
        history.append(softmax(probabilities))
        gain = history[-1] - history[-2] if len(history) > 1 else np.inf
        if len(history) >= n_iter or (tol and gain <= tol * len(matrix.answers)):
            return Estimate(matrix, probabilities, confusion, history)
        del confusion  # else two would be alive at once


def softmax(scores: Floats) -> float:
    """Turn log-likelihoods (items, classes) into probabilities, in place. Equation 5.

    Returns the marginal log-likelihood, equation 2.
    """
    total = 0.0
    for block in blocks(*scores.shape):
        # NumPy reduces a short last axis slowly, so work on a transposed copy that fits the cache.
        part = scores[block].T.copy()
        top = part.max(axis=0)
        part -= top
        sums = np.exp(part, out=part).sum(axis=0)
        part /= sums
        scores[block] = part.T
        total += float(top.sum() + np.log(sums).sum())
    return total


def vote_shares(answers: Answers, weights: Floats | None = None) -> Floats:
    """Return each class's share of each item's votes; an item with none is uniform."""
    shape = answers.n_items, answers.n_classes
    keys = answers.item * answers.n_classes + answers.label
    votes = np.bincount(keys, weights, shape[0] * shape[1]).reshape(shape).astype(np.float64)
    totals = votes @ np.ones(answers.n_classes)
    silent = totals == 0
    votes[silent], totals[silent] = 1, answers.n_classes
    votes /= totals[:, None]
    return votes


def blocks(n_rows: int, width: int, size: int = 1 << 15) -> list[slice]:
    """Cut rows into slices of about `size` numbers."""
    step = max(size // max(width, 1), 1)
    return [slice(start, start + step) for start in range(0, n_rows if width else 0, step)]


def _incidence(rows: Codes, columns: Codes, shape: tuple[int, int]) -> sparse.csr_array:
    ones = np.ones(len(rows))
    if (rows[1:] < rows[:-1]).any():
        return sparse.csr_array((ones, (rows, columns)), shape=shape)
    starts = np.concatenate([[0], np.cumsum(np.bincount(rows, minlength=shape[0]))])
    return sparse.csr_array((ones, columns, starts), shape=shape)
