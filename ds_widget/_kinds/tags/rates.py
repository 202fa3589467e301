"""How likely a person is to tick a tag, where it is absent and where it is present.

    logit P(tick | option) = stranger[tag, option] + crowd[option] + tag[option] + worker[option]

So what a person does on common tags says what they do on rare ones. People miss tags far more often
than they invent them, and a stranger's false ticks are in proportion to a tag's use.
"""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from scipy.special import expit, logit

from ds_widget._base.lazy import lazy
from ds_widget._model.answers import Codes, Floats
from ds_widget._model.tuning import KNOWS, TUNING
from ds_widget._model.workers.confusion import Cells

STRANGER_FALSE = 0.15  # of the ticks that a tag gets
SPREAD = 0.6  # of the normal prior on each term


@dataclass(frozen=True)
class TickPrior:
    """The terms of the sum above. Each broadcasts to (workers, tags, 2)."""

    use: Floats  # (tags,): the share of the votes that tick each
    crowd: Floats  # (1, 1, 2)
    tag: Floats  # (1, tags, 2)
    worker: Floats  # (workers, 1, 2)

    n_difficulties: ClassVar[int] = 1

    @classmethod
    def of_strangers(cls, n_workers: int, use: Floats) -> "TickPrior":
        """Return the prior before any answer is checked."""
        return cls(use, *map(np.zeros, ((1, 1, 2), (1, len(use), 2), (n_workers, 1, 2))))

    def of_workers(self, workers: Codes) -> "TickPrior":
        return replace(self, worker=np.vstack([self.worker, np.zeros((1, 1, 2))])[workers])

    @lazy
    def information(self) -> Floats:
        """The square of how much likelier a tick is where a tag is present, over all tags."""
        gap: Floats = np.diff(self.ticks)[..., 0] @ self.use / self.use.sum()
        return np.square(np.maximum(gap, 0.01))

    def row_answers(self, rater: Codes) -> Floats:
        """A false tick on a rare tag is rare too, so it takes more items to tell people apart."""
        use = self.use[rater % len(self.use)]
        answers: Floats = TUNING.row_answers / np.column_stack([use, np.ones(len(use))])
        return answers

    def chances(self, rater: Codes, given: Codes) -> Floats:
        ticks = self.ticks.reshape(-1, 2).take(rater, 0)
        return np.where(given[:, None], ticks, 1 - ticks)

    def improved(self, cells: Cells) -> "TickPrior":
        """Take a Newton step on each term in turn."""
        ticks, prior = np.zeros_like(cells.totals), self
        ticks[cells.rater[cells.option == 1]] = cells.counts[cells.option == 1]
        ticks, totals = (each.reshape(self.ticks.shape) for each in (ticks, cells.totals))
        for name, over in ("crowd", (0, 1)), ("tag", (0,)), ("worker", (1,)):
            term, chance = getattr(prior, name), prior.ticks
            slope = (ticks - totals * chance).sum(over, keepdims=True) - term / SPREAD**2
            curvature = (totals * chance * (1 - chance)).sum(over, keepdims=True) + SPREAD**-2
            prior = replace(prior, **{name: term + np.clip(slope / curvature, -1, 1)})
        return prior.centred()

    def centred(self) -> "TickPrior":
        """Share what all workers or all tags have in common among the terms, as their priors do.

        No rate changes. Newton steps on one term at a time would creep along this direction.
        """
        terms, active = (self.crowd, self.tag, self.worker), self.worker.any(axis=2, keepdims=True)
        sizes = np.array([1, len(self.use), max(active.sum(), 1)])
        means = np.array([term.sum(axis=(0, 1)) for term in terms]) / sizes[:, None]
        shifts = np.outer(1 / sizes, means.sum(axis=0)) / (1 / sizes).sum() - means
        crowd, tag, worker = (term + shift for term, shift in zip(terms, shifts, strict=True))
        return TickPrior(self.use, crowd, tag, worker * active)

    @lazy
    def ticks(self) -> Floats:
        """P(tick | option): (workers, tags, 2)."""
        found = np.full(len(self.use), KNOWS)
        stranger = logit(np.column_stack([STRANGER_FALSE * self.use, found]))
        chances: Floats = expit(stranger + self.crowd + self.tag + self.worker)
        return chances
