"""Speed beside crowd-kit, and the memory of a long stream."""

import multiprocessing
import os
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd
import psutil

import ds_widget as dsw
from benchmarks._common import crowd_sets, seconds, simulated, table

N_LIVE = 2000
CHUNK = 100_000


def peer_seconds(answers: pd.DataFrame, **settings: float) -> float:
    from crowdkit.aggregation import DawidSkene  # kept out of the processes that measure memory

    tasks = answers.rename(columns={"item_id": "task"})
    with warnings.catch_warnings(action="ignore"):
        return seconds(lambda: DawidSkene(**settings).fit_predict(tasks))


def em_row(name: str, answers: pd.DataFrame) -> list[str]:
    theirs = peer_seconds(answers, n_iter=20, tol=-np.inf)
    row = [name, f"{1000 * theirs:,.0f}"]
    for model in (dsw.DawidSkene(n_iter=20, tol=0), dsw.compat.crowdkit.DawidSkene(20, -np.inf)):
        ours = seconds(lambda model=model: model.fit_predict(answers), repeat=3)
        row += [f"{1000 * ours:,.1f}", f"{theirs / ours:.0f}x"]
    return row


def label_seconds(answers: pd.DataFrame) -> float:
    """Return the mean cost of `record`, on a project that holds all but the last few answers."""
    items = {item: f"item {item}" for item in answers["item_id"].unique().tolist()}
    rows = list(answers.iloc[-N_LIVE:].itertuples(index=False))
    with dsw.Project.in_memory(items=items, classes=answers["label"].unique().tolist()) as project:
        project.record_many(answers.iloc[:-N_LIVE])
        project.live.consensus()
        start = time.perf_counter()
        for row in rows:
            project.record(row.item_id, worker=row.worker, label=row.label)
        return (time.perf_counter() - start) / N_LIVE


def stream(n_labels: int) -> None:
    """Learn and label a stream, in which the same simulated answers recur on ever new items."""
    chunk = simulated(CHUNK)
    model = dsw.OnlineDawidSkene()
    for start in range(0, n_labels, CHUNK):
        fresh = chunk.assign(item_id=chunk["item_id"] + start)
        model.partial_fit(fresh).predict_proba(fresh)


def many_classes(model: dsw.DawidSkene | dsw.OnlineDawidSkene) -> None:
    model.fit(simulated(200_000, n_classes=200))


def measure(work: Callable[..., None], argument: object) -> tuple[float, float]:
    """Return the seconds and the peak resident megabytes of `work` in a fresh process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        process = psutil.Process(pool.submit(os.getpid).result())
        start, peak = time.perf_counter(), 0
        future = pool.submit(work, argument)
        while not future.done():
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.002)
        future.result()
        return time.perf_counter() - start, peak / 1e6


def run() -> str:
    web, big = crowd_sets()["web"][0], simulated(1_000_000)
    em = [em_row("WEB, 15,567 labels", web), em_row("1M simulated labels", big)]

    refit, on_web = peer_seconds(web), label_seconds(web)
    small, large = label_seconds(simulated(10_000)), label_seconds(big)
    live = [
        ["WEB", f"{1e6 * on_web:.0f}", f"{refit / on_web:,.0f}x cheaper than crowd-kit's refit"],
        ["10,000 simulated labels", f"{1e6 * small:.0f}", ""],
        ["1M simulated labels", f"{1e6 * large:.0f}", f"{large / small:.2f}x the row above"],
    ]

    wide = "200 classes, 1,000 workers, 200,000 labels"
    jobs = {
        "Stream of 1M labels": (stream, 1_000_000),
        "Stream of 10M labels": (stream, 10_000_000),
        f"{wide}: `DawidSkene`": (many_classes, dsw.DawidSkene(n_iter=10)),
        f"{wide}: `OnlineDawidSkene`": (many_classes, dsw.OnlineDawidSkene(n_epochs=2)),
    }
    costs = {name: measure(*job) for name, job in jobs.items()}
    memory = [[name, f"{spent:.1f}", f"{peak:.0f}"] for name, (spent, peak) in costs.items()]

    parts = [
        "## Speed and memory",
        "Twenty rounds of EM, from a frame to labels. Ours is the best of three runs, and "
        "crowd-kit's is one run. Simulated sets have 1,000 workers, five classes and five answers "
        "an item. Command: `python -m benchmarks.speed`.",
        table(
            ["Data", "crowd-kit (ms)", "`DawidSkene` (ms)", "Faster", "`compat` (ms)", "Faster"], em
        ),
        f"One live label: the mean of {N_LIVE:,} calls of `record` on a project in memory.",
        table(["Project", "Microseconds", "Comparison"], live),
        "The whole process's resident memory, sampled every 2 ms. A stream goes through "
        f"`partial_fit` and `predict_proba` in chunks of {CHUNK:,} simulated labels. "
        "The fits with 200 classes run ten rounds and two epochs.",
        table(["Job", "Seconds", "Peak (MB)"], memory),
    ]
    return "\n\n".join(parts)


if __name__ == "__main__":
    print(run())
