"""Simulated teams for the model's tests."""

import numpy as np
import pandas as pd

from ds_widget._aggregate.auto import fit_auto
from ds_widget._model import evidence
from ds_widget._model.answers import NONE, Answers
from ds_widget._model.space import LabelSpace
from ds_widget._model.team import Team as Declared


class Team:
    """Items with a known truth, and a table of answers that is built a worker at a time."""

    def __init__(self, seed, n_items, shares):
        self.rng, self.n_classes = np.random.default_rng(seed), len(shares)
        self.truth = self.rng.choice(len(shares), n_items, p=np.divide(shares, sum(shares)))

    def column(self, accuracy):
        size = len(self.truth)
        slip = (self.rng.random(size) > accuracy) * self.rng.integers(1, self.n_classes, size)
        return (self.truth + slip) % self.n_classes

    def copy(self, source, share, accuracy):
        return np.where(self.rng.random(len(source)) < share, source, self.column(accuracy))

    def spread(self, accuracies, per_item):
        """Return a column for each worker, with `per_item` of them answering each item."""
        turn = self.rng.random((len(accuracies), len(self.truth))).argsort(axis=0)
        return list(np.where(turn < per_item, [self.column(a) for a in accuracies], NONE))

    def people(self, overlap=0.2):
        """Four 90% workers: one on each item, and a second on some."""
        return self.spread([0.9] * 4, 1 + (self.rng.random(len(self.truth)) < overlap))

    def answers(self, columns):
        return from_table(np.transpose(columns), self.n_classes)

    def gold(self, items):
        gold = np.full(len(self.truth), NONE)
        gold[items] = self.truth[items]
        return gold

    def right(self, probabilities):
        return probabilities.argmax(axis=1) == self.truth


def from_table(table, n_classes):
    """Turn a table (items, workers), with NONE for no answer, into answers."""
    table = np.asarray(table)
    item, worker = np.nonzero(table != NONE)
    return Answers(item, worker, table[item, worker], *table.shape, n_classes)


def evidence_of(answers, gold=None, group=None, models=(), **more):
    gold = np.full(answers.n_items, NONE) if gold is None else np.asarray(gold)
    workers = np.arange(answers.n_workers)
    team = Declared(workers if group is None else np.asarray(group), np.isin(workers, models))
    return evidence.Evidence(LabelSpace(answers.n_classes), answers, gold, team, **more)


def fit(answers, *declared, **more):
    names = map(pd.RangeIndex, (answers.n_items, answers.n_workers, answers.n_classes))
    return fit_auto(evidence_of(answers, *declared, **more), tuple(names))
