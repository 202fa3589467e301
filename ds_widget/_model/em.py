"""Expectation-maximisation for Dawid-Skene, under a prior on each item.

An item has a true class and a hidden kind, and a person has a confusion matrix for each kind.
A follower repeats their leader's answer with probability `share`, and else answers alone:

    P(given | true, leader's answer) = share * [given == leader's] + (1 - share) * confusion

So an answer that differs from the leader's is ordinary evidence, and a repeat is little.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import sparse, special

from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.arrays import blocks, one_hot, softmax
from ds_widget._model.beliefs import add_prior, by_class, lone_answers, pin, uphold
from ds_widget._model.nearness import Nearness
from ds_widget._model.priors import ItemPrior, ModelRegression
from ds_widget._model.tuning import TUNING
from ds_widget._model.votes import Votes
from ds_widget._model.workers.confusion import ConfusionPrior

MIN_ROUNDS, MAX_ROUNDS = 8, 80
WORK = 1e9  # answers * states * rounds: a very large fit gets fewer rounds
TOLERANCE = 1e-4  # the share of answers whose verdict changes in a round
REGRESS_EVERY = 4  # rounds

OnRound = Callable[[], None]


def solve(
    votes: Votes,
    leader: Codes,
    *,
    hard: bool = False,
    quick: bool = False,
    on_round: OnRound | None = None,
) -> "Solution":
    """Run EM from the vote, on items that each have a person's answer or gold.

    `leader` (workers,) names whom each one may be repeating, or NONE. `hard` allows for hard
    items, and `quick` stops after the fewest rounds.
    """
    em = (votes.evidence.solver or Solution)(votes, leader, hard)
    n_answers = np.count_nonzero(votes.by_person)
    affordable = 0 if quick else WORK // (n_answers * em.belief.shape[1] + 1)
    for done in range(int(np.clip(affordable, MIN_ROUNDS, MAX_ROUNDS))):
        before = em.n_right
        em.maximise()
        em.expect(regress=done % REGRESS_EVERY == 0)
        if on_round:
            on_round()
        moved = np.abs(em.n_right - before).sum()
        if done + 1 >= MIN_ROUNDS and moved <= TOLERANCE * n_answers:
            break
    return em


class Solution:
    """Where EM stands, and its two steps on people's answers as sparse matrices (items, cells).

    A cell is a (worker, given class) that occurs, so a class that a worker never gave takes no
    memory. An answer that equals the leader's is a repeat, and all others are fresh.
    """

    def __init__(self, votes: Votes, leader: Codes, hard: bool) -> None:
        self._votes = votes
        answers, rows = votes.answers.take(votes.by_person), votes.by_person
        n_items, n_workers = answers.n_items, answers.n_workers
        self._earlier = votes.evidence.earlier_counts
        self._worker, self._given, cell = answers.cells(self._earlier)
        cells = np.arange(len(self._worker))
        self._by_worker = _matrix(np.ones(len(cells)), self._worker, cells, n_workers, len(cells))

        followed, is_repeat = votes.repeats(leader)
        self._n_followed = votes.answers.per_worker(votes.person_weight * followed)
        self._n_differed = votes.answers.per_worker(votes.person_weight * (followed & ~is_repeat))
        weight, item, again = votes.weight[rows], answers.item, is_repeat[rows]
        self._fresh = _matrix(weight[~again], item[~again], cell[~again], n_items, len(cells))
        self._repeated, column = np.unique(cell[again], return_inverse=True)
        self._repeats = _matrix(weight[again], item[again], column, n_items, len(self._repeated))
        self._fresh_by_cell, self._repeats_by_cell = self._fresh.T, self._repeats.T

        self._lone = lone_answers(votes, votes.count(votes.vouched))
        self._most_shares = TUNING.most_missed * votes.use
        self._begin(is_repeat, hard)
        self._plain_prior = not self._regression and votes.evidence.item_prior is None
        self.share = np.zeros(n_workers)  # how often each repeats their leader
        self.n_right = np.zeros(len(cells))  # the expected right answers in each cell
        self.log_likelihood = 0.0
        self._confusion = np.empty((0, 0))  # (cells, states): log P(given | state), alone
        # P(given alone | a repeat). Started high, EM would settle on the follower being perfect.
        self._own = np.full((len(self._repeated), self.belief.shape[1]), 0.1)

    def _begin(self, is_repeat: Mask, hard: bool) -> None:
        """Set the priors and the first beliefs. A scale overrides this and `_learn`."""
        votes, answers = self._votes, self._votes.answers
        self.nearness = Nearness()
        self.workers = ConfusionPrior.of_strangers(answers.n_workers, answers.n_classes, hard=hard)
        self.prior = ItemPrior.unfitted(answers.n_workers, answers.n_classes)
        self._regression = ModelRegression(votes) if votes.by_model.any() else None
        self.belief = _start(votes, is_repeat, hard)  # (items, states), not calibrated
        self._vote_shares = _class_shares(self.belief, answers.n_classes)

    def _learn(self, counts: Floats, totals: Floats, shares: Floats) -> None:
        """Improve the priors, from counts by cell and by worker, and the beliefs' class shares."""
        # Without the pull toward the votes, one class can take every item of a thin project.
        shares += TUNING.vote_anchor * (self._vote_shares - shares)
        self.prior = replace(self.prior, class_shares=shares)
        n_given, right = np.zeros_like(self.workers.bias), self._by_worker @ self.n_right
        n_given[self._worker, self._given] = counts @ np.ones(counts.shape[1])
        self.workers = self.workers.improved(n_given, right, by_class(totals, len(shares)))

    def maximise(self) -> None:
        """Learn the class shares, the confusion matrices and the shares of repeats."""
        worker, given, k = self._worker, self._given, self._votes.answers.n_classes
        self._confusion = np.empty((0, 0))  # with many classes, two of these would not fit
        counts = self._fresh_by_cell @ self.belief
        if len(self._repeated):
            repeats = self._repeats_by_cell @ self.belief
            counts[self._repeated] += self._own * repeats
            copied = ((1 - self._own) * repeats).sum(axis=1)
            copied = np.bincount(worker[self._repeated], copied, len(self.share))
            self.share = copied / (self._n_followed + 1)
        if self._earlier is not None:
            counts += np.kron(self.workers.kind_shares, self._earlier[worker, :, given])

        totals = self._by_worker @ counts
        by_kind = counts.reshape(len(counts), len(self.workers.kind_shares), k)
        self.n_right = by_kind[np.arange(len(counts)), :, given].sum(axis=1)
        self._learn(counts, totals, _class_shares(self.belief, k))
        shares = np.minimum(self.prior.class_shares, self._most_shares)
        self.prior = replace(self.prior, class_shares=shares / shares.sum())
        totals += self.workers.row_answers[:, None]
        for block in blocks(*counts.shape):
            counts[block] += self.workers.pseudo_counts(worker[block], given[block])
            counts[block] /= totals.take(worker[block], axis=0)
        self._confusion = np.log(counts, out=counts)

    def expect(self, *, regress: bool) -> None:
        """Judge every item. With `regress`, first fit the models' part of the prior again."""
        votes, k = self._votes, self._votes.answers.n_classes
        self.belief = np.empty((0, 0))
        scores = self._fresh @ self._confusion
        if len(self._repeated):
            share = self.share[self._worker[self._repeated], None]
            alone = (1 - share) * np.exp(self._confusion[self._repeated])
            self._own = alone / (share + alone)
            scores += self._repeats @ np.log(share + alone)
        pin(scores, votes.evidence.gold, k)
        if regress and self._regression:
            likelihood = scores[self._regression.items]
            add_prior(likelihood, np.zeros((1, k)), self.workers.kind_shares)
            softmax(likelihood)
            self.prior = self._regression.improved(self.prior, by_class(likelihood, k))
        if self._plain_prior:
            prior = np.log(self.prior.class_shares)[None]
        else:
            prior = special.log_softmax(self.prior.log_odds(votes), axis=1)
        add_prior(scores, prior, self.workers.kind_shares)
        self.log_likelihood = softmax(scores) + float(self._n_differed @ np.log1p(-self.share))
        uphold(scores, *self._lone, k)
        self.belief = scores


