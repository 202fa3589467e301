"""Temperatures that make the probabilities mean what they say.

Dawid-Skene multiplies answers as if they were independent, but an item that misleads one worker
misleads others. As with Kish's design effect for clustered samples, n answers with correlation rho
carry 1 / (1 + rho * (n - 1)) of their apparent weight, so the log-odds are divided by that.
"""

import numpy as np
from scipy import sparse, special

from ds_widget._model.answers import Codes, Floats
from ds_widget._model.arrays import blocks, softmax
from ds_widget._model.full.em import Solution
from ds_widget._model.full.votes import Votes
from ds_widget._model.full.workers import ROW_PRIOR

# These were chosen once, on real crowds (whole and thinned) and simulated teams together.
UNSEEN_CORRELATION = 0.25  # errors that all workers share leave no trace in the answers
SEEN_WEIGHT = 0.55  # of the correlation that the answers do show, which overlaps with the unseen
DOUBT = 2.5  # answers a class; a worker with fewer has a confusion matrix that is mostly a guess
MAX_ROWS = 10  # with more classes the rows lean on the worker's skill, which all answers inform

CORRELATIONS = np.linspace(0, 0.8, 17)
TYPICAL_CORRELATION = 0.1  # the mean of the exponential prior
SAMPLE = 100_000  # answers * classes from which the correlation is estimated

GOLD_FACTORS = np.exp(np.linspace(np.log(0.5), np.log(4), 31))
GOLD_SPREAD = 0.2  # the standard deviation of the prior on the factor's logarithm
GOLD_SLIPS = 0.01  # gold may be wrong too; this keeps one such item from deciding


def temperatures(votes: Votes, plain: Solution) -> Floats:
    """Return what to divide each item's log-odds by."""
    answers = votes.answers
    weight, value = votes.discounted(plain.share), _information(votes, plain)[answers.worker]

    def per_item(values: Floats) -> Floats:
        return votes.per_item(weight * values)

    # Answers that say nothing cannot mislead together, so n counts answers by their information.
    mass = np.maximum(per_item(value), 1e-12)
    n_voices = np.maximum(mass**2 / np.maximum(per_item(value**2), 1e-24), 1)
    correlation = UNSEEN_CORRELATION + SEEN_WEIGHT * _correlation(votes, plain, n_voices)
    doubt = DOUBT / (DOUBT + plain.totals.sum(axis=1) / min(answers.n_classes, MAX_ROWS))
    return (1 + correlation * (n_voices - 1)) * (1 + per_item(value * doubt[answers.worker]) / mass)


def self_support(votes: Votes, plain: Solution) -> Floats:
    """Return the part of each item's log-odds that the item lent itself, through the matrices.

    With many classes a cell may hold this one item, and EM turns a toss-up into a certainty.
    """
    support = np.empty_like(plain.probabilities)
    n_items, n_classes = support.shape
    for block in blocks(n_items, n_classes * (1 + len(votes.answers) // n_items), 1 << 18):
        part = votes.fresh[block]
        item = block.start + np.repeat(np.arange(part.shape[0]), np.diff(part.indptr))
        unseen = _unseen(votes, plain, item, part.indices, part.data)
        by_item = sparse.csr_array(
            (part.data, np.arange(part.nnz), part.indptr), shape=(part.shape[0], part.nnz)
        )
        support[block] = by_item @ np.log(plain.confusion[part.indices] / unseen)
    return support


def _unseen(votes: Votes, plain: Solution, item: Codes, cell: Codes, weight: Floats) -> Floats:
    """Return P(given | true) for some answers, each with its own item left out of the counts."""
    own = plain.probabilities[item] * weight[:, None]
    totals = plain.totals[votes.worker[cell]] + ROW_PRIOR
    counts = plain.confusion[cell] * totals
    return np.maximum(counts - own, counts / 200) / (totals - own)


def _information(votes: Votes, plain: Solution) -> Floats:
    """Return the mutual information of each worker's answer and the true class."""
    per_cell = np.empty(len(plain.confusion))
    for block in blocks(*plain.confusion.shape):
        confusion = plain.confusion[block]
        given = confusion @ plain.class_shares
        per_cell[block] = special.rel_entr(confusion, given[:, None]) @ plain.class_shares
    return np.maximum(votes.by_worker @ per_cell, 1e-6)


def _correlation(votes: Votes, plain: Solution, n_voices: Floats) -> float:
    """Return the posterior mean of rho, by how well an item's other answers predict each one."""
    answers = votes.answers
    telling = np.flatnonzero(answers.per_item() >= 3)
    stride = 1 + int(answers.per_item()[telling].sum()) * answers.n_classes // SAMPLE
    rows = np.flatnonzero(np.isin(answers.item, telling[::stride]) & ~votes.is_repeat)
    items, item = np.unique(answers.item[rows], return_inverse=True)
    weight = votes.weight[rows]

    likelihood = _unseen(votes, plain, answers.item[rows], votes.cell[rows], weight)
    evidence = np.log(likelihood) * weight[:, None]
    by_item = sparse.csr_array(
        (np.ones(len(rows)), (item, np.arange(len(rows)))), shape=(len(items), len(rows))
    )
    alone = weight == 1  # a group's member is too well predicted by the rest of the group
    others = ((by_item @ evidence)[item] - evidence)[alone]
    n_others = n_voices[items] * (1 - 1 / np.bincount(item))
    excess, likelihood = np.maximum(n_others - 1, 0)[item[alone], None], likelihood[alone]

    score = -CORRELATIONS / TYPICAL_CORRELATION
    for position, rho in enumerate(CORRELATIONS):
        belief = others / (1 + rho * excess) + np.log(plain.class_shares)
        softmax(belief)
        score[position] += np.log(np.einsum("ac,ac->a", belief, likelihood)).sum()
    return float(special.softmax(score) @ CORRELATIONS)


def gold_factors(scores: Floats, truth: Codes) -> tuple[float, Floats]:
    """Return a further temperature fitted on gold, and for each gold item one fitted without it.

    `scores` (gold items, classes) are log-odds with the item's gold withheld. Close calls say
    little about a temperature, so gold from reviewing contested items moves it little.
    """
    rows, stated = np.arange(len(truth)), special.softmax(scores, axis=1).max(axis=1)
    if (scores.argmax(axis=1) == truth).sum() < stated.sum() / 2:
        # This gold was picked where the consensus is wrong, and says nothing of other items.
        return 1.0, np.ones(len(truth))
    fit = np.empty((len(truth), len(GOLD_FACTORS)))
    for position, factor in enumerate(GOLD_FACTORS):
        belief = scores / factor
        softmax(belief)
        slipped = GOLD_SLIPS / scores.shape[1]
        fit[:, position] = np.log((1 - GOLD_SLIPS) * belief[rows, truth] + slipped)
    logs = np.log(GOLD_FACTORS)
    total = fit.sum(axis=0) - 0.5 * (logs / GOLD_SPREAD) ** 2
    factor = np.exp(special.softmax(total) @ logs)
    return float(factor), np.exp(special.softmax(total - fit, axis=1) @ logs)
