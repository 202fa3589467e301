"""The prior on a person's confusion matrix: four habits, shrunk toward those of the crowd.

A person leans up or down, is more or less noisy, sometimes lapses into a blind guess, and spreads
their answers out or keeps to the middle. With t the true position and g the given one, the noise
has one of two shapes:

    bell: g is the step nearest to (1 + stretch) * t + lean + normal noise (an ordered probit);
    peak: P(g) is proportional to exp(-|g - t| / noise + lean * (g - t) + stretch * g * g / 2).

Under the bell, the consensus is a weighted mean of the answers less their leans, and where people
cannot be told apart it is the plain mean. Under the peak it is a weighted median, which suits items
that are either clear or hard. The fit tries the peak where it would try hard items.
"""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from scipy import sparse, special

from ds_widget._base.lazy import lazy
from ds_widget._model.answers import Codes, Floats
from ds_widget._model.arrays import blocks
from ds_widget._questions.scale.steps import positions
from ds_widget._questions.scale.tuning import SCALE

NUDGE = 1e-5  # of a habit, to find the slope of a probability
LONGEST_MOVE = 0.5  # of a habit in one round
TRUE_VARIANCE = 1.5  # of the items' positions, in a usual project


@dataclass(frozen=True)
class HabitPrior:
    """Every person's habits, and the shape of the noise."""

    n_steps: int
    hard: bool  # whether the noise is peaked
    habits: Floats  # (workers, 4)
    usual: Floats  # (4,): the crowd's
    n_answers: Floats  # (workers,): that the habits were fitted to
    cost: float = 0.0  # the log-likelihood that the habits' freedom accounts for

    kind_shares: ClassVar[Floats] = np.ones(1)

    @classmethod
    def of_strangers(cls, n_workers: int, n_steps: int, *, hard: bool) -> "HabitPrior":
        """Return the prior before any answer."""
        usual = np.array(SCALE.stranger)
        return cls(n_steps, hard, np.tile(usual, (n_workers, 1)), usual, np.zeros(n_workers))

    def of_workers(self, workers: Codes) -> "HabitPrior":
        """Return the prior of some workers, in this order. NONE adds a usual one."""
        habits = np.vstack([self.habits, self.usual])[workers]
        return replace(self, habits=habits, n_answers=np.append(self.n_answers, 0)[workers])

    @lazy
    def information(self) -> Floats:
        """How much each worker's answer tells: the share of its variance that is the item's."""
        _, log_noise, lapse, stretch = self.habits.T
        signal = TRUE_VARIANCE * (0.5 if self.hard else (1 + stretch) ** 2)
        careful: Floats = signal / (signal + np.exp(2 * log_noise))
        careful *= special.expit(-lapse) ** 2
        return careful + 1e-6

    @lazy
    def row_answers(self) -> Floats:
        """The pseudo-answers in each row: few for a newcomer, so that online steps learn them."""
        return SCALE.row_answers + SCALE.row_growth * self.n_answers

    def pseudo_counts(self, worker: Codes, given: Codes) -> Floats:
        """Return what the prior adds to the counts of some answers: (answers, true)."""
        return self.chances(worker, given) * self.row_answers[worker, None]

    def chances(self, worker: Codes, given: Codes) -> Floats:
        """Return P(given | true) by the habits alone: (answers, true)."""
        if self.hard:
            careful = self._peaks[worker, :, given]
        else:
            seen, noise, edges = self._bells
            seen, noise = seen[worker], noise[worker]
            careful = special.ndtr((edges[given + 1, None] - seen) / noise)
            careful -= special.ndtr((edges[given, None] - seen) / noise)
        lapse: Floats = special.expit(self.habits[worker, 2:3])
        return (1 - lapse) * careful + lapse / self.n_steps

    def improved(self, worker: Codes, given: Codes, counts: Floats) -> "HabitPrior":
        """Take a Newton step for each person and the crowd, on expected counts (cells, true)."""
        spread = np.array(SCALE.peak_spread if self.hard else SCALE.bell_spread)
        n_answers = np.bincount(worker, counts.sum(axis=1), len(self.habits)).astype(np.float64)
        slope, curvature = self._derivatives(worker, given, counts)
        pull, crowd_pull = np.diag(spread**-2), np.array(SCALE.crowd_spread) ** -2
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
        habits = self.habits + _limited(move)
        # Laplace's approximation, so that the two shapes can be compared by their likelihoods.
        cost = (((habits - usual) / spread) ** 2).sum() - np.linalg.slogdet(passed_on)[1].sum()
        return HabitPrior(self.n_steps, self.hard, habits, usual, n_answers, float(cost) / 2)

    def _derivatives(self, worker: Codes, given: Codes, counts: Floats) -> tuple[Floats, Floats]:
        """Return the log-likelihood's slope (workers, 4), and the outer product of its scores."""
        nudged = [replace(self, habits=self.habits + NUDGE * unit) for unit in np.eye(4)]
        slope, curvature = np.empty((len(worker), 4)), np.empty((len(worker), 4, 4))
        for block in blocks(*counts.shape):
            cells = worker[block], given[block]
            scores = np.stack([each.chances(*cells) for each in nudged], axis=1)
            scores = (scores / self.chances(*cells)[:, None] - 1) / NUDGE
            weighted = scores * counts[block, None]
            slope[block], curvature[block] = weighted.sum(axis=2), weighted @ scores.swapaxes(1, 2)
        places = worker, np.arange(len(worker))
        by_worker = sparse.csr_array(
            (np.ones(len(worker)), places), (len(self.habits), len(worker))
        )
        return by_worker @ slope, (by_worker @ curvature.reshape(-1, 16)).reshape(-1, 4, 4)

    @lazy
    def _bells(self) -> tuple[Floats, Floats, Floats]:
        """Where each worker sees each true step, their noise, and the edges between the steps."""
        at, (lean, log_noise, _, stretch) = positions(self.n_steps), self.habits.T[:, :, None]
        edges = np.concatenate([[-np.inf], (at[1:] + at[:-1]) / 2, [np.inf]])
        return (1 + stretch) * at + lean, np.exp(log_noise), edges

    @lazy
    def _peaks(self) -> Floats:
        """P(given | true) under the peak, before lapses: (workers, true, given)."""
        at, (lean, log_noise, _, stretch) = positions(self.n_steps), self.habits.T[:, :, None, None]
        offset = at - at[:, None]
        log_odds = lean * offset - np.abs(offset) / np.exp(log_noise) + stretch * at**2 / 2
        return np.asarray(special.softmax(log_odds, axis=2))


def _limited(move: Floats) -> Floats:
    excess: Floats = np.abs(move).max(axis=-1, keepdims=True) / LONGEST_MOVE
    return np.divide(move, excess, out=move, where=excess > 1)
