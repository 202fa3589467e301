"""Sets of tags as decisions. A label is the code of a set, so an answer is still one number."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ds_widget._kinds.tags.rates import TickPrior
from ds_widget._model.answers import NONE, Answers, Codes, Floats, Mask
from ds_widget._model.calibration import CERTAIN
from ds_widget._model.space import LabelSpace
from ds_widget._model.tuning import TUNING
from ds_widget._model.workers import marks
from ds_widget._model.workers.confusion import Crowd

OUTCOMES = "found", "missed", "added", "left_off"  # a present tag, twice; an absent tag, twice
COMMON_SETS = 8  # that the test for copying tells apart; all others share as many classes again

TICKED = marks.N_MARKS  # the number of ticks
PRESENT = marks.N_MARKS + 1  # the expected number of tags that the item has


@dataclass(frozen=True, eq=False)
class TagSpace(LabelSpace):
    """The classes are the tags, and each has the options absent and present."""

    sets: Mask  # (labels, tags)

    is_one_class: ClassVar[bool] = False
    unseen: ClassVar[float] = TUNING.unseen_in_part

    @classmethod
    def of(cls, sets: Mask) -> "TagSpace":
        return cls(sets.shape[1], sets)

    # Labels as decisions

    @property
    def n_labels(self) -> int:
        return len(self.sets)

    @property
    def n_decisions(self) -> int:
        return self.n_classes

    @property
    def n_options(self) -> int:
        return 2

    def extends(self, earlier: LabelSpace) -> bool:
        """A set that is given for the first time changes no other, and a new tag does."""
        known = self.sets[: earlier.n_labels]
        return isinstance(earlier, TagSpace) and np.array_equal(known, earlier.sets)

    def options(self, labels: Codes) -> Codes:
        options = np.full((len(labels), self.n_classes), NONE)
        options[labels != NONE] = self.sets[labels[labels != NONE]]
        return options.ravel()

    def split(self, answers: Answers) -> tuple[Codes, Answers]:
        """An answer says nothing of a tag that was added later."""
        n, (source, tag) = self.n_classes, np.nonzero(self._asked(answers))
        item, worker = answers.item[source] * n + tag, answers.worker[source] * n + tag
        ticked = self.sets[answers.label[source], tag].astype(np.intp)
        return source, Answers(item, worker, ticked, answers.n_items * n, answers.n_workers * n, 2)

    def by_class(self, by_option: Floats) -> Floats:
        return by_option[:, 1].reshape(-1, self.n_classes).copy()

    def by_option(self, by_class: Floats) -> Floats:
        return np.column_stack([1 - by_class.ravel(), by_class.ravel()])

    def holds(self, labels: Codes) -> Mask:
        return self.sets[labels]

    def as_classes(self, uses: Codes) -> Codes:
        rank = np.argsort(np.lexsort((*self.sets.T, -uses)))
        return np.where(rank < COMMON_SETS, rank, COMMON_SETS + rank % COMMON_SETS)

    # Workers

    def strangers(self, crowd: Crowd) -> TickPrior:
        return TickPrior.of_strangers(crowd.n_workers, crowd.use[:, 1])

    @property
    def figures(self) -> Mapping[str, tuple[int, int]]:
        return {"precision": (marks.RIGHT, TICKED), "recall": (marks.RIGHT, PRESENT)}

    def marks(self, answers: Answers, belief: Floats, others: Floats, chance: Floats) -> Floats:
        """A worker's accuracy is their F1 score, which gives no credit for leaving a tag off."""
        ticked, asked = self.sets[answers.label], self._asked(answers)
        belief, others, found = belief * asked, others * asked, marks.blank(len(answers), 2)
        found[TICKED], found[PRESENT] = ticked.sum(axis=1), belief.sum(axis=1)
        found[marks.RIGHT] = (belief * ticked).sum(axis=1)
        found[marks.SIZE] = (found[TICKED] + found[PRESENT]) / 2
        found[marks.DOUBT] = (belief * (1 - belief)).sum(axis=1) / 4

        # For guessing: how far the ticks go with the others' beyond chance. No item weighs over 1.
        news = (others - chance) * asked
        ideal = (news**2).sum(axis=1)
        lift = ((ticked - chance) * news).sum(axis=1) / np.maximum(ideal, 1)
        found[marks.LIFT], found[marks.IDEAL] = lift, np.minimum(ideal, 1)
        # A missed tag has a lift near 0, but it was a matter of luck all the same.
        luck = TUNING.guess_skill * (1 - TUNING.guess_skill) * found[marks.IDEAL] ** 2
        found[marks.LIFT_SQUARED] = np.maximum(lift**2, luck)
        # For drift: an item is one yes-or-no decision, which is as right as its F1 score.
        found[marks.AGREED], found[marks.SHARP] = _score(ticked, others), _score(others, others)
        return found

    def confusion_table(self, counts: Floats) -> Floats:
        """Return a row for each tag, and a column for each of the `OUTCOMES`."""
        return counts.reshape(-1, len(OUTCOMES))[:, ::-1]

    # Items

    def supported(self, given: Mask) -> Mask:
        """A tag that nobody has ticked is absent, also where nobody was asked about it."""
        return np.column_stack([given[:, 0] | ~given[:, 1], given[:, 1]])

    def _asked(self, answers: Answers) -> Mask:
        if answers.n_asked is None:
            return np.ones((len(answers), self.n_classes), bool)
        return np.arange(self.n_classes) < answers.n_asked[:, None]


def chosen(probabilities: Floats) -> Mask:
    """Return which tags are in the consensus. One that is a toss-up is left off."""
    return probabilities > 0.5 + CERTAIN


def sureness_of(probabilities: Floats) -> Floats:
    """Return the probability that the consensus is right about each tag."""
    return np.maximum(probabilities, 1 - probabilities)


def _score(ticked: Floats | Mask, present: Floats) -> Floats:
    """Return each row's F1 score, which is drawn to a half where it has hardly any tag."""
    size = (ticked + present).sum(axis=1)
    score: Floats = 0.5 + (2 * (ticked * present).sum(axis=1) - size / 2) / np.maximum(size, 2)
    return score
