"""The constants that the kinds of question share. docs/model.md says which data chose them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """A spread is the standard deviation of a normal prior on log-odds."""

    # People
    stranger_skill: float = (
        2.0  # the odds of knowing an item: two in three, and a guess at the rest
    )
    skill_spread: float = 1.2  # of a person's skill around the crowd's
    strangers: float = 5.0  # pseudo-workers of that skill in the crowd's average
    clarity_spread: float = 0.25  # of how much easier one class is to know than the others
    guesses: float = 2.0  # pseudo-guesses of each class, which draw a person's to the crowd's
    rare: float = 0.15  # a class with less of the votes is guessed about as rarely as it is given
    popular: float = 0.7  # how far a noisy crowd's guesses follow the shares of its votes
    row_answers: float = 10.0  # pseudo-answers that draw each row of a matrix to skill and guesses
    hard_share: float = 0.25  # of the items, with two classes; divided by the wrong classes
    hard_ease: float = 0.12  # what is left of everybody's skill on a hard item

    # The prior on each item
    vote_anchor: float = 0.15  # the part of the class shares that stays where the votes put it
    most_missed: float = 3.0  # a class is at most this many times as common as it is given
    trust_spread: float = 1.0  # of what the models' votes are worth, beyond a stranger's
    own_trust_spread: float = 0.5  # and of what one model's are worth, or those for one class

    # Who is believed
    known_answers: int = (
        20  # checked by people or gold, before a person can be overruled or flagged
    )
    earning_answers: int = 40  # checked by people or gold, before a model can finish an item
    lead: float = 0.4  # the log-odds by which a label leads an option that nobody gave
    enough_overlap: int = 10  # checked answers or items, below which no accuracy is supported

    # Probabilities
    shared_power: float = 0.17  # n answers count for n ** (1 - this), since people err together
    newcomer_caution: float = 1.5  # what the temperature gains where all workers are unknown
    doubt_answers: float = 3.0  # a class; with fewer, a confusion matrix is mostly a guess
    unseen: float = 0.22  # the correlation of the mistakes that agreement cannot show
    weak_agreement: float = 0.23  # a kappa below which the answers hardly show who is reliable
    slips: float = 0.04  # the share of wrong answers of somebody who works alone

    # Copying
    copy_items: int = 30  # that a pair must have in common
    copy_share: float = 0.3  # hard items alone make honest workers look this alike
    copy_gain: float = 15.0  # the log-likelihood that a pair must gain, unless they hardly differ

    # Ratings and flags
    rating_answers: float = 2.0  # pseudo-answers of a stranger in a stated accuracy
    guess_skill: float = 0.35  # a guesser's skill is shown to be below this
    drift_baseline: int = 30  # checked answers before the recent ones
    drift_loss: float = 0.4  # the share of their skill that a drifting worker has lost
    drift_surprise: float = 11.0  # the log-likelihood ratio that starts a slump, or ends one

    # The live model
    refit_growth: float = 0.1  # a fit is due once this share of the answers has changed


TUNING = Tuning()
KNOWS = TUNING.stranger_skill / (1 + TUNING.stranger_skill)  # the share that a stranger knows
