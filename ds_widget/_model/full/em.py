"""Expectation-maximisation for Dawid-Skene, with kinds of item and workers who repeat others.

An item has a true class and a hidden kind, and a worker has a confusion matrix for each kind.
A follower repeats their leader's answer with probability `share`, and else answers alone:

    P(given | true, leader's answer) = share * [given == leader's] + (1 - share) * confusion

So an answer that differs from the leader's is ordinary evidence, and a repeat is little.
"""

from dataclasses import dataclass

import numpy as np

from ds_widget._model.answers import NONE, Codes, Floats
from ds_widget._model.arrays import one_hot, softmax
from ds_widget._model.dawid_skene import vote_shares
from ds_widget._model.full.votes import Votes
from ds_widget._model.full.workers import DEFAULT_SKILL, Workers

MIN_ROUNDS, MAX_ROUNDS = 8, 80
WORK = 1e9  # answers * classes * kinds * rounds: a very large fit gets fewer rounds
TOLERANCE = 1e-4  # the share of answers whose verdict changes in a round


@dataclass(frozen=True)
class Kinds:
    """Kinds of item: how common each is, and by what it multiplies every worker's skill."""

    shares: tuple[float, ...]
    ease: tuple[float, ...]


ALIKE = Kinds(shares=(1.0,), ease=(1.0,))
SOME_HARD = Kinds(shares=(0.75, 0.25), ease=(3.0, 0.05))


@dataclass(frozen=True)
class Solution:
    """Where EM ended."""

    probabilities: Floats  # (items, classes), not calibrated
    class_shares: Floats  # (classes,)
    confusion: Floats  # (cells, kinds * true): P(given | kind, true) of a worker alone
    totals: Floats  # (workers, true): the expected answers behind each row
    share: Floats  # (workers,): how often each repeats their leader
    log_likelihood: float


def solve(
    votes: Votes, gold: Codes, kinds: Kinds = ALIKE, prior_counts: Floats | None = None
) -> Solution:
    """Run EM from the vote, with gold items pinned to their class.

    One array is in turn the counts (cells, kinds * true), the confusion and its logarithm.
    """
    answers = votes.answers
    n_kinds, n_classes = len(kinds.shares), answers.n_classes
    workers = Workers(votes, np.array(kinds.ease))
    follower = votes.worker[votes.repeated]
    share = np.zeros(answers.n_workers)
    # P(given alone | a repeat). Started high, EM would settle on the follower being perfect.
    own = np.full((len(follower), n_kinds * n_classes), 0.1)
    pinned = np.flatnonzero(gold != NONE)
    barred = np.tile(np.arange(n_classes), n_kinds) != gold[pinned, None]
    ones = np.ones(answers.n_items)

    belief = _start(votes, gold, n_kinds)  # (items, kinds * classes)
    n_rounds = int(np.clip(WORK / (len(answers) * belief.shape[1] + 1), MIN_ROUNDS, MAX_ROUNDS))
    done = 0
    while True:
        per_class = (ones @ belief).reshape(n_kinds, n_classes).sum(axis=0) + 1
        class_shares = per_class / per_class.sum()
        counts = votes.fresh_by_cell @ belief
        if len(follower):
            repeats = votes.repeats_by_cell @ belief
            counts[votes.repeated] += own * repeats
            copied = np.bincount(follower, ((1 - own) * repeats).sum(axis=1), answers.n_workers)
            share = copied / (votes.n_followed + 1)
        del belief  # with many classes, a third array of this size would not fit
        if prior_counts is not None:
            counts += np.kron(kinds.shares, prior_counts[votes.worker, :, votes.given])
        before = workers.n_right
        workers.learn(counts)

        alone = (1 - share[follower, None]) * counts[votes.repeated]
        repeat = share[follower, None] + alone
        own = alone / repeat
        belief = votes.fresh @ np.log(counts, out=counts)
        if len(follower):
            belief += votes.repeats @ np.log(repeat)
        belief += np.log(np.outer(kinds.shares, class_shares)).ravel()
        belief[pinned] = np.where(barred, -np.inf, belief[pinned])
        log_likelihood = softmax(belief)
        done, moved = done + 1, np.abs(workers.n_right - before).sum()
        if done == n_rounds or (done >= MIN_ROUNDS and moved <= TOLERANCE * len(answers)):
            log_likelihood += (votes.n_followed - votes.n_repeats) @ np.log1p(-share)
            if n_kinds > 1:
                belief = belief.reshape(-1, n_kinds, n_classes).sum(axis=1)
            confusion = np.exp(counts, out=counts)
            return Solution(belief, class_shares, confusion, workers.totals, share, log_likelihood)
        del counts


def _start(votes: Votes, gold: Codes, n_kinds: int) -> Floats:
    """Start as if all workers were alike and unbiased, and items with much agreement were easy.

    The start matters. With two answers an item, a rare class and a crowd that overuses it explain
    the answers equally well, and EM stays near where it began.
    """
    answers, weight = votes.answers, votes.weight * ~votes.is_repeat
    belief = vote_shares(answers, weight)
    size = votes.per_item(weight)
    easy = 0.1 + 0.8 * belief**2 if n_kinds > 1 else None
    odds, log_shares = _by_moments(belief, size)
    belief *= np.minimum(size, np.sqrt(2 * size))[:, None] * np.log(odds)
    belief += log_shares
    softmax(belief)
    pinned = np.flatnonzero(gold != NONE)
    belief[pinned] = one_hot(gold[pinned], answers.n_classes)
    return belief if easy is None else np.hstack([belief * easy, belief * (1 - easy)])


def _by_moments(vote: Floats, size: Floats) -> tuple[float, Floats]:
    """Return the odds that one answer carries, and the classes' log shares.

    Workers who know the class with probability k, and else guess, agree k * k more than chance.
    """
    n_classes, paired = vote.shape[1], size > 1.5
    squares = np.einsum("ic,ic->i", vote, vote)[paired]
    agreed = ((size[paired] * squares - 1) / (size[paired] - 1)).sum() / (paired.sum() + 1)
    stranger = DEFAULT_SKILL / (1 + DEFAULT_SKILL)
    knows = np.sqrt(np.clip((n_classes * agreed - 1) / (n_classes - 1), stranger**2, 0.98))
    odds = 1 + n_classes * knows / (1 - knows)
    shares = vote.mean(axis=0) - (1 - knows) / n_classes
    # The shares may not overrule a lone answer yet, and count for little without overlap.
    shares = np.maximum(shares, shares.max() / odds)
    return float(odds), np.log(shares) * paired.sum() / (paired.sum() + 30)
