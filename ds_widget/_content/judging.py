"""Puts the classifier beside the answers: a label for every item, and the answers to doubt."""

from typing import NamedTuple

import numpy as np
from scipy import special

from ds_widget._content.lesson import lesson_of
from ds_widget._content.tuning import CONTENT
from ds_widget._content.verdicts import answer_worth
from ds_widget._model.answers import NONE, Codes, Floats
from ds_widget._model.arrays import add_rows, one_hot
from ds_widget._model.live import LiveModel


class Mistakes(NamedTuple):
    """People's answers that are in doubt, in no order. Each array is (answers,)."""

    item: Codes
    worker: Codes
    label: Codes
    suggested: Codes
    score: Floats  # the probability that the answer is wrong


def beliefs(model: LiveModel, *, audited: bool) -> Floats:
    """Return each item's class probabilities, from its content and whatever answers it has.

    They are the consensus, but for unlabelled items and those of a person who works alone.
    That person is taken to be careful, until the model is `audited` and so knows better.
    """
    probabilities, lesson = model.probabilities().copy(), lesson_of(model.fit)
    if lesson is None:
        return probabilities
    free, by_content = model.gold == NONE, lesson.of_items(len(probabilities))
    unlabelled = free & (model.n_labels == 0)
    probabilities[unlabelled] = by_content[unlabelled]
    if lesson.alone and lesson.tells:
        item, worker, label = _peoples_answers(model)
        scores, k = np.log(by_content + 1e-300), model.n_classes
        rated = model.reliability().accuracy[worker]
        slips = CONTENT.slips
        if audited and np.isfinite(rated).any():
            slips = max(1 - float(np.nanmean(rated)), slips / 4)
        add_rows(scores, item, answer_worth(lesson.shares, slips) * one_hot(label, k))
        theirs = free & (model.votes.n_people == 1)
        probabilities[theirs] = special.softmax(scores[theirs], axis=1)
    return probabilities


def likely_mistakes(model: LiveModel, believed: Floats, near: int) -> Mistakes:
    """Return the answers that the consensus contradicts or, where one stands alone, the content.

    `believed` are the `beliefs`. On a scale, an answer within `near` steps is no mistake.
    Gold items are settled and left out.
    """
    lesson = lesson_of(model.fit)
    favoured, (item, worker, label) = believed.argmax(axis=1), _peoples_answers(model)
    if lesson is not None and lesson.tells:
        lone = np.flatnonzero((model.votes.n_people[: len(lesson.known)] == 1) & lesson.known)
        lone = np.intersect1d(lone, item[label == favoured[item]])
        favoured[lone] = lesson.probabilities[lone].argmax(axis=1)
    doubted = (np.abs(favoured[item] - label) > near) & (model.gold[item] == NONE)
    item, worker, label = item[doubted], worker[doubted], label[doubted]
    far = np.abs(np.arange(model.n_classes) - label[:, None]) > near
    return Mistakes(item, worker, label, favoured[item], (believed[item] * far).sum(axis=1))


def _peoples_answers(model: LiveModel) -> tuple[Codes, Codes, Codes]:
    index = model.index
    rows = index.by_worker.gather(np.flatnonzero(model.team.people))[0]
    return index.item[rows], index.worker[rows], index.label[rows]
