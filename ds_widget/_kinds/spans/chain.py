"""The hidden Markov model of a run of pieces, after Simpson and Gurevych (2019).

On each piece the truth is outside any span, begins one of some class, or goes on with one. What
a worker does there depends on that, and on whether they were inside a span on the piece before.
So a long span that was missed counts as one miss, and an end that was moved as one slip.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ds_widget._kinds.spans.pieces import BEGINS, GOES_ON, OUTSIDE, Pieces
from ds_widget._model.answers import NONE, Codes, Floats, Mask

# What a stranger does: (was inside, the truth's move, their move).
STRANGER = np.array(
    [
        [[0.95, 0.05, 0], [0.3, 0.7, 0], [0.7, 0.3, 0]],
        [[0.6, 0.05, 0.35], [0.15, 0.55, 0.3], [0.15, 0.05, 0.8]],
    ]
)
KNOWS_CLASS = 0.85  # how often a stranger has the class of a span that they found
TEAM_PRIOR = 50.0  # the pieces that the stranger counts for, in the team's habits
OWN_PRIOR = 5.0  # and the team's habits in a worker's
CLASS_PRIOR = 100.0  # and a worker's habits in those on one class
# Text that nobody marked is in no piece, but shows how seldom a worker marks without cause. It
# counts as this many pieces for each run.
UNMARKED = 0.7
PAIR = 0.3  # what a piece with two votes teaches, where a miss and a false span look alike
SEEN = 0.05  # keeps a span that all could have missed from standing for endless others
UNUSED = 1e-12  # the weight of a class that nobody has given yet
ROUNDS = 5  # more let workers who err together outvote the rest


class Voters(NamedTuple):
    """Who gave each answer, and how much it counts. The worker NONE is gold."""

    worker: Codes
    weight: Floats
    n_asked: Codes  # the classes that there were then


@dataclass(frozen=True)
class Habits:
    """What has been learnt. The states are outside, then each class begun, then each gone on."""

    opening: Floats  # (states,): of a run's first piece
    following: Floats  # (states, states)
    # The last row of each is for a worker who came later.
    moves: Floats  # (workers + 1, was inside, states, move)
    classes: Floats  # (workers + 1, outside or the true class, given class)
    use: Floats  # (classes,): even over those that anybody gave, so that others change nothing

    @property
    def n_classes(self) -> int:
        return self.classes.shape[2]

    def misses(self) -> Floats:
        """Return the share of the spans that each worker misses."""
        return self.moves[:, 0, 1 : 1 + self.n_classes, OUTSIDE] @ self.use


class Belief(NamedTuple):
    """The probabilities of the truth on each piece."""

    states: Floats  # (pieces, states)
    stays: Floats  # (pieces, states): that a span goes on here, given this state on the one before
    transitions: Floats  # (states, states), summed


def moves_of(n_classes: int) -> Codes:
    """Return the move that each state is."""
    return np.repeat([OUTSIDE, BEGINS, GOES_ON], [1, n_classes, n_classes])


def states_of(move: Codes, given: Codes, n_classes: int) -> Codes:
    """Return the state that each cell says."""
    return np.where(move == OUTSIDE, 0, 1 + given + (move == GOES_ON) * n_classes)


class Tally:
    """The votes on each piece, by the distinct things that a worker did."""

    def __init__(self, pieces: Pieces, votes: Voters, n_workers: int, n_classes: int) -> None:
        self.pieces, self.n_workers, self.n_classes = pieces, n_workers, n_classes
        worker, said = votes.worker[pieces.answer], states_of(pieces.move, pieces.given, n_classes)
        is_gold, n_states = worker == NONE, 1 + 2 * n_classes
        self.pinned, self.truth = pieces.piece[is_gold], said[is_gold]
        whose = np.minimum(worker, n_workers) * (n_classes + 1) + votes.n_asked[pieces.answer]
        keys = (whose * 2 + pieces.was_inside) * n_states + said
        deeds, column = np.unique(keys[~is_gold], return_inverse=True)
        weight = votes.weight[pieces.answer][~is_gold]
        shape = len(pieces), len(deeds)
        self.matrix = sparse.csr_array((weight, (pieces.piece[~is_gold], column)), shape)
        self.n_votes = self.matrix @ np.ones(len(deeds))
        rest, self.said = np.divmod(deeds, n_states)
        rest, self.was_inside = np.divmod(rest, 2)
        self.worker, n_asked = np.divmod(rest, n_classes + 1)
        # (deeds, states). To an answer, a span of a class that came later is as any other text.
        self.unasked = self.class_rows() > n_asked[:, None]
        self.move, self.given = moves_of(n_classes)[self.said], (self.said - 1) % n_classes
        is_new = (self.move != OUTSIDE) & (self.given >= n_asked.min(initial=n_classes))
        self.has_new_class = (self.matrix @ is_new > 0) & (self.matrix @ (n_asked < n_classes) > 0)
        # The pieces by their place in their run, so that all runs take each step together.
        firsts = np.flatnonzero(pieces.opens)
        place = np.arange(len(pieces)) - firsts[pieces.opens.cumsum() - 1]
        self.steps = np.split(place.argsort(kind="stable"), np.bincount(place).cumsum()[:-1])

    def names_class(self) -> Mask:
        """Return where a deed's class is news: (deeds, states). Going on in a span, it is not."""
        truth = moves_of(self.n_classes)
        fresh = (self.move == BEGINS)[:, None] | (truth == BEGINS)
        news: Mask = (self.move != OUTSIDE)[:, None] & fresh
        return news

    def class_rows(self) -> Codes:
        """Return each state's row in `Habits.classes`."""
        return np.append(0, np.tile(np.arange(self.n_classes) + 1, 2))


