"""From a double click on a project to its first item, beside the start of a new notebook."""

import statistics
import tempfile
from pathlib import Path

import ds_widget as dsw
from benchmarks._common import simulated, table
from tests.browser.harness import Server, chromium, until
from tests.browser.lab_page import LabPage

RUNS, ITEMS, LABELS = 7, 3000, 5000
NOTEBOOK = """async () => {
    const start = performance.now();
    const panel = await jupyterapp.commands.execute("notebook:create-new", {kernelName: "python3"});
    await panel.sessionContext.ready;
    const { kernel } = panel.sessionContext.session;
    const reply = await kernel.requestExecute({ code: "import ds_widget" }).done;
    const time = performance.now() - start;
    if (reply.content.status !== "ok") throw new Error(reply.content.evalue);
    await panel.sessionContext.shutdown();
    panel.dispose();
    return time / 1000;
}"""
# Times the next double click, up to the frame that holds an item.
STOPWATCH = """() => {
    window.lap = new Promise(done => {
        const start = ({ timeStamp }) => {
            const frame = () => {
                const item = document.querySelector(".dsw-lab .dswc-item");
                if (item?.textContent.startsWith("item")) done(performance.now() - timeStamp);
                else requestAnimationFrame(frame);
            };
            frame();
        };
        document.addEventListener("dblclick", start, { capture: true, once: true });
    });
}"""


def _make(path: Path) -> None:
    items = [f"item {n}" for n in range(ITEMS)]
    with dsw.Project(path, items=items, classes=range(5)) as project:
        project.import_annotations(simulated(LABELS, n_workers=5))


def _double_click(lab: LabPage) -> tuple[float, float]:
    """Return the seconds to the first item, and the kernel's megabytes once the charts are up."""
    lab.page.evaluate(STOPWATCH)
    lab.file("p.dsw").dblclick()
    seconds = lab.page.evaluate("lap") / 1000
    lab.screen.locator(".bqplot").first.wait_for()
    megabytes = lab.kernel_process().memory_info().rss / 1e6
    lab.close_tab("p.dsw")
    until(lambda: not lab.kernels(), "the kernel's end")
    return seconds, megabytes


def run() -> str:
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        Server(browser, folder, env={"JUPYTERHUB_USER": "ann"}) as server,
    ):
        (server.root / "work").mkdir()
        _make(server.root / "work" / "p.dsw")
        with LabPage.open(server, server.root / "work") as lab:
            runs = [(lab.page.evaluate(NOTEBOOK), *_double_click(lab)) for _ in range(RUNS)]
    notebook, tab, memory = map(statistics.median, zip(*runs, strict=True))
    rows = [
        ["The first of a page", runs[0][0], runs[0][1], runs[0][1] / runs[0][0]],
        [f"Median of {RUNS}", notebook, tab, tab / notebook],
    ]
    return f"""## The plugin

From a double click on a project with {ITEMS:,} texts and {LABELS:,} simulated labels to the
frame that holds its first item. Beside it, from the command for a new notebook until its kernel has
run `import ds_widget`. The two take turns in one page of JupyterLab, and the notebook goes first.
The aim is a ratio of at most 1.5. A tab's kernel holds {memory:.0f} MB.

{table(["", "New notebook (s)", "Double click (s)", "Ratio"], rows)}
"""


if __name__ == "__main__":
    print(run())
