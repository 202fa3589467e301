"""What the table's benchmark runs inside the kernel."""

import numpy as np
import pandas as pd

import ds_widget as dsw
from benchmarks._common import simulated

N_ITEMS, N_ANSWERS, N_WORKERS, N_WORDS = 100_000, 400_000, 300, 40
SYLLABLES = ["ba", "ké", "lo", "mi", "nü", "ra", "se", "to", "vi", "ça", "du", "po"]


def tickets() -> dsw.Project:
    """Return a project of made-up texts with accents, most of which have five answers."""
    rng = np.random.default_rng(0)
    vocabulary = np.array(["".join(rng.choice(SYLLABLES, 3)) for _ in range(5000)])
    items = {
        "text": [" ".join(words) for words in rng.choice(vocabulary, (N_ITEMS, N_WORDS)).tolist()],
        "language": rng.choice(["de", "en", "fr"], N_ITEMS),
        "age": rng.integers(1000, size=N_ITEMS),
    }
    project = dsw.Project("project.db", items=pd.DataFrame(items), classes=list(range(5)))
    project.record_many(simulated(N_ANSWERS, N_WORKERS))
    return project
