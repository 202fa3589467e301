"""Simulated raters, who see an item's true step through their own lean and noise."""

from typing import NamedTuple

import numpy as np
import pandas as pd

import ds_widget as dsw


class Rater(NamedTuple):
    lean: float = 0.0  # in steps, like the noise
    noise: float = 0.5
    guesses: float = 0.0  # the share of blind answers


FAIR, HARSH, LENIENT, GUESSER = Rater(), Rater(-0.9), Rater(0.9), Rater(guesses=1)


class Job:
    """A team's ratings on the steps 1 to `n_steps`. `per_item` of them rate each item."""

    def __init__(self, team, *, n_steps=5, n_items=300, per_item=None, seed=0):
        self._rng = rng = np.random.default_rng(seed)
        self.scale = dsw.Scale(range(1, n_steps + 1))
        self.truth = pd.Series(rng.integers(1, n_steps + 1, n_items))
        turn = rng.random((len(team), n_items)).argsort(axis=0)
        rated = zip(team.items(), turn < (per_item or len(team)), strict=True)
        parts = [self.ratings(name, rater)[chosen] for (name, rater), chosen in rated]
        self.answers = pd.concat(parts).sort_values("item_id", kind="stable", ignore_index=True)

    def ratings(self, worker, rater):
        rng, n, top = self._rng, len(self.truth), self.scale.names[-1]
        seen = np.rint(self.truth + rng.normal(rater.lean, rater.noise, n)).clip(1, top)
        label = np.where(rng.random(n) < rater.guesses, rng.integers(1, top + 1, n), seen)
        return pd.DataFrame({"item_id": range(n), "worker": worker, "label": label.astype(int)})

    def consensus(self, **options):
        return dsw.aggregate(self.answers, classes=self.scale, **options)

    def project(self, rows=slice(None), **options):
        items = {item: f"review {item}" for item in range(len(self.truth))}
        project = dsw.Project.in_memory(items=items, classes=self.scale, **options)
        if len(answers := self.answers.iloc[rows]):
            project.record_many(answers)
        return project

    def steps_off(self, labels):
        return (labels - self.truth).abs().mean()

    def mean(self):
        return self.answers.groupby("item_id")["label"].mean().round()
