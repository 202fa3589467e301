"""95% intervals for the mean of marks from 0 to 1, and for the gap between two such means."""

import math
from typing import NamedTuple

import numpy as np

from ds_widget._model.answers import Floats

Z = 1.959964


class ScoreInterval(NamedTuple):
    value: float = math.nan
    low: float = math.nan
    high: float = math.nan


def mean_interval(marks: Floats) -> ScoreInterval:
    """Return the mean with Wilson's interval, which is on the wide side for partial marks.

    >>> [round(end, 3) for end in mean_interval(np.repeat([1, 0], [8, 2]))]
    [0.8, 0.49, 0.943]
    """
    if not (n := len(marks)):
        return ScoreInterval()
    mean = float(marks.mean())
    middle, reach = n * mean + Z**2 / 2, Z * math.sqrt(n * mean * (1 - mean) + Z**2 / 4)
    low, high = (middle - reach) / (n + Z**2), (middle + reach) / (n + Z**2)
    return ScoreInterval(mean, min(max(low, 0.0), mean), max(min(high, 1.0), mean))


def paired_difference(gaps: Floats) -> ScoreInterval:
    """Return the mean of the differences between two workers' marks on the same items.

    Each side is granted one more win, so that the interval has width where the two never differ.
    """
    if not len(gaps):
        return ScoreInterval()
    padded = np.append(gaps, [1, -1])
    middle, reach = float(padded.mean()), Z * float(padded.std()) / math.sqrt(len(padded))
    mean = float(gaps.mean())
    return ScoreInterval(
        mean, min(max(middle - reach, -1.0), mean), max(min(middle + reach, 1.0), mean)
    )
