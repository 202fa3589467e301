"""From a key to the next item painted, in JupyterLab."""

import random
import statistics
import sys
import tempfile
from collections.abc import Callable

from playwright.sync_api import expect

from benchmarks._common import ROOT, table
from tests.browser.card_page import CardPage
from tests.browser.harness import Notebook, Server, chromium

KEYS = 60
IMAGES, STRETCH = 2000, 200

SETUP = f"""
import sys
sys.path.append({str(ROOT)!r})
from benchmarks._card_scenes import *
"""
# Times the next key or click, up to the end of the first frame that holds a new, loaded item.
STOPWATCH = """selector => {
    const look = () => {
        const stage = document.querySelector(selector), image = stage.querySelector("img");
        if (image) return image.complete ? image.src : null;
        return /item \\d+/.exec(stage.textContent)?.[0] ?? null;
    };
    window.nextLap = () => {
        const before = look();
        window.lap = new Promise(done => {
            const start = ({ timeStamp }) => {
                const frame = () => {
                    if ([before, null].includes(look())) return requestAnimationFrame(frame);
                    const { port1, port2 } = new MessageChannel();
                    port1.onmessage = () => done(performance.now() - timeStamp);
                    port2.postMessage(null);
                };
                requestAnimationFrame(frame);
            };
            const type = selector === ".dswc-item" ? "keydown" : "click";
            document.addEventListener(type, start, { capture: true, once: true });
        });
    };
    nextLap();
}"""
READ_LAP = "async () => { const time = await lap; nextLap(); return time; }"


def _laps(notebook: Notebook, act: Callable[[int], None], n: int, pause: int) -> list[float]:
    rng, times = random.Random(0), []
    for _ in range(n):
        if pause:
            notebook.page.wait_for_timeout(rng.uniform(pause, 2 * pause))
        act(rng.randrange(5))
        times.append(notebook.page.evaluate(READ_LAP))
    return times


def _card(notebook: Notebook, project: str) -> CardPage:
    card = CardPage.show(notebook, 1, f"project = {project}; project.annotate('ann')")
    notebook.page.wait_for_selector(".bqplot.figure")
    card.painted()
    notebook.page.evaluate(STOPWATCH, ".dswc-item")
    return card


def _keys(card: CardPage, n: int, pause: int) -> list[float]:
    count = "int((project.annotations().worker == 'ann').sum())"
    before = card.notebook.evaluate(count)
    times = _laps(card.notebook, lambda at: card.page.keyboard.press(str(at)), n, pause)
    expect(card.saved).to_have_text("All saved")
    assert card.notebook.evaluate(count) == before + n, "a key was lost"
    return times


def _plain(notebook: Notebook, *, chart: bool) -> list[float]:
    notebook.run(1, f"plain(texts(), chart={chart})")
    page = notebook.page
    page.wait_for_selector(".plain-item :text('item')")
    page.evaluate(STOPWATCH, ".plain-item")
    return _laps(notebook, lambda at: page.locator(".widget-button").nth(at).click(), KEYS, 100)


def _footprint(notebook: Notebook) -> list[object]:
    """Return the widgets, the page's nodes and heap, and the kernel's memory."""
    devtools = notebook.page.context.new_cdp_session(notebook.page)
    devtools.send("HeapProfiler.collectGarbage")
    nodes = devtools.send("Memory.getDOMCounters")["nodes"]
    heap = devtools.send("Runtime.getHeapUsage")["usedSize"]
    widgets, memory = notebook.evaluate("footprint()")
    return [widgets, nodes, round(heap / 1e6), round(memory / 1e6)]


def _images(notebook: Notebook) -> list[list[object]]:
    card, rows = _card(notebook, f"pictures({IMAGES + 1})"), []
    for start in range(0, IMAGES, STRETCH):
        median = statistics.median(_keys(card, STRETCH, 0))
        print(f"images from {start}: {median:.1f} ms", file=sys.stderr)
        if start in (0, IMAGES // 2 - STRETCH, IMAGES - STRETCH):
            rows.append([f"{start + 1:,} to {start + STRETCH:,}", median, *_footprint(notebook)])
    return rows


def run() -> str:
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        Server(browser, folder) as server,
        server.open(SETUP, "") as notebook,
    ):
        notebook.run(0)
        version = browser.version
        times = {"The card, panels live": _keys(_card(notebook, "texts()"), KEYS, 100)}
        notebook.execute("project.close()")
        times["ipywidgets buttons, an Output and the chart"] = _plain(notebook, chart=True)
        times["ipywidgets buttons and an Output, no chart"] = _plain(notebook, chart=False)
        images = _images(notebook)
        large = _card(notebook, "texts(1_000_000, 1000)")
        times["The card, panels live, 1,000 workers and 1M labels"] = _keys(large, KEYS, 100)
    first = statistics.median(next(iter(times.values())))
    rows = [
        [name, median := statistics.median(laps), statistics.quantiles(laps)[-1], median / first]
        for name, laps in times.items()
    ]
    speed = table(["", "Median (ms)", "Upper quartile (ms)", "Median, against the first"], rows)
    titles = ["Images", "Median (ms)", "Widgets", "Page nodes", "Page heap (MB)", "Kernel (MB)"]
    return f"""## The card

From a key or a click to the end of the frame that paints the next item, in JupyterLab and headless
Chromium {version}. Each row is {KEYS} answers, 0.1 to 0.2 s apart, saved to a file that holds 2,000
simulated labels unless it says otherwise. The plain widgets use the same project, and redraw the
reliability lines of the same workers after each answer.

{speed}

{IMAGES:,} JPEG files of 320 by 240 pixels, each answered as soon as it is painted, panels live:

{table(titles, images)}
"""


if __name__ == "__main__":
    print(run())
