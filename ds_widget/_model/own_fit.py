"""The fit of a kind of question whose labels are no fixed set of decisions."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from ds_widget._base.policy import Policy
from ds_widget._base.questions import Label
from ds_widget._model.answers import Codes, Floats
from ds_widget._model.estimate import Estimate
from ds_widget._model.space import LabelSpace


class UnaidedLabels(NamedTuple):
    """Each item's label as it would be without its gold, and the chance that all of it is right."""

    codes: Codes  # places in `labels`
    labels: Sequence[Label]  # those that were given, and then others
    chance: Floats


class OwnFit(ABC):
    """Like a `Fit`, it has `evidence`, `votes`, `complete` and `content`, and nothing else of it.

    Its estimate follows changes as a `LiveModel` does, and is read through the kind's `results`.
    """

    @abstractmethod
    def estimate(self, policy: Policy) -> Estimate:
        """Return the estimate that starts from this fit."""

    @abstractmethod
    def unaided_labels(self, space: LabelSpace) -> UnaidedLabels:
        """Return the workers' own labels, coded as in a space that may be newer than the fit."""
