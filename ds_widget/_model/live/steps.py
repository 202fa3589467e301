"""The online step: what one changed answer does to the counts and the beliefs."""

from dataclasses import replace

import numpy as np

from ds_widget._base.growing import roomy
from ds_widget._model.answers import NONE
from ds_widget._model.scoring import ItemScores, Scorer
from ds_widget._model.space import LabelSpace


class OnlineScorer(Scorer):
    """A `Scorer` whose answers and gold can change, at a cost that does not grow with them."""

    _has_own_belief = False  # until the first step it is the fit's, which nothing may change

    def set_space(self, space: LabelSpace) -> None:
        """Take a space that extends the present one by new labels."""
        self.given, self.index.n_classes = replace(self.given, space=space), space.n_labels

    def holds(self, row: int, label: int) -> bool:
        """Whether a row, or NONE, already says what an answer with this label would."""
        if row == NONE:
            return label == NONE
        n_asked = self.index.n_asked
        whole = n_asked is None or n_asked[row] >= self.given.space.n_decisions
        return bool(whole and self.index.label[row] == label)

    def add(self, item: int, worker: int, label: int) -> None:
        """Store an answer. It enters the counts at its item's next `step`."""
        self.index.add(item, worker, label, self.given.space.n_decisions)
        self.weight = roomy(self.weight, self.index.n_rows)

    def remove(self, row: int) -> None:
        """Take an answer away, with what it has put into the counts."""
        decisions = self.given.space.split(self.index.answers_in(np.array([row])))[1]
        own = self.belief.reshape(-1, self.n_states)[decisions.item] * self.weight[row]
        self.counts.add(decisions.worker, decisions.label, -own)
        self.index.remove(row)

    def step(self, scores: ItemScores) -> None:
        """Replace what some items add to the counts: equation 7."""
        votes, decisions = scores.votes, scores.votes.decisions
        weight = scores.weight * votes.teaches(self.n_checked)
        added = scores.belief.take(decisions.item, 0) * weight[votes.source, np.newaxis]
        self.counts.add(decisions.worker, decisions.label, added - scores.own)
        if not self._has_own_belief:
            self.belief, self._has_own_belief = self.belief.copy(), True
        self.belief[scores.items] = scores.belief.reshape(len(scores.items), -1)
        self.weight[scores.rows] = weight
