"""An audit's answers, and what a fit says of items without their gold."""

from dataclasses import dataclass

import numpy as np

from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.fit import Fit
from ds_widget._model.scoring import Scorer
from ds_widget._model.votes import Votes
from ds_widget._questions.tags import TagEvidence
from ds_widget._questions.tags.scoring import TagScorer


@dataclass(frozen=True)
class Sample:
    """The audited items, in the order of their codes."""

    items: Codes
    truth: Codes | Mask  # (items,) classes, or for tags (items, tags)

    def answered_in(self, fit: Fit) -> "Sample":
        """Return the part on which the fit has a verdict of its own."""
        kept = np.isin(self.items, np.flatnonzero(fit.votes.n_labels))
        return Sample(self.items[kept], self.truth[kept])


def unaided(fit: Fit) -> Floats:
    """Return every item's probabilities as they would be if it had no gold.

    A scorer leaves an item's own part out of its people's counts, which keeps it on the same
    footing as the other items. It cannot do so for the regression on the models' answers, where
    gold would vouch for itself. There the fit's `held_out`, from fits without that gold, is used.
    """
    kind = TagScorer if isinstance(fit.evidence, TagEvidence) else Scorer
    scorer, probabilities = kind(fit.evidence, fit.parameters, fit.belief), fit.probabilities.copy()
    pinned = np.flatnonzero(scorer.gold != NONE)
    scorer.gold[pinned] = NONE
    for scores in scorer.scores(pinned):
        probabilities[scores.items] = scores.probabilities()
    if fit.complete:
        by_model = fit.votes.has_model[pinned]
        probabilities[pinned[by_model]] = fit.held_out[by_model]
    return probabilities


def votes_on(fit: Fit, items: Codes) -> Votes:
    """Return the votes on some items, which are sorted."""
    chosen = np.zeros(len(fit.probabilities), bool)
    chosen[items] = True
    return Votes(fit.evidence.on(chosen))
