"""Simulated projects for the panels, and ways to read and click a panel without a browser."""

import json
import threading
import time

import ipywidgets
import numpy as np
import pandas as pd

import ds_widget as dsw
from ds_widget._jupyter.panels.markup import MarkupWidget

CLASSES = ["cat", "dog", "eel"]
SKILL = {"ann": 0.95, "bob": 0.85, "cy": 0.7, "rand": 0.0}
QUESTIONS = {
    "topic": CLASSES,
    "stars": dsw.Scale([1, 2, 3, 4, 5]),
    "mentions": dsw.Tags(["price", "noise", "waiting"]),
}


def answers(skill=SKILL, classes=CLASSES, n_items=90, seed=0):
    """Every worker's answer on every item. Item i is of class i modulo their number."""
    rng = np.random.default_rng(seed)
    k = len(classes)
    rows = [
        (item, worker, classes[item % k if rng.random() < knows else rng.integers(k)])
        for item in range(n_items)
        for worker, knows in skill.items()
    ]
    return pd.DataFrame(rows, columns=["item_id", "worker", "label"])


def project_of(frame, classes=CLASSES, n_items=100, **options):
    items = {item: f"text of {item}" for item in range(n_items)}
    project = dsw.Project.in_memory(items=items, classes=classes, **options)
    project.record_many(frame)
    return project


def reviewed():
    """Return a project of `QUESTIONS`. One worker is harsh; one guesses topics and misses tags."""
    rng, rows = np.random.default_rng(0), []
    for item in range(60):
        tags = [tag for tag in QUESTIONS["mentions"].names if rng.random() < 0.35]
        for worker in ("ann", "bob", "harsh", "hasty"):
            hasty = worker == "hasty"
            stars = 1 + item % 5 - (worker == "harsh") + rng.normal(0, 0.4)
            labels = {
                "topic": CLASSES[(item // 3 if hasty else item + (rng.random() < 0.05)) % 3],
                "stars": int(np.clip(round(stars), 1, 5)),
                "mentions": [tag for tag in tags if rng.random() < (0.5 if hasty else 0.95)],
            }
            rows += [(item, worker, *answer) for answer in labels.items()]
    project = dsw.Project.in_memory(items=[f"text of {n}" for n in range(70)], questions=QUESTIONS)
    project.record_many(pd.DataFrame(rows, columns=["item_id", "worker", "question", "label"]))
    return project


def markups(widget):
    if isinstance(widget, MarkupWidget):
        yield widget
    for child in widget.children if isinstance(widget, ipywidgets.Box) else ():
        yield from markups(child)


def content(markup):
    covered = [] if markup.cover else [*markup.main, *markup.foot]
    return [*markup.head, *markup.problem, *markup.top, *covered, *markup.cover]


def nodes(trees):
    for tree in trees:
        yield tree
        if not isinstance(tree, str):
            yield from nodes(tree[2])


def text(widget):
    every = [node for markup in markups(widget) for node in nodes(content(markup))]
    return " ".join(node for node in every if isinstance(node, str))


def on_screen(group):
    """Return the names of a dashboard's or an annotator's panels that are in its layout."""
    placed = [part for child in group.children for part in (child, *getattr(child, "children", ()))]
    return [name for name, panel in group.panels.items() if panel in placed]


def picks(widget):
    """Return the action and arguments of each button, with the markup that holds it."""
    return [
        (tuple(json.loads(node[1]["data-pick"])), markup)
        for markup in markups(widget)
        for node in nodes(content(markup))
        if not isinstance(node, str) and "data-pick" in node[1]
    ]


def click(widget, *pick):
    """Send what the browser sends for a click on a button, which must be there."""
    markup = dict(picks(widget))[pick]
    markup._handle_custom_msg({"view": "v", "pick": json.dumps(pick)}, [])


def report_shown(panel, shown):
    next(markups(panel))._handle_custom_msg({"view": "v", "shown": shown}, [])


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def our_threads():
    return {thread for thread in threading.enumerate() if thread.name.startswith("ds-widget")}
