"""The prior on a person who rates: five habits, drawn toward those of the crowd.

With t the true position and g the given one, P(g | t) is in proportion to

    exp(exact * [g == t] - peak * |g - t| - bell * (g - t)² / 2 + lean * g + extremes * g² / 2).

The first three habits say how precise a person is. Where `bell` leads, the consensus is a weighted
mean of the answers, and where `peak` does, a weighted median. Positions are in standard deviations
of the votes. A rare step is given about as rarely as it has been, so an unused one changes nothing.
"""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from scipy import special

from ds_widget._base.lazy import lazy
from ds_widget._kinds.scale.tuning import SCALE
from ds_widget._model.answers import Codes, Floats
from ds_widget._model.arrays import blocks
from ds_widget._model.tuning import TUNING
from ds_widget._model.workers.confusion import Cells

LEAST_DEVIATION = 0.75  # steps: ratings that nearly all agree make no step seem longer than this


def positions(use: Floats) -> Floats:
    """Return where the steps lie, in standard deviations of the votes from their mean."""
    at = np.arange(len(use)) - use @ np.arange(len(use))
    placed: Floats = at / max(float(use @ at**2) ** 0.5, LEAST_DEVIATION)
    return placed


def features(use: Floats) -> Floats:
    """Return what each habit is multiplied by: (true, given, habits)."""
    given = np.tile(positions(use), (len(use), 1))
    off = np.abs(given - given.T)
    return np.stack([off == 0, -off, -(off**2) / 2, given, given**2 / 2], axis=-1)


@dataclass(frozen=True)
class HabitPrior:
    """Every person's habits."""

    use: Floats  # (steps,): the shares of the votes
    habits: Floats  # (workers, 5)
    usual: Floats  # (5,): the crowd's
    n_answers: Floats  # (workers,): that the habits were fitted to

    n_difficulties: ClassVar[int] = 1

    @classmethod
    def of_strangers(cls, n_workers: int, use: Floats) -> "HabitPrior":
        """Return the prior before any answer."""
        usual = np.array(SCALE.stranger)
        return cls(use, np.tile(usual, (n_workers, 1)), usual, np.zeros(n_workers))

    def of_workers(self, workers: Codes) -> "HabitPrior":
        habits = np.vstack([self.habits, self.usual])[workers]
        return replace(self, habits=habits, n_answers=np.append(self.n_answers, 0)[workers])

    @lazy
    def information(self) -> Floats:
        """The share of the variance of each worker's ratings that is the items'."""
        at = positions(self.use)
        means = self._careful @ at
        mean = means @ self.use
        between, total = means**2 @ self.use - mean**2, self._careful @ at**2 @ self.use - mean**2
        share: Floats = between.clip(0) / (total + 1e-9) + 1e-6
        return share

    def row_answers(self, rater: Codes) -> Floats:
        """Habits describe a rater better than counts do, but only online steps learn a newcomer."""
        return TUNING.row_answers * (1 + self.n_answers[rater, None])

    def chances(self, rater: Codes, given: Codes) -> Floats:
        careful = self._careful[rater, :, given]
        return (1 - SCALE.lapse) * careful + SCALE.lapse * self.use[given, None]

    def improved(self, cells: Cells) -> "HabitPrior":
        """Take a Newton step for each person and for the crowd."""
        slope, curvature = self._derivatives(cells)
        pull = np.eye(len(self.usual)) / SCALE.spread**2
        crowd_pull = np.power(SCALE.crowd_spread, -2)
        variance = np.linalg.inv(curvature + pull)
        evidence = slope + np.einsum("wab,wb->wa", curvature, self.habits)
        # Each person's habits are integrated out, or the crowd's would follow them only slowly.
        passed_on = pull @ variance
        usual = np.linalg.solve(
            (passed_on @ curvature).sum(axis=0) + np.diag(crowd_pull),
            np.einsum("wab,wb->a", passed_on, evidence) + crowd_pull * SCALE.stranger,
        )
        usual = self.usual + _limited(usual - self.usual)
        move = np.einsum("wab,wb->wa", variance, evidence + pull @ usual) - self.habits
        return HabitPrior(self.use, self.habits + _limited(move), usual, cells.totals.sum(axis=1))

    def _derivatives(self, cells: Cells) -> tuple[Floats, Floats]:
        """Return each worker's slope and curvature of the log-likelihood, without their lapses."""
        terms, (n_workers, n_habits), k = features(self.use), self.habits.shape, len(self.use)
        flat, at = terms.reshape(k * k, n_habits), (cells.rater, slice(None), cells.option)
        products = (flat[:, :, None] * flat[:, None]).reshape(k * k, -1)
        counts = np.zeros_like(self._careful)
        careful = (1 - SCALE.lapse) * self._careful[at] / self.chances(cells.rater, cells.option)
        counts[at] = cells.counts * careful
        slope, curvature = np.empty_like(self.habits), np.empty((n_workers, n_habits, n_habits))
        for part in blocks(n_workers, k * k):
            totals = counts[part].sum(axis=2, keepdims=True)
            expected = (self._careful[part] * totals).reshape(-1, k * k)
            slope[part] = (counts[part].reshape(-1, k * k) - expected) @ flat
            means = (self._careful[part].swapaxes(0, 1) @ terms).swapaxes(0, 1)
            curvature[part] = (expected @ products).reshape(-1, n_habits, n_habits)
            curvature[part] -= (totals * means).swapaxes(1, 2) @ means
        return slope, curvature

    @lazy
    def _careful(self) -> Floats:
        """P(given | true) without lapses: (workers, true, given)."""
        scores = np.tensordot(self.habits, features(self.use), (1, 2)) + np.log(
            self.use / (self.use + SCALE.rare)
        )
        return np.asarray(special.softmax(scores, axis=2)) if len(scores) else scores


def _limited(move: Floats) -> Floats:
    """Shorten moves until no habit changes by more than 1."""
    shortened: Floats = move / np.maximum(np.abs(move).max(axis=-1, keepdims=True), 1)
    return shortened
