"""What a fit has learnt from the content."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ds_widget._content.tuning import CONTENT
from ds_widget._model.answers import Codes, Floats, Mask
from ds_widget._model.evidence import Evidence
from ds_widget._model.fit import Fit


class Curve(NamedTuple):
    """The classifier as it was after fewer labels. Each array is (points,)."""

    n_labels: Codes
    accuracy: Floats  # how often it picks the class that an item's answers favour, held out
    baseline: float  # the same for always picking the commonest class


@dataclass(frozen=True)
class Lesson:
    """The classifier's verdicts. No item's own answers have a part in its row."""

    known: Mask  # (items,): whether it has features
    probabilities: Floats  # (items, classes): calibrated; the shares, where the content is silent
    turn: Floats  # (items,): from 1 down to 0, the order in which to serve unlabelled items
    at_random: Mask  # (items,): whether it has its turn by lot
    shares: Floats  # (classes,)
    n_learnt: int  # items with an answer or gold, and features
    z: float  # how surely the scores go with the answers
    alone: bool  # at most one person is at work, whose answers the content never overrules
    curve: Curve
    counts: bool = False  # whether it may change a label

    @property
    def tells(self) -> bool:
        """Whether the content has been shown to say something about the class."""
        return self.z >= CONTENT.gate

    def of_items(self, n_items: int) -> Floats:
        """Return the probabilities, with the shares for items that came after the fit."""
        return np.vstack([self.probabilities, np.tile(self.shares, (n_items - len(self.known), 1))])

    def recoded(self, items: Codes, classes: Codes) -> "Lesson":
        """Return the lesson with the items and classes in these orders."""
        return replace(
            self,
            known=self.known[items],
            probabilities=self.probabilities[np.ix_(items, classes)],
            shares=self.shares[classes],
            turn=self.turn[items],
            at_random=self.at_random[items],
        )


@dataclass(frozen=True)
class TaughtFit(Fit):
    """A fit that has looked at the content. Its evidence holds the prior that came of it."""

    lesson: Lesson | None = None
    given_prior: Floats | None = None  # the evidence's own `item_prior`, before that was added
    edition: str = ""  # of a project's features


def lesson_of(fit: Fit) -> Lesson | None:
    return fit.lesson if isinstance(fit, TaughtFit) else None


def with_lesson(fit: Fit, lesson: Lesson, given_prior: Floats | None = None) -> TaughtFit:
    return replace(TaughtFit(**vars(fit)), lesson=lesson, given_prior=given_prior)


def edition_of_fit(fit: Fit) -> str:
    return fit.edition if isinstance(fit, TaughtFit) else ""


def is_fit_of(fit: Fit, evidence: Evidence, edition: str) -> bool:
    """Whether a fit was made from this evidence, and this edition of the features or none."""
    given = fit.evidence
    if isinstance(fit, TaughtFit):
        given = replace(given, item_prior=fit.given_prior)
    return edition_of_fit(fit) == edition and evidence.same_as(given)