def _class_shares(belief: Floats, n_classes: int) -> Floats:
    per_class = by_class((np.ones(len(belief)) @ belief)[None], n_classes)[0] + 1
    return per_class / per_class.sum()


def _start(votes: Votes, is_repeat: Mask, hard: bool) -> Floats:
    """Start as if all people were alike and unbiased, and items with much agreement were easy.

    The start matters. With two answers an item, a rare class and a crowd that overuses it explain
    the answers equally well, and EM stays near where it began.
    """
    weight, gold = votes.person_weight * ~is_repeat, votes.evidence.gold
    size = votes.per_item(weight)
    belief = votes.answers.per_item_and_class(weight) / np.maximum(size, 1e-9)[:, None]
    easy = 0.1 + 0.8 * belief**2 if hard else None
    odds, log_shares = _by_moments(votes, belief[size > 0])
    belief *= np.minimum(size, np.sqrt(2 * size))[:, None] * np.log(odds)
    belief += log_shares
    softmax(belief)
    belief[gold != NONE] = one_hot(gold[gold != NONE], belief.shape[1])
    return belief if easy is None else np.hstack([belief * easy, belief * (1 - easy)])


def _by_moments(votes: Votes, vote: Floats) -> tuple[float, Floats]:
    """Return the odds that one answer carries, and the classes' log shares.

    Workers who know the class with probability k, and else guess, agree k * k more than chance.
    """
    n_classes, n_paired = vote.shape[1], np.count_nonzero(votes.n_people > 1)
    agreed = votes.agreement * n_paired / (n_paired + 1)
    stranger = TUNING.stranger_skill / (1 + TUNING.stranger_skill)
    knows = np.sqrt(np.clip((n_classes * agreed - 1) / max(n_classes - 1, 1), stranger**2, 0.98))
    odds = 1 + n_classes * knows / (1 - knows)
    shares = vote.sum(axis=0) / max(len(vote), 1) - (1 - knows) / max(n_classes, 1)
    # The shares may not overrule a lone answer yet, and count for little without overlap.
    shares = np.maximum(shares, shares.max(initial=1e-9) / odds)
    return float(odds), np.log(shares) * n_paired / (n_paired + 30)


def _matrix(values: Floats, rows: Codes, columns: Codes, *shape: int) -> sparse.csr_array:
    return sparse.csr_array((values, (rows, columns)), shape=shape)
