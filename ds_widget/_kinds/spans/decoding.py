"""From the probabilities on each piece to whole spans, each with its probability."""

from typing import NamedTuple

import numpy as np

from ds_widget._kinds.spans.chain import Belief
from ds_widget._kinds.spans.pieces import Pieces
from ds_widget._model.answers import NONE, Codes, Floats, Mask

# Below a half, since a span that is missed costs an F1 score as much as one that is wrong, and
# workers miss far more than they make up.
KEPT = 0.4


class Found(NamedTuple):
    """Spans in the order of their items and their starts. They never overlap."""

    item: Codes
    start: Codes
    end: Codes
    given: Codes
    probability: Floats  # that the class and both ends are right
    is_marked: Mask  # (pieces,): whether each is in a span


def decode(pieces: Pieces, belief: Belief, settled: Codes) -> Found:
    """Keep the pieces that are likely in a span, and join those with which one likely goes on.

    `settled` gives the state of each piece that is not open to choice, and else NONE.
    """
    states = belief.states.round(9)  # so that the order of the sums decides no tie
    k, is_settled = states.shape[1] // 2, settled != NONE
    states[is_settled] = settled[is_settled, None] == np.arange(states.shape[1])
    begins, goes_on = states[:, 1 : 1 + k], states[:, 1 + k :]
    kept = states[:, 0] < 1 - KEPT
    joins = kept & np.roll(kept, 1) & ~pieces.opens & (goes_on.sum(axis=1) > begins.sum(axis=1))
    first = np.flatnonzero(kept & ~joins)
    last = np.flatnonzero(kept & ~np.roll(joins, -1))
    by_class = np.zeros((len(first), k))
    np.add.at(by_class, (kept & ~joins).cumsum()[kept] - 1, (begins + goes_on)[kept])
    given = by_class.argmax(axis=1)
    return Found(
        pieces.item[first],
        pieces.start[first],
        pieces.end[last],
        given,
        _exactly(belief, first, last, given),
        kept,
    )


def _exactly(belief: Belief, first: Codes, last: Codes, given: Codes) -> Floats:
    """Return the probability of spans from one piece to another, by the chain rule."""
    k, stays = belief.states.shape[1] // 2, belief.stays
    n_steps = last - first + 1  # each goes on to the next piece, and the last does not
    span = np.arange(len(first)).repeat(n_steps)
    taken = np.arange(len(span)) - (n_steps.cumsum() - n_steps)[span]
    stay = stays[(first[span] + taken + 1) % max(len(stays), 1), 1 + given[span] + k * (taken > 0)]
    step = np.where(taken == n_steps[span] - 1, 1 - stay, stay)
    logs = np.bincount(span, np.log(step.clip(1e-300, 1)), len(first))
    probability: Floats = belief.states[first, 1 + given] * np.exp(logs)
    return probability
