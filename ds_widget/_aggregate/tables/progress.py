"""The project in a few figures."""

import numpy as np
import pandas as pd

from ds_widget._aggregate.tables.expected_accuracy import expected_accuracy
from ds_widget._base.records import STATUS_NAMES, Status
from ds_widget._model.answers import Codes
from ds_widget._model.estimate import Estimate
from ds_widget._model.status import done_by_models


def status_counts(status: Codes) -> dict[str, int]:
    """Count the items that are not removed: in all, and by status."""
    counts = np.bincount(status, minlength=len(Status))[: len(STATUS_NAMES)].tolist()
    return {"items": sum(counts), **dict(zip(STATUS_NAMES, counts, strict=True))}


def progress_table(model: Estimate, labels_needed: float) -> pd.Series:
    """Return `progress()`. Counts stay integers, so the Series holds objects."""
    status, n_labels = model.status, model.n_labels
    figures = {
        **status_counts(status),
        "annotations": int(n_labels.sum()),
        "expected_accuracy": expected_accuracy(model),
        "labels_needed": round(labels_needed),
        "done_by_models": int(done_by_models(status, model.votes).sum()),
    }
    return pd.Series(figures, dtype=object, name="progress")
