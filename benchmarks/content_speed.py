"""How long learning from content takes, and what it does to the keys meanwhile."""

import multiprocessing
import resource
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor

from benchmarks._common import seconds, table
from benchmarks._content_scene import ANSWERS, reviews
from benchmarks.card import KEYS, SETUP, _card, _keys
from tests.browser.harness import Server, chromium

SIZES = 5000, 100_000


def _fits(n: int) -> list[object]:
    with tempfile.TemporaryDirectory() as folder, reviews(n, folder) as project:
        plain = seconds(project.consensus)
        project.learn_from_content()
        first = seconds(project.consensus)
        project.record(0, worker="ann", label=0)
        began = time.process_time()
        again = seconds(project.consensus)
        busy = time.process_time() - began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024  # Linux counts in KiB
    return [f"{n:,}", plain, first, again, busy, round(peak / 1e6)]


def _key_rows() -> list[list[object]]:
    scenes = {"Without content": "{}", "With content, refitting without a rest": "refitting({})"}
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        Server(browser, folder) as server,
        server.open(SETUP + "from benchmarks._content_scene import *", "") as notebook,
    ):
        notebook.run(0)
        times = {}
        for name, scene in scenes.items():
            times[name] = _keys(_card(notebook, scene.format(f"reviews({SIZES[0]})")), KEYS, 100)
            notebook.execute("project.close()")
    first = statistics.median(next(iter(times.values())))
    return [
        [name, median := statistics.median(laps), statistics.quantiles(laps)[-1], median / first]
        for name, laps in times.items()
    ]


def run() -> str:
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool:
        fits = list(pool.map(_fits, SIZES))
    titles = ["Without content (s)", "First fit (s)", "Refit (s)", "Its processor time (s)"]
    return f"""## The cost of content

`consensus()` of a project in which each text is two real reviews, about 240 characters, and has
{ANSWERS} simulated answers on five classes. The first fit also counts the n-grams. A refit follows
one more answer, and includes the panel's curve. The memory is the peak of the whole process.

{table(["Texts", *titles, "Memory (MB)"], fits)}

From a key to the next item painted, as for [the card](#the-card), with {SIZES[0]:,} such texts and
the panels live. In real use the fits rest between them.

{table(["", "Median (ms)", "Upper quartile (ms)", "Median, against the first"], _key_rows())}
"""


if __name__ == "__main__":
    print(run())
