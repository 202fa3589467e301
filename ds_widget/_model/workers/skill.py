"""The prior on people who choose among unordered options: they know the answer, or else guess.

    P(given | true) = (guess[given] + odds * [given == true]) / (1 + odds),
    odds = the worker's skill * the true option's clarity * the item's ease.

Guesses start in proportion to the square root of the votes' shares. So a class that nobody gives is
hardly anybody's guess, and little depends on it. Nor can it stand for hard items, since people
would know it too.
"""

from dataclasses import dataclass, replace

import numpy as np

from ds_widget._base.lazy import lazy
from ds_widget._model.answers import Codes, Floats
from ds_widget._model.beliefs import over_difficulty
from ds_widget._model.tuning import KNOWS, TUNING
from ds_widget._model.workers.confusion import Cells, Crowd

HARD_OPTIONS = 20  # with more, too few items would be hard to repay twice the memory


@dataclass(frozen=True)
class SkillPrior:
    """Every worker's skill and guesses, which are drawn toward the crowd's."""

    skill: Floats  # (workers,)
    guess: Floats  # (workers, decisions, options)
    usual_skill: float
    usual_guess: Floats  # (decisions, options)
    first_guess: Floats  # (decisions, options): what the crowd's guesses are drawn toward
    clarity: Floats  # (decisions, options)
    n_difficulties: int

    @classmethod
    def of_strangers(cls, crowd: Crowd) -> "SkillPrior":
        """Return people who are all alike, and skilled enough to agree as the crowd does.

        The start matters. With two answers an item, a rare class and a crowd that overuses it
        explain the answers equally well, and EM stays near where it began.
        """
        n_workers, use, agreement, overlap = crowd
        guess = _normalised(np.sqrt(use))
        chance = float(np.clip((guess**2).sum() / len(use), 1e-3, 0.99))
        knows = np.sqrt(np.clip((agreement - chance) / (1 - chance), KNOWS**2, 0.9))
        # It takes three answers to tell a hard item from a slip.
        n_difficulties = 2 if overlap > 2 and use.shape[1] <= HARD_OPTIONS else 1
        skill = knows / (1 - knows)
        skills, guesses = np.full(n_workers, skill), np.tile(guess, (n_workers, 1, 1))
        return cls(skills, guesses, skill, guess, guess, np.ones_like(use), n_difficulties)

    @lazy
    def information(self) -> Floats:
        """The square of the share of items that each worker knows."""
        return (self.skill / (1 + self.skill)) ** 2

    def row_answers(self, rater: Codes) -> float:
        return TUNING.row_answers

    def chances(self, rater: Codes, given: Codes) -> Floats:
        guessing = self._guessing.take(rater, 0)
        rows, k = np.arange(len(rater)), self.first_guess.shape[1]
        knowing = 1 - guessing[rows, :, given]
        guessing *= self.guess.take(rater * k + given)[:, None, None]
        guessing[rows, :, given] += knowing
        return guessing.reshape(len(rater), self.n_difficulties * k)

    def of_workers(self, workers: Codes) -> "SkillPrior":
        guess = np.concatenate([self.guess, self.usual_guess[None]])[workers]
        return replace(self, skill=np.append(self.skill, self.usual_skill)[workers], guess=guess)

    def improved(self, cells: Cells) -> "SkillPrior":
        """Take a step of Fisher scoring on skill and on clarity, and one of EM on the guesses."""
        shape = self.guess.shape
        totals = over_difficulty(cells.totals, shape[2]).reshape(shape)
        given, right = np.zeros((2, *shape))
        places = cells.rater * shape[2] + cells.option
        given.flat[places], right.flat[places] = cells.counts.sum(axis=1), cells.right

        known, slope, curvature = _derivatives(self.skill, self.clarity, self.guess, right, totals)
        skill, usual = self._skills(slope.sum(axis=(1, 2)), curvature.sum(axis=(1, 2)))
        known, slope, curvature = _derivatives(skill, self.clarity, self.guess, right, totals)
        pull = TUNING.clarity_spread**-2
        move = (slope.sum(axis=0) - pull * np.log(self.clarity)) / (curvature.sum(axis=0) + pull)

        guessed = given - known
        n_guessed, extra = guessed.sum(axis=2, keepdims=True), TUNING.guesses
        heard = n_guessed / (n_guessed + extra)  # so that each worker counts once at most
        usual_guess = _normalised((heard * self.guess).sum(axis=0) + extra * self.first_guess)
        guess = _normalised((guessed + extra) / (n_guessed + extra / usual_guess))
        clarity = self.clarity * np.exp(move.clip(-1, 1))
        return SkillPrior(
            skill, guess, usual, usual_guess, self.first_guess, clarity, self.n_difficulties
        )

    def _skills(self, slope: Floats, curvature: Floats) -> tuple[Floats, float]:
        """Return each worker's skill and the crowd's, given the derivatives by the logarithm."""
        pull, now, before = TUNING.skill_spread**-2, np.log(self.skill), np.log(self.usual_skill)
        evidence, variance = slope + curvature * now, 1 / (curvature + pull)
        # Each person's skill is integrated out, or the crowd's would follow it only slowly.
        # A stranger counts as one more of the crowd.
        usual = (variance @ evidence + np.log(TUNING.stranger_skill)) / (variance @ curvature + 1)
        usual = before + np.clip(usual - before, -1, 1)
        move = variance * (evidence + pull * usual) - now
        return np.exp(now + move.clip(-1, 1)), float(np.exp(usual))

    @lazy
    def _guessing(self) -> Floats:
        """The probability that an answer is a guess: (raters, difficulties, true option)."""
        ease = np.array([1, TUNING.hard_ease])[: self.n_difficulties, None]
        odds = self.skill[:, None, None, None] * self.clarity[:, None] * ease
        return 1 / (1 + odds.reshape(len(odds) * len(self.first_guess), *odds.shape[2:]))


def _derivatives(
    skill: Floats, clarity: Floats, guess: Floats, right: Floats, totals: Floats
) -> tuple[Floats, Floats, Floats]:
    """Return the answers that were known, and the slope and curvature by the log of the odds."""
    odds = skill[:, None, None] * clarity
    known, knows = right * odds / (odds + guess), odds / (1 + odds)
    return known, known - totals * knows, totals * (1 - guess) * knows**2 / (odds + guess)


def _normalised(values: Floats) -> Floats:
    shares: Floats = values / values.sum(axis=-1, keepdims=True)
    return shares
