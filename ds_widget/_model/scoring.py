"""Judges items by what all the other items say about their workers.

The full fit ends by scoring every item here, and the live model scores the items that change.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ds_widget._base.growing import roomy
from ds_widget._base.lazy import lazy
from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.arrays import add_rows, blocks, one_hot
from ds_widget._model.beliefs import keep_to, over_difficulty, pin, to_belief
from ds_widget._model.calibration import (
    CERTAIN,
    effective_votes,
    newcomer_doubt,
    raised,
    temperature,
)
from ds_widget._model.evidence import Evidence
from ds_widget._model.index import AnswerIndex
from ds_widget._model.parameters import Parameters
from ds_widget._model.status import APART, VoteCounts
from ds_widget._model.team import Team
from ds_widget._model.tuning import TUNING
from ds_widget._model.votes import Votes
from ds_widget._model.workers import marks
from ds_widget._model.workers.confusion import ConfusionCounts

BLOCK = 1 << 16  # answers * states that are scored at once


class Scorer:
    """The answers, the beliefs about their items, and what those add up to for each worker."""

    def __init__(self, evidence: Evidence, parameters: Parameters, belief: Floats) -> None:
        votes, reviewed = Votes(evidence), evidence.reviewed
        self.parameters, self.index = parameters, AnswerIndex(evidence.answers)
        # All but the answers, which are in the index. Its arrays by item may have spare rows.
        self.given = replace(
            evidence,
            gold=evidence.gold.copy(),
            reviewed=None if reviewed is None else reviewed.copy(),
        )
        self.belief = belief  # (items, decisions * states)
        self.n_states = len(parameters.prior.difficulty) * evidence.space.n_options
        self.n_checked = votes.count(votes.checked)
        # Each answer's weight in the counts.
        self.weight = parameters.copying.weight(votes) * votes.teaching()
        by_state = belief.reshape(votes.decisions.n_items, self.n_states)
        self.counts = ConfusionCounts(
            votes.decisions, self.weight[votes.source], by_state, evidence.earlier_counts
        )
        self.n_checked_by_person = votes.count(votes.checked_by_person)

    def grow(self, n_items: int, team: Team) -> None:
        """Add items, and the newcomers of a team that is otherwise as it was."""
        n_workers, given = len(team.group), self.given
        if n_workers > self.index.n_workers:
            codes = np.arange(n_workers)
            codes[self.index.n_workers :] = NONE
            given, self.parameters = replace(given, team=team), self.parameters.of_workers(codes)
            self.counts.grow(n_workers * given.space.n_decisions)
            self.n_checked = roomy(self.n_checked, n_workers)
            self.n_checked_by_person = roomy(self.n_checked_by_person, n_workers)
        if n_items > len(given.gold):
            by_item = {n: getattr(given, n) for n in ("reviewed", "model_odds", "content_odds")}
            longer = {n: roomy(each, n_items) for n, each in by_item.items() if each is not None}
            gold = np.append(given.gold, np.full(n_items - len(given.gold), NONE))
            given = replace(given, gold=gold, **longer)  # type: ignore[arg-type]
        self.given, self.belief = given, roomy(self.belief, n_items)
        self.index.grow(n_items, n_workers)

    def scores(self, items: Codes) -> Iterator["ItemScores"]:
        """Score some items, a block at a time."""
        width = self.belief.shape[1] * (1 + len(self.index) // max(self.index.n_items, 1))
        return (ItemScores(self, items[block]) for block in blocks(len(items), width, BLOCK))


class ItemScores:
    """What the model makes of some items.

    `own` (decisions, states) is what their answers have put into the counts. It is left out, or
    with many classes a cell that holds one item would turn a toss-up into a certainty.
    """

    def __init__(self, scorer: Scorer, items: Codes) -> None:
        self.items, self._scorer = items, scorer
        self.rows, answers = scorer.index.answers_on(items)
        self.votes = votes = Votes(scorer.given.with_answers(answers, items))
        self.space, self.parameters, decisions = votes.space, scorer.parameters, votes.decisions
        before = scorer.belief.take(items, 0).reshape(decisions.n_items, scorer.n_states)
        self.own = before.take(decisions.item, 0) * scorer.weight[self.rows][votes.source, None]
        self.weight = self.parameters.copying.weight(votes)
        likelihood = scorer.counts.likelihoods(
            self.parameters.workers, decisions.worker, decisions.label, self.own
        )
        self._each = np.log(likelihood) * self.weight[votes.source, None]
        self.people = np.zeros_like(before)  # the log-likelihood of their answers, by state
        add_rows(self.people, decisions.item, self._each)

    @lazy
    def prior(self) -> Floats:
        """The log-odds by option before any person's answer, as `to_belief` takes them."""
        return self.parameters.prior.log_odds(self.votes)

    @lazy
    def belief(self) -> Floats:
        """The probabilities by state of equation 5, from which the workers are learnt.

        They are not calibrated: fed back, that caution would let one class take over.
        """
        scores = self.people.copy()
        pin(scores, self.space.options(self.votes.evidence.gold), self.space.n_options)
        to_belief(scores, self.prior, self.parameters.prior.difficulty)
        return scores

    def unaided(self) -> Floats:
        """Return the probabilities (items, classes) that the items would have without gold."""
        votes, space, k = self.votes, self.space, self.space.n_options
        scores = self.people.copy()
        to_belief(scores, self.prior, self.parameters.prior.difficulty)
        doubt = newcomer_doubt(self.parameters, votes, self.weight, self._scorer.n_checked)
        divisor = temperature(self._n_effective, doubt).repeat(space.n_decisions)
        probabilities = raised(over_difficulty(scores, k), 1 / divisor)
        keep_to(probabilities, self._supported())
        probabilities = space.decided(probabilities, self._given_by_people)
        if k == 1:
            return np.ones_like(probabilities)
        return space.by_class(probabilities * (1 - CERTAIN) + CERTAIN / k)

    def probabilities(self) -> Floats:
        """Return how surely further answers would favour each class. Gold is certain."""
        gold, probabilities = self.votes.evidence.gold, self.unaided()
        probabilities[gold != NONE] = self.space.holds(gold[gold != NONE])
        return probabilities

    def vote_counts(self, probabilities: Floats) -> VoteCounts:
        """Return what the policy needs to know of the items, given their probabilities."""
        votes, space = self.votes, self.space
        n_labels = votes.per_item(votes.weight > 0).astype(np.intp)
        by_option = space.by_option(probabilities)
        leading = by_option >= by_option.max(axis=1, keepdims=True) - CERTAIN
        backed = (leading & space.supported(self._given_by_people)).any(axis=1)
        backed = backed.reshape(-1, space.n_decisions).all(axis=1)
        if (n_asked := votes.answers.n_asked) is not None:  # only an answer to all of it is a vote
            whole = votes.answers.take(n_asked >= space.n_decisions)
            votes = Votes(replace(votes.evidence, answers=whole))
        backed = np.where(votes.n_people > 0, backed, self._is_earned(votes))
        spread, dissent = space.spread(self._given), space.spread(self._given_by_people)
        differ = (self._given_by_people.sum(axis=1) > 1).reshape(-1, space.n_decisions).any(axis=1)
        dissent[differ & (dissent == 0)] = APART
        return VoteCounts(
            n_labels,
            votes.n_votes,
            votes.n_people,
            votes.has_model,
            backed,
            spread,
            dissent,
            self._n_effective,
        )

    def marks(self, probabilities: Floats, reliance: float = 0.0) -> marks.AnswerStats:
        """Return the marks of the items' answers.

        Models are judged by the `probabilities`. Those are softer than people's record, and would
        understate good ones, so people are judged by the belief, but for a share of `reliance`.
        """
        votes, space, item = self.votes, self.space, self.votes.answers.item
        is_model = votes.evidence.team.is_model[votes.answers.worker]
        belief = space.by_class(over_difficulty(self.belief, space.n_options))[item]
        belief += np.where(is_model, 1, reliance)[:, None] * (probabilities[item] - belief)
        chance = space.by_class(self.parameters.prior.shares)[0]
        found = space.marks(votes.answers, belief, self._others(), chance)
        found[marks.HARDNESS] = self._hardness()
        return marks.kept(found, votes.checked, votes.checked_by_person, votes.is_tested, is_model)

    @lazy
    def _n_effective(self) -> Floats:
        return effective_votes(self.parameters, self.votes, self.weight)

    @lazy
    def _given(self) -> Mask:
        return self.votes.per_option(self.votes.weight) > 0

    @lazy
    def _given_by_people(self) -> Mask:
        votes = self.votes
        return votes.per_option(votes.person_weight) > 0 if votes.by_model.any() else self._given

    def _supported(self) -> Mask:
        """Return the options that may win: what somebody gave, or the content favours.

        Until people or gold have checked a person, nothing says that a model knows better.
        """
        votes, given, content = self.votes, self._given, self.votes.evidence.content_odds
        is_known = self._scorer.n_checked_by_person[votes.answers.worker] >= TUNING.known_answers
        stands = (votes.n_people == 1) & (votes.per_item(votes.by_person & is_known) == 0)
        space, theirs = self.space, self._given_by_people
        supported = np.where(
            votes.per_decision(stands),
            space.supported(theirs),
            space.possible(given, self.parameters.prior.use),
        )
        if content is not None and votes.evidence.content_decides:
            speaks = votes.has_content & given.any(axis=1) & ~(stands & votes.has_model)
            supported |= speaks[:, None] & (one_hot(content.argmax(axis=1), given.shape[1]) > 0)
        return supported

    def _is_earned(self, votes: Votes) -> Mask:
        """Return whether each item has the vote of a model that has been checked enough."""
        earned = self._scorer.n_checked_by_person[votes.answers.worker] >= TUNING.earning_answers
        return votes.per_item(votes.by_model & earned) > 0

    def _others(self) -> Floats:
        """Return the belief (answers, classes) from gold and other people's votes alone."""
        votes, space, n = self.votes, self.space, self.space.n_decisions
        each = np.zeros((len(votes.answers), n, self.people.shape[1]))
        each[np.arange(len(each))[votes.source], votes.decisions.item % n] = self._each
        own = each.reshape(len(each), n * each.shape[2])
        if votes.vote is not None:
            by_vote = np.zeros_like(own)
            add_rows(by_vote, votes.vote, own)
            own = by_vote.take(votes.vote, 0)
        item = votes.answers.item
        others = self.people.reshape(len(self.items), -1).take(item, 0) - own
        others = others.reshape(len(item) * n, self.people.shape[1])
        pin(others, space.options(votes.test_gold[item]), space.n_options)
        to_belief(others, np.log(self.parameters.prior.shares), self.parameters.prior.difficulty)
        return space.by_class(over_difficulty(others, space.n_options))

    def _hardness(self) -> Floats:
        """Judge each answer's item by its other people alone. With under two it is ordinary."""
        votes, usual, chance = self.votes, self.parameters.agreement, self.parameters.chance
        if usual - chance < TUNING.least_agreement:  # then no item stands out
            return np.zeros(len(votes.answers))
        row, own = votes.decisions.item, votes.by_person[votes.source]
        tally = votes.per_option(votes.person_weight)
        n = np.rint(tally @ np.ones(tally.shape[1]))[row] - own
        squares = np.einsum("ic,ic->i", tally, tally)[row]
        squares -= own * (2 * tally[row, votes.decisions.label] - 1)
        lost = (usual - (squares - n) / np.maximum(n * (n - 1), 1)) / (usual - chance) * (n > 1)
        answer = np.arange(len(votes.answers))[votes.source]
        return np.bincount(answer, lost, len(votes.answers)) / self.space.n_decisions
