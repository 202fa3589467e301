"""The results of a scale: an expected value and a range for an item, and a worker's leniency."""

import math
from typing import Any

import numpy as np

from ds_widget._base.ids import labels_of
from ds_widget._base.policy import Policy
from ds_widget._base.questions import step_numbers
from ds_widget._base.wording import LEANS, count, leaning, sureness
from ds_widget._kinds.classes.results import ClassResults
from ds_widget._kinds.results import Figures, Objection, WorkerFigure
from ds_widget._kinds.scale.ranges import stated_range
from ds_widget._kinds.scale.space import is_descending
from ds_widget._model.answers import NONE, Codes, Floats
from ds_widget._model.live import LiveModel


class ScaleResults(ClassResults):
    views = frozenset({"confusion", "leniency"})
    worker_figures = (WorkerFigure("leniency", "Leniency", leaning),)
    figures_mean = "Leniency is how many steps a worker's ratings lie above the consensus."

    def _further(self, probabilities: Floats, codes: Codes, policy: Policy) -> dict[str, Any]:
        labelled, names = codes != NONE, self.kind.names
        values = np.array(step_numbers(names) or range(1, len(names) + 1), float)
        ends = stated_range(probabilities, codes.clip(0), policy)
        low, high = ends[::-1] if is_descending(names) else ends
        return {
            "expected": np.where(labelled, probabilities @ values, np.nan),
            "low": labels_of(self.classes, np.where(labelled, low, NONE)),
            "high": labels_of(self.classes, np.where(labelled, high, NONE)),
        }

    def odds(self, model: LiveModel, item: int, content: Any = None) -> str:
        shares, spread = model.probabilities()[item], model.votes.spread.item(item)
        best = int(shares.argmax())
        first, last = np.concatenate(stated_range(shares[None], np.array([best]), model.policy))
        parts = [f"the answers are {count(spread, 'step')} apart"] if spread else []
        parts.append(f"{self.quoted(best)} {sureness(shares[best])}")
        if last > first:
            held = sureness(shares[first : last + 1].sum())
            parts.append(f"from {self.quoted(first)} to {self.quoted(last)} {held}")
        return "; ".join(parts)

    def details(self, model: LiveModel, item: int) -> list[str]:
        items = np.array([item])
        shares, codes = model.probabilities()[items], self.consensus(model, items).codes
        further = self._further(shares, codes, model.policy)
        expected, low, high = (column[0] for column in further.values())
        return [
            f"Expected {expected:.1f}" + f", from {low} to {high}" * bool(low != high),
            *self._classes_in_play(shares[0]),
        ]

    def objections(self, model: LiveModel, gold: Codes, least: float) -> dict[int, Objection]:
        """All the steps that are more than a near miss away speak against the gold together."""
        pinned = np.flatnonzero(model.fit.evidence.gold != NONE)
        apart = np.abs(np.arange(len(self.classes)) - gold[pinned, None])
        against = model.fit.held_out * (apart > model.space.near_miss(model.policy.tolerance))
        sure = against.sum(axis=1) * (gold[pinned] != NONE)
        return {
            int(pinned[at]): Objection(sure[at], f"say about {self.quoted(against[at].argmax())}")
            for at in np.flatnonzero(sure >= least)
        }

    @classmethod
    def target_of(cls, policy: Policy) -> str:
        width = policy.tolerance + 1
        return f"it within {width} steps" if width > 1 else super().target_of(policy)

    @classmethod
    def habit(cls, figures: Figures) -> str:
        return leaning(figures["leniency"]) if abs(figures["leniency"]) > LEANS else ""

    @classmethod
    def about_worker(cls, figures: Figures) -> str:
        if math.isnan(figures["leniency"]):
            return ""
        return f"Leniency {leaning(figures['leniency'])}; {figures['distance']:.1f} steps off."
