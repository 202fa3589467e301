"""The tables with a row for each item."""

import numpy as np
import pandas as pd

from ds_widget._model.answers import NONE, Codes, Floats
from ds_widget._records import Status

STATUS_NAMES = [status.name.lower() for status in Status]
TIE = 1e-9  # classes this close in probability differ by rounding alone


def consensus_table(
    items: pd.Index, classes: pd.Index, probabilities: Floats, n_labels: Codes, status: Codes
) -> pd.DataFrame:
    """Return `consensus()`. A tie goes to the first of `classes`, so pass them sorted."""
    labelled = status != Status.UNLABELLED
    best = probabilities.max(axis=1, initial=0)
    leading = probabilities >= best[:, None] - TIE
    winner = leading.argmax(axis=1) if len(classes) else NONE
    columns = {
        "label": labels_of(classes, np.where(labelled, winner, NONE)),
        "probability": np.where(labelled, best, np.nan),
        "n_annotations": n_labels,
        "status": pd.Index(STATUS_NAMES).take(status),
        "tie": labelled & (leading.sum(axis=1) > 1),
    }
    return pd.DataFrame(columns, index=items)


def labels_of(classes: pd.Index, codes: Codes) -> pd.api.extensions.ExtensionArray:
    """Turn class codes into classes. NONE is missing, and makes no integer a float."""
    if (codes != NONE).all():
        return classes.array.take(codes)
    nullable = classes.dtype.kind in "iub"
    return (pd.array(classes.to_numpy()) if nullable else classes.array).take(
        codes, allow_fill=True
    )


def probability_table(items: pd.Index, classes: pd.Index, probabilities: Floats) -> pd.DataFrame:
    """Return `probabilities()`."""
    return pd.DataFrame(probabilities, index=items, columns=classes, copy=True)
