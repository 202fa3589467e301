"""The model of a scale: classes whose codes are in order, rated by people with habits."""

from collections.abc import Sequence

from ds_widget._base.questions import Label
from ds_widget._base.size_limits import Load
from ds_widget._kinds.classes.modelling import ClassModelling
from ds_widget._kinds.scale.space import ScaleSpace, is_descending


class ScaleModelling(ClassModelling):
    def space(self, labels: Sequence[Label]) -> ScaleSpace:
        return ScaleSpace(len(labels), is_descending(self.kind.names))

    @classmethod
    def fit_bytes(cls, load: Load) -> int:
        """Every rater has a whole confusion matrix."""
        return super().fit_bytes(load) + 24 * load.n_workers * load.n_classes**2
