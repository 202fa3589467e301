"""The consensus of one chunk of a stream."""

import numpy as np
import pandas as pd

from ds_widget._aggregate.online import OnlineDawidSkene
from ds_widget._aggregate.tables.coding import encode_as_given
from ds_widget._aggregate.tables.items import consensus_table
from ds_widget._base.policy import Policy
from ds_widget._model.answers import NONE
from ds_widget._model.status import VoteCounts, statuses


def consensus_so_far(model: OnlineDawidSkene, chunk: pd.DataFrame) -> pd.DataFrame:
    """Return the `consensus()` table of a chunk's items, in their order, and learn nothing."""
    coded = encode_as_given(chunk)
    beliefs = model.predict_proba(chunk).reindex(coded.items)
    probabilities, n_labels = beliefs.to_numpy(), coded.answers.per_item()
    no_gold = np.full(len(beliefs), NONE)
    status = statuses(probabilities.max(axis=1), VoteCounts.plain(n_labels), no_gold, Policy())
    return consensus_table(coded.items, beliefs.columns, probabilities, n_labels, status)
