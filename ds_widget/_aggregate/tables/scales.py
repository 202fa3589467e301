"""The consensus of a scale."""

import numpy as np
import pandas as pd

from ds_widget._aggregate.tables.items import consensus_table, winners
from ds_widget._base.ids import labels_of
from ds_widget._base.policy import Policy
from ds_widget._base.questions import step_numbers
from ds_widget._base.records import Status
from ds_widget._kinds.scale.ranges import stated_range
from ds_widget._kinds.scale.space import is_descending
from ds_widget._model.answers import NONE, Codes, Floats


def scale_consensus_table(
    items: pd.Index,
    steps: pd.Index,
    probabilities: Floats,
    n_labels: Codes,
    status: Codes,
    policy: Policy,
) -> pd.DataFrame:
    """Return `consensus()`, with each item's expected value and the ends of its range."""
    labelled, names = status != Status.UNLABELLED, steps.tolist()
    values = np.array(step_numbers(names) or range(1, len(names) + 1), float)
    ends = stated_range(probabilities, winners(probabilities, steps), policy)
    low, high = ends[::-1] if is_descending(names) else ends
    return consensus_table(items, steps, probabilities, n_labels, status).assign(
        expected=np.where(labelled, probabilities @ values, np.nan),
        low=labels_of(steps, np.where(labelled, low, NONE)),
        high=labels_of(steps, np.where(labelled, high, NONE)),
    )
