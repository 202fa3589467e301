"""A question's accuracy with where it comes from, as a table and in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import floor, nan
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from ds_widget._base.wording import count, percent
from ds_widget._model.audit.accuracy import Interval

Basis = Literal["none", "agreement", "audit"]
BASES: tuple[Basis, ...] = "none", "agreement", "audit"  # the weakest first


class Goal(NamedTuple):
    """An audit's goal, and what became of it."""

    accuracy: float
    is_shown: bool
    is_ended: bool  # by the lead
    is_voided: bool  # it was shown once, and is not now
    is_blocked: bool  # skipped or overruled items alone keep it out of reach


@dataclass(frozen=True)
class Quality:
    """What is known of the accuracy of one question's labels."""

    basis: Basis
    accuracy: Interval
    n_items: int  # that the accuracy is about
    n_pending: int  # items of the latest sample that wait for their answer
    n_audited: int = 0
    n_corrected: int = 0  # audited items whose label would be another without the audit
    n_skipped: int = 0
    n_cleared_out: int = 0  # as in `Population`
    n_outside: int = 0  # items that no audit speaks for
    within_one: Interval | None = None  # on a scale: the share at most one step off
    goal: Goal | None = None  # if the latest audit has one
    auditors: tuple[str, ...] = ()

    @property
    def is_audited(self) -> bool:
        return self.basis == "audit"

    @property
    def needs_no_more(self) -> bool:
        """Whether a goal is shown for all the items, so that even the open ones can be used."""
        return bool(self.goal and self.goal.is_shown and not self.n_outside)

    def source(self) -> str:
        """Say where the accuracy comes from, in a sentence."""
        if self.basis == "none":
            return "Too few answers have been checked by a second worker or gold to tell."
        if self.basis == "agreement":
            return (
                "This accuracy is inferred from agreement, so a mistake that workers share counts "
                "as right."
            )
        by = f" by {', '.join(self.auditors)}" * bool(self.auditors)
        sample = f"{self.n_audited:,} of {count(self.n_items, 'item')}"
        corrected = f"It corrected {count(self.n_corrected, 'label')}."
        if self.goal is None:
            return f"Measured by a blind audit{by} of {sample}, drawn at random. {corrected}"
        return (
            f"A blind audit{by} checked {sample}, drawn at random with the doubtful ones likelier. "
            f"{corrected} {self.shown()}"
        )

    def shown(self) -> str:
        """Say what an audit with a goal has shown."""
        assert self.goal
        goal, bound = exactly(self.goal.accuracy), exactly(self.accuracy.at_least)
        claim = f"t least {bound} of the labels are right, with 95% confidence"
        if self.goal.is_shown:
            return f"A{claim}, which meets the goal of {goal}."
        if self.goal.is_voided:
            return f"The goal of {goal} was shown, but labels have changed since. Now a{claim}."
        state = "was ended before its goal" if self.goal.is_ended else "has not yet shown its goal"
        return f"The audit {state} of {goal}. So far a{claim}."

    def caveats(self) -> list[str]:
        """Return a sentence for each thing that limits the audit."""
        effect = "which the proof counts as wrong" if self.goal else "which widens the interval"
        sentences = {
            "The audit has {} still to answer.": 0 if self.goal else self.n_pending,
            f"The auditor skipped {{}}, {effect}.": self.n_skipped,
            "Removing or relabelling {} in its sample widens the interval.": self.n_cleared_out,
            "Outside the audit: {} added since, unlabelled or left out.": self.n_outside,
        }
        return [text.format(count(n, "item")) for text, n in sentences.items() if n]


def exactly(share: float) -> str:
    """Return a goal or a bound, never rounded up.

    >>> exactly(0.95), exactly(0.94996), exactly(0.57)
    ('95%', '94.9%', '57%')
    """
    return f"{floor(1000 * share + 1e-6) / 10:g}%"


def ends(interval: Interval, places: int = 0) -> str:
    """Return an interval's ends.

    >>> ends(Interval(0.9, 0.851, 0.94))
    '85% to 94%'
    """
    return f"{percent(interval.low, places)} to {percent(interval.high, places)}"


def quality_table(questions: Sequence[Quality]) -> pd.Series:
    """Return `quality()`. Several questions give their mean, on the weakest of their bases."""
    names = "accuracy", "accuracy_low", "accuracy_high"
    # The mean of the ends holds even if all questions err on the same items.
    means = np.mean([each.accuracy[:3] for each in questions], axis=0).tolist()
    goals = [each.goal.accuracy for each in questions if each.goal]
    figures = {
        **dict(zip(names, means, strict=True)),
        "n_audited": min(each.n_audited for each in questions),
        "basis": min((each.basis for each in questions), key=BASES.index),
        "n_items": min(each.n_items for each in questions),
        "n_outside": max(each.n_outside for each in questions),
        "n_pending": max(each.n_pending for each in questions),
        # The least of the bounds holds for the mean as surely as each does for its own question.
        "at_least": float(np.min([each.accuracy.at_least for each in questions])),
        "goal": min(goals, default=nan),
    }
    if len(questions) == 1 and (near := questions[0].within_one):
        figures |= zip(("within_one", "within_one_low", "within_one_high"), near[:3], strict=True)
    return pd.Series(figures, dtype=object, name="quality")
