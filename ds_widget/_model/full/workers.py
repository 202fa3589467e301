"""Confusion matrices that borrow strength: from a worker's other rows, and from other workers.

Each row of a worker's matrix is shrunk toward a two-part sketch of that worker,

    sketch[true, given] = bias[given] * (1 + skill * [true == given]) / norm[true],

which is Luce's biased choice rule with all classes equally alike. Skill and bias are shrunk in turn
toward those of the whole crowd.
"""

import numpy as np

from ds_widget._model.answers import Floats
from ds_widget._model.arrays import blocks
from ds_widget._model.full.votes import Votes

ROW_PRIOR = 15.0  # pseudo-answers from the sketch in each row of a confusion matrix
SKILL_PRIOR = 0.5  # shape of the gamma prior on a worker's skill
BIAS_PRIOR = 2.0  # shape of the gamma prior on a worker's liking for each class
CROWD_PRIOR = 5.0  # pseudo-workers, of the default skill and no bias, in the crowd's averages
DEFAULT_SKILL = 2.0  # for each class: a stranger is right on 2 items in 3, and guesses the third


class Workers:
    """The sketches of all workers, improved a step at a time."""

    def __init__(self, votes: Votes, ease: Floats) -> None:
        """`ease` (kinds,) multiplies everybody's skill on each kind of item."""
        self._votes, self._ease = votes, ease[:, None]
        n_workers, n_classes = votes.answers.n_workers, votes.answers.n_classes
        self._default = DEFAULT_SKILL * n_classes
        self._active = np.bincount(votes.worker, minlength=n_workers) > 0
        self._skill = np.full((n_workers, 1), self._default)
        self._bias = np.ones((n_workers, n_classes))
        self.totals = np.zeros((n_workers, n_classes))  # expected answers, by true class
        self.n_right = np.zeros(len(votes.worker))  # expected right answers, by cell

    def learn(self, counts: Floats) -> None:
        """Turn expected counts (cells, kinds * true) into P(given | kind, true), in place."""
        votes, cells = self._votes, np.arange(len(counts))
        shape = len(self._ease), votes.answers.n_classes
        by_kind = counts.reshape(len(counts), *shape)
        totals = (votes.by_worker @ counts).reshape(len(self._bias), *shape)
        self.totals = totals.sum(axis=1)
        self.n_right = by_kind[cells, :, votes.given].sum(axis=1)
        self._improve(counts.sum(axis=1))

        knows = self._skill[:, None] * self._ease * self._bias[:, None]  # (workers, kinds, true)
        pull = ROW_PRIOR / (self._bias.sum(axis=1)[:, None, None] + knows)
        by_kind[cells, :, votes.given] += (pull * knows)[votes.worker, :, votes.given]
        bias, rows = self._bias[votes.worker, votes.given], totals + ROW_PRIOR
        # In blocks, since a second array of this size may be hundreds of megabytes.
        for block in blocks(*counts.shape):
            by_kind[block] += pull.take(votes.worker[block], axis=0) * bias[block, None, None]
            by_kind[block] /= rows.take(votes.worker[block], axis=0)

    def _improve(self, n_given: Floats) -> None:
        """Scale bias, then skill, by observed over expected counts: a minorise-maximise step."""
        votes = self._votes
        size = self._active.sum() + CROWD_PRIOR
        usual_bias = (self._active @ self._bias + CROWD_PRIOR) / size
        log_skill = self._active @ np.log(self._skill / self._default)
        usual_skill = self._default * np.exp(log_skill / size)

        given = np.zeros_like(self._bias)
        given[votes.worker, votes.given] = n_given
        rate = self.totals / self._norm()
        expected = rate.sum(axis=1, keepdims=True) + self._skill * rate
        self._bias = (given + BIAS_PRIOR) / (expected + BIAS_PRIOR * usual_bias.mean() / usual_bias)

        known = (votes.by_worker @ self.n_right)[:, None] * self._skill / (1 + self._skill)
        expected = (self.totals / self._norm() * self._bias).sum(axis=1, keepdims=True)
        self._skill = (known + SKILL_PRIOR) / (expected + SKILL_PRIOR / usual_skill)

    def _norm(self) -> Floats:
        return self._bias.sum(axis=1, keepdims=True) + self._skill * self._bias
