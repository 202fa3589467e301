"""An estimate of the labels that a project still needs."""

import numpy as np

from ds_widget._model.answers import Codes, Floats
from ds_widget._model.reliability import Reliability
from ds_widget._policy import Policy
from ds_widget._records import Status
from ds_widget._routing.stopping import statuses


def labels_needed(
    probabilities: Floats, n_labels: Codes, gold: Codes, reliability: Reliability, policy: Policy
) -> float:
    """Return the expected number of answers until every item is done or contested."""
    status = statuses(probabilities.max(axis=1, initial=0), n_labels, gold, policy)
    waiting = status <= Status.OPEN
    return float(np.maximum(policy.min_labels - n_labels[waiting], 1).sum())
