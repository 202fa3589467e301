import numpy as np
import pandas as pd

import ds_widget as dsw


def frame(*rows):
    return pd.DataFrame(rows, columns=["item_id", "worker", "label"])


def answers_of(project):
    table = project.annotations()
    return {(i, w): c for i, w, c in table[["item_id", "worker", "label"]].itertuples(index=False)}


def simulated(n_items=60, skills=(0.9, 0.85, 0.8, 0.6), classes="xyz", seed=0):
    """Return every simulated worker's answer on every item, and the truth."""
    rng = np.random.default_rng(seed)
    truth = rng.choice(list(classes), n_items).tolist()
    rows = [
        (i, f"w{w}", truth[i] if rng.random() < skill else str(rng.choice(list(classes))))
        for i in range(n_items)
        for w, skill in enumerate(skills)
    ]
    return frame(*rows), pd.Series(truth)


def in_memory(n_items=60, classes="xyz", **options):
    items = {i: f"item {i}" for i in range(n_items)}
    return dsw.Project.in_memory(items=items, classes=list(classes), **options)
