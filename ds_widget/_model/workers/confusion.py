"""A person's confusion matrix: counts, and a prior that borrows from other rows and people.

Each row is shrunk toward a matrix that the worker's skill and class bias describe,

    expected[true, given] = bias[given] * (1 + ease * skill * [true == given]) / norm[true],

which is Luce's biased choice rule with all classes equally alike. Skill and bias are shrunk in turn
toward those of the whole crowd. An item's *state* is its kind (ordinary or hard) and its class,
and `ease` belongs to the kind.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from ds_widget._base.growing import roomy
from ds_widget._base.lazy import lazy
from ds_widget._model.answers import Codes, Floats
from ds_widget._model.arrays import add_rows
from ds_widget._model.evidence import Evidence
from ds_widget._model.tuning import TUNING


@dataclass(frozen=True)
class ConfusionPrior:
    """Every worker's skill and class bias, and the kinds of item."""

    skill: Floats  # (workers,)
    bias: Floats  # (workers, given)
    ease: Floats  # (kinds,): multiplies everybody's skill
    kind_shares: Floats  # (kinds,)

    @classmethod
    def of_strangers(cls, n_workers: int, n_classes: int, *, hard: bool) -> "ConfusionPrior":
        """Return the prior before any answer, with or without a share of hard items.

        People who fail on one item give the same wrong class less often the more classes there are,
        so fewer items need to be set aside as hard.
        """
        share = TUNING.hard_share / max(n_classes - 1, 1)
        ease, shares = ([1, TUNING.hard_ease], [1 - share, share]) if hard else ([1.0], [1.0])
        skill = np.full(n_workers, TUNING.stranger_skill * max(n_classes, 1))
        return cls(skill, np.ones((n_workers, n_classes)), np.array(ease), np.array(shares))

    @property
    def hard(self) -> bool:
        """Whether some items are taken to be hard."""
        return len(self.ease) > 1

    @lazy
    def row_answers(self) -> Floats:
        """The pseudo-answers in each row of each worker's matrix: (workers,)."""
        return np.full(len(self.skill), TUNING.row_answers)

    @lazy
    def information(self) -> Floats:
        """How much each worker's answer tells: the square of the share of items that they know."""
        return (self.skill / (self.skill + self.bias.shape[1])) ** 2

    def of_workers(self, workers: Codes) -> "ConfusionPrior":
        """Return the prior of some workers, in this order. NONE adds a stranger."""
        n_classes = self.bias.shape[1]
        skill = np.append(self.skill, TUNING.stranger_skill * n_classes)[workers]
        return replace(self, skill=skill, bias=np.vstack([self.bias, np.ones(n_classes)])[workers])

    def pseudo_counts(self, worker: Codes, given: Codes) -> Floats:
        """Return what the prior adds to the counts of some answers: (answers, states)."""
        guess, know = self._parts
        counts = guess.take(worker, 0)
        counts *= self.bias[worker, given][:, None, None]
        counts[np.arange(len(worker)), :, given] += know[worker, :, given]
        return counts.reshape(len(worker), guess.shape[1] * guess.shape[2])

    def improved(self, given: Floats, right: Floats, totals: Floats) -> "ConfusionPrior":
        """Scale bias, then skill, by observed over expected counts: a minorise-maximise step.

        The expected counts are `given` (workers, given), `right` (workers,) and `totals`
        (workers, true).
        """
        n_classes = self.bias.shape[1]
        active, stranger = given.any(axis=1), TUNING.stranger_skill * max(n_classes, 1)
        size = active.sum() + TUNING.crowd_workers
        usual_bias = (self.bias[active].sum(axis=0) + TUNING.crowd_workers) / size
        usual_skill = stranger * np.exp(np.log(self.skill[active] / stranger).sum() / size)

        skill, shape = self.skill[:, None], TUNING.bias_shape
        rate = totals / (self.bias.sum(axis=1, keepdims=True) + skill * self.bias)
        expected = rate.sum(axis=1, keepdims=True) + skill * rate
        bias = (given + shape) / (expected + shape * usual_bias.sum() / (n_classes * usual_bias))

        known, shape = right * self.skill / (1 + self.skill), TUNING.skill_shape
        expected = (totals * bias / (bias.sum(axis=1, keepdims=True) + skill * bias)).sum(axis=1)
        skill = (known + shape) / (expected + shape / usual_skill)
        return ConfusionPrior(skill, bias, self.ease, self.kind_shares)

    @lazy
    def _parts(self) -> tuple[Floats, Floats]:
        """The pseudo-counts of guessing (before bias) and of knowing: (workers, kinds, true)."""
        knows = self.skill[:, None, None] * self.ease[:, None] * self.bias[:, None]
        guess = TUNING.row_answers / (self.bias.sum(axis=1)[:, None, None] + knows)
        return guess, guess * knows


class ConfusionCounts:
    """Equation 7's statistics, for each (worker, given class) that occurs and each state."""

    def __init__(self, evidence: Evidence, weight: Floats, belief: Floats) -> None:
        """Count each answer by its weight, spread over its item's belief (items, states)."""
        answers, earlier = evidence.answers, evidence.earlier_counts
        worker, given, cell = answers.cells(earlier)
        # Cell 0 stays empty, and stands for every pair that has not occurred.
        self._n_cells = len(worker) + 1
        self._cell = np.zeros((answers.n_workers, answers.n_classes), np.intp)
        self._cell[worker, given] = np.arange(1, self._n_cells)
        shape = self._n_cells, answers.n_items
        by_cell = sparse.coo_array((weight, (cell + 1, answers.item)), shape=shape)
        self._counts = np.ascontiguousarray(by_cell @ belief)  # SciPy 1.14 gives it by columns
        if earlier is not None:
            self._counts[1:, : answers.n_classes] += earlier[worker, :, given]
        n = len(worker)
        by_worker = sparse.coo_array((np.ones(n), (worker, np.arange(n))), (answers.n_workers, n))
        self._totals = np.ascontiguousarray(by_worker @ self._counts[1:])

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
        counts /= self._totals.take(worker, 0) - own + prior.row_answers[worker, None]
        return counts
