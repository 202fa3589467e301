"""What the answers say of each item without its content: all that the classifier learns from."""

from typing import NamedTuple

import numpy as np
from scipy import special

from ds_widget._model.answers import NONE, Codes, Floats
from ds_widget._model.arrays import one_hot
from ds_widget._model.beliefs import over_difficulty, to_belief
from ds_widget._model.fit import Fit
from ds_widget._model.scoring import Scorer
from ds_widget._model.tuning import TUNING
from ds_widget._model.votes import Votes

CERTAIN = 20.0  # log-odds


class AnswerLogOdds(NamedTuple):
    """Log-odds (rows, classes) on the labelled items."""

    before: Floats  # the class shares, or what the models say
    people: Floats  # what people's answers and gold add

    def probabilities(self) -> Floats:
        return special.softmax(self.before + self.people, axis=1)

    def toward(self, other: "AnswerLogOdds", share: float) -> "AnswerLogOdds":
        """Move people's part a share of the way to another reading of the same answers."""
        return AnswerLogOdds(self.before, self.people + share * (other.people - self.people))


def as_rated(fit: Fit, rows: Codes) -> AnswerLogOdds:
    """Read the answers on some items by the fit's view of their workers."""
    k, parts = fit.evidence.space.n_classes, []
    for scores in Scorer(fit.evidence, fit.parameters, fit.belief).scores(rows):
        people = scores.people.copy()
        to_belief(people, np.zeros((1, k)), fit.parameters.prior.difficulty)
        prior = np.broadcast_to(scores.prior, (len(people), k))
        parts.append((prior, np.log(over_difficulty(people, k) + 1e-12)))
    before, people = map(np.vstack, zip(*parts, strict=True))
    return AnswerLogOdds(before, _with_gold(people, fit.evidence.gold[rows]))


def at_face_value(fit: Fit, rows: Codes, *, alone: bool) -> AnswerLogOdds:
    """Read them as if every person were typical of a team, or of somebody who works alone.

    The classes are then as common as people's answers. Without overlap, the fit's own shares drift
    toward even ones, which would overcall a rare class.
    """
    votes, gold = Votes(fit.evidence), fit.evidence.gold
    tally = votes.answers.per_item_and_class(votes.person_weight)
    k, judged = tally.shape[1], (votes.n_people > 0) | (gold != NONE)
    given = np.where(gold[:, None] == NONE, tally, one_hot(gold, k))[judged]
    shares = shares_of(given / given.sum(axis=1, keepdims=True))
    before = np.broadcast_to(fit.parameters.prior.log_odds(votes), tally.shape).copy()
    before[(judged & alone) | ~votes.has_model] = np.log(shares)
    worth = answer_worth(shares, TUNING.slips if alone else None)
    return AnswerLogOdds(before[rows], _with_gold(worth * tally[rows], gold[rows]))


def answer_worth(shares: Floats, slips: float | None) -> Floats:
    """Return the log-odds that a person's answer of each class is taken to be worth.

    They know the class or else guess, and their guesses are as common as the classes. `slips` is
    the share of their answers that is wrong, or None for a stranger in a team.
    """
    k = len(shares)
    guesses = (
        1 / (1 + TUNING.stranger_skill) if slips is None else min(slips * k / max(k - 1, 1), 1)
    )
    return np.log1p((1 - guesses) / (guesses * shares))


def shares_of(probabilities: Floats) -> Floats:
    """Return the mean of some rows (items, classes), with one more item for all classes."""
    return (probabilities.sum(axis=0) + 1 / probabilities.shape[1]) / (len(probabilities) + 1)


def _with_gold(people: Floats, gold: Codes) -> Floats:
    return np.where(gold[:, None] == NONE, people, CERTAIN * one_hot(gold, people.shape[1]))
