"""Simulated projects whose truth is known."""

import numpy as np
import pandas as pd

import ds_widget as dsw


class Job:
    """Simulated workers who are right at `skill`, but all misread a `shared` part of the items."""

    def __init__(self, seed=0, n=600, *, skill=0.85, shared=0.1, k=3, classes=None, policy=None):
        self.rng = rng = np.random.default_rng(seed)
        self.skill, self.k = skill, k
        self.truth = pd.Series(rng.integers(k, size=n))
        self.reading = np.where(rng.random(n) < shared, (self.truth + 1) % k, self.truth)
        self.project = dsw.Project.in_memory(
            items=[f"item {i}" for i in range(n)], classes=classes or list(range(k)), policy=policy
        )

    def answer(self, *workers, items=None):
        items = np.asarray(self.truth.index if items is None else items)
        for worker in workers:
            slips = self.rng.integers(1, self.k, len(items)) * (
                self.rng.random(len(items)) > self.skill
            )
            labels = (self.reading[items] + slips) % self.k
            self.project.record_many(
                pd.DataFrame({"item_id": items, "worker": worker, "label": labels})
            )
        return self

    def audit(self, n=100, *, answered=None, seed=0, only=None):
        sample = self.project.start_audit(n, seed=seed, only=only)
        for item in sample[:answered]:
            self.project.record_audit(item, label=self.truth[item])
        return sample

    def right(self):
        """Whether each exported label is right."""
        labels = self.project.consensus()["label"].dropna()
        return labels == self.truth[labels.index]

    def not_gold(self):
        return self.truth.index.difference(self.project.gold().index)


def team(seed=0, **options):
    return Job(seed, **options).answer("ann", "bob", "cy")


# Each scene runs an audit of a job that nobody has answered yet.


def plain(job):
    job.answer("ann", "bob", "cy").audit()


def half_done(job):
    job.answer("ann", "bob", "cy").audit(answered=40)


def hard_gold_first(job):
    job.answer("ann", "bob", "cy")
    for item in job.project.consensus()["probability"].nsmallest(60).index:
        job.project.set_gold(item, job.truth[item])
    job.audit()


def mistakes_mended_since(job):
    plain(job)
    right = job.right()
    for item in right.index[~right][::2]:
        job.project.set_gold(item, job.truth[item])


def labelling_goes_on(job):
    job.answer("ann").audit()
    job.answer("bob", "cy", "di", items=job.not_gold())


def second_audit_of_more_items(job):
    first, later = np.array_split(job.truth.index.to_numpy(), 2)
    job.answer("ann", "bob", "cy", items=first).audit(60)
    job.answer("di", items=later).audit(60, seed=1)


def second_audit_of_hard_items(job):
    plain(job)
    job.audit(50, seed=1, only=job.project.consensus()["probability"].nsmallest(100).index)


def found_mistakes_removed(job):
    plain(job)
    gold = job.project.gold()
    job.project.remove_items(gold.index[~gold["agrees"]])


def one_person(job):
    job.project.set_policy(dsw.Policy.solo())
    job.answer("ann").audit()


def models_alone(job):
    job.answer("small", "large")
    job.project.mark_as_model("small")
    job.project.mark_as_model("large")
    job.audit()


SCENES = [
    plain,
    half_done,
    hard_gold_first,
    mistakes_mended_since,
    labelling_goes_on,
    second_audit_of_more_items,
    second_audit_of_hard_items,
    found_mistakes_removed,
    one_person,
    models_alone,
]
