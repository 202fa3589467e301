"""Ridge regressions that score every item without the help of its own label.

Each is made for some labelled `rows` of a matrix, and learns nothing from the other rows, so
unlabelled items may come and go without changing a score.
"""

from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ds_widget._model.answers import Codes, Floats
from ds_widget._model.arrays import blocks
from ds_widget._model.content.tuning import CONTENT
from ds_widget._model.em import OnRound
from ds_widget._model.tuning import TUNING

Singles = NDArray[np.float32]

CHEAP, AFFORDABLE = 2e7, 5e8  # stored grams * folds * classes, in one step of the solver
MAX_COLUMNS = 100  # folds * classes that are solved together
STEPS, TOLERANCE = 12, 0.05  # of conjugate gradients
MAX_WIDTH = 1024  # more numeric columns are projected onto this many
MAX_ROWS = 20_000  # that a regression on vectors learns from
LANDMARKS = 500
OUTLIER = 4.0  # standard deviations
PENALTIES = np.logspace(-3, 2.5, 12)  # times the mean eigenvalue


class Ridge(Protocol):
    def scores(self, targets: Floats, among: Codes, wanted: Codes | None) -> Floats:
        """Learn the targets (rows, classes) of the rows `among`, which are places in `rows`.

        Returns how far the targets lie from the mean, for every item or for the labelled `wanted`.
        """


class TextRidge:
    """On TF-IDF, in folds. `rows` are shuffled, and `random_order` (items,) draws the folds."""

    def __init__(
        self, counts: list[sparse.csr_array], rows: Codes, random_order: Codes, on_round: OnRound
    ) -> None:
        self._counts, self._rows, self._random_order, self._on_round = (
            counts,
            rows,
            random_order,
            on_round,
        )
        self._weights = []  # (grams,) and (items,), for words and for characters
        for matrix in counts:
            seen = np.zeros(matrix.shape[1])
            for part in self._parts(matrix, rows):
                seen += np.bincount(part.indices, minlength=len(seen))
            rarity = (1 + np.log((1 + len(rows)) / (1 + seen))).astype(np.float32)
            every = self._parts(matrix, np.arange(matrix.shape[0]))
            lengths = np.sqrt(np.concatenate([part.power(2) @ rarity**2 for part in every]))
            # A gram that only one labelled item has cannot help another.
            kept = np.flatnonzero(seen > 1)
            scale = 1 / np.maximum(lengths * len(counts) ** 0.5, 1e-9)
            self._weights.append((kept, rarity[kept, None], scale[:, None]))

    def scores(self, targets: Floats, among: Codes, wanted: Codes | None) -> Floats:
        k = targets.shape[1]
        n_grams = np.sum([np.diff(each.indptr) for each in self._counts], axis=0)
        work = k * n_grams[self._rows[among]].cumsum()
        n_folds = CONTENT.folds[int(work[-1] * CONTENT.folds[1] <= CHEAP)]
        among = among[: max(np.searchsorted(work, AFFORDABLE / n_folds), TUNING.known_answers)]
        rows, fold = self._rows[among], np.full(len(self._random_order), -1)
        fold[self._rows] = self._random_order[self._rows] % n_folds
        asked = fold if wanted is None else fold[wanted]
        folds = np.arange(n_folds) if wanted is None else np.unique(asked)
        learnt = (fold[rows, None] != folds)[:, :, None]
        n_learnt = np.maximum(learnt.sum(axis=0), 1)
        # The scores of a row add up to 0, so the last class needs no regression of its own.
        means = (learnt * targets[among, None, :-1]).sum(axis=0) / n_learnt
        matrices, scores = self._matrix(rows), np.zeros((len(asked), k))
        for block in blocks(k - 1, len(folds), MAX_COLUMNS):
            centred = (targets[among, None, :-1][..., block] - means[:, block]) * learnt
            mask = np.broadcast_to(learnt, centred.shape).reshape(len(rows), -1)
            slopes = self._solve(matrices, centred.reshape(mask.shape).astype(np.float32), mask)
            each = self._times(slopes, wanted).reshape(len(asked), len(folds), -1)
            fitted = each[rows] if wanted is None else _product(matrices, slopes)
            each -= (fitted.reshape(centred.shape) * learnt).sum(axis=0) / n_learnt
            own = each[np.arange(len(asked)), np.searchsorted(folds, asked)]
            scores[:, :-1][:, block] = np.where(asked[:, None] < 0, each.mean(axis=1), own)
        scores[:, -1] = -scores.sum(axis=1)
        return scores

    def _parts(self, matrix: sparse.csr_array, rows: Codes) -> Iterator[sparse.csr_array]:
        for block in blocks(len(rows), 1, 2000):
            self._on_round()
            yield matrix[rows[block]]

    def _matrix(self, rows: Codes) -> list[sparse.csr_array]:
        """Return the TF-IDF of some rows."""
        matrices = []
        for counts, (kept, rarity, scale) in zip(self._counts, self._weights, strict=True):
            parts = [part[:, kept] for part in self._parts(counts, rows)]
            matrix = sparse.vstack(parts, format="csr")
            matrix.data *= rarity[matrix.indices, 0]
            matrix.data *= np.repeat(scale[rows, 0], np.diff(matrix.indptr))
            matrices.append(matrix)
        return matrices

    def _times(self, slopes: list[Singles], rows: Codes | None) -> Singles:
        """Multiply the TF-IDF of some rows, or of every item, by some slopes."""
        if rows is not None:
            return _product(self._matrix(rows), slopes)
        total: Any = 0
        for counts, (kept, rarity, scale), own in zip(
            self._counts, self._weights, slopes, strict=True
        ):
            wide = np.zeros((counts.shape[1], own.shape[1]), np.float32)
            wide[kept] = own * rarity
            total = total + (counts @ wide) * scale
        return total

    def _solve(
        self, matrices: list[sparse.csr_array], targets: Singles, mask: Any
    ) -> list[Singles]:
        """Solve each column's dual problem, on the rows of its mask, with an intercept."""
        mask = mask.astype(np.float32)
        n_rows = np.maximum(mask.sum(axis=0), 1)
        dual, residual, direction = np.zeros_like(targets), targets.copy(), targets.copy()
        size = first = (residual**2).sum(axis=0)
        for _ in range(STEPS):
            if (size <= TOLERANCE**2 * first).all():
                break
            image = mask * sum(matrix @ (matrix.T @ direction) for matrix in matrices)
            image += CONTENT.text_penalty * direction - mask * (image.sum(axis=0) / n_rows)
            step = size / ((direction * image).sum(axis=0) + 1e-30)
            dual += step * direction
            residual -= step * image
            size, before = (residual**2).sum(axis=0), size
            direction = residual + size / (before + 1e-30) * direction
            self._on_round()
        return [matrix.T @ dual for matrix in matrices]


