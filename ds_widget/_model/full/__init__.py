"""The full fit: calibrated class probabilities from all current answers, whatever their order.

It finds who repeats whom (`leaders`), fits two Dawid-Skene models (`em`), lets a weighted vote
choose between them (`referee`), and cools the log-odds (`calibration`).
"""

from dataclasses import dataclass

import numpy as np

from ds_widget._model.answers import NONE, Answers, Codes, Floats
from ds_widget._model.arrays import one_hot, softmax
from ds_widget._model.full.calibration import gold_factors, self_support, temperatures
from ds_widget._model.full.em import ALIKE, SOME_HARD, solve
from ds_widget._model.full.leaders import find_leaders
from ds_widget._model.full.referee import second_is_better
from ds_widget._model.full.votes import Votes, voice_weights

GOLD_FOLDS = 3
MAX_SIZE = 15_000_000  # (cells + items) * classes, above which the second model is left out
CERTAIN = 1e-9  # answers alone never bring an item nearer to probability 1 than this


@dataclass(frozen=True)
class Fit:
    """What the full fit believes about the items."""

    probabilities: Floats  # (items, classes); a gold item's row is one-hot
    held_out: Floats  # (gold items, classes), each with its own gold answer withheld


def full_fit(
    answers: Answers, *, gold: Codes, voice: Codes, prior_counts: Floats | None = None
) -> Fit:
    """Fit all answers. `prior_counts` (workers, true, given) count as answers already seen."""
    pinned = np.flatnonzero(gold != NONE)
    if len(answers) and answers.n_classes > 1:
        leader = find_leaders(answers, gold, voice).leader
        extra = None if prior_counts is None else prior_counts.sum(axis=1) > 0
        votes = Votes(answers, voice_weights(answers, voice), leader, extra)
        held_out = np.empty((len(pinned), answers.n_classes))
        for fold in range(min(GOLD_FOLDS, len(pinned))):
            hidden, rest = pinned[fold::GOLD_FOLDS], gold.copy()
            rest[hidden] = NONE
            held_out[fold::GOLD_FOLDS] = _log_odds(votes, rest, prior_counts)[hidden]
        scores = _log_odds(votes, gold, prior_counts)
        if len(pinned):
            factor, without_own = gold_factors(held_out, gold[pinned])
            scores /= factor
            held_out /= without_own[:, None]
    else:
        scores = np.zeros((answers.n_items, answers.n_classes))
        held_out = scores[pinned]

    for table in (scores, held_out):
        softmax(table)
        if answers.n_classes > 1:
            table *= 1 - CERTAIN
            table += CERTAIN / answers.n_classes
    scores[pinned] = one_hot(gold[pinned], answers.n_classes)
    return Fit(scores, held_out)


def _log_odds(votes: Votes, gold: Codes, prior_counts: Floats | None) -> Floats:
    """Return calibrated log-odds (items, classes)."""
    answers = votes.answers
    plain = solve(votes, gold, ALIKE, prior_counts)
    temperature, support = temperatures(votes, plain), self_support(votes, plain)
    scores = _log(plain.probabilities)
    labels = scores.argmax(axis=1)
    scores -= support
    del plain, support
    if (len(votes.worker) + answers.n_items) * answers.n_classes <= MAX_SIZE:
        hard = _log(solve(votes, gold, SOME_HARD, prior_counts).probabilities)
        trust = second_is_better(votes, gold, labels, hard.argmax(axis=1))
        scores += trust * (hard - scores)
    scores /= temperature[:, None]
    return scores


def _log(probabilities: Floats) -> Floats:
    np.maximum(probabilities, np.finfo(np.float64).tiny, out=probabilities)
    return np.log(probabilities, out=probabilities)
