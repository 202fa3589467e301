"""Makes the probabilities mean what they say on an audit's sample.

With p an item's probabilities over k classes, and v the models' mean vote,

    recalibrated = (1 - noise) * softmax(sharpness * log p + trust * v) + noise / k.

The noise stands for mistakes that all workers share, however many of them agree. Only the trust
can change a label. The three are posterior means on a grid. A tag is two classes, with no trust.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from ds_widget._audit.sample import Sample, votes_on
from ds_widget._audit.tuning import AUDIT
from ds_widget._model.answers import Codes, Floats
from ds_widget._model.fit import Fit
from ds_widget._model.priors import mean_vote
from ds_widget._model.scoring import as_probabilities
from ds_widget._model.votes import Votes
from ds_widget._questions.tags import TagEvidence

LOG_SHARPNESSES = np.linspace(-2, 2, 21)
NOISES = np.array([0, 0.005, 0.01, 0.02, 0.04, 0.07, 0.12, 0.2, 0.35, 0.55])
TRUSTS = np.linspace(-3, 3, 13)


@dataclass(frozen=True)
class Recalibration:
    """The three numbers. Each may also be a column, with a row for each item."""

    sharpness: Floats | float
    noise: Floats | float
    trust: Floats | float
    of_tags: bool

    def apply(self, probabilities: Floats, votes: Votes) -> Floats:
        """Return the recalibrated probabilities of the items that have these votes."""
        if self.of_tags:
            present, absent = probabilities**self.sharpness, (1 - probabilities) ** self.sharpness
            return (1 - self.noise) * present / (present + absent) + self.noise / 2
        scores = self.sharpness * np.log(probabilities + 1e-300) + self.trust * mean_vote(votes)
        return (1 - self.noise) * as_probabilities(scores) + self.noise / scores.shape[1]


def recalibrations(fit: Fit, sample: Sample, stated: Floats) -> tuple[Recalibration, Recalibration]:
    """Return what a sample of answered items calls for, and for each item what the others do.

    `stated` holds the sample's unaided probabilities.
    """
    of_tags = isinstance(fit.evidence, TagEvidence)
    if len(sample.items) < AUDIT.least_answers:
        return (Recalibration(1.0, 0.0, 0.0, of_tags),) * 2
    votes = votes_on(fit, sample.items)
    truth = sample.truth.astype(np.intp)
    if of_tags:
        stated = np.stack([1 - stated, stated], axis=-1)
        vote = np.zeros_like(stated)
    else:
        stated, vote, truth = stated[:, None], mean_vote(votes)[:, None], truth[:, None]
    trusts = TRUSTS if vote.any() else np.zeros(1)
    each = _log_likelihoods(stated, vote, truth, trusts)
    total = each.sum(axis=0) + _log_prior(trusts)
    sharpness, noise, trust = (column.item() for column in _means(total[None], trusts))
    return (
        Recalibration(sharpness, noise, trust, of_tags),
        Recalibration(*_means(total - each, trusts), of_tags),
    )


def _log_likelihoods(stated: Floats, vote: Floats, truth: Codes, trusts: Floats) -> Floats:
    """Return (items, sharpnesses, noises, trusts), from arrays (items, decisions, classes)."""
    logs, k = np.log(stated + 1e-300), stated.shape[2]
    noise = NOISES + AUDIT.slips
    each = np.empty((len(truth), len(LOG_SHARPNESSES), len(NOISES), len(trusts)))
    for row, sharpness in enumerate(np.exp(LOG_SHARPNESSES)):
        for column, trust in enumerate(trusts):
            right = np.take_along_axis(
                softmax(sharpness * logs + trust * vote, 2), truth[..., None], 2
            )
            each[:, row, :, column] = np.log((1 - noise) * right + noise / k).sum(axis=1)
    return each


def _log_prior(trusts: Floats) -> Floats:
    # Student's t, since one careful person alone is far surer than the model can know.
    sharpness = -2 * np.log1p((LOG_SHARPNESSES / AUDIT.sharpness_spread) ** 2 / 3)
    noise = -AUDIT.noise_decay * np.arange(len(NOISES))
    return sharpness[:, None, None] + noise[:, None] - (trusts / AUDIT.trust_spread) ** 2 / 2


def _means(log_posteriors: Floats, trusts: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the three numbers as columns, with a row for each of some posteriors."""
    weights = softmax(log_posteriors, axis=(1, 2, 3))
    return (
        np.exp(weights.sum(axis=(2, 3)) @ LOG_SHARPNESSES[:, None]),
        weights.sum(axis=(1, 3)) @ NOISES[:, None],
        weights.sum(axis=(1, 2)) @ trusts[:, None],
    )
