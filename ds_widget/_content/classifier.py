"""Blends the regressions on each kind of feature, and measures how they gain from labels."""

import numpy as np

from ds_widget._content.calibration import log_odds
from ds_widget._content.features import Features
from ds_widget._content.lesson import Curve
from ds_widget._content.tuning import CONTENT
from ds_widget._content.verdicts import CERTAIN
from ds_widget._model.answers import Codes, Floats
from ds_widget._model.arrays import one_hot
from ds_widget._model.em import OnRound

CURVE_POINTS = 6  # each with half the labelled items of the next


class Classifier:
    """Learns from the labelled `rows` of some items, whose features are in the rows `items`."""

    def __init__(
        self, features: Features, items: Codes, rows: Codes, on_round: OnRound, *, is_scale: bool
    ) -> None:
        self._ridges = features.ridges(items[rows], on_round)
        self._items, self._rows, self._is_scale, self._on_round = items, rows, is_scale, on_round

    def scores(self, verdicts: Floats, among: Codes | None = None) -> Floats:
        """Learn the probabilities of the labelled rows, or of some. Score every item, held out."""
        from scipy.optimize import nnls  # slow to import

        among = np.arange(len(verdicts)) if among is None else among
        targets = verdicts @ _smoothing(verdicts.shape[1]) if self._is_scale else verdicts
        each = []
        for ridge in self._ridges:
            each.append(ridge.scores(targets, among)[self._items])
            self._on_round()
        if len(each) == 1:
            return each[0]
        columns = np.column_stack([scores[self._rows[among]].ravel() for scores in each])
        weights = nnls(columns, (targets[among] - targets[among].mean(axis=0)).ravel())[0]
        return np.tensordot(weights, each, 1)

    def curve(self, verdicts: Floats, scores: Floats, spent: Codes) -> Curve:
        """Learn from the earliest labels only, and judge each such classifier on all the rows.

        `scores` are those from all labels, and `spent` (rows,) says how many each row came after.
        """
        order, best, k = np.argsort(spent, kind="stable"), verdicts.argmax(1), verdicts.shape[1]
        sizes = np.unique(len(order) >> np.arange(CURVE_POINTS))
        sizes, accuracy = sizes[sizes >= CONTENT.least_items // 2], []
        truth = one_hot(best, k)
        before = np.tile(np.log(truth.mean(axis=0) + 1e-9), (len(order), 1))
        for size in sizes:
            own = scores if size == len(order) else self.scores(verdicts, np.sort(order[:size]))
            added = log_odds(own, before, CERTAIN * truth, self._rows)[self._rows]
            accuracy.append(np.mean((before + added).argmax(axis=1) == best))
        return Curve(spent[order[sizes - 1]], np.array(accuracy), float(truth.mean(axis=0).max()))


def _smoothing(n_steps: int) -> Floats:
    """Project onto a slope and a bend, so that each step learns from its neighbours."""
    basis = np.linalg.qr(np.vander(np.linspace(-1, 1, n_steps), 3, increasing=True))[0]
    return basis @ basis.T
