"""Expectation-maximisation for Dawid-Skene, under a prior on each item. Every kind runs this."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from ds_widget._model.answers import Codes, Floats
from ds_widget._model.arrays import blocks
from ds_widget._model.beliefs import over_difficulty, pin, to_belief
from ds_widget._model.llm_prior import ItemPrior, PriorTerms
from ds_widget._model.tuning import TUNING
from ds_widget._model.votes import Votes
from ds_widget._model.workers.confusion import Cells, Crowd, WorkerPrior

MIN_ROUNDS, MAX_ROUNDS = 8, 80
WORK = 1e9  # decisions * states * rounds: a very large fit gets fewer rounds
TOLERANCE = 1e-4  # the share of the answers whose verdict changes in a round
REGRESS_EVERY = 4  # rounds

OnRound = Callable[[], None]


class Solution(NamedTuple):
    """Where EM ended."""

    workers: WorkerPrior
    prior: ItemPrior
    belief: Floats  # (items * decisions, states), not calibrated
    log_likelihood: float


class Tally:
    """People's answers as a sparse matrix of decisions by cells, each with its weight.

    A cell is a worker's decision and an option that they gave, so one that they never gave takes
    no memory.
    """

    def __init__(self, votes: Votes, weight: Floats) -> None:
        self.votes = votes
        self._by_person = votes.by_person[votes.source]
        self._given = votes.decisions.take(self._by_person)
        self.rater, self.option, self._cell = self._given.cells(votes.evidence.earlier_counts)
        self._heard = self.matrix(weight)
        self._counted = self.matrix(weight * votes.teaching()).T

    def __len__(self) -> int:
        return len(self._given)

    def matrix(self, weight: Floats) -> sparse.csr_array:
        """Return people's decisions by cells, given a weight for each answer."""
        values = weight[self.votes.source][self._by_person]
        shape = self._given.n_items, len(self.rater)
        return sparse.csr_array((values, (self._given.item, self._cell)), shape=shape)

    def counts(self, belief: Floats) -> Floats:
        """Return the expected counts (cells, states)."""
        return self._counted @ belief

    def scores(self, log_chances: Floats) -> Floats:
        """Return the log-likelihoods (decisions, states), given those of the cells."""
        return self._heard @ log_chances


def solve(
    tally: Tally, use: Floats, *, quick: bool = False, on_round: OnRound | None = None
) -> Solution:
    """Run EM on items that each have a person's answer or gold. It starts from strangers.

    `use` holds the options' shares of the votes. `quick` stops after the fewest rounds.
    """
    votes, space, k = tally.votes, tally.votes.space, tally.votes.space.n_options
    overlap = int(votes.n_people.max(initial=0))
    workers = space.strangers(Crowd(votes.answers.n_workers, use, votes.agreement, overlap))
    prior = ItemPrior.unfitted(space, votes.answers.n_workers, use, workers.n_difficulties)
    terms, gold = PriorTerms(votes, prior), space.options(votes.evidence.gold)
    n_states = workers.n_difficulties * k
    cells = _cells(tally, np.zeros((len(tally.rater), n_states)), prior)
    first, thinness = use, _thinness(votes)
    affordable = 0 if quick else WORK // (len(tally) * n_states + 1)
    for done in range(int(np.clip(affordable, MIN_ROUNDS, MAX_ROUNDS))):
        before = cells.right
        belief = np.empty((0, 0))  # with many classes, two of these would not fit
        belief = tally.scores(_log_chances(cells, workers))
        del cells
        pin(belief, gold, k)
        if len(terms.rows) and done % REGRESS_EVERY == 1:
            likelihood = belief[terms.rows]
            to_belief(likelihood, np.zeros((1, k)), prior.difficulty)
            prior = terms.improved(prior, over_difficulty(likelihood, k))
        log_odds = special.log_softmax(terms.log_odds(prior), axis=1) if k else use
        log_likelihood = to_belief(belief, log_odds, prior.difficulty)

        cells = _cells(tally, tally.counts(belief), prior)
        shares, difficulty = _shares(belief, prior)
        first = first if done else shares
        shares = space.steadied(shares, first, thinness)
        prior = replace(
            prior, shares=shares / shares.sum(axis=1, keepdims=True), difficulty=difficulty
        )
        workers = workers.improved(cells)
        if on_round:
            on_round()
        if done + 1 >= MIN_ROUNDS and np.abs(cells.right - before).sum() <= TOLERANCE * len(tally):
            break
    return Solution(workers, prior, belief, log_likelihood)


def _thinness(votes: Votes) -> float:
    """Return how little is known of the person behind an answer, on average, from 0 to 1."""
    record = votes.count(votes.checked)[votes.answers.worker[votes.by_person]]
    unknown = TUNING.known_answers / (TUNING.known_answers + record)
    return float(unknown.sum()) / max(len(unknown), 1)


def _cells(tally: Tally, counts: Floats, prior: ItemPrior) -> Cells:
    """Add the counts of an earlier project, and sum up."""
    votes, rater, option = tally.votes, tally.rater, tally.option
    if (earlier := votes.evidence.earlier_counts) is not None:
        counts += np.kron(prior.difficulty, earlier[rater, :, option])
    return Cells.of(rater, option, counts, votes.decisions.n_workers, votes.space.n_options)


def _log_chances(cells: Cells, workers: WorkerPrior) -> Floats:
    """Turn the cells' counts into log P(given | state), in place."""
    counts = cells.counts
    for block in blocks(*counts.shape):
        rater: Codes = cells.rater[block]
        row = workers.row_answers(rater)
        counts[block] += row * workers.chances(rater, cells.option[block])
        counts[block] /= cells.totals.take(rater, 0) + row
    return np.log(counts, out=counts)


def _shares(belief: Floats, prior: ItemPrior) -> tuple[Floats, Floats]:
    """Return the shares of the items by option and by difficulty.

    One more item, which is like the votes, keeps every share above 0.
    """
    use, difficulty = prior.use, prior.difficulty
    if not belief.size:
        return use, difficulty
    by_item = belief.reshape(-1, len(use) * belief.shape[1])
    sums = (np.ones(len(by_item)) @ by_item).reshape(len(use), len(difficulty), -1)
    shares = (sums + difficulty[:, None] * use[:, None]) / (len(by_item) + 1)
    return shares.sum(axis=1), shares.sum(axis=2).mean(axis=0)
