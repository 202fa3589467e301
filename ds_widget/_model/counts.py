"""Equation 7's statistics: the expected counts behind each person's confusion matrix."""

import numpy as np
from scipy import sparse

from ds_widget._model.answers import Answers, Codes, Floats
from ds_widget._model.arrays import add_rows, roomy
from ds_widget._model.tuning import TUNING
from ds_widget._model.workers.confusion import ConfusionPrior


class ConfusionCounts:
    """Counts for each (worker, given class) that occurs, and each state of an item."""

    def __init__(self, answers: Answers, weight: Floats, belief: Floats) -> None:
        """Count each answer by its weight, spread over its item's belief (items, states)."""
        worker, given, cell = answers.cells()
        # Cell 0 stays empty, and stands for every pair that has not occurred.
        self._n_cells = len(worker) + 1
        self._cell = np.zeros((answers.n_workers, answers.n_classes), np.intp)
        self._cell[worker, given] = np.arange(1, self._n_cells)
        shape = self._n_cells, answers.n_items
        self._counts = sparse.coo_array((weight, (cell + 1, answers.item)), shape=shape) @ belief
        self._totals = np.zeros((answers.n_workers, belief.shape[1]))
        add_rows(self._totals, worker, self._counts[1:])

    def grow(self, n_workers: int) -> None:
        """Make room for more workers."""
        self._cell, self._totals = roomy(self._cell, n_workers), roomy(self._totals, n_workers)

    def open_cell(self, worker: int, given: int) -> None:
        """Make room for a worker's answers of one class."""
        if not self._cell[worker, given]:
            self._cell[worker, given] = self._n_cells
            self._n_cells += 1
            self._counts = roomy(self._counts, self._n_cells)

    def add(self, worker: Codes, given: Codes, amounts: Floats) -> None:
        """Add amounts (answers, states) to open cells."""
        add_rows(self._counts, self._cell[worker, given], amounts)
        add_rows(self._totals, worker, amounts)

    def likelihoods(
        self, prior: ConfusionPrior, worker: Codes, given: Codes, own: Floats | float = 0.0
    ) -> Floats:
        """Return P(given | state) as (answers, states), with the counts `own` left out."""
        counts = np.maximum(self._counts.take(self._cell[worker, given], 0) - own, 0)
        counts += prior.pseudo_counts(worker, given)
        counts /= self._totals.take(worker, 0) - own + TUNING.row_answers
        return counts
