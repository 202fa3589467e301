"""The prior on each item: what is believed about it before any person's answer is read.

Models are part of this prior, and no voters. They share their mistakes, which Dawid-Skene would
read as skill. So a logistic regression learns what their answers say about the class, from the
items that people have answered and from gold. With v the mean of the models' one-hot answers,

    log-odds[c] = intercept[c] + (trust + class_trust[c]) * v[c] + the weights of those who say c.

An item that no model has answered gets the class shares. `Evidence.item_prior` is added to both.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from ds_widget._model.answers import Codes, Floats
from ds_widget._model.arrays import softmax
from ds_widget._model.tuning import TUNING
from ds_widget._model.votes import Votes

SAMPLE = 200_000  # items * classes that the regression may use
STEPS = 15  # of the optimiser in one call; EM calls it again and again


@dataclass(frozen=True)
class ItemPrior:
    """The class shares, and the regression on the models' answers."""

    class_shares: Floats  # (classes,)
    trust: float
    weight: Floats  # (workers,), 0 for people
    intercept: Floats  # (classes,)
    class_trust: Floats  # (classes,)

    @classmethod
    def unfitted(cls, n_workers: int, n_classes: int) -> "ItemPrior":
        """Return even class shares, and models who together count as one stranger."""
        return cls(
            np.ones(n_classes) / max(n_classes, 1),
            float(np.log1p(TUNING.stranger_skill * n_classes)),
            np.zeros(n_workers),
            np.zeros(n_classes),
            np.zeros(n_classes),
        )

    def of_workers(self, workers: Codes) -> "ItemPrior":
        """Return the prior of some workers, in this order. NONE adds a stranger."""
        return replace(self, weight=np.append(self.weight, 0)[workers])

    def log_odds(self, votes: Votes) -> Floats:
        """Return the prior of each item: (items, classes)."""
        scores = np.log(self.class_shares)[None].repeat(votes.answers.n_items, axis=0)
        if votes.by_model.any():
            weight = votes.weight * votes.by_model
            own = votes.answers.per_item_and_class(weight * self.weight[votes.answers.worker])
            by_models = own + self.from_mean_vote(mean_vote(votes))
            np.copyto(scores, by_models, where=votes.has_model[:, None])
        if votes.evidence.item_prior is not None:
            scores += votes.evidence.item_prior
        return scores

    def from_mean_vote(self, mean_vote: Floats) -> Floats:
        """Return the part of the log-odds that all models share."""
        # Only a vote can raise a class above its share, or an unused one would take the hard items.
        rare = rarity(self.class_shares)
        unvoted = np.where(rare < 0, rare * (1 - mean_vote), self.intercept)
        return unvoted + (self.trust + self.class_trust) * mean_vote


class ModelRegression:
    """Fits the models' part of the prior to what people and gold say about the same items."""

    def __init__(self, votes: Votes) -> None:
        answers, k = votes.answers, votes.answers.n_classes
        items = np.flatnonzero(votes.has_model)
        self.items = items[:: 1 + len(items) * k // SAMPLE]
        sample = Votes(votes.evidence.on(np.isin(np.arange(answers.n_items), self.items)))
        given = sample.answers.take(sample.by_model)
        self._answers = sparse.csr_array(  # (items * classes, workers)
            (sample.weight[sample.by_model], (given.item * k + given.label, given.worker)),
            shape=(len(self.items) * k, answers.n_workers),
        )
        self._by_model = self._answers.T.tocsr()
        self._mean_vote = mean_vote(sample)
        self._offset = 0.0 if sample.evidence.item_prior is None else sample.evidence.item_prior
        self._centre = _pack(ItemPrior.unfitted(answers.n_workers, k))
        spreads = [TUNING.trust_spread, TUNING.model_spread]
        spreads += [TUNING.class_spread, TUNING.class_trust_spread]
        self._spread = np.repeat(spreads, [1, answers.n_workers, k, k])

    def improved(self, prior: ItemPrior, likelihood: Floats) -> ItemPrior:
        """Raise the marginal likelihood of people's answers.

        `likelihood` (items, classes) is theirs for each class, on `self.items`.
        """
        from scipy.optimize import minimize  # slow to import

        def loss(standard: Floats) -> tuple[float, Floats]:
            trial = _unpack(prior, self._centre + self._spread * standard)
            own = (self._answers @ trial.weight).reshape(likelihood.shape)
            before = own + trial.from_mean_vote(self._mean_vote) + self._offset
            softmax(before)
            after = before * likelihood
            totals = after.sum(axis=1) + 1e-300
            excess = before - after / totals[:, None]
            by_vote = np.einsum("ic,ic->c", excess, self._mean_vote)
            by_class = excess.sum(axis=0) * (rarity(prior.class_shares) == 0)
            slopes = [by_vote.sum()], self._by_model @ excess.ravel(), by_class, by_vote
            value = standard @ standard / 2 - np.log(totals).sum()
            return value, standard + self._spread * np.concatenate(slopes)

        start = (_pack(prior) - self._centre) / self._spread
        best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": STEPS}).x
        return _unpack(prior, self._centre + self._spread * best)


def rarity(shares: Floats) -> Floats:
    """Return the log-odds by which each class is far rarer than an even share, or 0."""
    return np.minimum(np.log(len(shares) * shares * TUNING.most_missed), 0)


def _pack(prior: ItemPrior) -> Floats:
    return np.r_[prior.trust, prior.weight, prior.intercept, prior.class_trust]


def _unpack(prior: ItemPrior, values: Floats) -> ItemPrior:
    end = 1 + len(prior.weight)
    return ItemPrior(prior.class_shares, values[0], values[1:end], *values[end:].reshape(2, -1))


def mean_vote(votes: Votes) -> Floats:
    """Return each class's share of the models' votes: (items, classes)."""
    weight = votes.weight * votes.by_model
    return votes.answers.per_item_and_class(weight) / np.maximum(votes.per_item(weight), 1)[:, None]
