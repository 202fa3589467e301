"""Simulated and real people who tag items, and the score of their consensus."""

from typing import NamedTuple

import numpy as np
import pandas as pd

import ds_widget as dsw


class Habit(NamedTuple):
    recall: float
    false: float  # false ticks, for each tag that is present


CAREFUL, FORGETFUL, EAGER = Habit(0.9, 0.08), Habit(0.5, 0.04), Habit(0.92, 0.6)


class Job:
    """Items whose tags run from common to rare, and the answers of some workers on all of them."""

    def __init__(self, habits, *, n_items=300, n_tags=8, seed=0):
        self.rng = np.random.default_rng(seed)
        self.names = [f"t{n}" for n in range(n_tags)]
        self.tags = dsw.Tags(self.names)
        self.shares = 0.4 / np.arange(1, n_tags + 1) ** 1.3
        self.holds = self.rng.random((n_items, n_tags)) < self.shares
        self.truth = self.labels(self.holds)
        self.given = {worker: self.answers(habit) for worker, habit in habits.items()}

    def answers(self, habit):
        false = habit.false * (0.7 * self.shares + 0.3 * self.shares.mean())
        return self.labels(
            self.rng.random(self.holds.shape) < np.where(self.holds, habit.recall, false)
        )

    def labels(self, holds):
        return pd.Series([tuple(np.array(self.names)[row].tolist()) for row in holds])

    def frame(self):
        wide = pd.DataFrame(self.given).rename_axis(index="item_id", columns="worker")
        return wide.stack().dropna().rename("label").reset_index()

    def consensus(self, **options):
        return dsw.aggregate(self.frame(), classes=self.tags, **options)

    def project(self, **options):
        items = [f"Item {n}" for n in self.truth.index]
        project = dsw.Project.in_memory(items=items, classes=self.tags, **options)
        if self.given:
            project.record_many(self.frame())
        return project

    def f1(self, labels):
        return f1(labels, self.truth)


def f1(labels, truth):
    pairs = [(set(labels[item]), set(true)) for item, true in truth.items()]
    return 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)


def real_crowd(folder):
    """Return the answers, the truth and the tags, from files with a row for each chosen tag."""

    def sets(name, by):
        chosen = pd.read_csv(folder / f"{name}.csv").groupby(by)[name]
        return chosen.apply(lambda tags: set(tags.dropna().astype(int)))

    answers, truth = sets("label", ["item", "worker"]), sets("truth", "item")
    return answers.reset_index(), truth, dsw.Tags(set().union(*answers, *truth))
