"""When a worker's next item is a hidden gold check."""

import hashlib

from ds_widget._base.policy import Policy

NEWCOMER_ANSWERS = 20
NEWCOMER_BOOST = 4
NEWCOMER_CAP = 0.5


def check_due(policy: Policy, *, n_answered: int, n_checked: int, secret: str = "") -> bool:
    """Whether a check is due, after `n_answered` answers of which `n_checked` were checks.

    With a `secret`, even a worker who has read this cannot work out the turns.

    >>> [check_due(Policy(), n_answered=n, n_checked=0) for n in (0, 5)]
    [False, True]
    """
    rate, served = policy.gold_rate, n_answered + 1
    early_rate = max(rate, min(rate * NEWCOMER_BOOST, NEWCOMER_CAP))
    early = min(served, NEWCOMER_ANSWERS)
    owed = early * early_rate + (served - early) * rate
    # An uneven threshold from 0.5 to 1 keeps the checks from falling on a beat that can be learnt.
    threshold = 1 - (n_checked + 1) * 0.618034 % 1 / 2
    if secret:
        threshold = (1 + hashlib.sha256(f"{secret} {n_checked}".encode()).digest()[0]) / 256
    return owed - n_checked >= threshold
