"""The order in which unlabelled items teach the classifier most."""

import numpy as np

from ds_widget._model.answers import Codes, Floats, Mask
from ds_widget._model.content.tuning import CONTENT


def queue_ranks(probabilities: Floats, waiting: Mask, random_order: Codes) -> tuple[Floats, Mask]:
    """Return each item's turn, from 1 down to 0, and whether it has it by lot.

    Doubtful items and those of rare classes go first. Every few turns go to a random item, which
    finds what the classifier is wrongly sure of.
    """
    items, k = np.flatnonzero(waiting), probabilities.shape[1]
    items = items[np.argsort(random_order[items], kind="stable")]
    rarity = (1 - k * probabilities[~waiting].mean(axis=0)).clip(0)
    second, best = np.partition(probabilities[items], k - 2, axis=1)[:, -2:].T
    worth = 1 - (best - second) + probabilities[items] @ rarity
    # Counted from the first label, so that a fit after every answer keeps the rhythm.
    by_lot = (np.arange(len(items)) + np.count_nonzero(~waiting)) % CONTENT.random_every == 0
    drawn = np.count_nonzero(by_lot)
    place = np.argsort(np.argsort(-worth, kind="stable"))
    # An item that its lot would bring later than its worth does is not held back.
    slots = np.flatnonzero(~by_lot)
    by_worth = np.append(slots, np.full(drawn, len(items)))[place]
    by_chance = np.append(np.flatnonzero(by_lot), np.full(len(slots), len(items)))
    turn, at_random = np.zeros(len(waiting)), np.zeros(len(waiting), bool)
    turn[items] = 1 - np.minimum(by_worth, by_chance) / max(len(items), 1)
    at_random[items] = by_chance < by_worth
    return turn, at_random
