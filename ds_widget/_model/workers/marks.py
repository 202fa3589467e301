"""The marks that each answer earns. A worker is rated and flagged on their sums.

"The others" is the belief about the item from gold and from other people's votes. Models have no
part in it, so they cannot get a person flagged. Nor has gold from review, which lies where people
differed. "Chance" is the class shares.
"""

import numpy as np
from numpy.typing import NDArray

from ds_widget._model.answers import Floats, Mask

AnswerStats = NDArray[np.float32]  # (answers, marks)

CHECKED = 0  # 1: gold or another worker can check the answer
# These are 0 unless a person or gold can check it.
BY_PERSON = 1  # 1
GOLD = 2  # 1: the item is gold
AGREED = 3  # the others' probability of the answer
SHARP = 4  # the `agreed` that a faultless worker would expect
LIFT = 5  # agreed, less chance: 0 on average for a guess
LIFT_SQUARED = 6
IDEAL = 7  # the lift that a faultless worker would expect
HARDNESS = 8  # 0 where the other people agree as they usually do, and 1 where only by chance
# These are 0 for a person's unchecked answers. All of a model's count, since people and gold are
# sent where it is unsure, and its checked answers are no sample.
RIGHT = 9  # the expected credit, out of `SIZE`
SIZE = 10
DOUBT = 11  # the variance of the credit
N_MARKS = 12  # a kind of question may add its own after these


def blank(n_answers: int, n_further: int = 0) -> Floats:
    """Return zeros (marks, answers)."""
    return np.zeros((N_MARKS + n_further, n_answers))


def kept(found: Floats, checked: Mask, by_person: Mask, gold: Mask, is_model: Mask) -> AnswerStats:
    """Turn marks (marks, answers) into those that count, given what can check each answer."""
    found[CHECKED], found[BY_PERSON], found[GOLD] = checked, 1, gold
    found[BY_PERSON:RIGHT] *= by_person
    found[RIGHT:] *= checked | is_model
    return found.T.astype(np.float32)


def hardness(sums: Floats) -> Floats:
    """Return the share of their usual agreement that other people lost on the same items."""
    return np.clip(sums[..., HARDNESS] / (sums[..., BY_PERSON] + 1), 0, 0.99)


def ease(sums: Floats) -> Floats:
    """Return the share of their skill that they kept there. Agreement goes with its square."""
    return np.sqrt(1 - hardness(sums))
