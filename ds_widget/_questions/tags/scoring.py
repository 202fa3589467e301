"""Judges items' tags by what all the other items say about their workers."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ds_widget._base.lazy import lazy
from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.calibration import item_temperatures
from ds_widget._model.evidence import Evidence
from ds_widget._model.nearness import CERTAIN
from ds_widget._model.parameters import Parameters
from ds_widget._model.scoring import ItemScores, Scorer
from ds_widget._model.tuning import TUNING
from ds_widget._model.workers.marks import Marks
from ds_widget._questions.tags.em import as_states, pin, uphold
from ds_widget._questions.tags.evidence import TagEvidence, tick_shares
from ds_widget._questions.tags.marks import mark_tags
from ds_widget._questions.tags.prior import TagPrior
from ds_widget._questions.tags.rates import TagCounts, TagRates
from ds_widget._questions.tags.tuning import TAG_TUNING


@dataclass(frozen=True)
class TagParameters(Parameters):
    """The parameters, with the rates of ticks in place of confusion matrices."""

    workers: TagRates  # type: ignore[assignment]
    prior: TagPrior  # type: ignore[assignment]

    @property
    def n_classes(self) -> int:
        return 2  # each tag is ticked or not


class TagScorer(Scorer):
    """A `Scorer` of answers that are sets of tags."""

    parameters: TagParameters
    counts: TagCounts  # type: ignore[assignment]

    @property
    def sets(self) -> Mask:
        """Whether each label holds each tag: (labels, tags)."""
        return self.counts.sets

    def score(self, items: Codes) -> "TagScores":
        return TagScores(self, items)

    def _count(self, evidence: Evidence) -> TagCounts:  # type: ignore[override]
        assert isinstance(evidence, TagEvidence)
        return TagCounts(evidence.answers, evidence.sets, self.weight, self.belief)


class TagScores(ItemScores):
    """What the model makes of some items' tags. Log-odds are of present against absent."""

    parameters: TagParameters
    _scorer: TagScorer

    @lazy
    def prior(self) -> Floats:
        return self.parameters.prior.log_odds(self.votes, self._scorer.sets)

    @lazy
    def belief(self) -> Floats:
        scores = self._upheld(self.prior + log_ratios(self._people))
        pin(scores, self.votes.evidence.gold, self._scorer.sets)
        return as_states(expit(scores))

    def log_odds(self) -> Floats:
        votes, sets, margin = self.votes, self._scorer.sets, TUNING.lone_margin
        heat = item_temperatures(self.parameters, votes, self.weight, self._scorer.n_checked)
        both = votes.has_model & (votes.n_people > 0)
        kept = np.where(both, TUNING.prior_kept, TAG_TUNING.share_kept)
        scores = self.prior * (kept + (1 - kept) / heat)[:, None]
        scores += log_ratios(self._people) / heat[:, None]

        # A tag's share can tip a close vote. It cannot overrule a clear one, or a rare tag would
        # vanish from the work of a noisy crowd, and a common one would go on items unticked.
        skill = self.weight * self.parameters.workers.information[votes.answers.worker]
        clear = tick_shares(votes, sets, skill) > TAG_TUNING.clear_majority
        clear &= (votes.n_people > votes.has_model)[:, None]  # models can check a lone person
        np.maximum(scores, margin, out=scores, where=clear)
        unticked = (tick_shares(votes, sets, votes.weight) == 0) & (votes.n_votes > 0)[:, None]
        np.minimum(scores, -margin, out=scores, where=unticked)
        return self._upheld(scores)

    def probabilities(self) -> Floats:
        gold, probabilities = self.votes.evidence.gold, short_of_certain(self.log_odds())
        probabilities[gold != NONE] = self._scorer.sets[gold[gold != NONE]]
        return probabilities

    def decisions(self, rows: Mask, n_others: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """Each tag of an answer is a decision between two classes."""
        others, likelihood = (
            np.stack(np.hsplit(states[rows], 2), axis=-1).reshape(-1, 2)
            for states in (self.others(), self.likelihood)
        )
        prior = as_two_classes(self.prior[self.votes.answers.item[rows]])
        return prior, others, n_others.repeat(self.prior.shape[1]), likelihood

    def marks(self, probabilities: Floats) -> Marks:
        votes, sets, prior = self.votes, self._scorer.sets, self.parameters.prior
        others = log_ratios(self.others()) + prior.share_odds
        pin(others, votes.evidence.gold[votes.answers.item], sets)
        present = self.belief[:, sets.shape[1] :]
        return mark_tags(votes, sets, present, probabilities, expit(others), prior.class_shares)

    def _backed_by_people(self, probabilities: Floats) -> Mask:
        """Each tag needs a person behind it, but not the same one."""
        ticked = tick_shares(self.votes, self._scorer.sets, self.votes.person_weight)
        support = np.where(chosen(probabilities), ticked, 1 - ticked)
        return (support > CERTAIN).all(axis=1) & (self.votes.n_people > 0)

    def _upheld(self, scores: Floats) -> Floats:
        items, labels = self._lone
        uphold(scores, items, self._scorer.sets[labels])
        return scores


def log_ratios(log_likelihoods: Floats) -> Floats:
    """Turn (rows, states) into the log-odds (rows, tags) of present against absent."""
    absent, present = np.hsplit(log_likelihoods, 2)
    return present - absent


def as_two_classes(log_odds: Floats) -> Floats:
    """Turn log-odds (rows, tags) into those of absent and present: (rows * tags, 2)."""
    return np.column_stack([np.zeros(log_odds.size), log_odds.ravel()])


def short_of_certain(log_odds: Floats) -> Floats:
    """Turn log-odds into probabilities that are never 0 or 1."""
    probabilities: Floats = expit(log_odds).clip(CERTAIN, 1 - CERTAIN)
    return probabilities


def chosen(probabilities: Floats) -> Mask:
    """Return which tags are in the consensus. One that is a toss-up is left off."""
    return probabilities > 0.5 + CERTAIN


def sureness_of(probabilities: Floats) -> Floats:
    """Return the probability that the consensus is right about each tag."""
    return np.maximum(probabilities, 1 - probabilities)
