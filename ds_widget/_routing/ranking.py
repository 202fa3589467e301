"""Which items need an answer most."""

from dataclasses import dataclass

import numpy as np

from ds_widget._model.answers import NONE, Codes, Floats
from ds_widget._model.live import LiveModel
from ds_widget._policy import Policy

OVERLAP_FIRST = 30  # a worker's first answers go to items that others have answered
OVERLAP_SHARE = 0.25  # and so does this share of the later ones
ECHO = 0.1  # what an answer is worth where the worker's own voice has spoken

# Each tier of the score lies above all that are below it.
SHORT_OF_MINIMUM = 1.0
OVERLAP = 2.0

REASONS = np.array(
    [
        "Nobody has labelled it yet.",
        "It has fewer labels than the minimum.",
        "A second opinion here shows how reliable the workers are.",
        "The answers so far leave it wide open.",
        "The answers so far lean one way, but not surely enough.",
        "It is done; another label would add little.",
        "It is still unsure after the maximum number of labels.",
    ],
    dtype=object,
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
    short = n_labels < policy.min_labels
    eligible = model.gold == NONE
    if not include_done:
        eligible &= short | ((confidence < policy.target) & (n_labels < policy.max_labels))
        if policy.budget is not None:
            n = min(n, policy.budget - model.n_answers)
    eligible[barred] = False

    scores = 1 - confidence
    if worker is not None:
        scores *= _sharpness(model.confusion_of(worker)).take(model.rivals)
    scores += short
    answered, checked = model.overlap(worker)
    buying = checked < OVERLAP_FIRST + OVERLAP_SHARE * (answered - OVERLAP_FIRST)
    if buying:
        scores += OVERLAP * (n_labels > 0)
    if worker is not None:
        scores[model.echoed(worker)] *= ECHO
    items = _best(np.where(eligible, scores, -1), n)

    count, sure = n_labels[items], confidence[items]
    cases = [
        count == 0,
        count < policy.min_labels,
        sure >= policy.target,
        count >= policy.max_labels,
        sure < 0.7,
    ]
    reason = np.select(cases, [0, 2 if buying else 1, 5, 6, 3], 4)
    return Ranking(items, scores[items], REASONS[reason].tolist())


def _sharpness(confusion: Floats) -> Floats:
    """How well a worker tells each pair of classes apart, from 0 to 1; last, for NONE, the best."""
    roots = np.sqrt(confusion)
    hellinger = np.sqrt(np.maximum(1 - roots @ roots.T, 0)).ravel()
    return np.append(hellinger, hellinger.max())


def _best(scores: Floats, n: int) -> Codes:
    """Return the places of the `n` highest scores that are not negative; the first of equals."""
    if n <= 0:
        return np.empty(0, np.intp)
    cut = max(np.partition(scores, -n)[-n], 0) if n < len(scores) else 0
    above, level = np.flatnonzero(scores > cut), np.flatnonzero(scores == cut)
    return np.concatenate([above[np.argsort(-scores[above], kind="stable")], level[:n]])[:n]
