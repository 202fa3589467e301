"""Blends the regressions on each kind of feature, and measures how they gain from labels."""

import numpy as np

from ds_widget._model.answers import Codes, Floats
from ds_widget._model.arrays import one_hot
from ds_widget._model.content.answer_odds import CERTAIN
from ds_widget._model.content.calibration import log_odds
from ds_widget._model.content.features import Features
from ds_widget._model.content.tuning import CONTENT
from ds_widget._model.content_prior import Curve
from ds_widget._model.em import OnRound
from ds_widget._model.space import LabelSpace
from ds_widget._model.tuning import TUNING

CURVE_POINTS = 6  # each with half the labelled items of the next
TESTED = 4000  # rows that the curve is judged on, at most


class Classifier:
    """Learns from the labelled `rows` of some items, whose features are in the rows `items`."""

    def __init__(
        self, features: Features, items: Codes, rows: Codes, on_round: OnRound, space: LabelSpace
    ) -> None:
        self._ridges = features.ridges(items[rows], on_round)
        self._items, self._rows, self._space, self._on_round = items, rows, space, on_round
        self._random_order, self._blend = (
            features.random_order[items[rows]],
            np.ones(len(self._ridges)),
        )

    def scores(self, believed: Floats) -> Floats:
        """Learn the probabilities of the labelled rows. Score every item, held out."""
        targets = self._space.smoothed(believed)
        each = self._each(targets, np.arange(len(targets)), None)[:, self._items]
        if len(each) > 1:
            from scipy.optimize import nnls  # slow to import

            columns = each[:, self._rows].reshape(len(each), -1).T
            self._blend = nnls(columns, (targets - targets.mean(axis=0)).ravel())[0]
        return np.tensordot(self._blend, each, 1)

    def curve(self, believed: Floats, scores: Floats, spent: Codes) -> Curve:
        """Learn from the earliest labels only, and judge each such classifier on the same rows.

        `scores` are those from all labels, and `spent` (rows,) says how many each row came after.
        """
        order, targets = np.argsort(spent, kind="stable"), self._space.smoothed(believed)
        sizes = np.unique(len(order) >> np.arange(CURVE_POINTS))
        sizes, accuracy = sizes[sizes >= TUNING.known_answers // 2], []
        # Of many rows, one fold is enough to judge by, and takes a fraction of the work.
        tested = np.flatnonzero(
            (self._random_order % CONTENT.folds[0] == 0) | (len(order) < TESTED)
        )
        rows, best = self._rows[tested[:TESTED]], believed[tested[:TESTED]].argmax(axis=1)
        truth = one_hot(best, believed.shape[1])
        before = np.tile(np.log(truth.mean(axis=0) + 1e-9), (len(rows), 1))
        for size in sizes:
            own = scores[rows]
            if size < len(order):
                each = self._each(targets, np.sort(order[:size]), self._items[rows])
                own = np.tensordot(self._blend, each, 1)
            added = log_odds(own, before, CERTAIN * truth, np.arange(len(rows)))
            accuracy.append(np.mean((before + added).argmax(axis=1) == best))
        return Curve(spent[order[sizes - 1]], np.array(accuracy), float(truth.mean(axis=0).max()))

    def _each(self, targets: Floats, among: Codes, wanted: Codes | None) -> Floats:
        each = []
        for ridge in self._ridges:
            each.append(ridge.scores(targets, among, wanted))
            self._on_round()
        return np.array(each)
