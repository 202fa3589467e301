"""From a prior and people's answers to a belief about each item: equation 5, with its two limits.

The EM of the full fit and the live model's step both end in these functions.
"""

import numpy as np

from ds_widget._model.answers import NONE, Codes, Floats
from ds_widget._model.tuning import TUNING
from ds_widget._model.votes import Votes


def add_prior(scores: Floats, prior: Floats, kind_shares: Floats) -> None:
    """Add the prior (items, classes) to log-likelihoods (items, states), in place."""
    by_kind = scores.reshape(len(scores), len(kind_shares), prior.shape[1])
    by_kind += prior[:, None]
    if len(kind_shares) > 1:
        by_kind += np.log(kind_shares)[:, None]


def by_class(belief: Floats, n_classes: int) -> Floats:
    """Sum probabilities (rows, states) over the kinds of item."""
    return belief if belief.shape[1] == n_classes else belief[:, :n_classes] + belief[:, n_classes:]


def lone_answers(votes: Votes, n_vouched: Floats, upheld: bool = False) -> tuple[Codes, Codes]:
    """Return the items, and their classes, on which one person's answer has to stand.

    Until people or gold have checked a person, nothing says that the class shares or a model
    know better, though the content may. `n_vouched` (workers,) counts those checks.
    """
    answers = votes.answers
    lone = (votes.has_model | ~votes.has_prior)[answers.item]
    lone &= n_vouched[answers.worker] < TUNING.known_answers
    lone |= upheld & ~votes.has_model[answers.item]
    lone &= (votes.person_weight > 0.5) & ~votes.vouched
    return answers.item[lone], answers.label[lone]


def uphold(belief: Floats, items: Codes, labels: Codes, n_classes: int) -> None:
    """Raise one class of some items until it leads, in probabilities (items, states), in place."""
    if not len(items):
        return
    rows, part = np.arange(len(items)), belief[items] + 1e-300
    rivals = by_class(part, n_classes).copy()
    own = rivals[rows, labels]
    rivals[rows, labels] = 0
    lift = np.maximum(np.exp(TUNING.lone_margin) * rivals.max(axis=1) / own, 1)
    part.reshape(len(items), -1, n_classes)[rows, :, labels] *= lift[:, None]
    belief[items] = part / part.sum(axis=1, keepdims=True)


def pin(scores: Floats, gold: Codes, n_classes: int) -> None:
    """Rule out all but the gold class in log-odds (items, states), in place."""
    pinned = np.flatnonzero(gold != NONE)
    if len(pinned):
        barred = np.arange(scores.shape[1]) % n_classes != gold[pinned, None]
        scores[pinned] = np.where(barred, -np.inf, scores[pinned])
