"""How likely a person is to tick a tag, where it is absent and where it is present.

    logit P(tick | state) = stranger[state, tag] + crowd[state] + tag[state] + worker[state]

So what a person does on common tags says what they do on rare ones. A stranger's false ticks are in
proportion to a tag's use, since nobody can often be wrong about a tag that is seldom ticked. These
rates are only the prior of a person's own counts on each tag.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from ds_widget._base.growing import roomy
from ds_widget._base.lazy import lazy
from ds_widget._model.answers import Answers, Codes, Floats, Mask
from ds_widget._model.arrays import add_rows
from ds_widget._model.tuning import TUNING
from ds_widget._questions.tags.tuning import TAG_TUNING

ABSENT, PRESENT = 0, 1


@dataclass(frozen=True)
class TagRates:
    """The terms of the sum above. Each broadcasts to (workers, 2, tags)."""

    use: Floats  # (tags,): the share of the votes that tick each
    crowd: Floats  # (1, 2, 1)
    tag: Floats  # (1, 2, tags)
    worker: Floats  # (workers, 2, 1)

    @classmethod
    def of_strangers(cls, n_workers: int, use: Floats) -> "TagRates":
        """Return the rates before any answer is checked."""
        shapes = (1, 2, 1), (1, 2, len(use)), (n_workers, 2, 1)
        return cls(use, *map(np.zeros, shapes))

    def of_workers(self, workers: Codes) -> "TagRates":
        """Return the rates of some workers, in this order. NONE adds one like the crowd."""
        return replace(self, worker=np.vstack([self.worker, np.zeros((1, 2, 1))])[workers])

    def log_odds(self, workers: Codes | slice = slice(None)) -> Floats:
        """Return the log-odds of a tick: (workers, 2, tags)."""
        found = np.full(len(self.use), TAG_TUNING.stranger_recall)
        stranger = logit([TAG_TUNING.stranger_false * self.use, found])
        log_odds: Floats = stranger + self.crowd + self.tag + self.worker[workers]
        return log_odds

    def chances(self, workers: Codes | slice, ticks: Floats, totals: Floats) -> Floats:
        """Return P(tick), given the workers' own counts. All three are (workers, 2, tags)."""
        # A false tick on a rare tag is rare too, so it takes more items to tell people apart.
        row = TUNING.row_answers / np.stack([self.use, np.ones(len(self.use))])
        chances: Floats = (ticks + row * expit(self.log_odds(workers))) / (totals + row)
        return chances

    @lazy
    def information(self) -> Floats:
        """Each worker's log diagnostic odds ratio, averaged over the tags by their use."""
        ratio: Floats = np.diff(self.log_odds(), axis=1)[:, 0] @ self.use / self.use.sum()
        return ratio.clip(0.01)

    def improved(self, ticks: Floats, totals: Floats) -> "TagRates":
        """Take a Newton step on each term in turn, toward expected counts (workers, 2, tags)."""
        rates = self
        for name, over, spread in (
            ("crowd", (0, 2), TAG_TUNING.crowd_spread),
            ("tag", (0,), TAG_TUNING.tag_spread),
            ("worker", (2,), TAG_TUNING.worker_spread),
        ):
            term, chance = getattr(rates, name), expit(rates.log_odds())
            precision = np.array(spread)[:, None] ** -2.0
            slope = (ticks - totals * chance).sum(over, keepdims=True) - precision * term
            curvature = (totals * chance * (1 - chance)).sum(over, keepdims=True) + precision
            rates = replace(rates, **{name: term + np.clip(slope / curvature, -1, 1)})
        return rates.centred()

    def centred(self) -> "TagRates":
        """Share what all workers or all tags have in common among the terms, as their priors do.

        No rate changes. Newton steps on one term at a time would creep along this direction.
        """
        terms = self.crowd, self.tag, self.worker
        spreads = TAG_TUNING.crowd_spread, TAG_TUNING.tag_spread, TAG_TUNING.worker_spread
        active = self.worker.any(axis=1, keepdims=True)
        sizes = 1, len(self.use), max(active.sum(), 1)
        means = [t.sum((0, 2), keepdims=True) / n for t, n in zip(terms, sizes, strict=True)]
        slack = np.square(spreads)[..., None] / np.reshape(sizes, (3, 1, 1))
        shifts = (slack / slack.sum(axis=0))[:, None] * sum(means) - np.array(means)
        crowd, tag, worker = (term + shift for term, shift in zip(terms, shifts, strict=True))
        return TagRates(self.use, crowd, tag, worker * active)


