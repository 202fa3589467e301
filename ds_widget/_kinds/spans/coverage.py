"""Dawid and Skene's model of whether each character is in a span.

The chain takes a piece for one decision, however long it is. That suits names. In long passages
it is the amount that tells: somebody who marks half of every text says little by marking more.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ds_widget._kinds.spans.chain import Belief, Tally
from ds_widget._kinds.spans.pieces import OUTSIDE
from ds_widget._model.answers import Floats, Mask

FINDS, ADDS = 0.7, 0.02  # the shares of the spans, and of the other text, that a stranger marks
TEAM_PRIOR, OWN_PRIOR = 5.0, 0.5  # in runs of the usual length
LONG = 40.0  # characters: in a run of this length, the chain and this model have an equal say
MOST = 0.85  # of the say, in the longest runs
ROUNDS = 15


@dataclass(frozen=True)
class Coverage:
    """How much each worker marks. The last is a worker who came later."""

    finds: Floats
    adds: Floats
    share: float  # of all text that is in a span


def fit(tally: Tally) -> Coverage:
    """Learn by EM, from the share of the votes on each piece."""
    pieces, n, marks = tally.pieces, tally.n_workers + 1, tally.move != OUTSIDE
    is_checked = (tally.n_votes > 1.01) & ~tally.has_new_class
    is_checked[tally.pinned] = True
    length = (pieces.end - pieces.start) * is_checked
    unit = (length.sum() + 1) / ((pieces.opens & is_checked).sum() + 1)
    unmarked = _unmarked(tally) * is_checked
    present = tally.matrix @ marks / np.maximum(tally.n_votes, 1)

    def shares(amounts: Floats, more: Floats, usual: float, weight: float) -> Floats:
        marked = np.bincount(tally.worker, tally.matrix.T @ amounts * marks, n)
        whole = np.bincount(tally.worker, tally.matrix.T @ (amounts + more), n)
        team = (marked.sum() + TEAM_PRIOR * weight * usual) / (whole.sum() + TEAM_PRIOR * weight)
        own: Floats = (marked + OWN_PRIOR * weight * team) / (whole + OWN_PRIOR * weight)
        return own

    missed = 0 * unmarked  # the part of it that is in a span all the same
    for _ in range(ROUNDS):
        present[tally.pinned], missed[tally.pinned] = tally.truth != 0, 0
        inside, whole = present * length, (length + unmarked).sum()
        share = ((inside + missed).sum() + TEAM_PRIOR * unit) / (whole + 10 * TEAM_PRIOR * unit)
        finds = shares(inside, missed, FINDS, unit)
        found = Coverage(finds, shares(length - inside, unmarked - missed, ADDS, 5 * unit), share)
        present, missed = _present(tally, found, marks), unmarked * _present(tally, found, False)
    return found


def blended(tally: Tally, coverage: Coverage, belief: Belief) -> Belief:
    """Return the chain's belief, with this model's say on whether each piece is in a span."""
    pieces, states = tally.pieces, belief.states.copy()
    run = pieces.opens.cumsum() - 1
    length = np.bincount(run, pieces.end - pieces.start)[run]
    say = MOST * length**2 / (length**2 + LONG**2)
    say[tally.pinned] = say[tally.has_new_class] = 0
    chained = states[:, 1:].sum(axis=1)
    present = chained + say * (_present(tally, coverage, tally.move != OUTSIDE) - chained)
    states[:, 1:] *= (present / np.maximum(chained, 1e-300))[:, None]
    states[:, 0] = 1 - present
    return belief._replace(states=states)


def _present(tally: Tally, coverage: Coverage, marks: Mask | bool) -> Floats:
    finds, adds = coverage.finds[tally.worker], coverage.adds[tally.worker]
    odds = np.where(marks, finds / adds, (1 - finds) / (1 - adds))
    prior = np.log(coverage.share / (1 - coverage.share))
    present: Floats = expit(prior + tally.matrix @ np.log(odds))
    return present


def _unmarked(tally: Tally) -> Floats:
    """Return the text that nobody marked before each piece. The usual gap also ends each item."""
    pieces = tally.pieces
    is_first = np.diff(pieces.item, prepend=-1) != 0
    gaps = pieces.start - np.where(is_first, 0, np.roll(pieces.end, 1))
    unmarked: Floats = gaps + is_first * gaps.sum() / max(pieces.opens.sum(), 1)
    return unmarked
