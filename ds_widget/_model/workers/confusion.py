"""A person's confusion matrices: their own counts, and the prior that those are drawn toward.

A *rater* is one worker at one of the question's decisions: worker * decisions + decision.
"""

from typing import NamedTuple, Protocol

import numpy as np
from scipy import sparse

from ds_widget._base.growing import roomy
from ds_widget._model.answers import Answers, Codes, Floats
from ds_widget._model.arrays import add_rows


class Crowd(NamedTuple):
    """What the votes show before any fit."""

    n_workers: int
    use: Floats  # (decisions, options): the shares of the votes
    agreement: float  # of two people on a decision
    overlap: int  # the most people on one item


class Cells(NamedTuple):
    """Expected counts by state, for each rater and option that occur together."""

    rater: Codes
    option: Codes
    counts: Floats  # (cells, states)
    totals: Floats  # (raters, states)
    right: Floats  # (cells,): the counts in which the option given is the true one

    @classmethod
    def of(cls, rater: Codes, option: Codes, counts: Floats, n_raters: int, k: int) -> "Cells":
        """Sum up the counts of cells that are sorted by rater. `k` is the number of options."""
        cell, starts = np.arange(len(rater)), np.searchsorted(rater, np.arange(n_raters + 1))
        by_rater = sparse.csr_array((np.ones(len(cell)), cell, starts), (n_raters, len(cell)))
        right = counts[cell, option] + (counts[cell, option + k] if counts.shape[1] > k else 0)
        return cls(rater, option, counts, np.ascontiguousarray(by_rater @ counts), right)


class WorkerPrior(Protocol):
    """A few numbers for each person, which say what their confusion matrices are likely to be."""

    @property
    def n_difficulties(self) -> int:
        """2 if some items may be hard for everybody, and else 1."""

    @property
    def information(self) -> Floats:
        """How much each worker's answer tells, from 0 to 1: (workers,)."""

    def chances(self, rater: Codes, given: Codes) -> Floats:
        """Return P(given | state) as (decisions, states)."""

    def row_answers(self, rater: Codes) -> Floats | float:
        """Return the answers that `chances` are worth beside a rater's own counts, as a column."""

    def improved(self, cells: Cells) -> "WorkerPrior":
        """Take a step toward the numbers that explain some counts best."""

    def of_workers(self, workers: Codes) -> "WorkerPrior":
        """Return the prior of some workers, in this order. NONE adds one like the crowd."""


class ConfusionCounts:
    """Equation 7's statistics, for each (rater, given option) that occurs and each state."""

    def __init__(
        self, decisions: Answers, weight: Floats, belief: Floats, earlier: Floats | None = None
    ) -> None:
        """Count each decision by its weight, spread over its belief by state."""
        rater, given, cell = decisions.cells(earlier)
        k = decisions.n_classes
        # Cell 0 stays empty, and stands for every pair that has not occurred.
        self._n_cells = len(rater) + 1
        self._cell = np.zeros((decisions.n_workers, k), np.intp)
        self._cell[rater, given] = np.arange(1, self._n_cells)
        shape = self._n_cells, decisions.n_items
        by_cell = sparse.coo_array((weight, (cell + 1, decisions.item)), shape=shape)
        self._counts = np.ascontiguousarray(by_cell @ belief)  # SciPy 1.14 gives it by columns
        if earlier is not None:
            self._counts[1:, :k] += earlier[rater, :, given]
        self._totals = Cells.of(rater, given, self._counts[1:], decisions.n_workers, k).totals

    def grow(self, n_raters: int) -> None:
        """Make room for more raters."""
        self._cell, self._totals = roomy(self._cell, n_raters), roomy(self._totals, n_raters)

    def add(self, rater: Codes, given: Codes, amounts: Floats) -> None:
        """Add amounts (decisions, states)."""
        cells = self._cell[rater, given]
        if not cells.all():
            new = np.unique((rater * self._cell.shape[1] + given)[cells == 0])
            self._cell.flat[new] = self._n_cells + np.arange(len(new))
            self._n_cells += len(new)
            self._counts, cells = roomy(self._counts, self._n_cells), self._cell[rater, given]
        add_rows(self._counts, cells, amounts)
        add_rows(self._totals, rater, amounts)

    def likelihoods(
        self, prior: WorkerPrior, rater: Codes, given: Codes, own: Floats | float = 0.0
    ) -> Floats:
        """Return P(given | state) as (decisions, states), with the counts `own` left out."""
        row = prior.row_answers(rater)
        counts = np.maximum(self._counts.take(self._cell[rater, given], 0) - own, 0)
        counts += row * prior.chances(rater, given)
        counts /= self._totals.take(rater, 0) - own + row
        return counts
