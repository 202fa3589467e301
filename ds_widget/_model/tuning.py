"""Every tuned constant of the model. docs/model.md says on which data they were chosen."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """The constants, by the part of the model that reads them."""

    # People's confusion matrices
    stranger_skill: float = 2.0  # for each class: a stranger knows 2 items in 3, and guesses one
    row_answers: float = 15.0  # pseudo-answers that draw each row to the worker's skill and bias
    skill_shape: float = 0.5  # of the gamma prior on a worker's skill
    bias_shape: float = 2.0  # of the gamma prior on a worker's bias toward each class
    crowd_workers: float = 5.0  # pseudo-workers, unbiased strangers, in the crowd's averages
    hard_share: float = 0.25  # of the items, with two classes; divided by the wrong classes
    hard_ease: float = 0.15  # what is left of everybody's skill on a hard item
    hard_gain: tuple[float, float] = (5.0, 0.003)  # log-likelihood to add: in all, and an item

    # The prior on each item. A spread is the standard deviation of a normal prior on log-odds.
    vote_anchor: float = 0.12  # the part of the class shares that stays where the vote put it
    most_missed: float = 3.0  # a class is at most this many times as common as it is given
    trust_spread: float = 1.0  # of the weight of the models' mean vote, around a stranger's
    model_spread: float = 0.5  # of each model's own weight
    class_spread: float = 1.0  # of each class's intercept
    class_trust_spread: float = 0.5  # of how much more or less a vote for each class is worth

    # Who is believed
    known_answers: int = 20  # checked by people or gold, before a lone answer can be overruled
    lone_margin: float = 0.4  # the log-odds by which a lone answer leads until then
    earning_answers: int = 40  # checked by people or gold, before a model can finish an item
    two_sided_answers: float = 25.0  # all that checks are worth while nothing says who is wrong
    enough_overlap: int = 10  # checked answers or items, below which no accuracy is supported

    # Calibration
    unseen_power: float = 0.26  # n answers count for n ** (1 - this), for errors that all share
    seen_weight: float = 0.5  # of the correlation between answers that the answers do show
    typical_correlation: float = 0.1  # where they show nothing; the mean of its prior
    doubt_answers: float = 3.0  # a class; with fewer, a confusion matrix is mostly a guess
    doubt_classes: int = 10  # with more classes, the rows lean on the worker's skill
    prior_kept: float = 0.5  # the share of the models' prior that escapes the temperature
    gold_spread: float = 0.2  # of the logarithm of the temperature that gold sets
    gold_slips: float = 0.01  # gold may be wrong too; this keeps one such item from deciding

    # Copying
    copy_items: int = 30  # that a pair must have in common
    copy_share: float = 0.3  # hard items alone make honest workers look this alike
    # The log-likelihood that a pair must gain if they never disagree, and if they disagree as
    # often as others. Doubting two experts costs less than trusting two copies.
    copy_gain: tuple[float, float] = (1.0, 15.0)
    copy_flag_share: float = 0.6  # naming people takes more than discounting them
    copy_flag_gain: float = 10.0

    # Ratings and flags
    rating_answers: float = 2.0  # pseudo-answers of a stranger in a stated accuracy
    ease_answers: float = 5.0  # pseudo-answers on items of the usual difficulty
    guess_answers: int = 25  # checked, before anybody is called a guesser
    guess_skill: float = 0.35  # a guesser's skill is shown to be below this
    guess_sigmas: float = 2.5
    no_skill: float = 0.15  # and is under this, or within noise of 0
    drift_baseline: int = 30  # checked answers before the recent ones
    drift_skill: float = 0.95  # nobody is held to a higher standard
    drift_loss: float = 0.4  # the share of their skill that a drifting worker has lost
    slump_skill: float = 0.25  # what the test for a slump takes to be left of it
    drift_surprise: float = 11.0  # the log-likelihood ratio that starts a slump
    recovery_surprise: float = 9.0  # and the one that ends it

    # The live model
    refit_growth: float = 0.1  # a fit is due once this share of the answers has changed
    refit_floor: float = 0.005  # or that share of the people's, if it is this share of all


TUNING = Tuning()
