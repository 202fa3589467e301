"""EM on a scale: where it starts, and what it learns in each round."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy import special

from ds_widget._base.ids import Id
from ds_widget._model.answers import Floats, Mask
from ds_widget._model.arrays import softmax
from ds_widget._model.beliefs import pin
from ds_widget._model.em import MIN_ROUNDS, Solution
from ds_widget._questions.scale.habits import HabitPrior
from ds_widget._questions.scale.models import RatingPrior, RatingRegression
from ds_widget._questions.scale.steps import Steps, is_descending, positions
from ds_widget._questions.scale.tuning import SCALE


class ScaleSolution(Solution):
    """Dawid-Skene with confusion matrices and a prior that know the order of the steps."""

    workers: HabitPrior  # type: ignore[assignment]
    prior: RatingPrior  # type: ignore[assignment]
    _regression: RatingRegression | None  # type: ignore[assignment]
    descending = False

    def expect(self, *, regress: bool) -> None:
        super().expect(regress=regress)
        self.log_likelihood -= self.workers.cost
        self._history.append(self.log_likelihood)

    def _begin(self, is_repeat: Mask, hard: bool) -> None:
        """Start from the mean of each item's answers, as if everybody were a stranger."""
        votes, answers = self._votes, self._votes.answers
        n_workers, n_steps = answers.n_workers, answers.n_classes
        self._history: list[float] = []  # the log-likelihood after each round
        self.nearness = Steps(n_steps, descending=self.descending)
        self.workers = HabitPrior.of_strangers(n_workers, n_steps, hard=hard)
        self.prior = RatingPrior.unfitted(n_workers, n_steps)
        self._regression = RatingRegression(votes) if votes.by_model.any() else None
        at, tally = positions(n_steps), answers.per_item_and_class(votes.person_weight * ~is_repeat)
        self.belief = tally @ (at - at[:, None]) ** 2 / (-2 * np.exp(2 * SCALE.stranger[1]))
        pin(self.belief, votes.evidence.gold, n_steps)
        softmax(self.belief)

    def _learn(self, counts: Floats, totals: Floats, shares: Floats) -> None:
        # With a few answers a person, further rounds fit chance and push items to the scale's
        # ends. That shows as a fall in the likelihood, which counts the habits' cost.
        so_far = self._history[MIN_ROUNDS // 2 :]
        if so_far and so_far[-1] < max(so_far) - SCALE.likelihood_fall:
            return
        self.workers = self.workers.improved(self._worker, self._given, counts)
        self.prior = replace(self.prior, class_shares=_smoothed(shares, len(self.belief)))


class DescendingSolution(ScaleSolution):
    """The same for a scale whose numbers fall, where lenient means toward its first step."""

    descending = True


def solver_of(steps: Iterable[Id]) -> type[ScaleSolution]:
    """Return the `Evidence.solver` of a scale."""
    return DescendingSolution if is_descending(steps) else ScaleSolution


def _smoothed(shares: Floats, n_items: int) -> Floats:
    """Draw shares toward a bell or a slope. Noisy answers would else empty every other step."""
    at = positions(len(shares))
    bends = np.diff(np.eye(len(at)), 3, axis=0) / (at[1] - at[0]) ** 2.5
    counts = shares * (n_items + len(at))
    penalised = np.diag(counts) + SCALE.share_smoothing * bends.T @ bends
    return np.asarray(special.softmax(np.linalg.solve(penalised, counts * np.log(shares))))
