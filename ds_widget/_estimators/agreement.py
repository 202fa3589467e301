"""How well workers agree, with no model of the truth."""

import math
from typing import Any

import pandas as pd

from ds_widget._base.errors import InputError
from ds_widget._model.agreement import alpha, pairwise
from ds_widget._tables.agreement import agreement_table
from ds_widget._tables.coding import encode


def krippendorff_alpha(annotations: Any) -> float:
    """Return Krippendorff's alpha for nominal classes: 1 is full agreement, 0 is chance.

    >>> frame = pd.DataFrame(
    ...     {"item_id": [1, 1, 2, 2, 3, 3], "worker": list("ababab"), "label": list("xxyyxy")}
    ... )
    >>> round(krippendorff_alpha(frame), 3)
    0.444
    """
    value = alpha(encode(annotations).answers)
    if math.isnan(value):
        raise InputError(
            "No item has answers from two workers, so there is no agreement to measure. "
            "Have some items labelled twice."
        )
    return value


def pairwise_agreement(annotations: Any) -> pd.DataFrame:
    """Return a row for each pair of workers who share an item, with Cohen's kappa.

    >>> frame = pd.DataFrame(
    ...     {"item_id": [1, 1, 2, 2, 3, 3], "worker": list("ababab"), "label": list("xxyyxy")}
    ... )
    >>> pairwise_agreement(frame).round(2)
      worker_a worker_b  n_shared  agreement  kappa
    0        a        b         3       0.67    0.4
    """
    coded = encode(annotations)
    return agreement_table(coded.workers, pairwise(coded.answers))
