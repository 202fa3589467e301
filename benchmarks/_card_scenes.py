"""What the card's benchmark runs inside the kernel."""

import gc
import tempfile
from pathlib import Path

import bqplot
import ipywidgets
import numpy as np
import psutil
from PIL import Image

import ds_widget as dsw
from benchmarks._common import simulated
from ds_widget._views.dashboard.queries import DashboardQueries

CLASSES = list(range(5))


def texts(n_labels: int = 2000, n_workers: int = 5) -> dsw.Project:
    """Return a project with simulated answers, in which most items want one more."""
    items = [f"item {i}: a sentence of about the usual length." for i in range(n_labels // 5)]
    path = Path(tempfile.mkdtemp(dir=".")) / "project.db"
    project = dsw.Project(path, items=items, classes=CLASSES, policy=dsw.Policy(min_labels=6))
    project.record_many(simulated(n_labels, n_workers))
    return project


def pictures(n: int) -> dsw.Project:
    folder, rng = Path(tempfile.mkdtemp(dir=".")), np.random.default_rng(0)
    for i in range(n):
        blocks = Image.fromarray(rng.integers(256, size=(12, 16, 3), dtype=np.uint8))
        blocks.resize((320, 240)).save(folder / f"{i}.jpg")
    items = [folder / f"{i}.jpg" for i in range(n)]
    project = dsw.Project(folder / "project.db", items=items, classes=CLASSES)
    project.record_many(simulated(2000, 5))
    project.set_policy(dsw.Policy(min_labels=6))
    return project


def plain(project: dsw.Project, *, chart: bool) -> ipywidgets.Widget:
    """Return the usual hand-made labelling tool. The next item goes out before the chart."""
    contents, output = project.items()["content"], ipywidgets.Output(_dom_classes=["plain-item"])
    scales = {"x": bqplot.LinearScale(), "y": bqplot.LinearScale()}
    lines = {
        worker: bqplot.Lines(scales=scales) for worker in ["ann", *project.live.workers().index]
    }
    axes = [bqplot.Axis(scale=scales["x"]), bqplot.Axis(scale=scales["y"], orientation="vertical")]
    current = None

    def advance(label: int | None) -> None:
        nonlocal current
        if label is not None:
            project.record(current, worker="ann", label=label)
        [current] = project.suggest(1, worker="ann")["item_id"]
        with output:
            output.clear_output(wait=True)
            print(contents[current], flush=True)
        if chart and label is not None:
            for worker, past in (
                DashboardQueries(project._session).history(list(lines)).groupby("worker")
            ):
                with lines[worker].hold_sync():
                    lines[worker].x = past["step"].to_numpy(float)
                    lines[worker].y = past["accuracy"].to_numpy()

    buttons = [ipywidgets.Button(description=str(label)) for label in CLASSES]
    for label, button in zip(CLASSES, buttons, strict=True):
        button.on_click(lambda _, label=label: advance(label))
    advance(None)
    parts = [ipywidgets.VBox([output, ipywidgets.HBox(buttons)])]
    if chart:
        size = {"width": "500px", "height": "240px"}
        parts.append(bqplot.Figure(marks=list(lines.values()), axes=axes, layout=size))
    return ipywidgets.HBox(parts)


def footprint() -> tuple[int, int]:
    """Return the number of open widgets, and the kernel's memory in bytes."""
    gc.collect()
    return len(ipywidgets.widgets.widget._instances), psutil.Process().memory_info().rss
