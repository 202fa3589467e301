"""How a kind of question is modelled. The default needs nothing but that labels can be equal."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import numpy as np

from ds_widget._base.ids import sort_order
from ds_widget._base.questions import Label
from ds_widget._base.size_limits import Load
from ds_widget._model.answers import NONE, Codes, Floats
from ds_widget._model.arrays import leaders, rows_at
from ds_widget._model.em import OnRound
from ds_widget._model.evidence import Evidence
from ds_widget._model.live import LiveModel
from ds_widget._model.own_fit import OwnFit
from ds_widget._model.space import LabelSpace

if TYPE_CHECKING:
    from ds_widget._kinds.kind import Kind


class Consensus(NamedTuple):
    """Each item's label, as its place in a list of coded labels, or NONE if it has no label.

    The list starts with the labels that were given, so an answer's code can be compared with it.
    """

    codes: Codes
    labels: Sequence[Label]


class Modelling:
    """Takes each distinct label for a class of its own.

    `labels` are the coded labels that have been given, in the order of their codes.
    """

    # Whether the estimate's `probabilities` and confusion matrices are by the question's classes.
    by_class: ClassVar[bool] = False
    # Whether each class is a decision of its own, so that older answers say nothing of a new one.
    asks_each_class: ClassVar[bool] = False

    def __init__(self, kind: "Kind") -> None:
        self.kind = kind

    def space(self, labels: Sequence[Label]) -> LabelSpace:
        """Return what the model needs to know of the labels."""
        # Unused classes change nothing, and spare ones save a fit for each new label.
        return LabelSpace(2 << len(labels).bit_length())

    @classmethod
    def fit_bytes(cls, load: Load) -> int:
        """Estimate the most memory that one fit takes, for the limit on a project's size."""
        n_given = min(load.n_answers, load.n_workers * load.n_classes)  # workers' distinct answers
        return (24 * load.n_items + 10 * n_given) * load.n_classes + 100 * load.n_answers

    def own_fit(self, evidence: Evidence, on_round: OnRound | None = None) -> OwnFit | None:
        """Fit the kind's own model, if it has one in place of the common one."""
        return None

    def consensus(self, model: LiveModel, labels: Sequence[Label], items: Codes) -> Consensus:
        """Return the label of some items."""
        found = self.leading(rows_at(model.probabilities(), items), labels)
        labelled = (model.n_labels[items] > 0) | (model.gold[items] != NONE)
        return Consensus(np.where(labelled, found.codes, NONE), found.labels)

    def leading(self, probabilities: Floats, labels: Sequence[Label]) -> Consensus:
        """Return the likeliest label for each row of the model's probabilities."""
        order = np.array(sort_order(list(map(repr, labels))), np.intp)
        return Consensus(leaders(probabilities[:, : len(labels)], order), labels)
