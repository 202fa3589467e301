"""From a search or a filter to its rows painted, in JupyterLab."""

import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial

from benchmarks._common import ROOT, table
from benchmarks._table_scene import N_ANSWERS, N_ITEMS, N_WORDS, N_WORKERS
from tests.browser.harness import Server, chromium
from tests.browser.table_page import TablePage

SETUP = f"""
import sys
sys.path.append({str(ROOT)!r})
from benchmarks._table_scene import tickets
project = tickets()
"""
SEARCHES = ["a", "kelo", "NUCA", "bamira", "ke lo mi", '"to ba"', "99999", "nothing"]
# Times the next input, up to the end of the first frame that holds other rows or another count.
STOPWATCH = """root => {
    const look = () => [...root.querySelectorAll(".dswb-open, .dswb-place, mark")]
        .map(part => part.textContent).join();
    const before = look();
    window.lap = new Promise(done => {
        const start = ({ timeStamp }) => {
            const frame = () => {
                if (look() === before) return requestAnimationFrame(frame);
                const { port1, port2 } = new MessageChannel();
                port1.onmessage = () => done(performance.now() - timeStamp);
                port2.postMessage(null);
            };
            requestAnimationFrame(frame);
        };
        root.addEventListener("input", start, { capture: true, once: true });
    });
}"""


def _lap(shown: TablePage, act: Callable[[], object]) -> float:
    shown.root.evaluate(STOPWATCH)
    act()
    return shown.page.evaluate("lap")


def _times(shown: TablePage) -> dict[str, list[float]]:
    """Each control goes through some values, none of them twice, and is then cleared."""

    def menu(name: str, *options: str) -> list[float]:
        laps = [_lap(shown, partial(shown.choose, name, option)) for option in options]
        first = shown.root.get_by_role("combobox", name=name, exact=True).select_option
        return [*laps, _lap(shown, partial(first, index=0))]

    def field(name: str, *texts: str) -> list[float]:
        fill = shown.root.get_by_label(name, exact=True).fill
        return [_lap(shown, partial(fill, text)) for text in (*texts, "")]

    shown.click("More filters")
    return {
        "Search": field("Search", *SEARCHES),
        "Filter by class": menu("Class", "0", "1", "2", "3"),
        "Filter by status": menu("Status", "done", "unlabelled", "contested"),
        "Filter by worker": menu("Worker", "w1", "w20", "w299"),
        "Filter by disagreement": menu("Disagreement", "workers disagree", "workers agree"),
        "Filter by a column of three values": menu("language", "de", "en", "fr"),
        "Filter by a column of numbers": field("age from", "10", "500", "990"),
        "Filter by words in a column": field("text contains", "kelo", "bamira", "tovi"),
        "Sort": menu("Sort by", "By Probability", "By Consensus", "By age", "By Disagreement"),
    }


def run() -> str:
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        Server(browser, folder) as server,
        server.open(SETUP, "project.browse('lead')") as notebook,
    ):
        notebook.run(0)
        start = time.perf_counter()
        shown = TablePage.show(notebook, 1)
        opening, times = time.perf_counter() - start, _times(shown)
        version = browser.version
    rows = [
        [name, len(laps), round(statistics.median(laps)), round(max(laps))]
        for name, laps in times.items()
    ]
    return f"""## The table of items

From a change in a control of `browse()` to the end of the frame that paints the new rows, in
JupyterLab and headless Chromium {version}. The project has {N_ITEMS:,} made-up texts of {N_WORDS}
words with accents, and {N_ANSWERS:,} answers by {N_WORKERS} simulated workers. The changes start
as soon as the table shows, which took {opening:.1f} s with the model's first fit.

{table(["", "Changes", "Median (ms)", "Slowest (ms)"], rows)}
"""


if __name__ == "__main__":
    print(run())
