"""What the model is given: the answers, the gold, and what is declared about the workers."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ds_widget._base.lazy import lazy
from ds_widget._model.answers import NONE, Answers, Codes, Floats, Mask


@dataclass(frozen=True)
class Team:
    """What is declared about each worker. Both arrays are (workers,)."""

    group: Codes  # a code below the number of workers, shared within a group; NONE if excluded
    is_model: Mask

    @classmethod
    def of_people(cls, n_workers: int) -> "Team":
        """Return a team of people who each count alone."""
        return cls(np.arange(n_workers), np.zeros(n_workers, bool))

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


class Order(NamedTuple):
    """New codes for everything. Each array lists the old codes in their new order."""

    items: Codes
    workers: Codes
    classes: Codes
    rows: Codes  # of the answers

    def inverse(self) -> "Order":
        """Return the order that undoes this one."""
        return Order(*map(new_codes, self))


def new_codes(old_codes: Codes) -> Codes:
    """Return each old code's place in a list of them."""
    places = np.empty_like(old_codes)
    places[old_codes] = np.arange(len(old_codes))
    return places


def recode(codes: Codes, old_codes: Codes) -> Codes:
    """Replace each code by its place in `old_codes`. NONE stays NONE."""
    return np.append(new_codes(old_codes), NONE)[codes]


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

    def reordered(self, order: Order) -> "Evidence":
        """Return the same evidence under other codes."""
        items, workers, classes, rows = order
        old, prior, counts = self.answers.take(rows), self.item_prior, self.earlier_counts
        codes = recode(old.item, items), recode(old.worker, workers), recode(old.label, classes)
        return Evidence(
            Answers(*codes, old.n_items, old.n_workers, old.n_classes),
            recode(self.gold[items], classes),
            Team(recode(self.team.group[workers], workers), self.team.is_model[workers]),
            None if prior is None else prior[np.ix_(items, classes)],
            None if counts is None else counts[np.ix_(workers, classes, classes)],
        )

    def on(self, items: Mask) -> "Evidence":
        """Return the evidence on some items, which are numbered afresh."""
        if items.all():
            return self
        kept = self.answers.take(items[self.answers.item])
        sizes = int(items.sum()), kept.n_workers, kept.n_classes
        answers = Answers((np.cumsum(items) - 1)[kept.item], kept.worker, kept.label, *sizes)
        prior = None if self.item_prior is None else self.item_prior[items]
        return Evidence(answers, self.gold[items], self.team, prior, self.earlier_counts)

    def same_as(self, other: "Evidence") -> bool:
        """Whether a fit of the other is a fit of this, row for row."""
        mine, theirs = (
            (*vars(each.answers).values(), each.gold, each.team.group, each.team.is_model)
            for each in (self, other)
        )
        return all(map(np.array_equal, mine, theirs))

    def changes_since(self, earlier: "Evidence") -> "Changes | None":
        """Return what has changed, or None if the classes or the team's declarations have."""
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
        removed = np.isin(before[start:], after[start:], assume_unique=True, invert=True)
        added = np.isin(after[start:], before[start:], assume_unique=True, invert=True)
        gold = np.append(earlier.gold, np.full(new.n_items - old.n_items, NONE)) != self.gold
        rows = start + np.flatnonzero(removed), start + np.flatnonzero(added)
        return Changes(old.take(rows[0]), new.take(rows[1]), np.flatnonzero(gold))


@dataclass(frozen=True)
class Changes:
    """The difference between two states of a project."""

    removed: Answers
    added: Answers
    gold: Codes  # the items whose gold has changed

    def __len__(self) -> int:
        return len(self.removed) + len(self.added) + len(self.gold)
