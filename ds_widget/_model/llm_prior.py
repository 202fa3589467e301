"""The prior on each item: what is believed about it before any person's answer is read.

Models are part of this prior, and no voters. They share their mistakes, which Dawid-Skene would
read as skill. So together they start as one stranger, and a regression on the items that people
and gold have answered learns how much more or less their votes are worth: in all, for each model,
and for each option that they give. It has no intercept, so only a vote can raise a class above its
share, and a class that nobody gives stays out of the way.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from ds_widget._model.answers import Codes, Floats
from ds_widget._model.regression import regress
from ds_widget._model.space import LabelSpace
from ds_widget._model.tuning import TUNING
from ds_widget._model.votes import Votes

SAMPLE = 200_000  # decisions * options that the regression may use
STEPS = 15  # of the optimiser in one call; EM calls it again and again


@dataclass(frozen=True)
class ItemPrior:
    """The options' shares, and the regression on the models' answers."""

    use: Floats  # (decisions, options): the shares of the votes
    shares: Floats  # (decisions, options): the shares of the items
    difficulty: Floats  # the shares of ordinary items and, if there may be any, of hard ones
    # A column for each signal. A row for all models, for each option given, and for each worker.
    trust: Floats

    @classmethod
    def unfitted(
        cls, space: LabelSpace, n_workers: int, use: Floats, n_difficulties: int
    ) -> "ItemPrior":
        """Return the shares of the votes, and models who together count as one stranger."""
        difficulty = [1 - TUNING.hard_share, TUNING.hard_share] if n_difficulties > 1 else [1.0]
        trust = np.zeros((1 + use.size + n_workers, space.n_signals))
        return cls(use, use, np.array(difficulty), trust)

    def of_workers(self, workers: Codes) -> "ItemPrior":
        """Return the prior of some workers, in this order. NONE adds a stranger."""
        shared, own = np.split(self.trust, [1 + self.use.size])
        return replace(self, trust=np.vstack([shared, np.vstack([own, 0 * shared[0]])[workers]]))

    def log_odds(self, votes: Votes) -> Floats:
        """Return log-odds by option, as `to_belief` takes them."""
        return PriorTerms(votes, self).log_odds(self)


class PriorTerms:
    """What the models and the content say of some items, ready for any coefficients."""

    def __init__(self, votes: Votes, prior: ItemPrior) -> None:
        space, evidence = votes.space, votes.evidence
        self._n_items = votes.answers.n_items
        outside = [
            odds for odds in (evidence.model_odds, evidence.content_odds) if odds is not None
        ]
        self._outside = np.sum(outside, axis=0).reshape(-1, space.n_options) if outside else None
        self.rows: Codes = np.empty(0, np.intp)  # the decisions on which a model has a vote
        if votes.by_model.any():
            self._read_models(votes, prior)

    def _read_models(self, votes: Votes, prior: ItemPrior) -> None:
        space, by_model = votes.space, votes.by_model[votes.source]
        given, weight = votes.decisions.take(by_model), votes.weight[votes.source][by_model]
        self.rows, row = np.unique(given.item, return_inverse=True)
        share, k = weight / np.bincount(row, weight)[row], space.n_options
        worker, decision = np.divmod(given.worker, space.n_decisions)
        vote = replace(given, item=row, n_items=len(self.rows)).per_item_and_class(share)
        self._offset = np.log(space.reading(vote, prior.use[self.rows % space.n_decisions]))

        signals = space.signals(given.label, prior.use)
        at, signal, option = np.nonzero(signals)
        terms = np.stack([0 * worker, 1 + decision * k + given.label, 1 + prior.use.size + worker])
        values = np.stack([share, share, weight])[:, at] * signals[at, signal, option]
        places = np.tile(row[at] * k + option, 3), (terms[:, at] * space.n_signals + signal).ravel()
        self._features = sparse.csr_array((values.ravel(), places), (vote.size, prior.trust.size))

    def log_odds(self, prior: ItemPrior) -> Floats:
        """Return log-odds by option: for each row or, if all items are alike, for one item."""
        scores = np.log(prior.shares)
        if len(self.rows) or self._outside is not None:
            scores = np.tile(scores, (self._n_items, 1))
        if len(self.rows):
            learnt = self._features @ prior.trust.ravel()
            scores[self.rows] = self._offset + learnt.reshape(self._offset.shape)
        if self._outside is not None:
            scores += self._outside
        return scores

    def improved(self, prior: ItemPrior, likelihood: Floats) -> ItemPrior:
        """Fit the trust to the likelihood (rows, options) of people's answers on `self.rows`."""
        k, kept = likelihood.shape[1], slice(None, None, 1 + likelihood.size // SAMPLE)
        features, offset = self._features, self._offset[kept]
        if len(offset) < len(self.rows):
            features = features[np.arange(likelihood.size).reshape(-1, k)[kept].ravel()]
        if self._outside is not None:
            offset = offset + self._outside[self.rows[kept]]
        spread = np.full(prior.trust.shape, TUNING.own_trust_spread)
        spread[0] = TUNING.trust_spread
        start = prior.trust.ravel()
        trust = regress(features, offset, likelihood[kept], spread.ravel(), start, STEPS)
        return replace(prior, trust=trust.reshape(prior.trust.shape))
