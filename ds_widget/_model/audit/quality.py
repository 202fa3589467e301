"""A question's accuracy with where it comes from, as a table and in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ds_widget._base.wording import count, percent
from ds_widget._model.audit.accuracy import Interval

Basis = Literal["none", "agreement", "audit"]
BASES: tuple[Basis, ...] = "none", "agreement", "audit"  # the weakest first


@dataclass(frozen=True)
class Quality:
    """What is known of the accuracy of one question's labels."""

    basis: Basis
    accuracy: Interval  # it has no ends without an audit
    n_items: int  # that the accuracy is about
    n_pending: int  # items of the latest sample that wait for their answer
    n_audited: int = 0
    n_corrected: int = 0  # audited items whose label would be another without the audit
    n_skipped: int = 0
    n_cleared_out: int = 0  # as in `Population`
    n_outside: int = 0  # items that no audit speaks for
    within_one: Interval | None = None  # on a scale: the share at most one step off

    @property
    def is_audited(self) -> bool:
        return self.basis == "audit"

    def source(self) -> str:
        """Say where the accuracy comes from, in a sentence."""
        if self.basis == "none":
            return "Too few answers have been checked by a second worker or gold to infer that."
        if self.basis == "agreement":
            return (
                "This accuracy is inferred from agreement, so a mistake that workers share counts "
                "as right."
            )
        return (
            f"Measured by a blind audit of {self.n_audited:,} of {count(self.n_items, 'item')}, "
            f"drawn at random. It corrected {count(self.n_corrected, 'label')}."
        )

    def caveats(self) -> list[str]:
        """Return a sentence for each thing that limits the audit."""
        sentences = {
            "The audit has {} still to answer.": self.n_pending,
            "The auditor skipped {}, which widens the interval.": self.n_skipped,
            "Removing or relabelling {} in its sample widens the interval.": self.n_cleared_out,
            "Outside the audit: {} added since, unlabelled or left out.": self.n_outside,
        }
        return [text.format(count(n, "item")) for text, n in sentences.items() if n]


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
    means = np.mean([each.accuracy for each in questions], axis=0).tolist()
    figures = {
        **dict(zip(names, means, strict=True)),
        "n_audited": min(each.n_audited for each in questions),
        "basis": min((each.basis for each in questions), key=BASES.index),
        "n_items": min(each.n_items for each in questions),
        "n_outside": max(each.n_outside for each in questions),
        "n_pending": max(each.n_pending for each in questions),
    }
    if len(questions) == 1 and (near := questions[0].within_one):
        figures |= zip(("within_one", "within_one_low", "within_one_high"), near, strict=True)
    return pd.Series(figures, dtype=object, name="quality")
