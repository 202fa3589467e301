"""How far each worker is swayed by a candidate's place, and by its length."""

from typing import NamedTuple

import numpy as np

from ds_widget._kinds.facts import AnswerFacts
from ds_widget._kinds.pair.items import PairItems
from ds_widget._kinds.pair.ranking import OUTCOMES
from ds_widget._kinds.pair.sides import LEFT, TIE
from ds_widget._model.answers import NONE, Codes, Floats, Mask

_FEWEST = 20  # choices
_LEAN, _SURE = 0.1, 3.0  # a flag needs a share this far from even, and this many standard errors


class Habits(NamedTuple):
    """All by worker. Shares are of the choices that were no tie."""

    first_share: Floats
    longer_share: Floats
    favours_a_side: Mask


def habits_of(facts: AnswerFacts) -> Habits:
    answers, n = facts.answers, len(facts.workers)
    items: PairItems = facts.items
    for_left, chosen = OUTCOMES[answers.label], answers.label != TIE
    twice = np.isin(answers.item * n + answers.worker, facts.both_ways[:, :2] @ [n, 1])
    once, is_mirrored = chosen & ~twice, facts.mirrored == 1

    # In an order that nobody shuffled, the first may really be better. Others' answers show that.
    n_others = answers.per_item()[answers.item] - 1
    others = np.bincount(answers.item, for_left, answers.n_items)[answers.item] - for_left
    due = np.where(n_others > 0, others / np.maximum(n_others, 1), np.nan)
    due = np.where(facts.mirrored == NONE, due, 0.5)

    judge, shown = np.repeat(facts.both_ways[:, 1], 2), facts.both_ways[:, 2:].ravel()
    judge, shown = judge[shown != TIE], shown[shown != TIE]
    worker = np.concatenate([answers.worker[once], judge])
    first = np.concatenate([(answers.label == LEFT)[once] != is_mirrored[once], shown == LEFT])
    due = np.concatenate([due[once], np.full(len(judge), 0.5)])
    known = ~np.isnan(due)
    from_even = _lean(worker, first - 0.5, n)
    from_due = _lean(worker[known], (first - due)[known], n)

    gap = np.subtract(*items.lengths.T)[answers.item]
    differ = chosen & (np.abs(gap) > 0)
    longer = (gap > 0) == (answers.label == LEFT)
    return Habits(
        _means(worker, first, n),
        _means(answers.worker[differ], longer[differ], n),
        from_even * from_due > 0,
    )


def _means(worker: Codes, values: Floats | Mask, n: int) -> Floats:
    counts = np.bincount(worker, minlength=n)
    return np.where(counts > 0, np.bincount(worker, values, n) / np.maximum(counts, 1), np.nan)


def _lean(worker: Codes, excess: Floats, n: int) -> Floats:
    """Return the sign of each worker's mean excess where that is large and sure, and else 0."""
    counts, mean = np.bincount(worker, minlength=n), np.nan_to_num(_means(worker, excess, n))
    is_sure = np.abs(mean) * np.sqrt(counts) > _SURE / 2
    leans: Floats = np.sign(mean) * ((counts >= _FEWEST) & (np.abs(mean) > _LEAN) & is_sure)
    return leans
