"""What the benchmarks share: the data, a clock and Markdown tables."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

ROOT = Path(__file__).parents[1]
IMAGES = ROOT / "docs" / "images"
DATA = Path(os.environ.get("DS_WIDGET_DATA", ROOT.parent / "shared" / "data"))


def crowd_sets(kind: str = "crowd") -> dict[str, tuple[pd.DataFrame, pd.Series]]:
    """Return each real set's answers and truth: of the crowds, or of the `teams` with LLMs."""
    sets = {}
    for folder in sorted((DATA / kind).iterdir()):
        answers = pd.read_csv(folder / "label.csv").rename(columns={"item": "item_id"})
        answers = answers.drop_duplicates(["item_id", "worker"], keep="last", ignore_index=True)
        sets[folder.name] = answers, pd.read_csv(folder / "truth.csv", index_col="item")["truth"]
    return sets


def simulated(n_labels: int, n_workers: int = 1000, n_classes: int = 5) -> pd.DataFrame:
    """Return five answers an item from simulated workers of mixed skill, shuffled."""
    rng = np.random.default_rng(0)
    item, turn = np.divmod(rng.permutation(n_labels), 5)
    n_items = item.max() + 1
    worker = (rng.integers(n_workers, size=n_items)[item] + turn) % n_workers
    knows = rng.random(n_labels) < rng.uniform(0.4, 0.95, n_workers)[worker]
    truth = rng.integers(n_classes, size=n_items)
    label = np.where(knows, truth[item], rng.integers(n_classes, size=n_labels))
    names = np.array([f"w{code}" for code in range(n_workers)], dtype=object)
    return pd.DataFrame({"item_id": item, "worker": names[worker], "label": label})


def error(labels: pd.Series, truth: pd.Series) -> float:
    """Return the percentage of items with truth whose label is wrong or missing."""
    return 100 - 100 * float(labels.reindex(truth.index).eq(truth).fillna(False).mean())


def seconds(work: Callable[[], object], repeat: int = 1) -> float:
    """Return the best time of `repeat` runs."""
    times = []
    for _ in range(repeat):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return a Markdown table, with floats to two places."""
    lines = [header, ["---"] * len(header), *rows]
    cells = [
        [f"{c:.2f}".replace("nan", "") if isinstance(c, float) else str(c) for c in line]
        for line in lines
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)
