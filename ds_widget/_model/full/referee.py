"""Chooses between two fits with a third opinion that shares neither's assumptions.

Likelihood cannot choose: a model may predict answers well by tracking what a camp of workers
thinks instead of the truth. A weighted vote cannot drift that way, so it judges the items on which
the fits differ.
"""

import numpy as np
from scipy import special

from ds_widget._model.answers import NONE, Answers, Codes, Floats
from ds_widget._model.full.votes import Votes

ROUNDS = 40
ERROR_PRIOR = 15.0  # pseudo-answers of typical error for each worker
# Losses that the second fit starts with: a few, and a share of the items. Its hard items make it
# too modest on clean data, which only clearly better labels make up for.
HANDICAP, HANDICAP_SHARE = 3, 0.01
MONOTONOUS = 0.4  # of the crowd's variety of answers: a worker with less loses their say
VARIETY_PRIOR = 5.0  # pseudo-answers of the crowd's for each worker


def weighted_vote(answers: Answers, weight: Floats, gold: Codes) -> Floats:
    """Return each answer's say: its weight over its worker's mean squared error.

    After the Bayesian weighted average of Li, Rubinstein and Cohn (2019), which regresses one-hot
    answers on their weighted mean. Only the classes that were given are held.
    """
    keys, slot = np.unique(answers.item * answers.n_classes + answers.label, return_inverse=True)
    item, label = np.divmod(keys, answers.n_classes)
    pinned = gold[item] != NONE
    n_labels = answers.per_worker()
    say, typical = weight, None
    for _ in range(ROUNDS):
        mean = np.bincount(slot, say) / np.bincount(answers.item, say)[item]
        mean[pinned] = label[pinned] == gold[item[pinned]]
        length = np.where(gold == NONE, np.bincount(item, mean**2, answers.n_items), 1)
        error = length[answers.item] - 2 * mean[slot] + 1
        if typical is None:
            typical = max(4 * (1 - 1 / answers.n_classes) * float(error.mean()), 1e-6)
        total = np.bincount(answers.worker, error, answers.n_workers)
        precision = (ERROR_PRIOR + n_labels) / (ERROR_PRIOR * typical + total)
        say = weight * precision[answers.worker]
    return say


def second_is_better(votes: Votes, gold: Codes, first: Codes, second: Codes) -> float:
    """Return the probability that the vote prefers the labels `second` to `first`: a sign test.

    The vote knows nothing of copying, so it abstains on items where an answer is a repeat.
    """
    answers = votes.answers
    judged = first != second
    judged[answers.item[votes.is_repeat]] = False
    if not judged.any():
        return 0.0
    say = weighted_vote(answers, votes.weight * _variety(answers)[answers.worker], gold)
    sides = 1.0 * (answers.label == second[answers.item]) - (answers.label == first[answers.item])
    lead = votes.per_item(say * sides)[judged] / say.mean()
    wins, losses = (lead > 1e-9).sum(), (lead < -1e-9).sum()
    handicap = HANDICAP + HANDICAP_SHARE * answers.n_items
    return float(special.betainc(losses + handicap, wins + 1, 0.5))


def _variety(answers: Answers) -> Floats:
    """Return 1 for most workers, and near 0 for one who always gives the same class.

    Such workers agree with each other, so the vote would trust them, and side with a fit that
    puts every item in their class.
    """
    use = answers.per_worker_and_class().astype(np.float64)
    crowd = use.sum(axis=0) / len(answers)
    use += VARIETY_PRIOR * crowd
    use /= use.sum(axis=1, keepdims=True)
    differ = 1 - np.einsum("wc,wc->w", use, use)  # the chance that two of their answers do
    return np.clip(differ / max(MONOTONOUS * (1 - crowd @ crowd), 1e-12), 1e-3, 1) ** 2
