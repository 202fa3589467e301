"""Batch Dawid-Skene on integer codes.

Equation numbers are those of Zhu, Xu and Yan, "Online Crowdsourcing".
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ds_widget._model.answers import Answers, Codes, Floats
from ds_widget._model.arrays import blocks, softmax

FLOOR = 1e-10  # the least expected count, so that no answer is impossible


class AnswerMatrix:
    """The answers as a sparse matrix of items by cells.

    A cell is a (worker, given class) that occurs. Confusion matrices are kept as one array
    (cells, true), so an answer that a worker never gave takes no memory.
    """

    def __init__(self, answers: Answers) -> None:
        self.answers = answers
        self.worker, self.given, cell = answers.cells()
        n_cells = len(self.worker)
        self._by_worker = _incidence(self.worker, np.arange(n_cells), (answers.n_workers, n_cells))
        self._by_item = _incidence(answers.item, cell, (answers.n_items, n_cells))
        self._by_cell = self._by_item.T

    def counts(self, probabilities: Floats) -> Floats:
        """Return the expected counts (cells, true), given probabilities (items, classes)."""
        return self._by_cell @ probabilities

    def per_worker(self, values: Floats) -> Floats:
        """Sum values (cells, ...) over each worker's cells."""
        return self._by_worker @ values

    def confusion(self, counts: Floats) -> Floats:
        """Turn counts (cells, true) into P(given | true), in place. Equation 6."""
        np.maximum(counts, FLOOR, out=counts)
        totals = self.per_worker(counts)
        # In blocks, since a second array of this size may be hundreds of megabytes.
        for block in blocks(*counts.shape):
            counts[block] /= totals.take(self.worker[block], axis=0)
        return counts

    def posterior(self, confusion: Floats) -> tuple[Floats, float]:
        """Return probabilities (items, classes) and the log-likelihood. Equations 5 and 2."""
        probabilities = self._by_item @ np.log(confusion)
        return probabilities, softmax(probabilities)

    def fit(self, probabilities: Floats, *, n_iter: int, tol: float) -> "Iterate":
        """Alternate equations 6 and 5 from `probabilities`, at least once, with no class prior.

        Stops once a round gains no more than `tol` in log-likelihood an answer, unless that is 0.
        """
        history: list[float] = []
        while True:
            confusion = self.confusion(self.counts(probabilities))
            probabilities, log_likelihood = self.posterior(confusion)
            history.append(log_likelihood)
            gain = history[-1] - history[-2] if len(history) > 1 else np.inf
            if len(history) >= n_iter or (tol and gain <= tol * len(self.answers)):
                return Iterate(probabilities, confusion, self.worker, self.given, history)
            del confusion  # else two would be alive at once


@dataclass(frozen=True)
class Iterate:
    """Where EM ended."""

    probabilities: Floats  # (items, classes)
    confusion: Floats  # (cells, true): what the probabilities were computed from
    worker: Codes  # (cells,)
    given: Codes  # (cells,)
    log_likelihoods: list[float]  # one a round

    def confusion_of(self, worker: int) -> Floats:
        """Return one worker's matrix (true, given), uniform if they gave no answer."""
        n_classes, cells = self.confusion.shape[1], self.worker == worker
        if not cells.any():
            return np.ones((n_classes, n_classes)) / n_classes
        confusion = np.zeros((n_classes, n_classes))
        confusion[:, self.given[cells]] = self.confusion[cells].T
        return confusion


def vote_shares(answers: Answers, weights: Floats | None = None) -> Floats:
    """Return each class's share of each item's votes; an item with none is uniform."""
    votes = answers.per_item_and_class(weights)
    totals = votes @ np.ones(answers.n_classes)
    silent = totals == 0
    votes[silent], totals[silent] = 1, answers.n_classes
    votes /= totals[:, None]
    return votes


def _incidence(rows: Codes, columns: Codes, shape: tuple[int, int]) -> sparse.csr_array:
    ones = np.ones(len(rows))
    if (rows[1:] < rows[:-1]).any():
        return sparse.csr_array((ones, (rows, columns)), shape=shape)
    starts = np.concatenate([[0], np.cumsum(np.bincount(rows, minlength=shape[0]))])
    return sparse.csr_array((ones, columns, starts), shape=shape)
