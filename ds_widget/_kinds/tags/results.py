"""The results of tags. An item's probability is that of its least sure tag."""

from typing import Any

import numpy as np

from ds_widget._base.policy import Policy
from ds_widget._base.wording import sureness
from ds_widget._kinds.modelling import Consensus
from ds_widget._kinds.precision import PrecisionResults
from ds_widget._kinds.results import Objection
from ds_widget._kinds.tags.space import chosen, sureness_of
from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.arrays import TIE
from ds_widget._model.live import LiveModel

_NAMED = 4  # tags in one sentence


class TagResults(PrecisionResults):
    def _confidence(self, probabilities: Floats) -> Floats:
        least: Floats = sureness_of(probabilities).min(axis=1)
        return least

    def _tied(self, probabilities: Floats) -> Mask:
        return self._confidence(probabilities) <= 0.5 + TIE

    def odds(self, model: LiveModel, item: int, content: Any = None) -> str:
        shares, names = model.probabilities()[item], self.kind.names
        sure = sureness_of(shares)
        order = np.argsort(sure, kind="stable")
        unsure = order[: max(np.count_nonzero(sure < min(model.policy.target, 0.8)), 1)]
        odds = [f"“{names[tag]}” {sureness(shares[tag])}" for tag in unsure[:_NAMED]]
        more = f" and {len(unsure) - _NAMED} more" if len(unsure) > _NAMED else ""
        settled = [f"“{names[tag]}”" for tag in np.flatnonzero(chosen(shares)) if tag not in unsure]
        return f"unsure of {', '.join(odds)}{more}" + f"; sure of {', '.join(settled)}" * bool(
            settled
        )

    def details(self, model: LiveModel, item: int) -> list[str]:
        return self._classes_in_play(model.probabilities()[item])

    def objections(self, model: LiveModel, gold: Codes, least: float) -> dict[int, Objection]:
        """One tag that the workers surely see otherwise is enough."""
        pinned = np.flatnonzero(model.fit.evidence.gold != NONE)
        holds = self.holds(Consensus(gold[pinned], self.labels))
        against = np.abs(holds - model.fit.held_out) * (gold[pinned, None] != NONE)
        found = {}
        for at in np.flatnonzero(against.max(axis=1) >= least):
            tag = against[at].argmax()
            words = f"{'leave off' if holds[at, tag] else 'add'} “{self.classes[tag]}”"
            found[int(pinned[at])] = Objection(against[at, tag], words)
        return found

    @classmethod
    def target_of(cls, policy: Policy) -> str:
        return "each of its tags"
