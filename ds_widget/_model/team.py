"""Who the workers are."""

from dataclasses import dataclass

import numpy as np

from ds_widget._base.lazy import lazy
from ds_widget._model.answers import NONE, Codes, Mask


@dataclass(frozen=True)
class Team:
    """What is declared about each worker. Both arrays are (workers,)."""

    group: Codes  # a code below the number of workers, shared within a group; NONE if excluded
    is_model: Mask

    @lazy
    def people(self) -> Mask:
        """Who is a person whose answers count."""
        return (self.group != NONE) & ~self.is_model

    @lazy
    def models(self) -> Mask:
        """Who is a model whose answers count."""
        return (self.group != NONE) & self.is_model

    @lazy
    def has_groups(self) -> bool:
        """Whether any two workers share a vote."""
        return bool(np.bincount(self.group[self.group != NONE]).max(initial=0) > 1)