def _product(matrices: list[sparse.csr_array], slopes: list[Singles]) -> Singles:
    return np.sum([matrix @ own for matrix, own in zip(matrices, slopes, strict=True)], axis=0)


class VectorRidge:
    """On dense columns, leaving one row out at a time, at the penalty that then errs least."""

    def __init__(self, columns: Singles, rows: Codes) -> None:
        self._columns, self._rows = columns, rows

    def scores(self, targets: Floats, among: Codes, wanted: Codes | None) -> Floats:
        scores = self._every(targets, among)
        return scores if wanted is None else scores[wanted]

    def _every(self, targets: Floats, among: Codes) -> Floats:
        among = among[:MAX_ROWS]
        rows, n = self._rows[among], len(among)
        known, targets = self._columns[rows].astype(np.float64), targets[among]
        centre, targets = known.mean(axis=0), targets - targets.mean(axis=0)
        known -= centre
        wide = n < known.shape[1]
        sizes, axes = np.linalg.eigh(known @ known.T if wide else known.T @ known)
        real = sizes > 1e-9 * max(sizes[-1], 1e-9)
        if not real.any():
            return np.zeros((len(self._columns), targets.shape[1]))
        sizes, axes = sizes[real], axes[:, real]
        basis = axes if wide else known @ (axes / np.sqrt(sizes))  # orthonormal
        along, squares = basis.T @ targets, basis**2

        def misses(kept: Floats) -> Floats:
            leverage = squares @ kept + 1 / n
            return (targets - basis @ (kept[:, None] * along)) / (1 - leverage + 1e-12)[:, None]

        shrunk = [sizes / (sizes + penalty * sizes.mean()) for penalty in PENALTIES]
        kept = min(shrunk, key=lambda each: float((misses(each) ** 2).sum()))
        slopes = known.T @ (basis @ ((kept / sizes)[:, None] * along))
        scores = self._columns @ slopes.astype(np.float32) - centre @ slopes
        # Less the mean of the other rows, which would else speak against a row's own label.
        scores[rows] = targets * n / (n - 1) - misses(kept)
        return scores


def vector_ridges(vectors: Singles, rows: Codes) -> list[Ridge]:
    """Return a linear regression, and one on the nearness to some labelled items (Nyström)."""
    sample = vectors[rows[:MAX_ROWS]].astype(np.float64)
    centre, spread = sample.mean(axis=0), sample.std(axis=0)
    spread[spread <= 1e-7 * np.abs(centre)] = np.inf
    width = min(vectors.shape[1], MAX_WIDTH)
    columns = np.zeros((len(vectors), width), np.float32)
    signs = np.random.PCG64(0).random_raw(vectors.shape[1]) % 2 * 2.0 - 1
    for block in blocks(*vectors.shape):
        standard = ((vectors[block] - centre) / spread).clip(-OUTLIER, OUTLIER) * signs
        for start in range(0, vectors.shape[1], width):
            part = standard[:, start : start + width]
            columns[block, : part.shape[1]] += part

    landmarks = columns[rows[:LANDMARKS]]
    reach = max(float((landmarks**2).sum(axis=1).mean()), 1e-9)

    def nearness(some: Singles) -> Singles:
        squared = (some**2).sum(1)[:, None] + (landmarks**2).sum(1) - 2 * some @ landmarks.T
        return np.exp(-squared / reach)

    sizes, axes = np.linalg.eigh(nearness(landmarks).astype(np.float64))
    real = sizes > 1e-5 * sizes[-1]
    whitening = (axes[:, real] / np.sqrt(sizes[real])).astype(np.float32)
    curved = np.vstack([nearness(columns[b]) @ whitening for b in blocks(len(columns), LANDMARKS)])
    return [VectorRidge(columns, rows), VectorRidge(curved, rows)]
