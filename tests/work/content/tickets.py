"""Made-up tickets whose words tell their class, and simulated workers."""

import numpy as np
import pandas as pd

import ds_widget as dsw

CLASSES = ["bug", "billing", "other"]


def tickets(n, *, seed=0, shares=(1 / 3,) * 3, telling=0.3):
    """Return texts and their classes. A share `telling` of the words belongs to the class."""
    rng = np.random.default_rng(seed)
    words = ["".join(rng.choice([*"abcdefghijklmnop"], 6)) for _ in range(260)]
    truth = rng.choice(3, n, p=shares)
    own, common = 20 * truth[:, None] + rng.integers(20, size=(n, 8)), rng.integers(60, 260, (n, 8))
    picks = np.where(rng.random((n, 8)) < telling, own, common)
    ids = [f"t{i}" for i in range(n)]
    texts = pd.Series([" ".join(words[w] for w in row) for row in picks], ids)
    return texts, pd.Series(np.array(CLASSES)[truth], ids, dtype=object)


def vectors(truth, *, apart=2.5, seed=0):
    table = np.random.default_rng(seed).normal(size=(len(truth), 8))
    table[np.arange(len(truth)), pd.factorize(truth)[0]] += apart
    return pd.DataFrame(table, truth.index)


def answers(truth, accuracies, *, each=1, seed=0):
    """Deal the items round the workers, `each` to an item."""
    rng, names, rows = np.random.default_rng(seed), list(accuracies), []
    classes = sorted(set(truth))
    for at, (item, label) in enumerate(truth.items()):
        for worker in (names[(at + turn) % len(names)] for turn in range(each)):
            others = [name for name in classes if name != label]
            slip = others[rng.integers(len(others))]
            rows.append((item, worker, label if rng.random() < accuracies[worker] else slip))
    return pd.DataFrame(rows, columns=["item_id", "worker", "label"])


def project_of(items, given, features=None, *, path=None, classes=CLASSES, policy=None):
    options = {"items": items, "classes": classes, "policy": policy}
    project = dsw.Project(path, **options) if path else dsw.Project.in_memory(**options)
    project.learn_from_content(features)
    project.record_many(given)
    return project


def right(labels, truth):
    return (labels.reindex(truth.index) == truth).mean()
