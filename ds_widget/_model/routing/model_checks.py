"""The random sample of items on which people check the models, however sure those are."""

from functools import lru_cache

import numpy as np

from ds_widget._base.records import Status
from ds_widget._model.answers import Codes, Mask
from ds_widget._model.estimate import Estimate

CHECK_SHARE = 0.1  # further items, with one person each, for each answer of a person
SEED = 0x5EED_C4EC  # no usual one, or data that was simulated with it would sort the sample


def check_order(model: Estimate, wanted: Mask) -> Codes:
    """Return the `wanted` items in the sample's order. Any start of that is a random sample too."""
    order = random_order(len(model.status))
    return order[wanted[order]]


def checks_wanted(model: Estimate) -> Mask:
    """Return whether each item is in the sample, and still short of its people."""
    votes, status = model.votes, model.status
    wanted = np.zeros(len(status), bool)
    if not model.team.models.any():
        return wanted
    n_pairs = model.policy.model_checks  # one person alone cannot show who is wrong
    size = n_pairs + int(CHECK_SHARE * model.overlap(model.team.people)[0])
    order = random_order(len(status))
    sample = order[votes.has_model[order]][:size]
    people = np.where(np.arange(len(sample)) < n_pairs, min(2, model.policy.max_labels), 1)
    settled = (status[sample] == Status.GOLD) | (status[sample] == Status.CONTESTED)
    wanted[sample] = (votes.n_people[sample] < people) & ~settled
    return wanted


@lru_cache(maxsize=4)
def random_order(n_items: int) -> Codes:
    """Return the items in a random order that is the same everywhere, and that new items join."""
    # The raw stream, unlike a Generator's, is promised to stay the same in every NumPy.
    return np.argsort(np.random.PCG64(SEED).random_raw(n_items))
