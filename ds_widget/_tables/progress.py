"""The project in a few figures."""

import numpy as np
import pandas as pd

from ds_widget._base.policy import Policy
from ds_widget._base.records import Status
from ds_widget._model.answers import Codes, Floats
from ds_widget._tables.items import STATUS_NAMES


def progress_table(
    confidence: Floats, n_labels: Codes, status: Codes, policy: Policy, labels_needed: float
) -> pd.Series:
    """Return `progress()`. Counts stay integers, so the Series holds objects."""
    counts = np.bincount(status, minlength=len(Status)).tolist()
    labelled, done = status != Status.UNLABELLED, status == Status.DONE
    figures = {
        "items": len(status),
        **dict(zip(STATUS_NAMES, counts, strict=True)),
        "annotations": int(n_labels.sum()),
        "expected_accuracy": float(confidence[labelled].mean()) if labelled.any() else np.nan,
        "labels_needed": round(labels_needed),
        "labels_saved": int(np.maximum(policy.max_labels - n_labels[done], 0).sum()),
    }
    return pd.Series(figures, dtype=object, name="progress")
