"""The estimators that need all the annotations at once."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ds_widget._aggregate.base import Estimator, worker_code
from ds_widget._aggregate.tables.coding import Coded
from ds_widget._aggregate.tables.estimates import confusion_table
from ds_widget._base.checks import check_count, check_seed, is_number
from ds_widget._base.errors import InputError, Notice
from ds_widget._base.ids import Id
from ds_widget._model.answers import Floats
from ds_widget._model.published.dawid_skene import AnswerMatrix, vote_shares


@dataclass(eq=False)
class MajorityVote(Estimator):
    """Each item's most frequent answer. The probabilities are the shares of the vote.

    >>> frame = pd.DataFrame({"item_id": 1, "worker": list("abc"), "label": list("xyy")})
    >>> MajorityVote().fit_predict(frame).to_dict()
    {1: 'y'}
    """

    def _fit(self, coded: Coded) -> Floats:
        return vote_shares(coded.answers)


@dataclass(kw_only=True, eq=False)
class DawidSkene(Estimator):
    """Dawid and Skene's (1979) EM, from a majority vote and with no class prior.

    It runs up to `n_iter` rounds, and stops once a round gains no more than `tol` in
    log-likelihood an answer. `tol=0` runs every round. `log_likelihoods_` has the marginal
    log-likelihood after each.
    """

    n_iter: int = 100
    tol: float = 1e-5

    def __post_init__(self) -> None:
        check_count("n_iter", self.n_iter, 1)
        if not (is_number(self.tol) and self.tol >= 0):
            raise InputError(f"tol is {self.tol!r}. Give a small number, or 0 to run every round.")
        self._workers: pd.Index = pd.Index([])

    def confusion_matrix(self, worker: Id) -> pd.DataFrame:
        """Return P(answer | true class) for one `worker`, with the true class in rows."""
        code = worker_code(worker, {name: code for code, name in enumerate(self._workers)})
        return confusion_table(self._classes, self._estimate.confusion_of(code))

    def _fit(self, coded: Coded) -> Floats:
        matrix = AnswerMatrix(coded.answers)
        self._estimate = matrix.fit(self._start(matrix), n_iter=self.n_iter, tol=self.tol)
        self._workers, self._classes = coded.workers, coded.classes
        self.log_likelihoods_ = self._estimate.log_likelihoods
        return self._estimate.probabilities

    def _start(self, matrix: AnswerMatrix) -> Floats:
        return vote_shares(matrix.answers)


@dataclass(kw_only=True, eq=False)
class SpectralDawidSkene(DawidSkene):
    """Opt-D&S (Zhang, Chen, Zhou and Jordan 2014): EM from a method-of-moments start.

    The start is averaged over ten random groupings of the workers, which `seed` decides. With fewer
    than three workers, more than 30 classes or singular moments, it starts from the vote and says
    so. `n_iter` and `tol` are as for `DawidSkene`.
    """

    n_iter: int = 10
    seed: int | None = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_seed(self.seed)

    def _start(self, matrix: AnswerMatrix) -> Floats:
        from ds_widget._model.published.spectral import (  # slow to import
            MAX_CLASSES,
            spectral_start,
        )

        start = spectral_start(matrix, np.random.default_rng(self.seed))
        if start is None and matrix.answers.n_classes > 1:
            warnings.warn(
                "EM started from a majority vote. The spectral start needs three groups of "
                f"workers who overlap on every class, and at most {MAX_CLASSES} classes.",
                Notice,
                stacklevel=4,
            )
        return super()._start(matrix) if start is None else start


@dataclass(eq=False)
class KOS(Estimator):
    """Karger, Oh and Shah's (2013) spectral method, as the paper ran it: a baseline.

    It takes the classes in sorted order, and its probabilities are 0 or 1.
    """

    def _fit(self, coded: Coded) -> Floats:
        from ds_widget._model.published.kos import kos  # slow to import

        return kos(coded.answers)
