"""The marks that each answer earns. A worker is judged on their sums.

"The others" is the belief about the item without the answer's own voice. "Chance" is the class
shares. An answer that nobody else can check has 0 in every column.
"""

import numpy as np

from ds_widget._model.answers import Codes, Floats, Mask

CHECKED = 0  # 1: another voice has answered the item, or it is gold
RIGHT = 1  # the probability that the answer is right
DOUBT = 2  # right * (1 - right)
AGREED = 3  # the others' probability of the answer
LIFT = 4  # agreed, less chance: 0 on average for a guess
LIFT_SQUARED = 5
IDEAL = 6  # the lift that a faultless worker would expect
REFEREED = 7  # 1: the item is gold, or a third voice in the project can tell who is right
SHARP = 8  # the `agreed` that a faultless worker would expect
N_MARKS = 9

WINDOWS = (12, 20, 32, 64)  # lengths of "recently", in a worker's own answers
_IN_WINDOW = (np.arange(WINDOWS[-1]) < np.array(WINDOWS)[:, None]).astype(float)


def mark(
    label: Codes, likelihood: Floats, others: Floats, chance: Floats, checked: Mask, refereed: Mask
) -> Floats:
    """Return the marks (answers, marks). `likelihood` and `others` are (answers, true)."""
    n, k = others.shape
    given, ones = np.arange(0, n * k, k) + label, np.ones(k)
    joint = others * likelihood
    right, agreed = joint.take(given) / joint.dot(ones), others.take(given)
    lift = agreed - chance[label]
    sharp = (others * others).dot(ones)
    ideal = sharp - others.dot(chance)
    doubt = right - right * right
    marks = (
        np.array([checked, right, doubt, agreed, lift, lift * lift, ideal, refereed, sharp])
        * checked
    )
    return marks.T.copy()


def tally(sums: Floats, marks: Floats, latest: Codes) -> Floats:
    """Return (workers, 1 + windows, marks): the sums over all answers, then over each window.

    `latest` (workers, WINDOWS[-1]) holds rows of `marks`, newest first.
    """
    return np.concatenate([sums[:, None], _IN_WINDOW @ marks.take(latest, 0)], axis=1)
