"""What is believed of each tag before any person's answer is read: its share, or the models' word.

As for classes, models are a regression that is fitted to people and gold, and no voters. With m
their mean vote on a tag, from -1 to 1,

    log-odds = max(-m, 0) * no[tag] + (1 - |m|) * split[tag] + max(m, 0) * yes[tag]
               + the sum over the models of weight * (their own vote - m).

Until it is fitted, that is their majority.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from ds_widget._model.answers import Codes, Floats, Mask
from ds_widget._model.evidence import Evidence
from ds_widget._model.priors import SAMPLE, STEPS
from ds_widget._model.tuning import TUNING
from ds_widget._model.votes import Votes
from ds_widget._questions.tags.evidence import tick_shares
from ds_widget._questions.tags.tuning import TAG_TUNING


@dataclass(frozen=True)
class TagPrior:
    """The tags' shares, and the regression on the models' answers."""

    class_shares: Floats  # (tags,)
    verdicts: Floats  # (3, tags): no, split and yes
    weight: Floats  # (workers,), 0 for people

    @classmethod
    def unfitted(cls, n_workers: int, use: Floats) -> "TagPrior":
        """Return shares as they were ticked, and models who together count as one stranger."""
        recall = TAG_TUNING.stranger_recall
        no = np.log(1 - recall) + np.minimum(logit(use), 0)
        yes = np.full(len(use), logit(1 - TAG_TUNING.stranger_false))
        return cls(use, np.stack([no, np.zeros(len(use)), yes]), np.zeros(n_workers))

    @property
    def share_odds(self) -> Floats:
        """The log-odds of the shares: (tags,)."""
        log_odds: Floats = logit(self.class_shares)
        return log_odds

    def of_workers(self, workers: Codes) -> "TagPrior":
        """Return the prior of some workers, in this order. NONE adds a stranger."""
        return replace(self, weight=np.append(self.weight, 0)[workers])

    def log_odds(self, votes: Votes, sets: Mask) -> Floats:
        """Return the prior of each item: (items, tags)."""
        scores = self.share_odds[None].repeat(votes.answers.n_items, axis=0)
        if votes.by_model.any():
            by_models = ModelVotes(votes, sets).log_odds(self.verdicts, self.weight)
            np.copyto(scores, by_models, where=votes.has_model[:, None])
        return scores + outside(votes.evidence)


def outside(evidence: Evidence) -> Floats | float:
    """Return the log-odds (items, tags) that come from outside the answers."""
    return 0.0 if evidence.item_prior is None else evidence.item_prior


class ModelVotes:
    """The models' answers on some items, as the features of the regression."""

    def __init__(self, votes: Votes, sets: Mask) -> None:
        answers, rows = votes.answers.take(votes.by_model), votes.by_model
        mean = 2 * tick_shares(votes, sets, votes.weight * rows) - 1
        self.verdicts = np.stack([np.maximum(-mean, 0), 1 - np.abs(mean), np.maximum(mean, 0)])
        dissent = 2 * sets[answers.label] - 1 - mean[answers.item]
        row, tag = np.nonzero(np.abs(dissent) > 1e-9)
        places = answers.item[row] * sets.shape[1] + tag, answers.worker[row]
        self.dissent = sparse.csr_array(  # (items * tags, workers)
            (votes.weight[rows][row] * dissent[row, tag], places),
            shape=(mean.size, answers.n_workers),
        )

    def log_odds(self, verdicts: Floats, weight: Floats) -> Floats:
        """Return the log-odds (items, tags) that some coefficients give."""
        shared: Floats = np.einsum("vit,vt->it", self.verdicts, verdicts)
        shared += (self.dissent @ weight).reshape(shared.shape)
        return shared


class TagRegression:
    """Fits the models' part of the prior to what people and gold say about the same items."""

    def __init__(self, votes: Votes, sets: Mask, judged: Mask, start: TagPrior) -> None:
        items, n_tags = np.flatnonzero(votes.has_model & judged), sets.shape[1]
        self.items = items[:: 1 + len(items) * n_tags // SAMPLE]
        sample = votes.evidence.on(np.isin(np.arange(len(judged)), self.items))
        self._votes, self._centre = ModelVotes(Votes(sample), sets), start.verdicts
        self._outside = outside(sample)
        spreads = TAG_TUNING.models_spread, TAG_TUNING.models_tag_spread, TUNING.model_spread
        self._spread = np.repeat(spreads, [3, 3 * n_tags, len(start.weight)])
        self._standard = np.zeros(len(self._spread))  # the coefficients, in units of their spreads

    def improved(self, prior: TagPrior, log_ratios: Floats) -> TagPrior:
        """Raise the marginal likelihood, given people's log-likelihood ratios on `self.items`."""
        from scipy.optimize import minimize  # slow to import

        votes, ratios = self._votes, log_ratios.clip(-30, 30)

        def loss(standard: Floats) -> tuple[float, Floats]:
            before = votes.log_odds(*self._coefficients(standard)) + self._outside
            likelihood = np.logaddexp(0, before + ratios) - np.logaddexp(0, before)
            excess = expit(before) - expit(before + ratios)
            by_tag = np.einsum("vit,it->vt", votes.verdicts, excess)
            slopes = by_tag.sum(axis=1), by_tag.ravel(), excess.ravel() @ votes.dissent
            value = standard @ standard / 2 - (likelihood - ratios.clip(0)).sum()
            return value, standard + self._spread * np.concatenate(slopes)

        options = {"maxiter": STEPS}
        best = minimize(loss, self._standard, jac=True, method="L-BFGS-B", options=options)
        self._standard = best.x
        verdicts, weight = self._coefficients(self._standard)
        return replace(prior, verdicts=verdicts, weight=weight)

    def _coefficients(self, standard: Floats) -> tuple[Floats, Floats]:
        shared, by_tag, weight = np.split(self._spread * standard, [3, 3 + self._centre.size])
        return self._centre + shared[:, None] + by_tag.reshape(3, -1), weight
