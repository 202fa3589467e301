"""Distances on a scale, and what they make of an item's answers and probabilities."""

from collections.abc import Iterable

import numpy as np

from ds_widget._base.ids import Id
from ds_widget._base.questions import step_numbers
from ds_widget._model.answers import Answers, Codes, Floats, Mask
from ds_widget._model.nearness import Nearness
from ds_widget._model.votes import Votes
from ds_widget._questions.scale.ranges import likeliest_range
from ds_widget._questions.scale.tuning import SCALE

LEAD = 1.001


def positions(n_steps: int) -> Floats:
    """Return where the steps lie, in quarters of the scale from its middle."""
    return (np.arange(n_steps) - (n_steps - 1) / 2) / max((n_steps - 1) / 4, SCALE.least_quarter)


def near_miss(n_steps: int, tolerance: int = 0) -> int:
    """Return the steps by which ratings may differ and still nearly agree.

    >>> near_miss(2), near_miss(5), near_miss(5, tolerance=2), near_miss(101)
    (0, 1, 2, 10)
    """
    return max(round(SCALE.near_share * (n_steps - 1)), int(n_steps > 2), tolerance)


def is_descending(steps: Iterable[Id]) -> bool:
    """Whether a scale is declared from its highest number down. Words always run upward."""
    numbers = step_numbers(steps)
    return numbers is not None and numbers[0] > numbers[-1]


class Steps(Nearness):
    """Classes in a row, each one step from the next."""

    def __init__(self, n_steps: int, *, descending: bool = False) -> None:
        codes = np.arange(n_steps, dtype=np.float64)
        offset = codes - codes[:, None]
        self._distance = np.abs(offset)
        self._cost = 3 / (n_steps + 1)  # of one step, so that a guess earns 1 / steps on average
        self.measures = {"leniency": -offset if descending else offset, "distance": self._distance}
        self._near = near_miss(n_steps)

    def credit(self, probabilities: Floats, power: int = 1) -> Floats:
        """Credit falls evenly with the distance."""
        return probabilities @ (1 - self._cost * self._distance) ** power

    def decided(self, votes: Votes, probabilities: Floats) -> Floats:
        """Where people differ, give the lead to the step that costs least if it is wrong.

        After noisy answers the likeliest step leads only narrowly, and is often an end of the
        scale, far from the other candidates. The steps that are likelier than the cheapest are
        then levelled with it, so that the label is always the top of the probabilities.
        """
        costs = probabilities @ (self._distance + SCALE.miss_cost * (self._distance > 0))
        label = costs.argmin(axis=1)
        differ = spread_of(votes.answers.take(votes.by_person)) > 0
        items = np.flatnonzero(differ & (label != probabilities.argmax(axis=1)))
        if len(items):
            probabilities[items] = _levelled(probabilities[items], label[items])
        return probabilities

    def sureness(self, probabilities: Floats, confidence: Floats, tolerance: int) -> Floats:
        """Return the probability of the likeliest range of `tolerance` steps around the label."""
        if not tolerance:
            return confidence
        return likeliest_range(probabilities, probabilities.argmax(axis=1), tolerance)[1]

    def backed(self, votes: Votes, probabilities: Floats) -> Mask:
        """Answers on both sides of a step back it too."""
        lowest, highest = _ends(votes.answers.take(votes.by_person))
        best = probabilities.argmax(axis=1)
        between: Mask = (lowest < best) & (best < highest)
        return super().backed(votes, probabilities) | between

    def spread(self, votes: Votes) -> Codes:
        return spread_of(votes.answers.take(votes.weight > 0))

    def doubt(self, probabilities: Floats, spread: Codes) -> Floats:
        """Return how far off each label may be, from 0 to below 1.

        That is its expected distance, and some of the `spread` of its answers: between a 2 and a 4
        the likeliest step is clear, but such an item is more often misread than a usual one.
        """
        distances = self._distance.take(probabilities.argmax(axis=1), 0)
        steps: Floats = np.einsum("is,is->i", probabilities, distances)
        steps += SCALE.spread_weight * np.maximum(spread - self._near, 0)
        return -np.expm1(-self._cost * steps)


def spread_of(answers: Answers) -> Codes:
    """Return the steps between each item's lowest and highest answers."""
    lowest, highest = _ends(answers)
    return (highest - lowest).clip(0)


def _levelled(probabilities: Floats, label: Codes) -> Floats:
    """Return the nearest probabilities in which each label leads, by a hair."""
    rows = np.arange(len(label))
    own = probabilities[rows, label, None]
    # The mean of the label and the likeliest steps is highest when it holds all that exceed it.
    sums = own + np.sort(probabilities, axis=1)[:, ::-1].cumsum(axis=1)
    level = (sums / np.arange(2, probabilities.shape[1] + 2)).max(axis=1)
    levelled: Floats = np.minimum(probabilities, level[:, None])
    levelled[rows, label] = level * LEAD
    levelled /= levelled.sum(axis=1, keepdims=True)
    return levelled


def _ends(given: Answers) -> tuple[Codes, Codes]:
    lowest, highest = np.full(given.n_items, given.n_classes), np.full(given.n_items, -1)
    np.minimum.at(lowest, given.item, given.label)
    np.maximum.at(highest, given.item, given.label)
    return lowest, highest
