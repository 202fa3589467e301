"""The input of the tags model."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy import sparse

from ds_widget._model.answers import Codes, Floats, Mask
from ds_widget._model.evidence import Evidence
from ds_widget._model.votes import Votes


@dataclass(frozen=True)
class TagEvidence(Evidence):
    """Answers and gold whose labels are rows of `sets`."""

    sets: Mask = field(default_factory=lambda: np.zeros((0, 0), bool))  # (labels, tags)

    def same_as(self, other: Evidence) -> bool:
        same_sets = isinstance(other, TagEvidence) and np.array_equal(self.sets, other.sets)
        return same_sets and super().same_as(other)

    def changes_since(self, earlier: Evidence) -> Codes | None:
        """A set that is given for the first time is an ordinary change, and a new tag is not."""
        known = self.sets[: earlier.answers.n_classes]
        if not isinstance(earlier, TagEvidence) or not np.array_equal(known, earlier.sets):
            return None
        answers = replace(earlier.answers, n_classes=len(self.sets))
        return super().changes_since(replace(earlier, answers=answers))


def tick_shares(votes: Votes, sets: Mask, weight: Floats) -> Floats:
    """Return the weighted share of each item's answers that hold each tag: (items, tags)."""
    answers = votes.answers
    used, column = np.unique(answers.label, return_inverse=True)
    by_set = sparse.coo_array((weight, (answers.item, column)), shape=(answers.n_items, len(used)))
    shares: Floats = (by_set @ sets[used]) / np.maximum(votes.per_item(weight), 1e-12)[:, None]
    return shares
