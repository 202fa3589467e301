"""Which items need an answer most."""

from dataclasses import dataclass

import numpy as np

from ds_widget._base.policy import Policy
from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.live import LiveModel

OVERLAP_FIRST = 30  # a worker's first answers go to items that others have answered
OVERLAP_SHARE = 0.25  # and so does this share of the later ones
THIRD_SHARE = 0.15  # the first ones, and this share, go where two others have answered
BACKLOG = 100  # items short of the minimum; with fewer, a worker gets past them soon anyway
ECHO = 0.1  # what an answer is worth where the worker's own voice has spoken
SAMPLE = 2000  # scores
WIDE_OPEN = 0.7  # a best class below this is hardly a lean

# The gain is below 1, so each of these tiers lies above all lower ones.
SHORT, OVERLAP, THIRD = np.uint8(1), np.uint8(2), np.uint8(4)

# pandas cuts a cell of 50 characters short.
UNLABELLED = "Nobody has labelled it yet."
SECOND_OPINION = "A second opinion shows who is reliable."
TOO_FEW = "It has fewer labels than the minimum."
DONE = "It is done, so another label would add little."
CONTESTED = "It is still unsure at the maximum of labels."
UNDECIDED = "The answers so far leave it undecided."
LEANING = "The answers lean one way, but not surely enough."
_REASONS = np.array(
    [UNLABELLED, SECOND_OPINION, TOO_FEW, DONE, CONTESTED, UNDECIDED, LEANING], object
)


@dataclass(frozen=True)
class Ranking:
    """Items, best first."""

    items: Codes
    scores: Floats
    reasons: list[str]


def rank(
    model: LiveModel,
    policy: Policy,
    n: int,
    *,
    worker: int | None,
    barred: Codes,
    include_done: bool = False,
) -> Ranking:
    """Return the `n` items that most need an answer from `worker`, or from anybody.

    The code `model.n_workers` is a newcomer. `barred` items and gold are never returned.
    """
    n_labels, confidence = model.n_labels, model.confidence
    short, unsure = n_labels < policy.min_labels, confidence < policy.target
    needy = short | (unsure & (n_labels < policy.max_labels))
    eligible = model.gold == NONE
    eligible[barred] = False
    if not include_done:
        eligible &= needy
        if policy.budget is not None:
            n = min(n, policy.budget - model.n_answers)

    tier = short * SHORT
    answered, checked = model.overlap(worker)
    buying = checked < OVERLAP_FIRST + OVERLAP_SHARE * max(answered - OVERLAP_FIRST, 0)
    if buying:
        tier += (needy & (n_labels == 1 if worker is None else n_labels > 0)) * OVERLAP
    scores = _gain(model, worker)
    scores += tier
    if worker is not None:
        if _lacks_referees(model, worker, short & eligible):
            # The surest items measure a worker best, and are the nearest to being done.
            np.copyto(scores, THIRD + confidence, where=needy & (n_labels > 1))
        scores[model.echoed(worker)] *= ECHO
    np.copyto(scores, -1, where=~eligible)
    items = _best(scores, n)

    count, sure = n_labels[items], confidence[items]
    cases = [  # in the order of _REASONS
        count == 0,
        buying & (count == 1) & needy[items],
        short[items],
        ~unsure[items],
        ~needy[items],
        sure < WIDE_OPEN,
        np.ones(len(items), bool),
    ]
    return Ranking(items, scores[items], _REASONS[np.argmax(cases, axis=0)].tolist())


def _lacks_referees(model: LiveModel, worker: int, backlog: Mask) -> bool:
    """Whether to send a worker to items with two answers, ahead of a long backlog with fewer.

    Beside one model's answers alone, nothing tells a poor worker from a poor model.
    """
    wanted = OVERLAP_FIRST + THIRD_SHARE * model.overlap(worker)[0]
    return int(np.count_nonzero(backlog)) > BACKLOG and model.refereed(worker) < wanted


def _gain(model: LiveModel, worker: int | None) -> Floats:
    """Estimate the error that one more answer removes from each item.

    There is as much to win as the consensus is in doubt. An item that is still in doubt after many
    answers is hard for everyone, and a worker helps as far as they can tell its two rivals apart.
    """
    gain = 1 - model.confidence
    gain /= np.maximum(model.n_labels, 1)
    if worker is not None:
        gain *= _sharpness(model.confusion_of(worker)).take(model.rivals, mode="wrap")
    return gain


def _sharpness(confusion: Floats) -> Floats:
    """How well a worker tells each pair of classes apart, from 0 to 1; last, for NONE, the best."""
    roots = np.sqrt(confusion)
    hellinger = np.sqrt(np.maximum(1 - roots @ roots.T, 0)).ravel()
    return np.append(hellinger, hellinger.max())


def _best(scores: Floats, n: int) -> Codes:
    """Return the places of the `n` highest scores that are not negative; the first of equals."""
    if n <= 0:
        return np.empty(0, np.intp)
    # A sample's nth best is no better than the true one, and rules out most places cheaply.
    sample = scores[:: 1 + len(scores) // SAMPLE]
    cut = max(np.sort(sample)[-n], 0) if n <= len(sample) else 0
    above = np.flatnonzero(scores > cut)
    best = above[np.argsort(-scores[above], kind="stable")[:n]]
    if len(best) < n:
        best = np.append(best, np.flatnonzero(scores == cut)[: n - len(best)])
    return best