class TagCounts:
    """Each worker's expected counts of items and of ticks, by state. See `ConfusionCounts`."""

    def __init__(self, answers: Answers, sets: Mask, weight: Floats, belief: Floats) -> None:
        self.sets = sets
        self._ticks, self._totals = Tally(answers, sets, weight).counts(belief)

    def grow(self, n_workers: int) -> None:
        """Make room for more workers."""
        self._ticks, self._totals = roomy(self._ticks, n_workers), roomy(self._totals, n_workers)

    def open_cell(self, worker: int, given: int) -> None:
        """Do nothing: every worker has counts for every tag."""

    def add(self, worker: Codes, given: Codes, amounts: Floats) -> None:
        """Add amounts (answers, states)."""
        width = amounts.shape[1]
        add_rows(self._totals.reshape(-1, width), worker, amounts)
        add_rows(self._ticks.reshape(-1, width), worker, amounts * np.tile(self.sets[given], 2))

    def chances(self, rates: TagRates, workers: Codes) -> Floats:
        """Return P(tick) as (workers, 2, tags)."""
        return rates.chances(workers, self._ticks[workers], self._totals[workers])

    def likelihoods(self, rates: TagRates, worker: Codes, given: Codes, own: Floats) -> Floats:
        """Return P(ticked or not, as given | state) as (answers, states), with `own` left out."""
        ticked = self.sets[given][:, None]
        apart = own.reshape(len(own), 2, self.sets.shape[1])
        ticks = np.maximum(self._ticks[worker] - apart * ticked, 0)
        chance = rates.chances(worker, ticks, np.maximum(self._totals[worker] - apart, ticks))
        return np.where(ticked, chance, 1 - chance).reshape(own.shape)


class Tally:
    """Weighted answers as sparse matrices, which sum over items or over workers.

    Most tags are not ticked, so each answer counts as ticking none, and its ticks correct that.
    """

    def __init__(self, answers: Answers, sets: Mask, weight: Floats) -> None:
        n_items, n_workers, n_tags = answers.n_items, answers.n_workers, sets.shape[1]
        self._shape = n_workers, 2, n_tags
        self._seen = sparse.csr_array(
            (weight, (answers.item, answers.worker)), shape=(n_items, n_workers)
        )
        row, self._tag = np.nonzero(sets[answers.label])
        self._item, self._worker, self._weight = answers.item[row], answers.worker[row], weight[row]

    def counts(self, belief: Floats) -> tuple[Floats, Floats]:
        """Return the ticks and the totals (workers, 2, tags), for beliefs (items, states)."""
        ticks, (n_workers, _, n_tags) = np.empty(self._shape), self._shape
        cells = self._worker * n_tags + self._tag
        for state in (ABSENT, PRESENT):
            amounts = self._weight * belief[self._item, state * n_tags + self._tag]
            ticks[:, state] = np.bincount(cells, amounts, n_workers * n_tags).reshape(-1, n_tags)
        return ticks, (self._seen.T @ belief).reshape(self._shape)

    def log_ratios(self, chances: Floats) -> Floats:
        """Return the log-likelihood ratios (items, tags) of present against absent."""
        left, ticked = (np.diff(np.log(p), axis=1)[:, 0] for p in (1 - chances, chances))
        ratios: Floats = self._seen @ left
        extra = self._weight * (ticked - left)[self._worker, self._tag]
        np.add.at(ratios, (self._item, self._tag), extra)
        return ratios
