"""Judges items by what all the other items say about their workers.

The full fit ends by scoring every item here, and the live model scores the items that change.
"""

from collections.abc import Iterator

import numpy as np

from ds_widget._base.growing import roomy
from ds_widget._base.lazy import lazy
from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.arrays import add_rows, blocks, one_hot, softmax
from ds_widget._model.beliefs import add_prior, by_class, lone_answers, pin, uphold
from ds_widget._model.calibration import item_temperatures
from ds_widget._model.evidence import Evidence, Team
from ds_widget._model.index import AnswerIndex
from ds_widget._model.nearness import CERTAIN
from ds_widget._model.parameters import Parameters
from ds_widget._model.status import VoteCounts
from ds_widget._model.tuning import TUNING
from ds_widget._model.votes import Votes
from ds_widget._model.workers.confusion import ConfusionCounts
from ds_widget._model.workers.marks import Marks, mark

BLOCK = 1 << 18  # answers * states that are scored at once


class Scorer:
    """The answers, the beliefs about their items, and what those add up to for each worker."""

    def __init__(self, evidence: Evidence, parameters: Parameters, belief: Floats) -> None:
        votes = Votes(evidence)
        self.parameters, self.team, self.item_prior = parameters, evidence.team, evidence.item_prior
        self.index, self.gold = AnswerIndex(evidence.answers), evidence.gold.copy()
        self.belief = belief  # (items, states)
        self.weight = counted_weight(parameters, votes)[0]  # of each answer in the counts
        self.counts = self._count(evidence)
        self.n_checked, self.n_vouched = votes.count(votes.checked), votes.count(votes.vouched)

    def grow(self, n_items: int, team: Team) -> None:
        """Add items, and the newcomers of a team that is otherwise as it was."""
        n_workers = len(team.group)
        if n_workers > self.index.n_workers:
            codes = np.arange(n_workers)
            codes[self.index.n_workers :] = NONE
            self.team, self.parameters = team, self.parameters.of_workers(codes)
            self.counts.grow(n_workers)
            self.n_checked = roomy(self.n_checked, n_workers)
            self.n_vouched = roomy(self.n_vouched, n_workers)
        if n_items > len(self.gold):
            self.gold = np.append(self.gold, np.full(n_items - len(self.gold), NONE))
        self.belief = roomy(self.belief, n_items)
        if self.item_prior is not None:
            self.item_prior = roomy(self.item_prior, n_items)
        self.index.grow(n_items, n_workers)

    def scores(self, items: Codes) -> Iterator["ItemScores"]:
        """Score some items, a block at a time."""
        width = self.belief.shape[1] * (1 + len(self.index) // max(self.index.n_items, 1))
        return (self.score(items[block]) for block in blocks(len(items), width, BLOCK))

    def score(self, items: Codes) -> "ItemScores":
        """Score a few items."""
        return ItemScores(self, items)

    def _count(self, evidence: Evidence) -> ConfusionCounts:
        return ConfusionCounts(evidence, self.weight, self.belief)


def counted_weight(parameters: Parameters, votes: Votes) -> tuple[Floats, Floats | None]:
    """Return each answer's weight in the counts, and the chance of a repeat if it may be one."""
    if not parameters.share.any():
        return votes.person_weight, None
    copied = votes.repeats(parameters.leader)[1] * parameters.share[votes.answers.worker]
    return votes.person_weight * (1 - copied), copied


class ItemScores:
    """What the model makes of some items.

    `own` (answers, states) is what their answers have put into the counts. It is left out, or
    with many classes a cell that holds one item would turn a toss-up into a certainty.
    """

    def __init__(self, scorer: Scorer, items: Codes) -> None:
        self.items, self._scorer = items, scorer
        self.rows, answers = scorer.index.answers_on(items)
        prior = None if scorer.item_prior is None else scorer.item_prior[items]
        self.votes = votes = Votes(Evidence(answers, scorer.gold[items], scorer.team, prior))
        self.parameters = parameters = scorer.parameters
        self.own = own = scorer.belief.take(items[answers.item], 0) * scorer.weight[self.rows, None]
        self.weight, copied = counted_weight(parameters, votes)
        # (answers, states)
        self.likelihood = scorer.counts.likelihoods(
            parameters.workers, answers.worker, answers.label, own
        )
        if copied is not None:
            self.likelihood += copied[:, None] * (1 - self.likelihood)
        self._each = np.log(self.likelihood) * votes.person_weight[:, None]
        self._people = np.zeros((answers.n_items, own.shape[1]))
        add_rows(self._people, answers.item, self._each)
        self._lone = lone_answers(votes, scorer.n_vouched, parameters.upheld)

    @lazy
    def prior(self) -> Floats:
        """The log-odds (items, classes) before any person's answer."""
        return self.parameters.prior.log_odds(self.votes)

    @lazy
    def belief(self) -> Floats:
        """The probabilities (items, states) of equation 5, from which the workers are learnt.

        They are not calibrated: fed back, that caution would let one class take over.
        """
        scores = self._people.copy()
        pin(scores, self.votes.evidence.gold, self.votes.answers.n_classes)
        return self._normalised(scores, self.prior)

    def log_odds(self) -> Floats:
        """Return calibrated log-odds (items, classes), which take no notice of an item's gold."""
        votes, k = self.votes, self.votes.answers.n_classes
        heat = item_temperatures(self.parameters, votes, self.weight, self._scorer.n_checked)
        # The regression predicts people's answers directly, so it overcounts less than they do.
        kept = TUNING.prior_kept * (votes.has_model & (votes.n_people > 0))
        prior = self.prior * (kept + (1 - kept) / heat)[:, None]
        scores = self._people / heat[:, None]
        belief = by_class(self._normalised(scores, prior), k)
        return np.log(self.parameters.nearness.decided(votes, belief) + 1e-300)

    def probabilities(self) -> Floats:
        """Return calibrated probabilities (items, classes). Gold is certain."""
        gold, probabilities = self.votes.evidence.gold, as_probabilities(self.log_odds())
        probabilities[gold != NONE] = one_hot(gold[gold != NONE], probabilities.shape[1])
        return probabilities

    def others(self) -> Floats:
        """Return the log-likelihood (answers, states) of other people's votes on the same item."""
        own, vote = self._each, self.votes.vote
        if vote is not None:
            by_vote = np.zeros_like(own)
            add_rows(by_vote, vote, own)
            own = by_vote.take(vote, 0)
        return self._people.take(self.votes.answers.item, 0) - own

    def vote_counts(self, probabilities: Floats) -> VoteCounts:
        """Return what the policy needs to know of the items, given their probabilities."""
        votes, answers = self.votes, self.votes.answers
        earned = self._scorer.n_vouched[answers.worker] >= TUNING.earning_answers
        alone = votes.by_model & earned & (votes.n_people[answers.item] == 0)
        n_labels = votes.per_item(votes.weight > 0).astype(np.intp)
        backed = self._backed_by_people(probabilities) | (votes.per_item(alone) > 0)
        spread = self.parameters.nearness.spread(votes)
        return VoteCounts(n_labels, votes.n_votes, votes.n_people, votes.has_model, backed, spread)

    def decisions(self, rows: Mask, n_others: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """Return some answers as `seen_correlation` takes them."""
        prior = np.zeros_like(self._people)
        add_prior(prior, self.prior, self.parameters.workers.kind_shares)
        item = self.votes.answers.item[rows]
        return prior[item], self.others()[rows], n_others, self.likelihood[rows]

    def marks(self, probabilities: Floats) -> Marks:
        """Return the marks of the items' answers, given their calibrated probabilities."""
        return mark(self, probabilities)

    def _backed_by_people(self, probabilities: Floats) -> Mask:
        return self.parameters.nearness.backed(self.votes, probabilities)

    def _normalised(self, scores: Floats, prior: Floats) -> Floats:
        """Turn log-likelihoods (items, states) into probabilities, in place."""
        add_prior(scores, prior, self.parameters.workers.kind_shares)
        softmax(scores)
        uphold(scores, *self._lone, prior.shape[1])
        return scores


def as_probabilities(log_odds: Floats) -> Floats:
    """Turn log-odds (items, classes) into probabilities short of certainty, in place."""
    softmax(log_odds)
    if log_odds.shape[1] > 1:
        log_odds *= 1 - CERTAIN
        log_odds += CERTAIN / log_odds.shape[1]
    return log_odds
