"""Regenerates the pictures in docs/images: python -m benchmarks.screenshots"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
from playwright.sync_api import Locator

from benchmarks._common import IMAGES
from ds_widget import demo
from tests.browser.harness import Server, chromium
from tests.browser.lab_page import LabPage

# The demo, a few minutes in. "you" is simulated too.
SCENE = """
import ds_widget as dsw
from ds_widget import demo
from ds_widget.demo.colleagues import Colleague, work_ahead

tickets = demo.tickets()
labels = tickets["model_label"]
policy = dsw.Policy(min_labels=3, max_labels=5, target=0.9)
project = dsw.Project("tickets.dsw", items=tickets["text"], classes=demo.CLASSES, policy=policy)
you = Colleague("you", knows=0.85, seconds=3)
for turn, ticket in enumerate(labels.index[:56]):
    work_ahead(project, labels, up_to=turn + 1)
    if turn % 4:
        label, seconds = you.answer(ticket, labels[ticket])
        project.record(ticket, worker="you", label=label, seconds=seconds)
"""
DASHBOARD = """
board = project.dashboard()
board.selected_worker, board.selected_item = "biased (simulated)", "T-106"
board
"""
# The notebook of reviews, up to its card. The picture ends after the first rows of panels.
_REVIEWS = nbformat.read(Path(__file__).parents[1] / "notebooks" / "reviews.ipynb", as_version=4)
QUESTIONS = "\n".join([cell.source for cell in _REVIEWS.cells if cell.cell_type == "code"][:3])
QUESTIONS += """
board = project.dashboard()
for name in "confusion", "cell", "needs", "item", "confidence", "agreement":
    board.panels[name].layout.display = "none"
board
"""
SHOTS = {
    "card": ('project.annotate("you")', ".dsw-annotator"),
    "dashboard": (DASHBOARD, ".dsw-dashboard"),
    "dashboard-questions": (QUESTIONS, ".dsw-dashboard"),
}


def _save(name: str, subject: Locator) -> None:
    # bqplot lays a chart out again a moment after its size settles, and says nothing.
    picture, last = subject.screenshot(), None
    while picture != last:
        subject.page.wait_for_timeout(2000)
        picture, last = subject.screenshot(), picture
    (IMAGES / f"{name}.png").write_bytes(picture)
    print(IMAGES / f"{name}.png")


def widgets(server: Server) -> None:
    with server.open(SCENE, "pass", viewport=(1300, 2700)) as notebook:
        notebook.run(0)
        for name, (code, selector) in SHOTS.items():
            widget = notebook.run(1, code).locator(selector)
            widget.locator(".dsw-history .dot").first.wait_for()
            _save(name, widget)


def plugin(server: Server) -> None:
    folder = server.root / "support"
    folder.mkdir()
    demo.tickets()["text"].to_csv(folder / "tickets.csv", index_label="id")
    with LabPage.open(server, folder) as lab:
        window = lab.page.locator("#main")
        usual = lab.page.viewport_size
        lab.page.set_viewport_size({**usual, "height": 980})  # so that the whole form shows
        lab.label_these("tickets.csv")
        classes = "\n".join(f"{name}: {text}" for name, text in demo.CLASSES.items())
        lab.screen.get_by_label("Classes", exact=True).fill(classes)
        lab.screen.get_by_text("A team", exact=True).click()
        _save("plugin-setup", window)
        lab.page.set_viewport_size(usual)
        lab.close_tab("tickets.csv")

        subprocess.run([sys.executable, "-c", SCENE], cwd=folder, check=True)
        lab.open_project("tickets.dsw")
        lab.screen.locator(".dsw-history .dot").first.wait_for()
        _save("plugin", window)


def main() -> None:
    groups = {"widgets": widgets, "plugin": plugin}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", choices=groups)
    only = parser.parse_args().only
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        Server(browser, folder, env={"JUPYTERHUB_USER": "you"}) as server,
    ):
        for name in [only] if only else groups:
            groups[name](server)


if __name__ == "__main__":
    main()
