"""Puts the classifier beside the answers: a label for every item, and the answers to doubt."""

from typing import NamedTuple

import numpy as np
from scipy import special

from ds_widget._model.answers import NONE, Codes, Floats
from ds_widget._model.arrays import add_rows, one_hot
from ds_widget._model.content.answer_odds import answer_worth
from ds_widget._model.live import LiveModel
from ds_widget._model.tuning import TUNING


class Mistakes(NamedTuple):
    """People's answers that are in doubt, in no order. Each array is (answers,)."""

    item: Codes
    worker: Codes
    label: Codes
    suggested: Codes
    score: Floats  # the probability that the answer is wrong


def beliefs(model: LiveModel) -> Floats:
    """Return each item's class probabilities, from its content and whatever answers it has.

    They are the consensus, but for unlabelled items and those of a person who works alone.
    That person is taken to be careful, until an audit knows better.
    """
    probabilities, learnt = model.probabilities().copy(), model.content
    if learnt is None:
        return probabilities
    free, by_content = model.gold == NONE, learnt.of_items(len(probabilities))
    unlabelled = free & (model.n_labels == 0)
    probabilities[unlabelled] = by_content[unlabelled]
    if learnt.alone and learnt.tells:
        item, worker, label = _peoples_answers(model)
        scores, k = np.log(by_content + 1e-300), model.space.n_classes
        rated = model.reliability().accuracy[worker]
        slips = TUNING.slips
        if model.correction and np.isfinite(rated).any():
            slips = max(1 - float(np.nanmean(rated)), slips / 4)
        add_rows(scores, item, answer_worth(learnt.shares, slips) * one_hot(label, k))
        theirs = free & (model.votes.n_people == 1)
        probabilities[theirs] = special.softmax(scores[theirs], axis=1)
    return probabilities


def likely_mistakes(model: LiveModel) -> Mistakes:
    """Return the answers that the consensus contradicts or, where one stands alone, the content.

    On a scale, a near miss is no mistake. Gold items are settled and left out.
    """
    learnt, believed = model.content, beliefs(model)
    near = model.space.near_miss(model.policy.tolerance)
    favoured, (item, worker, label) = believed.argmax(axis=1), _peoples_answers(model)
    if learnt is not None and learnt.tells:
        lone = np.flatnonzero((model.votes.n_people[: len(learnt.known)] == 1) & learnt.known)
        lone = np.intersect1d(lone, item[label == favoured[item]])
        favoured[lone] = learnt.probabilities[lone].argmax(axis=1)
    doubted = (np.abs(favoured[item] - label) > near) & (model.gold[item] == NONE)
    item, worker, label = item[doubted], worker[doubted], label[doubted]
    far = np.abs(np.arange(model.space.n_classes) - label[:, None]) > near
    return Mistakes(item, worker, label, favoured[item], (believed[item] * far).sum(axis=1))


def _peoples_answers(model: LiveModel) -> tuple[Codes, Codes, Codes]:
    index = model.index
    rows = index.by_worker.gather(np.flatnonzero(model.team.people))[0]
    return index.item[rows], index.worker[rows], index.label[rows]
