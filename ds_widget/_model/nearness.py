"""How near the classes are to each other."""

from collections.abc import Mapping

import numpy as np

from ds_widget._model.answers import Codes, Floats, Mask
from ds_widget._model.votes import Votes

CERTAIN = 1e-9  # answers alone never bring an item nearer to probability 1 than this


class Nearness:
    """Classes that are all equally far apart. A scale overrides each method."""

    # (true, given) by name: each is averaged over a worker's answers, for `workers()`.
    measures: Mapping[str, Floats] = {}

    def credit(self, probabilities: Floats, power: int = 1) -> Floats:
        """Return what an answer of each class can expect to earn, or a power of that."""
        return probabilities

    def decided(self, votes: Votes, probabilities: Floats) -> Floats:
        """Return the probabilities, with each item's label in the lead."""
        return probabilities

    def sureness(self, probabilities: Floats, confidence: Floats, tolerance: int) -> Floats:
        """Return what must reach the policy's target, given each best class's probability."""
        return confidence

    def backed(self, votes: Votes, probabilities: Floats) -> Mask:
        """Return whether a person has answered for each item's likeliest class."""
        item, label = votes.answers.item, votes.answers.label
        best = probabilities[item, label] >= probabilities.max(axis=1, initial=0)[item] - CERTAIN
        return votes.per_item(best & votes.by_person) > 0

    def spread(self, votes: Votes) -> Codes:
        """Return the steps between each item's lowest and highest answers."""
        return np.zeros(votes.answers.n_items, np.intp)
