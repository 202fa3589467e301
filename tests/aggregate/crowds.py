"""Small simulated crowds."""

import numpy as np
import pandas as pd


def frame(*rows):
    return pd.DataFrame(rows, columns=["item_id", "worker", "label"])


def crowd(n_items=150, n_workers=12, n_classes=3, per_item=5, seed=0):
    """Return simulated workers' annotations, grouped by item, and the truth."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(n_classes, size=n_items)
    item = np.repeat(np.arange(n_items), per_item)
    worker = rng.random((n_items, n_workers)).argsort()[:, :per_item].ravel()
    knows = rng.random(len(item)) < np.linspace(0.3, 0.95, n_workers)[worker]
    label = np.where(knows, truth[item], rng.integers(n_classes, size=len(item)))
    columns = {"item_id": item, "worker": [f"w{code}" for code in worker], "label": label}
    return pd.DataFrame(columns), pd.Series(truth)


def by_item(annotations):
    """Return each item's {worker: label}, in order of first appearance."""
    items = {}
    for item, worker, label in annotations.itertuples(index=False):
        items.setdefault(item, {})[worker] = label
    return items


def error(labels, truth):
    return 100 * (labels.reindex(truth.index) != truth).mean()
