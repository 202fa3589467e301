"""What the live model says about each item."""

import numpy as np

from ds_widget._base.policy import Policy
from ds_widget._model.answers import NONE, Codes, Floats
from ds_widget._model.arrays import roomy
from ds_widget._model.status import VoteCounts, statuses


class ItemTable:
    """Arrays with a row for each item, and spare rows."""

    def __init__(
        self, probabilities: Floats, votes: VoteCounts, gold: Codes, policy: Policy
    ) -> None:
        self.probabilities, self.gold = probabilities.copy(), gold.copy()
        self.votes = votes.take(np.arange(len(gold)))
        self.confidence, self.rivals = _leaders(probabilities, votes)
        self.set_policy(policy)

    def set_policy(self, policy: Policy) -> None:
        """Set every status by a policy."""
        self.policy = policy
        self.status = statuses(self.confidence, self.votes, self.gold, policy)

    def grow(self, n_items: int) -> None:
        """Make room for more items."""
        self.probabilities, self.gold = (
            roomy(self.probabilities, n_items),
            roomy(self.gold, n_items, NONE),
        )
        self.confidence, self.rivals = roomy(self.confidence, n_items), roomy(self.rivals, n_items)
        self.votes = VoteCounts._make(roomy(column, n_items) for column in self.votes)
        self.status = roomy(self.status, n_items)

    def set(self, items: Codes, probabilities: Floats, votes: VoteCounts) -> None:
        """Replace some items' rows."""
        self.probabilities[items] = probabilities
        self.votes.put(items, votes)
        self.confidence[items], self.rivals[items] = _leaders(probabilities, votes)
        self.status[items] = statuses(self.confidence[items], votes, self.gold[items], self.policy)


def _leaders(probabilities: Floats, votes: VoteCounts) -> tuple[Floats, Codes]:
    """Return each item's best probability, and its two likeliest classes as one code."""
    rows, rest = np.arange(len(probabilities)), probabilities.copy()
    best = probabilities.argmax(axis=1)
    rest[rows, best] = -1
    rivals = best * probabilities.shape[1] + rest.argmax(axis=1)
    return probabilities[rows, best], np.where(votes.n_labels > 0, rivals, NONE)
