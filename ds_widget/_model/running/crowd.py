"""What to expect of a worker from their accuracy alone, learnt from the whole crowd."""

import numpy as np

from ds_widget._model.answers import Codes, Floats

LEVELS = 11  # accuracies 0, 0.1, ... 1
PEER_RANGE = 0.25  # workers this close in accuracy are peers
PATTERN_ANSWERS = 40.0  # how hard the crowd's errors are drawn to an even spread
TILT_ANSWERS = 50.0  # how hard the peers' habits are drawn to the crowd's


class Crowd:
    """Which wrong class the crowd gives for each true one, and how peers depart from that.

    On a scale, say, careful workers slip to the next grade while careless ones favour the middle.
    """

    def __init__(self, counts: Floats, accuracy: Floats) -> None:
        """Learn from workers' counts (workers, given, true) and accuracies."""
        k = counts.shape[1]
        self._eye = np.eye(k)
        errors = (counts.sum(axis=0) + PATTERN_ANSWERS / max(k - 1, 1)) * (1 - self._eye)
        self._pattern = errors / np.maximum(errors.sum(axis=0), 1)  # (given, true)
        self._slope = self._eye - self._pattern
        levels = np.linspace(0, 1, LEVELS)
        peers = np.maximum(1 - np.abs(levels[:, None] - accuracy) / PEER_RANGE, 0)
        totals = counts.sum(axis=1)
        expected = (peers @ totals)[:, None] * self._pattern
        expected += (peers * accuracy @ totals)[:, None] * self._slope
        observed = np.tensordot(peers, counts, 1)
        tilt = (observed + TILT_ANSWERS) / (expected + TILT_ANSWERS)
        plain = self._pattern + levels[:, None, None] * self._slope
        tilt /= np.maximum((tilt * plain).sum(axis=1, keepdims=True), 1e-9)
        self._tilt = tilt  # (levels, given, true)

    def likelihoods(self, accuracy: Floats, label: Codes) -> tuple[Floats, Floats]:
        """Return answers' likelihoods (answers, true): by the crowd's pattern, and by peers'."""
        k = len(self._eye)
        plain = self._slope.take(label, 0)
        plain *= accuracy[:, None]
        plain += self._pattern.take(label, 0)
        return plain, plain * self._tilt.reshape(-1, k).take(_level(accuracy) * k + label, 0)

    def confusion(self, accuracy: Floats) -> Floats:
        """Return the expected confusion matrices (workers, true, given)."""
        confusion = accuracy[:, None, None] * self._slope + self._pattern
        confusion *= self._tilt[_level(accuracy)]
        return confusion.transpose(0, 2, 1)


def _level(accuracy: Floats) -> Codes:
    return (accuracy * (LEVELS - 1) + 0.5).astype(np.intp)
