"""An audit's answers."""

from dataclasses import dataclass

import numpy as np

from ds_widget._model.answers import Codes
from ds_widget._model.fit import Fit


@dataclass(frozen=True)
class Sample:
    """The audited items, in the order of their codes, and the audit's label for each."""

    items: Codes
    truth: Codes

    def answered_in(self, fit: Fit) -> "Sample":
        """Return the part on which the fit has a verdict of its own, in labels that it knows."""
        kept = np.isin(self.items, np.flatnonzero(fit.votes.n_labels))
        kept &= self.truth < fit.evidence.space.n_labels
        return Sample(self.items[kept], self.truth[kept])
