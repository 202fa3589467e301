"""The prior on a person's confusion matrix, which borrows from their other rows and other people.

Each row is shrunk toward a matrix that the worker's skill and class bias describe,

    expected[true, given] = bias[given] * (1 + ease * skill * [true == given]) / norm[true],

which is Luce's biased choice rule with all classes equally alike. Skill and bias are shrunk in turn
toward those of the whole crowd. An item's *state* is its kind (ordinary or hard) and its class,
and `ease` belongs to the kind.
"""

from dataclasses import dataclass

import numpy as np

from ds_widget._base.lazy import lazy
from ds_widget._model.answers import Codes, Floats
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
    def has_hard_items(self) -> bool:
        """Whether there is a second kind of item."""
        return len(self.ease) > 1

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
