"""What to expect of a worker before their own confusion counts are consulted."""

import numpy as np
from scipy.special import rel_entr

from ds_widget._model.answers import Codes, Floats, Mask
from ds_widget._model.running.lists import roomy

PATTERN_ANSWERS = 200.0  # how hard the crowd's errors are drawn to an even spread
TASTE_ANSWERS = 2.0  # for each class, how hard a worker's taste is drawn to none
DOUBT = 2.5  # answers a class; with fewer, a confusion matrix is mostly a guess
MAX_ROWS = 10  # with more classes the rows lean on the worker's accuracy, which all answers inform
ALIKE_SHARE = 0.3  # the evidence that goes by accuracy alone, where all have the same taste
ALIKE_SPREAD = 0.35  # of the logarithms of tastes: past it, workers are not alike
ROUNDS = 3
BUSY = 10.0  # answers


class Habits:
    """Which wrong class the crowd gives for each true one, and each worker's taste in classes.

    A worker is right with their accuracy and otherwise follows the crowd's pattern. Each answer
    is then made likelier or rarer by their taste for it. That is a few numbers a worker, where a
    confusion matrix has the square of the classes.
    """

    def __init__(self, counts: Floats, accuracy: Floats, voting: Mask) -> None:
        """Learn from the workers' counts (workers, given, true) and accuracies."""
        n_workers, k, _ = counts.shape
        eye, ones = np.eye(k), np.ones(k)
        errors = np.tensordot(voting.astype(float), counts, 1) + PATTERN_ANSWERS / max(k - 1, 1)
        errors *= 1 - eye
        self._pattern = errors / np.maximum(errors.sum(axis=0), 1)  # (given, true)
        self._slope = eye - self._pattern

        given, true, right = counts.dot(ones), np.einsum("wgt->wt", counts), accuracy[:, None]
        votes = voting @ given + 1
        self.vote_shares = votes / votes.sum()  # (given,)
        # Iterative proportional fitting to each worker's margins, drawn to the usual taste.
        say = voting / (true.dot(ones) + BUSY)  # each worker has about one say in what is usual
        usual, scale = np.ones(k), np.ones((n_workers, k))
        for _ in range(ROUNDS):
            spread = true * scale
            expected = spread @ self._pattern.T + right * (spread @ self._slope.T)
            usual *= (say @ given + 1) / (say @ expected * usual + 1)
            taste = (given + TASTE_ANSWERS) / (expected + TASTE_ANSWERS / usual)
            scale = 1 / (taste @ self._pattern + right * (taste @ self._slope))
        self.plain_share = _plain_share(taste, voting * true.dot(ones))
        self._worth = _worth(accuracy, true.dot(ones), k)
        self._taste = taste  # (workers, given)
        self._scale = scale  # (workers, true): makes each row sum to 1

    def grow(self, n_workers: int, accuracy: float) -> None:
        """Make room for newcomers, who are taken to have this accuracy and no taste."""
        known, self._worth = len(self._worth), roomy(self._worth, n_workers)
        self._worth[known:] = _worth(np.array([accuracy]), np.zeros(1), len(self._pattern))
        self._taste, self._scale = (
            roomy(self._taste, n_workers, 1),
            roomy(self._scale, n_workers, 1),
        )

    def likelihoods(self, accuracy: Floats, worker: Codes, label: Codes) -> tuple[Floats, Floats]:
        """Return answers' likelihoods (answers, true): by accuracy alone, and with the taste."""
        plain = self._slope.take(label, 0)
        plain *= accuracy[:, None]
        plain += self._pattern.take(label, 0)
        return plain, plain * self._scale.take(worker, 0) * self._taste[worker, label][:, None]

    def worth(self, worker: Codes) -> Floats:
        """Return (answers, 3): each one's information, its square, and its part that is a guess."""
        return self._worth.take(worker, 0)

    def confusion(self, accuracy: Floats, workers: Codes | None) -> Floats:
        """Return the expected matrices (workers, true, given) of some workers, or of newcomers."""
        confusion = accuracy[:, None, None] * self._slope.T + self._pattern.T
        if workers is not None:
            confusion *= self._taste[workers, None, :]
            confusion *= self._scale[workers, :, None]
        return confusion


def _plain_share(taste: Floats, n_checked: Floats) -> float:
    """Return how far to go by accuracy alone.

    A common class and a common taste for that class look the same in the answers. Where workers
    hardly differ in taste, they probably have little, and it is the class that is common.
    """
    weight = n_checked / (n_checked.sum() + 1)
    logs = np.log(taste)
    spread = weight @ (logs - weight @ logs).var(axis=1)
    return ALIKE_SHARE * float(np.exp(-spread / ALIKE_SPREAD**2))


def _worth(accuracy: Floats, n_checked: Floats, k: int) -> Floats:
    chance = 1 / max(k, 2)
    information = rel_entr(accuracy, chance) + rel_entr(1 - accuracy, 1 - chance) + 1e-3
    doubt = DOUBT / (DOUBT + n_checked / min(max(k, 2), MAX_ROWS))
    return np.column_stack([information, information**2, information * doubt])
