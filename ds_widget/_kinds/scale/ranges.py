"""Ranges of steps around each item's label. A range of width 1 is two neighbouring steps."""

import numpy as np

from ds_widget._base.policy import Policy
from ds_widget._model.answers import Codes, Floats


def likeliest_range(probabilities: Floats, labels: Codes, width: int) -> tuple[Codes, Floats]:
    """Return the first step and the probability of each item's best range that holds its label."""
    n_items, n_steps = probabilities.shape
    below = np.zeros((n_items, n_steps + 1))
    np.cumsum(probabilities, axis=1, out=below[:, 1:])
    width, rows = min(width, n_steps - 1), np.arange(n_items)
    firsts = (labels[:, None] - np.arange(width + 1)).clip(0, n_steps - 1 - width)
    held = below[rows[:, None], firsts + width + 1] - below[rows[:, None], firsts]
    best = held.argmax(axis=1)
    return firsts[rows, best], held[rows, best]


def stated_range(probabilities: Floats, labels: Codes, policy: Policy) -> tuple[Codes, Codes]:
    """Return the ends of each item's narrowest range that holds its label and the policy's target.

    A solo policy has no target, so the usual one stands in.
    """
    n_items, n_steps = probabilities.shape
    first, last = np.zeros(n_items, np.intp), np.full(n_items, n_steps - 1)
    left = np.arange(n_items)
    for width in range(n_steps - 1):
        starts, held = likeliest_range(probabilities[left], labels[left], width)
        enough = held >= (policy.target or Policy.target)
        first[left[enough]], last[left[enough]] = starts[enough], starts[enough] + width
        left = left[~enough]
    return first, last
