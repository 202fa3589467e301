"""The constants that the kinds of question share.

docs/model.md says which data chose them, and docs/benchmarks.md what happens without them.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """A spread is the standard deviation of a normal prior on log-odds."""

    # People
    stranger_skill: float = 2.0  # the odds that they know an item, and need not guess
    skill_spread: float = 1.2  # of a person's skill around the crowd's
    clarity_spread: float = 0.25  # of how much easier one class is to know than the others
    guesses: float = 2.0  # pseudo-guesses of each class, which draw a person's to the crowd's
    row_answers: float = 10.0  # pseudo-answers that draw each row of a matrix to skill and guesses
    slips: float = 0.04  # the share of wrong answers of a careful person, or one who works alone

    # The prior on each item
    hard_share: float = 0.08  # of the items in a usual crowd. EM starts there
    hard_ease: float = 0.12  # what is left of everybody's skill on a hard item
    vote_anchor: float = 0.15  # the part of the class shares that stays where the votes put it
    trust_spread: float = 1.0  # of what the models' votes are worth, beyond a stranger's
    own_trust_spread: float = 0.5  # and one model's, or those for one class

    # Who is believed
    enough_overlap: int = 10  # checked answers or items, below which no accuracy is supported
    known_answers: int = 20  # that make a record, by which a worker or the content can be judged
    earning_answers: int = 40  # checked by people or gold, before a model can finish an item

    # Probabilities
    doubt_answers: float = 3.0  # a class; with fewer, a confusion matrix is mostly a guess
    doubt_classes: int = 10  # with more, its rows lean on the worker's skill
    unseen: float = 0.48  # the correlation of the mistakes that agreement cannot show
    unseen_in_part: float = 0.24  # the same on a scale or among tags, where few miss altogether
    weak_agreement: float = 0.23  # a kappa below which the answers hardly show who is reliable
    least_agreement: float = 0.05  # and one that is as good as none

    # Copying
    copy_items: int = 30  # that a pair must have in common
    copy_share: float = 0.3  # hard items alone make honest workers look this alike
    copy_gain: float = 15.0  # the log-likelihood that a pair must gain, unless they hardly differ

    # Flags
    guess_skill: float = 0.35  # a guesser's skill is shown to be below this
    guess_sigmas: float = 2.5  # by so many standard errors
    drift_loss: float = 0.4  # the share of their skill that a drifting worker has lost
    slump_skill: float = 0.25  # what the test for a slump takes to be left of it
    drift_surprise: float = 11.0  # the log-likelihood ratio that starts a slump, or ends one

    # The live model
    refit_growth: float = 0.1  # a fit is due once this share of the answers has changed


TUNING = Tuning()
KNOWS = TUNING.stranger_skill / (1 + TUNING.stranger_skill)  # the share that a stranger knows
