"""Applies the policy to items."""

import numpy as np

from ds_widget._base.policy import Policy
from ds_widget._base.records import Status
from ds_widget._model.answers import NONE, Codes, Floats


def statuses(confidence: Floats, n_labels: Codes, gold: Codes, policy: Policy) -> Codes:
    """Return each item's `Status`, given the probability of its best class."""
    status = np.full(len(n_labels), Status.OPEN, dtype=np.intp)
    status[n_labels >= policy.max_labels] = Status.CONTESTED
    status[(n_labels >= policy.min_labels) & (confidence >= policy.target)] = Status.DONE
    status[n_labels == 0] = Status.UNLABELLED
    status[gold != NONE] = Status.GOLD
    return status
