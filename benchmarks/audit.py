"""How often an audit's interval holds the real accuracy, and how wide it is."""

import warnings

import numpy as np
import pandas as pd
from scipy.stats import binomtest

import ds_widget as dsw
from benchmarks._common import crowd_sets, table
from tests.work.audit.jobs import SCENES, Job

REAL_RUNS, SIMULATED_RUNS = 10, 20
MOST_ITEMS, LEAST_ITEMS, HARD_GOLD = 1500, 300, 30
CROWDS = (0.85, 0.0), (0.9, 0.05), (0.8, 0.1), (0.95, 0.2)  # skill, and the share misread by all


def stated_off(project: dsw.Project, truth: pd.Series) -> float:
    """Return the gap between the mean probability and the accuracy of what is not gold."""
    rest = project.consensus().query("status != 'gold'")
    return abs(rest["probability"].mean() - (rest["label"] == truth[rest.index]).mean())


def scores(project: dsw.Project, truth: pd.Series) -> list[float]:
    """Return coverage, width, the width of Wilson's interval, and the probabilities' gap."""
    labels, quality = project.consensus()["label"], project.quality()
    low, high = quality["accuracy_low"], quality["accuracy_high"]
    agrees = project.gold().query("source == 'audit'")["agrees"]
    plain = binomtest(int(agrees.sum()), len(agrees)).proportion_ci(method="wilson")
    covers = low <= (labels == truth[labels.index]).mean() <= high
    return [covers, high - low, plain.high - plain.low, stated_off(project, truth)]


def real_set(answers: pd.DataFrame, truth: pd.Series) -> list[float]:
    def load(gold: pd.Series) -> dsw.Project:
        items = {item: str(item) for item in truth.index}
        project = dsw.Project.in_memory(items=items, classes=sorted(answers["label"].unique()))
        project.record_many(answers)
        for item in gold.index:
            project.set_gold(item, gold[item])
        return project

    hard = truth[load(truth.iloc[:0]).consensus()["probability"].nsmallest(HARD_GOLD).index]
    runs, before = [], stated_off(load(hard), truth)
    for seed in range(REAL_RUNS):
        project = load(hard)
        for item in project.start_audit(seed=1000 + seed):
            project.record_audit(item, label=truth[item])
        runs.append([*scores(project, truth), before])
    return (100 * np.mean(runs, axis=0)).tolist()


def real_rows() -> list[list[object]]:
    rows = {}
    for name, (answers, truth) in crowd_sets().items():
        truth = truth[truth.index.isin(answers["item_id"])]
        if len(truth) >= LEAST_ITEMS:
            truth = truth.sample(min(len(truth), MOST_ITEMS), random_state=1)
            rows[name] = real_set(answers[answers["item_id"].isin(truth.index)], truth)
    rows["Mean"] = np.mean(list(rows.values()), axis=0).tolist()
    return [[name, *figures] for name, figures in rows.items()]


def simulated_rows() -> list[list[object]]:
    rows: list[list[object]] = []
    for scene in SCENES:
        runs = []
        for seed in range(SIMULATED_RUNS):
            skill, shared = CROWDS[seed % len(CROWDS)]
            scene(job := Job(100 + seed, 1000, skill=skill, shared=shared))
            runs.append(scores(job.project, job.truth))
        name = scene.__name__.replace("_", " ").capitalize()
        rows.append([name, *(100 * np.mean(runs, axis=0)).tolist()])
    return rows


def run() -> str:
    warnings.simplefilter("ignore", dsw.Notice)
    header = ["Covers", "Width", "Wilson's width", "Probabilities off"]
    real = (
        f"A real crowd set is cut to {MOST_ITEMS:,} items with truth. Its {HARD_GOLD} least sure "
        f"items get gold, and the truth then answers an audit of 100, in {REAL_RUNS} draws. "
        "*Covers* is how often the 95% interval holds the accuracy of the exported labels, in "
        "percent. The other figures are in points. Wilson's is the plain interval on the same "
        "sample. *Probabilities off* is the gap between the mean probability and the accuracy, on "
        "the items that are not gold. The priors were chosen with these sets in view."
    )
    simulated = (
        f"Each scene has {SIMULATED_RUNS} runs on 1,000 items and three classes. The simulated "
        "workers are right on 80 to 95% of the items, apart from 0 to 20% that they all misread, "
        "which the model cannot see. With so few runs, a true 95% shows as anything from 85%. "
        "`tests/work/audit/jobs.py` defines the scenes."
    )
    return "\n\n".join(
        [
            "## The audit",
            real,
            table(["Set", *header, "The same before the audit"], real_rows()),
            simulated,
            table(["Scene", *header], simulated_rows()),
        ]
    )


if __name__ == "__main__":
    print(run())
