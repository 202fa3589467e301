"""What the model is given: the answers, the gold, and what is declared about the workers."""

from dataclasses import dataclass, replace

import numpy as np

from ds_widget._model.answers import NONE, Answers, Codes, Floats, Mask
from ds_widget._model.space import LabelSpace
from ds_widget._model.team import Team


@dataclass(frozen=True)
class Evidence:
    """The input of a fit."""

    space: LabelSpace
    answers: Answers  # in the order of their arrival; those of excluded workers too
    gold: Codes  # (items,), NONE for most
    team: Team
    # (items,): whether the gold was set in review. It settles its item, but is no sample.
    reviewed: Mask | None = None
    # (items, decisions * options): log-odds that the models' own probabilities add to the prior.
    model_odds: Floats | None = None
    # (items, classes): those that the content adds. A fit that learns from content sets them.
    content_odds: Floats | None = None
    # (workers, true, given): people's counts from an earlier project.
    earlier_counts: Floats | None = None
    content_decides: bool = True  # whether the content may overrule a lone answer

    def with_answers(self, answers: Answers, items: Codes | Mask) -> "Evidence":
        """Return the evidence on some items, given their answers under the new codes."""
        reviewed, model_odds, content_odds = self.reviewed, self.model_odds, self.content_odds
        return Evidence(
            self.space,
            answers,
            self.gold[items],
            self.team,
            None if reviewed is None else reviewed[items],
            None if model_odds is None else model_odds[items],
            None if content_odds is None else content_odds[items],
            self.earlier_counts,
            self.content_decides,
        )

    def on(self, items: Mask) -> "Evidence":
        """Return the evidence on some items, which are numbered afresh."""
        kept = self.answers.take(items[self.answers.item])
        answers = replace(kept, item=(np.cumsum(items) - 1)[kept.item], n_items=int(items.sum()))
        return self.with_answers(answers, items)

    def same_as(self, other: "Evidence") -> bool:
        """Whether a fit of the other is a fit of this, row for row, if the content is the same."""
        mine, theirs = (
            (
                *vars(e.answers).values(),
                e.gold,
                e.reviewed,
                e.model_odds,
                e.team.group,
                e.team.is_model,
            )
            for e in (self, other)
        )
        return self.space.extends(other.space) and all(map(np.array_equal, mine, theirs))  # type: ignore[arg-type]

    def changes_since(self, earlier: "Evidence") -> Codes | None:
        """Return rows of (item, worker, label), or None if the classes or the team have changed.

        The label NONE takes an answer away, and the worker NONE stands for gold.
        """
        old, new, n_workers = earlier.answers, self.answers, earlier.answers.n_workers
        if (
            not self.space.extends(earlier.space)
            or old.n_items > new.n_items
            or not np.array_equal(earlier.team.group, self.team.group[:n_workers])
            or not np.array_equal(earlier.team.is_model, self.team.is_model[:n_workers])
        ):
            return None
        before, after = self._keys(old), self._keys(new)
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

    def _keys(self, answers: Answers) -> Codes:
        """Return a number for each answer that differs if anything about it does."""
        sizes, n_asked = self.answers, answers.n_asked
        keys = (answers.item * sizes.n_workers + answers.worker) * sizes.n_classes + answers.label
        return 2 * keys + (0 if n_asked is None else n_asked < self.space.n_decisions)
