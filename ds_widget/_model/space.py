"""What the model has to know about a question's labels.

The model sees every answer as some *decisions*, each for one of a few *options*. A class is one
decision among the classes, and so is a rating. A set of tags is a decision for each tag, between
absent and present. Arrays over options have a row for each decision of each item, item by item.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ds_widget._model.answers import Answers, Codes, Floats, Mask
from ds_widget._model.arrays import one_hot
from ds_widget._model.tuning import KNOWS, TUNING
from ds_widget._model.workers import marks
from ds_widget._model.workers.confusion import Crowd, WorkerPrior
from ds_widget._model.workers.skill import SkillPrior


@dataclass(frozen=True, eq=False)
class LabelSpace:
    """Labels that are one of some unordered classes. Other kinds override what differs."""

    n_classes: int  # the columns of `probabilities()`

    is_one_class: ClassVar[bool] = True  # whether the code of a label is that of a class
    n_signals: ClassVar[int] = 1
    unseen: ClassVar[float] = TUNING.unseen

    # Labels as decisions

    @property
    def n_labels(self) -> int:
        return self.n_classes

    @property
    def n_decisions(self) -> int:
        return 1

    @property
    def n_options(self) -> int:
        return self.n_classes

    def extends(self, earlier: "LabelSpace") -> bool:
        """Whether every label of an earlier space means the same here."""
        return type(earlier) is type(self) and vars(earlier) == vars(self)

    def options(self, labels: Codes) -> Codes:
        """Return the option of each decision of some labels. NONE gives NONE."""
        return labels

    def split(self, answers: Answers) -> tuple[Codes | slice, Answers]:
        """Return the answers' decisions, and the answer that each belongs to.

        In the result, an item is an item's decision and a worker is a worker's decision.
        """
        return slice(None), answers

    def by_class(self, by_option: Floats) -> Floats:
        """Turn probabilities by option into the public ones: (items, classes)."""
        return by_option

    def by_option(self, by_class: Floats) -> Floats:
        """Do the opposite of `by_class`."""
        return by_class

    def holds(self, labels: Codes) -> Mask:
        """Return which classes each label holds: (labels, classes)."""
        holds: Mask = labels[:, None] == np.arange(self.n_classes)
        return holds

    def as_classes(self, uses: Codes) -> Codes:
        """Return a class for each label, given how often each is used, for the test of copying."""
        return np.arange(len(uses))

    # Workers

    def strangers(self, crowd: Crowd) -> WorkerPrior:
        """Return what is believed of people before anything tells them apart."""
        return SkillPrior.of_strangers(crowd)

    def reading(self, vote: Floats, use: Floats) -> Floats:
        """Return the odds after one stranger's vote, which may be split. All are (rows, options).

        The options that have a part of it stand in the order of their parts.
        """
        return np.where(vote > 0, KNOWS * vote, (1 - KNOWS) * use)

    def signals(self, given: Codes, use: Floats) -> Floats:
        """Return the features of a model's decisions: (decisions, signals, options)."""
        return one_hot(given, self.n_options)[:, None]

    @property
    def figures(self) -> Mapping[str, tuple[int, int]]:
        """Further columns of `workers()`. Each is the sum of one mark over that of another."""
        return {}

    def credit(self, probabilities: Floats, power: int = 1) -> Floats:
        """Return what an answer of each class can expect to earn, or a power of that."""
        return probabilities

    def marks(self, answers: Answers, belief: Floats, others: Floats, chance: Floats) -> Floats:
        """Return the marks (marks, answers) that depend on what the answers say.

        The classes' probabilities (answers, classes) are given by the `belief` and by the
        `others`, and by `chance` (classes,).
        """
        at, found = (np.arange(len(answers)), answers.label), marks.blank(len(answers))
        found[marks.RIGHT] = right = self.credit(belief)[at]
        found[marks.SIZE], found[marks.DOUBT] = 1, self.credit(belief, 2)[at] - right**2
        earns = self.credit(others)
        found[marks.AGREED], found[marks.SHARP] = earns[at], np.einsum("ac,ac->a", others, earns)
        found[marks.LIFT] = earns[at] - self.credit(chance)[answers.label]
        found[marks.LIFT_SQUARED] = found[marks.LIFT] ** 2
        found[marks.IDEAL] = found[marks.SHARP] - earns @ chance
        return found

    def confusion_table(self, counts: Floats) -> Floats:
        """Lay out counts or shares (decisions, true, given) as `confusion_matrix()` has them."""
        table: Floats = counts[0]
        return table

    # Items

    def steadied(self, shares: Floats, first: Floats, thinness: float) -> Floats:
        """Draw the options' shares of the items toward those of EM's first round.

        Mistakes even the shares out, so the true ones are seldom more even than the votes'. They
        may well be less so, but among people of whom little is known, as `thinness` says, that
        would let one class take all the items.
        """
        is_evener = (shares**2 - first**2).sum(axis=1, keepdims=True) < 0
        pull = TUNING.vote_anchor * np.where(is_evener, 1, min(2 * thinness, 1))
        steady: Floats = shares + pull * (first - shares)
        return steady

    def supported(self, given: Mask) -> Mask:
        """Return the options that the given ones speak for."""
        return given

    def possible(self, given: Mask, use: Floats) -> Mask:
        """Return the options that may win, once the workers who gave these are known."""
        return self.supported(given)

    def decided(self, probabilities: Floats, given: Mask) -> Floats:
        """Return the probabilities by option, with the one to choose in the lead."""
        return probabilities

    def sureness(self, probabilities: Floats, tolerance: int) -> Floats:
        """Return what must reach the policy's target, for each row of probabilities by option."""
        best: Floats = probabilities.max(axis=1, initial=0)
        return best

    def doubt(self, probabilities: Floats, confidence: Floats, spread: Codes) -> Floats:
        """Return how much there is to win on each item, from 0 to below 1."""
        return 1 - confidence

    def spread(self, given: Mask) -> Codes:
        """Return how far apart the options are that were given, where they have an order."""
        return np.zeros(len(given) // self.n_decisions, np.intp)

    def near_miss(self, tolerance: int) -> int:
        """Return the distance between two classes' codes at which they still nearly agree."""
        return 0

    def smoothed(self, targets: Floats) -> Floats:
        """Return what a classifier should learn, given the probabilities (items, classes)."""
        return targets