def fit(tally: Tally, on_round: Callable[[], object] | None = None) -> Habits:
    """Learn the habits by EM, from those of strangers."""
    given = np.append(tally.said[tally.matrix.sum(axis=0) > 0], tally.truth)
    is_used = np.isin(np.arange(tally.n_classes), (given[given != 0] - 1) % tally.n_classes)
    habits = strangers(tally.n_workers, _shares(np.where(is_used, 1.0, UNUSED)))
    for _ in range(ROUNDS):
        habits = _learnt(tally, believe(tally, habits), habits)
        if on_round:
            on_round()
    return habits


def strangers(n_workers: int, use: Floats) -> Habits:
    """Return the habits that are assumed before any answer."""
    k, truth = len(use), moves_of(len(use))
    begun = np.concatenate([[0], use, 0 * use])
    outside = (truth == OUTSIDE) * 1.0
    going_on = np.zeros((1 + 2 * k, 1 + 2 * k))
    going_on[1:, 1 + k :] = np.tile(np.eye(k), (2, 1))
    following = 0.35 * outside + 0.1 * begun + 0.55 * going_on
    following[0] = 0.4 * outside + 0.6 * begun
    classes = np.vstack([use, KNOWS_CLASS * np.eye(k) + (1 - KNOWS_CLASS) * use])
    return Habits(
        (UNMARKED + 0.2) / (UNMARKED + 1) * outside + 0.8 / (UNMARKED + 1) * begun,
        following,
        np.repeat(STRANGER[None, :, truth], n_workers + 1, axis=0),
        np.repeat(classes[None], n_workers + 1, axis=0),
        use,
    )


