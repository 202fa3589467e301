"""The models' ratings as a prior on each item, fitted to what people and gold say.

Each model's lean is taken from its rating, and the weighted mean m of the results is the centre
of a bell, with a small share left for every step:

    log-odds[t] = intercept[t] - ((t - (1 + stretch) * m + lean) / noise) ** 2 / 2.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from ds_widget._model.answers import Codes, Floats
from ds_widget._model.priors import SAMPLE, STEPS, rarity
from ds_widget._model.votes import Votes
from ds_widget._questions.scale.steps import positions
from ds_widget._questions.scale.tuning import SCALE


@dataclass(frozen=True)
class RatingPrior:
    """The steps' shares, and the regression on the models' ratings."""

    class_shares: Floats  # (steps,)
    habits: Floats  # (4,): of the models together
    intercept: Floats  # (steps,)
    lean: Floats  # (workers,), 0 for people
    log_weight: Floats  # (workers,), 0 for people

    @classmethod
    def unfitted(cls, n_workers: int, n_steps: int) -> "RatingPrior":
        """Return even shares, and models who together count as one stranger."""
        shares, habits = np.full(n_steps, 1 / n_steps), np.array(SCALE.models)
        return cls(shares, habits, np.zeros(n_steps), np.zeros(n_workers), np.zeros(n_workers))

    def of_workers(self, workers: Codes) -> "RatingPrior":
        """Return the prior of some workers, in this order. NONE adds a stranger."""
        lean, log_weight = (np.append(each, 0)[workers] for each in (self.lean, self.log_weight))
        return replace(self, lean=lean, log_weight=log_weight)

    def log_odds(self, votes: Votes) -> Floats:
        """Return the prior of each item: (items, steps)."""
        scores = np.log(self.class_shares)[None].repeat(votes.answers.n_items, axis=0)
        if votes.by_model.any():
            np.copyto(scores, np.log(_Bells(self, votes).prior), where=votes.has_model[:, None])
        if votes.evidence.item_prior is not None:
            scores += votes.evidence.item_prior
        return scores


class RatingRegression:
    """Fits the models' part of the prior to what people and gold say about the same items."""

    def __init__(self, votes: Votes) -> None:
        answers = votes.answers
        items = np.flatnonzero(votes.has_model)
        self.items = items[:: 1 + len(items) * answers.n_classes // SAMPLE]
        sample = votes.evidence.on(np.isin(np.arange(answers.n_items), self.items))
        self._outside = 1.0 if sample.item_prior is None else special.softmax(sample.item_prior, 1)
        rated = sample.answers.take(sample.team.models[sample.answers.worker])
        self._votes, self._models = Votes(replace(sample, answers=rated)), np.unique(rated.worker)
        self._centre = self._pack(RatingPrior.unfitted(answers.n_workers, answers.n_classes))
        spreads = SCALE.step_spread, SCALE.model_lean_spread, SCALE.model_weight_spread
        sizes = answers.n_classes, len(self._models), len(self._models)
        self._spread = np.append(SCALE.models_spread, np.repeat(spreads, sizes))

    def improved(self, prior: RatingPrior, likelihood: Floats) -> RatingPrior:
        """Raise the marginal likelihood of people's answers, given theirs for `self.items`."""
        from scipy.optimize import minimize  # slow to import

        def loss(standard: Floats) -> tuple[float, Floats]:
            bells = _Bells(self._unpack(prior, standard), self._votes)
            before = bells.prior * self._outside
            totals = before.sum(axis=1, keepdims=True)
            after = (before * likelihood).sum(axis=1, keepdims=True) + 1e-300
            slopes = self._pack(bells.slopes(self._outside * (1 / totals - likelihood / after)))
            value = standard @ standard / 2 - np.log(after / totals).sum()
            return value, standard + self._spread * slopes

        start = (self._pack(prior) - self._centre) / self._spread
        bounds = [(-8, 8)] * len(start)  # so that no trial step overflows
        best = minimize(loss, start, jac=True, bounds=bounds, options={"maxiter": STEPS}).x
        return self._unpack(prior, best)

    def _pack(self, prior: RatingPrior) -> Floats:
        by_model = prior.lean[self._models], prior.log_weight[self._models]
        return np.concatenate([prior.habits, prior.intercept, *by_model])

    def _unpack(self, prior: RatingPrior, standard: Floats) -> RatingPrior:
        values = self._centre + self._spread * standard
        habits, intercept, rest = np.split(values, [4, 4 + len(prior.intercept)])
        by_model = np.zeros((2, len(prior.lean)))
        by_model[:, self._models] = rest.reshape(2, -1)
        return RatingPrior(prior.class_shares, habits, intercept, *by_model)


class _Bells:
    """The prior (items, steps) that the models' ratings give, with the terms that lead to it."""

    def __init__(self, model: RatingPrior, votes: Votes) -> None:
        self._model, self._answers = model, votes.answers
        answers, at = votes.answers, positions(votes.answers.n_classes)
        lean, log_noise, lapse, stretch = model.habits
        weight = votes.weight * votes.by_model * np.exp(model.log_weight[answers.worker])
        self._weight = weight / (votes.per_item(weight) + 1e-300)[answers.item]
        self._rating = at[answers.label] - model.lean[answers.worker]
        self._mean = votes.per_item(self._weight * self._rating)
        self._z = (at - (1 + stretch) * self._mean[:, None] + lean) / np.exp(log_noise)
        rare = rarity(model.class_shares)
        self._bell = special.softmax(model.intercept + rare - self._z**2 / 2, axis=1)
        self._lapse = special.expit(lapse)
        self.prior: Floats = (1 - self._lapse) * self._bell + self._lapse * model.class_shares

    def slopes(self, by_prior: Floats) -> RatingPrior:
        """Carry a loss's slope by the prior (items, steps) back to each parameter."""
        model, answers, lapse = self._model, self._answers, self._lapse
        _, log_noise, _, stretch = model.habits
        by_log_odds = (1 - lapse) * self._bell * by_prior
        by_log_odds -= self._bell * by_log_odds.sum(axis=1, keepdims=True)
        by_centre = (by_log_odds * self._z).sum(axis=1) / np.exp(log_noise)
        habits = [
            -by_centre.sum(),
            (by_log_odds * self._z**2).sum(),
            lapse * (1 - lapse) * (by_prior * (model.class_shares - self._bell)).sum(),
            by_centre @ self._mean,
        ]
        by_rating = (1 + stretch) * by_centre[answers.item] * self._weight
        by_weight = by_rating * (self._rating - self._mean[answers.item])
        by_model = answers.per_worker(-by_rating), answers.per_worker(by_weight)
        return RatingPrior(model.class_shares, np.array(habits), by_log_odds.sum(axis=0), *by_model)
