"""What may be said of the labels' accuracy before an audit: a range that holds on real sets.

Agreement cannot show the mistakes that workers share. How many there are differs from one job to
the next, and tends to grow with the mistakes that it does show. docs/model.md has the method.
"""

from math import hypot, sqrt

LEAST_GAP, MOST_GAP = 0.07, 0.21  # by which the real accuracy may lie below the stated one
SIGMAS = 1.64


def unaudited_accuracy(stated: float, n_items: int, n_gold: int = 0) -> tuple[float, float, float]:
    """Return an estimate of the accuracy, and the ends of its range.

    `stated` is the mean probability of `n_items` labels, of which `n_gold` are taken as right.

    >>> [round(each, 2) for each in unaudited_accuracy(0.9, 1000)]
    [0.86, 0.73, 0.97]
    """
    if (n := n_items - n_gold) <= 0:
        return stated, stated, stated
    share = min(max((stated * n_items - n_gold) / n, 0), 1)
    gap, luck = min(LEAST_GAP + 1 - share, MOST_GAP), SIGMAS * sqrt(share * (1 - share) / n)
    ends = share - gap / 4, share - hypot(gap, luck), share + hypot(0.4 * gap, luck)
    estimate, low, high = ((n * min(max(end, 0), 1) + n_gold) / n_items for end in ends)
    return estimate, low, high
