"""The model of classes."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from ds_widget._base.ids import sort_order
from ds_widget._base.questions import Label
from ds_widget._kinds.modelling import Consensus, Modelling
from ds_widget._model.answers import Floats
from ds_widget._model.arrays import leaders
from ds_widget._model.space import LabelSpace


class ClassModelling(Modelling):
    """A label is one of the classes. A tie goes to the first of them in sorted order."""

    by_class: ClassVar[bool] = True

    def space(self, labels: Sequence[Label]) -> LabelSpace:
        return LabelSpace(len(labels))

    def leading(self, probabilities: Floats, labels: Sequence[Label]) -> Consensus:
        order = np.array(sort_order(self.kind.names), np.intp)
        return Consensus(leaders(probabilities, order), labels)
