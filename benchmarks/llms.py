"""`label_with` against a slow function, and how often `compare_models` gives each verdict."""

import asyncio
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import ds_widget as dsw
from benchmarks._common import seconds, table

CALLS, DELAY, CONCURRENCY = 2000, 0.5, 32
RUNS, PEOPLE, CLASSES = 200, 0.9, 4


def plain(text: str) -> str:
    time.sleep(DELAY)
    return "a"


async def awaited(text: str) -> str:
    await asyncio.sleep(DELAY)
    return "a"


def timed(function: object) -> list[object]:
    with tempfile.TemporaryDirectory() as folder:
        items = [f"item {n}" for n in range(CALLS)]
        with dsw.Project(Path(folder) / "p.db", items=items, classes=["a", "b"]) as project:
            took = seconds(
                lambda: project.label_with(function, worker="m", concurrency=CONCURRENCY)
            )
            assert len(project.annotations()) == CALLS
    return [took, took / (CALLS * DELAY / CONCURRENCY)]


def verdicts(n_items: int) -> list[list[object]]:
    """Return a row for each simulated model, beside two simulated people."""
    rng, found = np.random.default_rng(n_items), []
    skills = {"a": PEOPLE, "b": PEOPLE} | {f"{s:.0%}": s for s in (0.8, 0.85, 0.9, 0.95)}
    for _ in range(RUNS):
        truth = rng.integers(CLASSES, size=n_items)
        project = dsw.Project.in_memory(items=list(range(n_items)), classes=range(CLASSES))
        for name, skill in skills.items():
            slip = rng.integers(1, CLASSES, n_items) * (rng.random(n_items) > skill)
            given = {"item_id": range(n_items), "worker": name, "label": (truth + slip) % CLASSES}
            project.record_many(pd.DataFrame(given))
            if "%" in name:
                project.mark_as_model(name)
        found.append(project.compare_models()["verdict"])
    names = "as good as a person", "worse", "too early to say"
    rows = pd.concat(found, axis=1).iterrows()
    return [[n_items, name, *(f"{(row == v).mean():.1%}" for v in names)] for name, row in rows]


def main() -> None:
    print("## Calling and judging models\n")
    print(f"{CALLS:,} calls of {DELAY} s at a concurrency of {CONCURRENCY}, saved to a file:\n")
    rows = [["Plain", *timed(plain)], ["Async", *timed(awaited)]]
    print(table(["Function", "Seconds", "Times the ideal"], rows))
    print(
        f"\nVerdicts in {RUNS} runs, beside two simulated people who are right {PEOPLE:.0%} of the "
        f"time, on {CLASSES} classes:\n"
    )
    header = ["Items", "The model's accuracy", "As good", "Worse", "Too early"]
    print(table(header, [*verdicts(50), *verdicts(200)]))


if __name__ == "__main__":
    main()
