"""Simulated comparisons of systems whose true scores are known."""

import numpy as np
import pandas as pd
from scipy.special import expit

import ds_widget as dsw

PAIR = dsw.Pair("a", "b", systems=("system_a", "system_b"))
TRUTH = pd.Series({"ant": 1.2, "bee": 0.4, "cat": -0.4, "dog": -1.2})


def items_of(n=240, systems=TRUTH.index, n_prompts=40):
    rows = [
        (f"Prompt {p}", s, f"Text {p}.{i}") for p in range(n_prompts) for i, s in enumerate(systems)
    ]
    outputs = pd.DataFrame(rows, columns=["q", "by", "text"])
    return dsw.make_pairs(outputs, prompt="q", system="by", output="text", n=n)


def answers_by(worker, items, truth=TRUTH, seed=0):
    gap = truth[items["system_a"]].to_numpy() - truth[items["system_b"]].to_numpy()
    left = np.random.default_rng(seed).random(len(items)) < expit(gap)
    labels = np.where(left, "left", "right")
    return pd.DataFrame({"item_id": items.index, "worker": worker, "label": labels})


def project_of(items, *answers, pair=PAIR):
    project = dsw.Project.in_memory(items=items, classes=pair)
    for each in answers:
        project.record_many(each)
    return project