def believe(tally: Tally, habits: Habits) -> Belief:
    """Run the forward and backward passes over every run."""
    moves = habits.moves[tally.worker, tally.was_inside, :, tally.move]
    classes = habits.classes[tally.worker, :, tally.given][:, tally.class_rows()]
    chances = moves * np.where(tally.names_class(), classes, 1)
    logs = tally.matrix @ np.log(np.where(tally.unasked, chances[:, :1], chances))
    likelihood = np.exp(logs - logs.max(axis=1, keepdims=True)) + 1e-30
    likelihood[tally.pinned] = 0
    likelihood[tally.pinned, tally.truth] = 1

    forward, backward = np.empty_like(likelihood), np.ones_like(likelihood)
    following, (first, *later) = habits.following, tally.steps
    forward[first] = _shares(habits.opening * likelihood[first])
    for at in later:
        forward[at] = _shares(forward[at - 1] @ following * likelihood[at])
    for at in reversed(later):
        backward[at - 1] = _shares((likelihood[at] * backward[at]) @ following.T)

    at = np.flatnonzero(~tally.pieces.opens)
    ahead, behind = likelihood[at] * backward[at], forward[at - 1]
    reach, k = ahead @ following.T, habits.n_classes
    transitions = following * (behind.T @ (ahead / (behind * reach).sum(axis=1, keepdims=True)))
    stays = np.zeros_like(forward)
    stays[at] = ahead[:, 1 + k :] @ following[:, 1 + k :].T / np.maximum(reach, 1e-300)
    return Belief(_shares(forward * backward), stays, transitions)


def _learnt(tally: Tally, belief: Belief, habits: Habits) -> Habits:
    n, k, opens = tally.n_workers + 1, tally.n_classes, tally.pieces.opens
    prior, truth = strangers(0, habits.use), moves_of(k)
    # One worker's word on an item says nothing of their habits.
    checked = np.select([tally.n_votes > 2.01, tally.n_votes > 1.01], [1, PAIR])
    checked[tally.pinned] = 1
    counts = tally.matrix.T @ (belief.states * checked[:, None]) * ~tally.unasked
    moves = np.zeros((n, 2, len(truth), 3))
    np.add.at(moves.swapaxes(2, 3), (tally.worker, tally.was_inside, tally.move), counts)
    moves[:, 0, 0, OUTSIDE] += UNMARKED * np.bincount(
        tally.worker, tally.matrix.T @ (opens * checked), n
    )
    # A span that everybody missed is in no piece either. Each that was found stands for some.
    asked, runs = ~tally.unasked[:, 1 : 1 + k], tally.matrix[opens]
    missed = np.exp(runs @ (np.log(habits.moves[tally.worker, 0, 1 : 1 + k, OUTSIDE]) * asked))
    found = (belief.states * checked[:, None])[opens, 1 : 1 + k]
    unseen = found * missed / (1 + SEEN - missed)
    np.add.at(moves[:, 0, 1 : 1 + k, OUTSIDE], tally.worker, runs.T @ unseen * asked)
    by_move = np.einsum("wisg,sm->wimg", moves, np.eye(3)[truth])
    team = _shares(by_move.sum(axis=0) + TEAM_PRIOR * STRANGER)
    own = _shares(by_move + OWN_PRIOR * team)[:, :, truth]
    # Some classes are missed more often by everybody.
    of_class = _shares(moves.sum(axis=0) + TEAM_PRIOR * team[:, truth])
    tilt = of_class / np.maximum(team[:, truth], 1e-12)

    classes = np.zeros((n, k + 1, k))
    named = (counts * tally.names_class()) @ np.eye(k + 1)[tally.class_rows()]
    np.add.at(classes.swapaxes(1, 2), (tally.worker, tally.given), named)
    team_classes = _shares(classes.sum(axis=0) + TEAM_PRIOR * prior.classes[0])

    opening = (checked * opens) @ belief.states + TEAM_PRIOR * prior.opening
    opening[1 : 1 + k] += unseen.sum(axis=0)
    opening[0] += UNMARKED * (checked * opens).sum()
    return Habits(
        _shares(opening),
        _shares(belief.transitions + TEAM_PRIOR * prior.following),
        _shares(moves + CLASS_PRIOR * _shares(own * tilt)),
        _shares(classes + OWN_PRIOR * team_classes),
        habits.use,
    )


def _shares(counts: Floats) -> Floats:
    shares: Floats = counts / counts.sum(axis=-1, keepdims=True)
    return shares
