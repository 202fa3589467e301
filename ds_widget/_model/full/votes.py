"""The answers as sparse matrices, with declared groups and repeated answers set apart."""

import numpy as np
from scipy import sparse

from ds_widget._model.answers import NONE, Answers, Codes, Floats, Mask


class Votes:
    """Answers by item and cell. A cell is a (worker, given class) that occurs.

    `leader` (workers,) names the worker whom each one may be repeating, or NONE. An answer that
    equals the leader's on the same item is a repeat; all others are fresh. `extra` (workers,
    given) asks for cells that no answer uses.
    """

    def __init__(
        self, answers: Answers, weight: Floats, leader: Codes, extra: Mask | None = None
    ) -> None:
        self.answers, self.weight = answers, weight
        n_workers = answers.n_workers
        self.worker, self.given, self.cell = answers.cells(extra)
        n_cells = len(self.worker)
        self.by_worker = _matrix(
            np.ones(n_cells), self.worker, np.arange(n_cells), n_workers, n_cells
        )

        lead = _leaders_answers(answers, leader)
        self.is_repeat = lead == answers.label  # (answers,)
        self.n_followed = np.bincount(answers.worker, weight * (lead != NONE), n_workers)
        self.n_repeats = np.bincount(answers.worker, weight * self.is_repeat, n_workers)

        rows = ~self.is_repeat
        self.fresh = _matrix(
            weight[rows], answers.item[rows], self.cell[rows], answers.n_items, n_cells
        )
        rows = self.is_repeat
        self.repeated, column = np.unique(self.cell[rows], return_inverse=True)
        self.repeats = _matrix(
            weight[rows], answers.item[rows], column, answers.n_items, len(self.repeated)
        )
        self.fresh_by_cell, self.repeats_by_cell = self.fresh.T, self.repeats.T

    def per_item(self, values: Floats) -> Floats:
        """Sum values (answers,) over each item."""
        answers = self.answers
        return np.bincount(answers.item, values, answers.n_items).astype(np.float64)

    def discounted(self, share: Floats) -> Floats:
        """Return each answer's weight, less what is copied. `share` is (workers,)."""
        return self.weight * (1 - self.is_repeat * share[self.answers.worker])


def voice_weights(answers: Answers, voice: Codes) -> Floats:
    """Return each answer's weight: members of a group share one vote on each item."""
    voices, group = np.unique(voice, return_inverse=True)
    if len(voices) == len(voice):
        return np.ones(len(answers))
    keys = answers.item * len(voices) + group[answers.worker]
    _, where, size = np.unique(keys, return_inverse=True, return_counts=True)
    return 1 / size[where]


def _leaders_answers(answers: Answers, leader: Codes) -> Codes:
    """Return, beside each answer, what its worker's leader said on that item, or NONE."""
    found = np.full(len(answers), NONE)
    for follower in np.flatnonzero(leader != NONE):
        said = np.full(answers.n_items, NONE)
        rows = answers.worker == leader[follower]
        said[answers.item[rows]] = answers.label[rows]
        rows = answers.worker == follower
        found[rows] = said[answers.item[rows]]
    return found


def _matrix(values: Floats, rows: Codes, columns: Codes, *shape: int) -> sparse.csr_array:
    return sparse.csr_array((values, (rows, columns)), shape=shape)
