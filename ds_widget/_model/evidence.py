"""What the model is given: the answers, the gold, and what is declared about the workers."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ds_widget._base.lazy import lazy
from ds_widget._model.answers import NONE, Answers, Codes, Floats, Mask

if TYPE_CHECKING:
    from ds_widget._model.em import Solution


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


@dataclass(frozen=True)
class Evidence:
    """The input of a fit."""

    answers: Answers  # in the order of their arrival; those of excluded workers too
    gold: Codes  # (items,), NONE for most
    team: Team
    # (items, classes): log-odds from outside the answers, which are added to each item's prior.
    item_prior: Floats | None = None
    # (workers, true, given): people's counts from an earlier project.
    earlier_counts: Floats | None = None
    solver: "type[Solution] | None" = None  # EM's steps, if not those of unordered classes

    def on(self, items: Mask) -> "Evidence":
        """Return the evidence on some items, which are numbered afresh."""
        kept = self.answers.take(items[self.answers.item])
        sizes = int(items.sum()), kept.n_workers, kept.n_classes
        answers = Answers((np.cumsum(items) - 1)[kept.item], kept.worker, kept.label, *sizes)
        prior = None if self.item_prior is None else self.item_prior[items]
        return replace(self, answers=answers, gold=self.gold[items], item_prior=prior)

    def same_as(self, other: "Evidence") -> bool:
        """Whether a fit of the other is a fit of this, row for row."""
        mine, theirs = (
            (*vars(e.answers).values(), e.gold, e.team.group, e.team.is_model, e.item_prior)
            for e in (self, other)
        )
        return all(map(np.array_equal, mine, theirs))  # type: ignore[arg-type]

    def changes_since(self, earlier: "Evidence") -> Codes | None:
        """Return rows of (item, worker, label), or None if the classes or the team have changed.

        The label NONE takes an answer away, and the worker NONE stands for gold.
        """
        old, new, n_workers = earlier.answers, self.answers, earlier.answers.n_workers
        if (
            old.n_classes != new.n_classes
            or old.n_items > new.n_items
            or not np.array_equal(earlier.team.group, self.team.group[:n_workers])
            or not np.array_equal(earlier.team.is_model, self.team.is_model[:n_workers])
        ):
            return None
        before, after = (
            (each.item * new.n_workers + each.worker) * new.n_classes + each.label
            for each in (old, new)
        )
        n = min(len(before), len(after))
        start = int(np.append(before[:n] != after[:n], True).argmax())  # the end of what is shared
        before, after = before[start:], after[start:]
        gone = old.take(start + np.flatnonzero(~np.isin(before, after, assume_unique=True)))
        added = new.take(start + np.flatnonzero(~np.isin(after, before, assume_unique=True)))
        old_gold = np.append(earlier.gold, np.full(new.n_items - old.n_items, NONE))
        gold = np.flatnonzero(old_gold != self.gold)
        parts = (
            [gone.item, gone.worker, np.full(len(gone), NONE)],
            [added.item, added.worker, added.label],
            [gold, np.full(len(gold), NONE), self.gold[gold]],
        )
        return np.hstack(parts).T
