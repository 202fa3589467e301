"""Temperatures that make the probabilities mean what they say.

Dawid-Skene multiplies answers as if they were independent, but an item that misleads one worker
misleads others. As with Kish's design effect for clustered samples, n answers with correlation rho
carry 1 / (1 + rho * (n - 1)) of their apparent weight, so the log-odds are divided by that.
Errors that everybody shares leave no trace in the answers, and a fixed power of n stands for them.
"""

import numpy as np
from scipy import special

from ds_widget._model.answers import Codes, Floats
from ds_widget._model.arrays import softmax
from ds_widget._model.parameters import Parameters
from ds_widget._model.tuning import TUNING
from ds_widget._model.votes import Votes

CORRELATIONS = np.linspace(0, 0.8, 17)
GOLD_TEMPERATURES = np.exp(np.linspace(np.log(0.5), np.log(4), 31))


def temperature(parameters: Parameters, n_votes: Floats) -> Floats:
    """Return what to divide the log-odds by, for so many votes of well-known workers."""
    seen = TUNING.seen_weight * parameters.correlation * (n_votes - 1)
    return n_votes**TUNING.unseen_power * (1 + seen) * parameters.gold_temperature


def item_temperatures(
    parameters: Parameters, votes: Votes, weight: Floats, n_checked: Floats
) -> Floats:
    """Return each item's temperature, which is up to twice as high where its workers are new.

    `weight` is that of each person's answer, and `n_checked` (workers,) counts checked answers.
    """
    worker, k = votes.answers.worker, parameters.n_classes
    record = np.minimum(n_checked[worker], TUNING.two_sided_answers + parameters.n_anchors)
    # Whichever of the two errs, a model is right at least as often as it agrees with a person.
    record = np.where(votes.by_model, n_checked[worker], record)
    doubt = TUNING.doubt_answers / (TUNING.doubt_answers + record / min(k, TUNING.doubt_classes))
    mass = weight * parameters.workers.information[worker]
    # People set the doubt wherever they have answered.
    mass += 1e-9 * votes.weight * votes.by_model
    doubt = (votes.per_item(mass * doubt) + 1e-30) / (votes.per_item(mass) + 1e-30)
    n_votes = informative_votes(parameters, votes, weight)
    n_votes += votes.has_model & (votes.n_people > 0)  # all models together are one more
    return temperature(parameters, n_votes) * (1 + doubt)


def informative_votes(parameters: Parameters, votes: Votes, weight: Floats) -> Floats:
    """Count people's votes by their information: answers that say nothing cannot mislead."""
    value = parameters.workers.information[votes.answers.worker]
    squares = np.maximum(votes.per_item(weight * value**2), 1e-24)
    return np.maximum(votes.per_item(weight * value) ** 2 / squares, 1)


def seen_correlation(prior: Floats, others: Floats, n_others: Floats, likelihood: Floats) -> float:
    """Return the posterior mean of rho, by how well an item's other answers predict each one.

    `prior`, `others` (log-likelihoods) and the answer's own `likelihood` are (answers, states).
    """
    score = -CORRELATIONS / TUNING.typical_correlation
    excess = np.maximum(n_others - 1, 0)[:, None]
    for position, rho in enumerate(CORRELATIONS):
        belief = others / (1 + rho * excess) + prior
        softmax(belief)
        score[position] += np.log(np.einsum("as,as->a", belief, likelihood)).sum()
    return float(special.softmax(score) @ CORRELATIONS)


def gold_temperatures(scores: Floats, truth: Codes) -> tuple[float, Floats]:
    """Return a further temperature fitted on gold, and for each gold item one fitted without it.

    `scores` (gold items, classes) are log-odds with the item's gold withheld. Close calls say
    little about a temperature, so gold from reviewing contested items moves it little.
    """
    rows, stated = np.arange(len(truth)), special.softmax(scores, axis=1).max(axis=1)
    if (scores.argmax(axis=1) == truth).sum() <= stated.sum() / 2:
        # This gold was picked where the consensus is wrong, and says nothing of other items.
        return 1.0, np.ones(len(truth))
    fit, slips = np.empty((len(truth), len(GOLD_TEMPERATURES))), TUNING.gold_slips
    for position, factor in enumerate(GOLD_TEMPERATURES):
        belief = scores / factor
        softmax(belief)
        fit[:, position] = np.log((1 - slips) * belief[rows, truth] + slips / scores.shape[1])
    logs = np.log(GOLD_TEMPERATURES)
    total = fit.sum(axis=0) - 0.5 * (logs / TUNING.gold_spread) ** 2
    factor = np.exp(special.softmax(total) @ logs)
    return float(factor), np.exp(special.softmax(total - fit, axis=1) @ logs)
