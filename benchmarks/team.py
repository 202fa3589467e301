"""How quickly a team's labels are saved, and how quickly a large project opens."""

import multiprocessing
import random
import resource
import sqlite3
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from itertools import repeat
from pathlib import Path
from threading import Barrier

import numpy as np
import psycopg

import ds_widget as dsw
from benchmarks._common import simulated, table
from ds_widget._state.store import Entry, open_log
from ds_widget._state.store.log import columns_of, in_chunks
from ds_widget._views.card.controller import AHEAD
from ds_widget._work.labelling.backend import LabellingBackend
from tests.postgres import find_binaries, running

WORKERS, SECONDS = 20, 60
SIZES = 100_000, 1_000_000
CLASSES = list(range(5))

# Children start with the imports done, and with none of this process's memory.
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["ds_widget._jupyter.annotator", "tests.postgres"])


def _fill(location: str, n_labels: int) -> None:
    """Make a project as cards would have: an event for each label, each with its seconds."""
    answers = simulated(n_labels)
    items = [f"Ticket {i}: the app crashes when I open my invoice" for i in range(n_labels // 5)]
    dsw.Project(location, items=items, classes=CLASSES).close()
    rows = zip(*(answers[name].tolist() for name in ("item_id", "worker", "label")), strict=True)
    with closing(open_log(location, create=False)) as log, log.writing():
        first, now = len(items) + 2, time.time()
        entries = [
            Entry(seq, now + seq, "label", *row, {"seconds": 1 + seq % 4000 / 1000})
            for seq, row in enumerate(rows, first)
        ]
        for chunk in in_chunks(columns_of(entries)):
            log.append(chunk)
    if "://" in location:
        with _connect(location) as db:
            db.execute("VACUUM ANALYZE")  # or autovacuum does it during the measurement


def _connect(location: str) -> sqlite3.Connection | psycopg.Connection:
    if "://" in location:
        return psycopg.connect(location.partition("?")[0], autocommit=True)
    return sqlite3.connect(f"{location}.bare", timeout=10, isolation_level=None)


def _sleep_until(moment: float) -> float:
    time.sleep(max(0, moment - time.time()))
    return time.perf_counter()


def _work(location: str, number: int, ready: Barrier) -> list[tuple[float, float]]:
    """Label once a second. Return the seconds of each save, and of a bare commit beside it."""
    rng, worker, times = random.Random(number), f"new{number}", []
    with dsw.Project(location) as project, closing(_connect(location)) as bare:
        backend, ids = LabellingBackend(project._session, worker), project.items().index.tolist()
        project._session.watcher.watch(lambda: None)
        item = ids[backend.queue(None, AHEAD).keys[0]]
        ready.wait(120)
        start, phase = time.time(), rng.random()
        for second in range(SECONDS):
            began = _sleep_until(start + second + phase + rng.uniform(0, 0.2))
            project.record(item, worker=worker, label=rng.choice(CLASSES), seconds=1.0)
            saved = time.perf_counter()
            bare.execute("INSERT INTO bare VALUES (1)")
            times.append((saved - began, time.perf_counter() - saved))
            item = ids[backend.queue(None, AHEAD).keys[0]]
    return times


def _saving(location: str) -> list[float]:
    """Return the median and the 99th percentile in milliseconds: ours, then the bare commit's."""
    _fill(location, 10_000)
    with dsw.Project(location) as project:  # or the open items would run out
        project.set_policy(dsw.Policy(min_labels=7, max_labels=7))
    with closing(_connect(location)) as bare:
        bare.execute("CREATE TABLE bare (n integer)")
    with _CONTEXT.Manager() as manager, ProcessPoolExecutor(WORKERS, _CONTEXT) as pool:
        ready = manager.Barrier(WORKERS)
        results = pool.map(_work, repeat(location), range(WORKERS), repeat(ready))
        times = np.concatenate(list(results))
    with dsw.Project(location) as project:
        assert len(project.annotations()) == 10_000 + WORKERS * SECONDS
    return (1000 * np.percentile(times, [50, 99], axis=0)).T.ravel().tolist()


def _open_card(location: str) -> tuple[float, float]:
    began = time.perf_counter()
    with dsw.Project(location) as project:
        project.annotate("ann")
        assert LabellingBackend(project._session, "ann").queue(None, AHEAD).keys
        seconds = time.perf_counter() - began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024)


def _opening(locations: list[str]) -> list[float]:
    """Return the seconds at both sizes, their ratio, and the larger one's gigabytes."""
    results = []
    for location, size in zip(locations, SIZES, strict=True):
        _fill(location, size)
        with ProcessPoolExecutor(1, _CONTEXT) as pool:
            results.append(pool.submit(_open_card, location).result())
    (small, _), (large, memory) = results
    return [small, large, large / small, memory]


def run() -> str:
    binaries = find_binaries()
    if binaries is None:
        raise SystemExit("This benchmark needs PostgreSQL: on Debian, apt-get install postgresql")
    with tempfile.TemporaryDirectory() as folder, running(binaries) as server:
        places = {
            "File": [str(Path(folder, f"{n}.db")) for n in range(3)],
            "PostgreSQL": [server.new_project() for _ in range(3)],
        }
        saving = [[name, *_saving(places[name][0])] for name in places]
        opening = [[name, *_opening(places[name][1:])] for name in places]
    small, large = (f"{size:,} labels, s" for size in SIZES)
    return f"""## Teams

{WORKERS} simulated workers, a process each, save one label a second for {SECONDS} s to a project
that has 10,000. Like a card, each also claims its next item and polls for the others' labels. A
save is a whole `record`: catching up, the commit and the live model. Beside it is a bare one-row
commit by the same processes. PostgreSQL runs on the same machine.

{table(["Store", "Save, median ms", "Save, p99 ms", "Bare, median ms", "Bare, p99 ms"], saving)}

The time from `Project(path)` until the card and its panels are built and the first item is served,
in a fresh process with its imports done. Every label is an event of its own, five to an item.
PostgreSQL has vacuumed them.

{table(["Store", small, large, "Ratio", "Peak memory, GB"], opening)}
"""


if __name__ == "__main__":
    print(run())
