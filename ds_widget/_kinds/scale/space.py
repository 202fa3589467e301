"""Distances on a scale, and what they make of an item's answers and probabilities."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ds_widget._base.ids import Id
from ds_widget._base.questions import step_numbers
from ds_widget._kinds.scale.habits import HabitPrior, positions
from ds_widget._kinds.scale.ranges import likeliest_range
from ds_widget._kinds.scale.tuning import SCALE
from ds_widget._model.answers import Answers, Codes, Floats, Mask
from ds_widget._model.beliefs import LEAD
from ds_widget._model.space import LabelSpace
from ds_widget._model.tuning import TUNING
from ds_widget._model.workers.confusion import Crowd
from ds_widget._model.workers.marks import N_MARKS, SIZE


def near_miss(n_steps: int, tolerance: int = 0) -> int:
    """Return the steps by which ratings may differ and still nearly agree: a tenth of the scale.

    >>> near_miss(2), near_miss(5), near_miss(5, tolerance=2), near_miss(101)
    (0, 1, 2, 10)
    """
    return max(round((n_steps - 1) / 10), int(n_steps > 2), tolerance)


def is_descending(steps: Iterable[Id]) -> bool:
    """Whether a scale is declared from its highest number down. Words always run upward."""
    numbers = step_numbers(steps)
    return numbers is not None and numbers[0] > numbers[-1]


@dataclass(frozen=True, eq=False)
class ScaleSpace(LabelSpace):
    """Classes in a row, each one step from the next."""

    descending: bool = False  # then lenient means toward the first step

    n_signals: ClassVar[int] = 3
    unseen: ClassVar[float] = TUNING.unseen_in_part

    # Workers

    def strangers(self, crowd: Crowd) -> HabitPrior:
        return HabitPrior.of_strangers(crowd.n_workers, crowd.use[0])

    def reading(self, vote: Floats, use: Floats) -> Floats:
        steps = np.arange(self.n_classes)
        belief = HabitPrior.of_strangers(1, use[0]).chances(0 * steps, steps) * use[0]
        odds: Floats = vote @ (belief / belief.sum(axis=1, keepdims=True))
        return odds

    def signals(self, given: Codes, use: Floats) -> Floats:
        """A model may be more exact or more precise than a stranger, and it may lean."""
        at = positions(use[0])
        off = at - at[given, None]
        return np.stack([off == 0, -np.abs(off), off], axis=1)

    @property
    def figures(self) -> Mapping[str, tuple[int, int]]:
        return {"leniency": (N_MARKS, SIZE), "distance": (N_MARKS + 1, SIZE)}

    def credit(self, probabilities: Floats, power: int = 1) -> Floats:
        """Credit falls evenly with the distance."""
        return probabilities @ (1 - self._cost * self._distance) ** power

    def marks(self, answers: Answers, belief: Floats, others: Floats, chance: Floats) -> Floats:
        above = answers.label[:, None] - np.arange(self.n_classes)
        further = (belief * above * (-1 if self.descending else 1)), belief * np.abs(above)
        return np.vstack([super().marks(answers, belief, others, chance), np.sum(further, axis=2)])

    # Items

    def steadied(self, shares: Floats, first: Floats, thinness: float) -> Floats:
        """Neighbours gain and lose together, or noisy ratings would pass for a few sharp peaks."""
        gain = np.pad(shares / first, ((0, 0), (1, 1)), mode="edge")
        steady: Floats = first * (gain[:, :-2] + 2 * gain[:, 1:-1] + gain[:, 2:]) / 4
        return steady

    def supported(self, given: Mask) -> Mask:
        """Answers on both sides of a step support it too."""
        between: Mask = np.maximum.accumulate(given, axis=1)
        between &= np.maximum.accumulate(given[:, ::-1], axis=1)[:, ::-1]
        return between

    def possible(self, given: Mask, use: Floats) -> Mask:
        """Any step in use may win, since raters who are known to lean are corrected."""
        return given | (use * self.n_classes > SCALE.rare)

    def decided(self, probabilities: Floats, given: Mask) -> Floats:
        """Where people differ, give the lead to the step that is likely to be nearest the truth.

        After noisy answers the likeliest step leads only narrowly, and is often an end of the
        scale, far from the other candidates. The steps that are likelier than the nearest are
        then levelled with it, so that the label is always the top of the probabilities.
        """
        distances = probabilities @ self._distance
        best, between = probabilities.argmax(axis=1), self.supported(given)
        label = np.where(between, distances, np.inf).argmin(axis=1)
        items = np.flatnonzero(between[np.arange(len(best)), best] & (label != best))
        if len(items):
            probabilities[items] = _levelled(probabilities[items], label[items])
        return probabilities

    def sureness(self, probabilities: Floats, tolerance: int) -> Floats:
        """Return the probability of the likeliest range of `tolerance` steps around the label."""
        if not tolerance:
            return super().sureness(probabilities, 0)
        return likeliest_range(probabilities, probabilities.argmax(axis=1), tolerance)[1]

    def doubt(self, probabilities: Floats, confidence: Floats, spread: Codes) -> Floats:
        """Return how far off each label may be, from 0 to below 1.

        That is its expected distance, and some of the `spread` of its answers: between a 2 and a 4
        the likeliest step is clear, but such an item is more often misread than a usual one.
        """
        distances = self._distance.take(probabilities.argmax(axis=1), 0)
        steps: Floats = np.einsum("is,is->i", probabilities, distances)
        steps += np.maximum(spread - self.near_miss(0), 0) / 2
        return -np.expm1(-self._cost * steps)

    def spread(self, given: Mask) -> Codes:
        steps: Codes = np.count_nonzero(self.supported(given), axis=1) - 1
        return steps.clip(0)

    def near_miss(self, tolerance: int) -> int:
        return near_miss(self.n_classes, tolerance)

    def smoothed(self, targets: Floats) -> Floats:
        """Project onto a slope and a bend, so that each step learns from its neighbours."""
        basis = np.linalg.qr(np.vander(np.linspace(-1, 1, self.n_classes), 3, increasing=True))[0]
        projected: Floats = targets @ basis @ basis.T
        return projected

    @property
    def _distance(self) -> Floats:
        codes = np.arange(self.n_classes, dtype=np.float64)
        return np.abs(codes - codes[:, None])

    @property
    def _cost(self) -> float:
        """The credit that one step costs, so that a guess earns 1 / steps on average."""
        return 3 / (self.n_classes + 1)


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
