"""The project that the timing of content runs on, in a process or a kernel of its own."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import ds_widget as dsw
from benchmarks._common import DATA
from ds_widget._state import background

ANSWERS = 2  # on each item


def reviews(n: int, folder: str = ".") -> dsw.Project:
    """Join real reviews of the same stars two by two, and let simulated workers rate them."""
    rng = np.random.default_rng(0)
    real = pd.read_csv(DATA / "cebab" / "cebab_dev_stars_long.csv").groupby("text")["label"]
    real = real.median().round().astype(int).sort_values() - 1
    first = rng.integers(len(real), size=n)
    truth, sizes = real.to_numpy()[first], np.bincount(real)
    second = (sizes.cumsum() - sizes)[truth] + rng.integers(sizes[truth])
    pairs = zip(real.index[first], real.index[second], strict=True)
    texts = [f"item {i}: {a} {b}" for i, (a, b) in enumerate(pairs)]
    item, turn = np.divmod(np.arange(n * ANSWERS), ANSWERS)
    label = np.where(rng.random(len(item)) < 0.7, truth[item], rng.integers(5, size=len(item)))
    path = Path(tempfile.mkdtemp(dir=folder)) / "project.db"
    project = dsw.Project(path, items=texts, classes=range(5), policy=dsw.Policy(min_labels=3))
    worker = [f"w{code}" for code in (item + turn) % 5]
    project.record_many(pd.DataFrame({"item_id": item, "worker": worker, "label": label}))
    return project


def refitting(project: dsw.Project) -> dsw.Project:
    """Learn from content, and start each fit as soon as the last has ended."""
    background.REST = background.LONG_REST = background.LEAST_LONG_REST = 0
    project.learn_from_content()
    project.consensus()
    return project
