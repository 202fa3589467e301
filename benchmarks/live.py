"""The live model beside the full fit; workers' intervals, drift, and the time to suggest."""

import time

import numpy as np
import pandas as pd

import ds_widget as dsw
from benchmarks._common import crowd_sets, error, simulated, table

STREAMED_UP_TO = 16_000  # answers
TURN = 100  # the answer at which a simulated worker starts to guess
WATCHED = 60  # answers after that


def project_for(answers: pd.DataFrame) -> dsw.Project:
    items = {item: str(item) for item in np.unique(answers["item_id"]).tolist()}
    return dsw.Project.in_memory(items=items, classes=np.unique(answers["label"]).tolist())


def loaded(answers: pd.DataFrame) -> dsw.Project:
    project = project_for(answers)
    project.record_many(answers)
    return project


def streamed(answers: pd.DataFrame) -> dsw.Project:
    project = project_for(answers)
    rows = answers[["item_id", "worker", "label"]].itertuples(index=False)
    for n, (item, worker, label) in enumerate(rows):
        if n % 100 == 0:
            project.suggest(1)
        project.record(item, worker=worker, label=label)
    return project


def coverage(workers: pd.DataFrame, true: pd.Series) -> pd.Series:
    return true.between(workers["accuracy_low"][true.index], workers["accuracy_high"][true.index])


def real_row(answers: pd.DataFrame, truth: pd.Series) -> list[object]:
    answers = answers.sample(frac=1, random_state=0)
    project = loaded(answers)
    full = project.consensus()
    orders: list[object] = [""] * 3
    if len(answers) <= STREAMED_UP_TO:
        keys = [
            np.arange(len(answers)),
            *(pd.factorize(answers[k])[0] for k in ("item_id", "worker")),
        ]
        streams = (streamed(answers.iloc[np.argsort(key, kind="stable")]) for key in keys)
        orders = [error(stream.live.consensus()["label"], truth) for stream in streams]
    known = answers[answers["item_id"].isin(truth.index)]
    right = known["label"].eq(known["item_id"].map(truth)).groupby(known["worker"])
    covered = coverage(project.workers(), right.mean()[right.size() >= 20])
    return [error(full["label"], truth), *orders, 100 * float(covered.mean())]


def team(
    rng: np.random.Generator, accuracy: np.ndarray, n_items: int, per_item: int, n_classes: int
) -> pd.DataFrame:
    """Simulate independent workers, item by item."""
    item = np.arange(n_items).repeat(per_item)
    worker = rng.random((n_items, len(accuracy))).argsort(axis=1)[:, :per_item].ravel()
    slip = (rng.random(len(item)) > accuracy[worker]) * rng.integers(1, n_classes, len(item))
    label = (rng.integers(n_classes, size=n_items)[item] + slip) % n_classes
    return pd.DataFrame({"item_id": item, "worker": worker, "label": label})


def coverage_row(n_labels: int, n_workers: int = 12, per_item: int = 3) -> float:
    covered = []
    for seed in range(21):
        rng = np.random.default_rng(seed)
        true = rng.uniform(0.55, 0.95, n_workers)
        project = loaded(team(rng, true, n_labels * n_workers // per_item, per_item, 2 + seed % 3))
        covered.append(coverage(project.workers(), pd.Series(true)))
    return 100 * float(np.mean(covered))


def drift_row(n_classes: int, per_item: int, n_runs: int = 10) -> list[object]:
    delays, accused = [], 0
    for seed in range(n_runs):
        rng = np.random.default_rng(seed)
        answers = team(rng, np.full(5, 0.9), (TURN + WATCHED) * 5 // per_item, per_item, n_classes)
        late = answers.index[answers["worker"] == 0][TURN:]
        answers.loc[late, "label"] = rng.integers(n_classes, size=len(late))
        history = loaded(answers).worker_history()
        flagged = history[history["flags"].str.contains("drifting")]
        due = (flagged["worker"] == 0) & (flagged["n_annotations"] > TURN)
        delays.append(min(flagged.loc[due, "n_annotations"] - TURN, default=np.inf))
        accused += int((~due).any())
    median = np.sort(delays)[n_runs // 2]
    shown = int(median) if np.isfinite(median) else f"over {WATCHED}"
    return [n_classes, per_item, shown, f"{np.sum(np.less_equal(delays, 40))} of {n_runs}", accused]


def time_row(n_items: int) -> list[object]:
    answers = simulated(5 * n_items)
    project = loaded(answers)
    start = time.perf_counter()
    project.suggest(10)
    first = time.perf_counter() - start
    calls = [
        lambda: project.record(item, worker="ann", label=0),
        lambda: project.suggest(10, worker="ann"),
        project.live.workers,
    ]
    times = np.empty((50, len(calls)))
    for item in range(len(times)):
        for place, call in enumerate(calls):
            start = time.perf_counter()
            call()
            times[item, place] = time.perf_counter() - start
    return [f"{n_items:,}", first, *(1000 * np.median(times, axis=0)).tolist()]


def run() -> str:
    header = ["Set", "Full fit", "Random order", "By item", "By worker", "Intervals cover"]
    return "\n\n".join(
        [
            "## The live model",
            "Error in percent of the full fit, and of the live model as it stands after one answer "
            f"at a time in three orders (sets of up to {STREAMED_UP_TO:,} answers). The model "
            "is read every 100 answers, which runs a fit when one is due. The last column "
            "is the "
            "percentage of workers with 20 answers on items with truth whose interval holds "
            "their accuracy on those items; errors that workers share make it fall short of 95.",
            table(header, [[name, *real_row(*data)] for name, data in crowd_sets().items()]),
            "How often the 95% interval holds the true accuracy of 252 simulated, independent "
            "workers, with three answers an item and two to four classes:",
            table(["Labels each", "Covered"], [[n, coverage_row(n)] for n in (20, 500)]),
            f"One of five simulated 90% workers starts to guess after {TURN} answers:",
            table(
                [
                    "Classes",
                    "Answers an item",
                    "Median delay",
                    "Within 40",
                    "Runs with a wrong flag",
                ],
                [drift_row(*design) for design in ((4, 5), (4, 2), (2, 5), (2, 3))],
            ),
            "Times in memory, with five simulated answers an item from 1,000 workers. The calls "
            "take turns, so each reads a model that has just changed:",
            table(
                [
                    "Items",
                    "Load (s)",
                    "`record` (ms)",
                    "`suggest(10)` (ms)",
                    "`live.workers()` (ms)",
                ],
                [time_row(n) for n in (2_000, 100_000, 200_000)],
            ),
        ]
    )


if __name__ == "__main__":
    print(run())
