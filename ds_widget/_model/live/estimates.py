"""What the live model says about each item."""

import numpy as np

from ds_widget._model.answers import NONE, Codes, Floats
from ds_widget._model.running.lists import roomy
from ds_widget._model.running.statistics import Verdict

SHARED_ERROR = 0.32  # the correlation that is assumed between two answers on an item
CLASS_ITEMS = 5.0  # keeps the first few items from overruling a lone answer
PLAIN_SHARE = 0.1  # of the evidence goes by accuracy alone, however the workers differ
FLOOR = 1e-6  # only gold is certain


def damping(votes: Floats) -> Floats:
    """Return what an item's log-odds are divided by: the design effect of correlated answers."""
    return votes * SHARED_ERROR + (1 - SHARED_ERROR)


def calibrated(verdict: Verdict) -> Floats:
    """Return class probabilities. Answers on one item share errors, so n count for fewer.

    All this caution is kept out of the statistics. Fed back, it lets one class take over.
    """
    scores = verdict.evidence * (1 - PLAIN_SHARE) + verdict.plain * PLAIN_SHARE
    scores += np.log(verdict.classes + CLASS_ITEMS)
    # Answers that say nothing cannot mislead together, so votes count by their information.
    information, squares, guessed = verdict.worth.T + 1e-12
    votes = information * information / squares
    scores /= (damping(votes) * (1 + guessed / information))[:, None]
    weights = np.exp(scores - np.maximum.reduce(scores, 1)[:, None]) + FLOOR
    return weights / np.add.reduce(weights, 1)[:, None]


class Estimates:
    """Arrays with a row for each item, and spare rows."""

    def __init__(self, n_items: int, n_classes: int) -> None:
        self._even = 1 / max(n_classes, 1)
        self.probabilities = np.full((n_items, n_classes), self._even)
        self.confidence = np.full(n_items, self._even)
        self.n_labels = np.zeros(n_items, np.intp)
        # The two likeliest classes, as best * classes + second; NONE without a label.
        self.rivals = np.full(n_items, NONE)

    def grow(self, n_items: int) -> None:
        """Make room for more items."""
        self.probabilities = roomy(self.probabilities, n_items, self._even)
        self.confidence = roomy(self.confidence, n_items, self._even)
        self.n_labels = roomy(self.n_labels, n_items)
        self.rivals = roomy(self.rivals, n_items, NONE)

    def publish(self, items: Codes, probabilities: Floats) -> None:
        """Set some items' probabilities."""
        order = probabilities.argsort(1)
        self.probabilities[items] = probabilities
        self.confidence[items] = np.maximum.reduce(probabilities, 1)
        self.rivals[items] = order[:, -1] * order.shape[1] + order[:, -2 % order.shape[1]]

    def settle(self, item: int | Codes, gold: int | Codes) -> None:
        """Pin items to their gold."""
        self.probabilities[item] = 0
        self.probabilities[item, gold] = self.confidence[item] = 1

    def forget(self, item: int | Codes) -> None:
        """Return items to knowing nothing."""
        self.probabilities[item] = self.confidence[item] = self._even
        self.rivals[item] = NONE
