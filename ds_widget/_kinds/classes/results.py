"""The results of a question whose label is one class. Mistakes make a confusion matrix."""

from typing import Any

import numpy as np
import pandas as pd

from ds_widget._base.ids import labels_of
from ds_widget._kinds.modelling import Consensus
from ds_widget._kinds.results import Results
from ds_widget._model.answers import NONE, Codes


class ClassResults(Results):
    views = frozenset({"confusion"})

    def named(self, found: Consensus) -> Any:
        return labels_of(self.classes, found.codes)

    def counts_by_class(self, found: Consensus, groups: Codes, n_groups: int) -> Codes:
        cells = (found.codes * n_groups + groups)[found.codes != NONE]
        return np.bincount(cells, minlength=len(self.classes) * n_groups).reshape(-1, n_groups)

    def mistake_axes(self) -> tuple[pd.Index, pd.Index]:
        return self.classes.rename("true"), self.classes.rename("answer")

    def mistake_cells(self, true: Consensus, given: Codes) -> tuple[Codes, Codes, Codes]:
        return np.arange(len(given)), true.codes, given
