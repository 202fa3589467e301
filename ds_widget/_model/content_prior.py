"""What a fit has learnt from the items' content."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ds_widget._model.answers import Codes, Floats, Mask


class Curve(NamedTuple):
    """The classifier as it was after fewer labels. Each array is (points,)."""

    n_labels: Codes
    accuracy: Floats  # how often it picks the class that an item's answers favour, held out
    baseline: float  # the same for always picking the commonest class


@dataclass(frozen=True)
class ContentPrior:
    """The classifier's view of the items. No item's own answers have a part in its row."""

    known: Mask  # (items,): whether it has features
    probabilities: Floats  # (items, classes): calibrated; the shares, where the content is silent
    queue_rank: Floats  # (items,): from 1 down to 0, the order in which to serve unlabelled items
    at_random: Mask  # (items,): whether it has its rank by lot
    shares: Floats  # (classes,)
    n_learnt: int  # items with an answer or gold, and features
    alone: bool  # at most one person is at work, whose answers the content never overrules
    curve: Curve
    tells: bool = False  # whether the content has been shown to say something about the class
    counts: bool = False  # whether it may change a label
    edition: str = ""  # of a project's features

    def of_items(self, n_items: int) -> Floats:
        """Return the probabilities, with the shares for items that came after the fit."""
        return np.vstack([self.probabilities, np.tile(self.shares, (n_items - len(self.known), 1))])

    def take(self, items: Codes) -> "ContentPrior":
        """Return the same with the items in this order."""
        return replace(
            self,
            known=self.known[items],
            probabilities=self.probabilities[items],
            queue_rank=self.queue_rank[items],
            at_random=self.at_random[items],
        )
