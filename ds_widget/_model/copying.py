"""Pairs of workers who share more errors than independent workers would."""

from dataclasses import dataclass

import numpy as np

from ds_widget._model.answers import NONE, Answers, Floats
from ds_widget._model.full.leaders import find_leaders

# The fit discounts on less than this, but naming people needs more.
MIN_SHARE = 0.6
MIN_GAIN = 10.0  # in log-likelihood
MAX_RATIO = 0.6  # few honest pairs are this close, so most calls fit nothing


@dataclass(frozen=True)
class Copying:
    """Two workers, and the share of items on which one seems to repeat the other.

    The answers cannot tell who repeats whom, so the order of the two accuses neither.
    """

    first: int
    second: int
    share: float


def find_copying(answers: Answers, probabilities: Floats) -> list[Copying]:
    """Return the pairs for whom copying explains the answers far better than skill does.

    Rows of `probabilities` (items, classes) that are exactly one-hot count as gold. The other rows
    are not used, since a fit that overlooked the copying has taken the pair's errors for truth.
    """
    if not len(answers) or answers.n_classes < 2:
        return []
    certain = np.count_nonzero(probabilities, axis=1) == 1
    gold = np.where(certain, probabilities.argmax(axis=1), NONE)
    found = find_leaders(answers, gold, np.arange(answers.n_workers), MAX_RATIO)
    followers = np.flatnonzero((found.share >= MIN_SHARE) & (found.gain >= MIN_GAIN))
    return [Copying(int(found.leader[w]), int(w), float(found.share[w])) for w in followers]
