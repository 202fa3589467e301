"""The model of tags: a decision between absent and present for each, with one skill for all."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from ds_widget._base.questions import Label
from ds_widget._base.size_limits import Load
from ds_widget._kinds.modelling import Consensus, Modelling
from ds_widget._kinds.tags.space import TagSpace, chosen
from ds_widget._model.answers import Floats


class TagModelling(Modelling):
    """Each tag is judged on its own, so the consensus may be a set that nobody gave."""

    by_class: ClassVar[bool] = True
    asks_each_class: ClassVar[bool] = True

    def space(self, labels: Sequence[Any]) -> TagSpace:
        sets = np.zeros((len(labels), len(self.kind.names)), bool)
        rows = np.repeat(np.arange(len(labels)), list(map(len, labels)))
        sets[rows, [tag for tags in labels for tag in tags]] = True
        return TagSpace.of(sets)

    @classmethod
    def fit_bytes(cls, load: Load) -> int:
        """An answer is one on every tag."""
        return (40 * load.n_items + 125 * load.n_answers) * load.n_classes

    def leading(self, probabilities: Floats, labels: Sequence[Label]) -> Consensus:
        holds, place = chosen(probabilities), np.zeros(len(probabilities), np.intp)
        for byte in np.packbits(holds, axis=1).T:
            place = pd.factorize(place * 256 + byte)[0]
        codes = {label: code for code, label in enumerate(labels)}
        sets = holds[np.unique(place, return_index=True)[1]]
        found = [codes.setdefault(tuple(np.flatnonzero(s).tolist()), len(codes)) for s in sets]
        return Consensus(np.array(found, np.intp)[place], list(codes))
