"""crowd-kit's Dawid-Skene models.

Unlike the paper's, they learn a class prior, and stop on crowd-kit's own loss.
"""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
import pandas as pd

from ds_widget._aggregate.tables.coding import Coded
from ds_widget._base.checks import check_count
from ds_widget._base.errors import InputError, listing
from ds_widget._base.frames import Frame
from ds_widget._model.answers import Codes, Floats
from ds_widget._model.published.dawid_skene import FLOOR, AnswerMatrix, vote_shares
from ds_widget.compat.crowdkit._coding import by_id, code, results

GoldCodes = tuple[Codes, Codes]  # items, and their classes


@dataclass(eq=False)
class _Model:
    n_iter: int = 100
    tol: float = 1e-5
    initial_error_strategy: Literal["assign", "addition"] | None = None

    def _confusion(self, matrix: AnswerMatrix, counts: Floats) -> Floats:
        """The M step: expected counts (cells, true) to P(given | true)."""
        return matrix.confusion(counts.copy())

    def _run(
        self, coded: Coded, true_labels: pd.Series | None, initial_error: pd.DataFrame | None
    ) -> tuple[AnswerMatrix, Floats]:
        """Run EM, set the attributes that both models have, and return the last counts."""
        check_count("n_iter", self.n_iter, 0)
        coded, gold = _with_gold(coded, true_labels)
        matrix = AnswerMatrix(coded.answers)
        probabilities = _pinned(vote_shares(coded.answers), gold)
        priors, counts = _shares(probabilities), matrix.counts(probabilities)
        if initial_error is None or self.initial_error_strategy is None or not len(counts):
            start, confusion = None, self._confusion(matrix, counts)
        else:
            start = _initial(coded, matrix, counts, initial_error, self.initial_error_strategy)
            confusion = start.reindex(_cells(coded, matrix)).to_numpy(np.float64)

        losses: list[float] = []
        for _ in range(self.n_iter if len(counts) else 0):
            probabilities = matrix.posterior(confusion)[0] * priors
            probabilities /= (probabilities @ np.ones(len(priors)))[:, None]
            probabilities = _pinned(probabilities, gold)
            priors, counts = _shares(probabilities), matrix.counts(probabilities)
            confusion = self._confusion(matrix, counts)
            losses.append(_loss(probabilities, counts, confusion * priors) / len(coded.answers))
            if len(losses) > 1 and losses[-1] - losses[-2] < self.tol:
                break

        self.probas_, self.labels_ = results(coded, probabilities)
        self.priors_ = pd.Series(priors, coded.classes, name="prior")
        self.errors_ = _errors(coded, matrix, confusion) if losses or start is None else start
        self.loss_history_ = losses
        if not len(coded.answers):  # crowd-kit then gives frames with no names and no types
            self.probas_, self.errors_ = pd.DataFrame(), pd.DataFrame()
            self.priors_ = pd.Series(dtype=float, name="prior")
            self.labels_ = pd.Series(dtype=float, name="agg_label")
        return matrix, counts


class DawidSkene(_Model):
    """A confusion matrix for each worker.

    Fitting sets `labels_`, `probas_`, `priors_`, `errors_` and `loss_history_`.

    Args:
        n_iter: The most rounds of EM.
        tol: EM stops once a round improves the loss by less than this.
        initial_error_strategy: Whether `initial_error` replaces the first estimate ("assign") or
            is added to its counts ("addition").
    """

    def fit(
        self,
        data: Frame,
        true_labels: pd.Series | None = None,
        initial_error: pd.DataFrame | None = None,
    ) -> Self:
        """Fit the model.

        Args:
            data: A frame of `task`, `worker` and `label`.
            true_labels: The known classes of some tasks, indexed by task.
            initial_error: The workers' history, shaped like `errors_`.
        """
        self._run(code(data, sort=False), true_labels, initial_error)
        return self

    def fit_predict(
        self,
        data: Frame,
        true_labels: pd.Series | None = None,
        initial_error: pd.DataFrame | None = None,
    ) -> pd.Series:
        """Return each task's label, after `fit` on `data`, `true_labels` and `initial_error`."""
        return self.fit(data, true_labels, initial_error).labels_

    def fit_predict_proba(
        self,
        data: Frame,
        true_labels: pd.Series | None = None,
        initial_error: pd.DataFrame | None = None,
    ) -> pd.DataFrame:
        """Return each task's probability of each class.

        It first calls `fit` on `data`, `true_labels` and `initial_error`.
        """
        return self.fit(data, true_labels, initial_error).probas_


class OneCoinDawidSkene(_Model):
    """One skill for each worker, whose mistakes fall evenly.

    `n_iter`, `tol` and `initial_error_strategy` are as for `DawidSkene`. Fitting also sets
    `skills_`.
    """

    def fit(self, data: Frame) -> Self:
        """Fit to `data`, a frame of `task`, `worker` and `label`."""
        coded = code(data, sort=False)
        skills = _skills(*self._run(coded, None, None))
        self.skills_ = pd.Series(skills, coded.workers, name="skill")
        return self

    def fit_predict(self, data: Frame) -> pd.Series:
        """Return each task's label, after `fit` on `data`."""
        return self.fit(data).labels_

    def fit_predict_proba(self, data: Frame) -> pd.DataFrame:
        """Return each task's probability of each class.

        It first calls `fit` on `data`.
        """
        return self.fit(data).probas_

    def _confusion(self, matrix: AnswerMatrix, counts: Floats) -> Floats:
        n_classes = counts.shape[1]
        skill = _skills(matrix, counts)[matrix.worker, None]
        right = matrix.given[:, None] == np.arange(n_classes)
        return np.where(right, skill, (1 - skill) / max(n_classes - 1, 1)).clip(FLOOR, 1 - FLOOR)


def _skills(matrix: AnswerMatrix, counts: Floats) -> Floats:
    right = counts[np.arange(len(counts)), matrix.given]
    return matrix.per_worker(right) / matrix.answers.per_worker()


def _shares(probabilities: Floats) -> Floats:
    return np.maximum(probabilities.sum(axis=0) / len(probabilities), FLOOR)


def _loss(probabilities: Floats, counts: Floats, joint: Floats) -> float:
    """crowd-kit's lower bound, which counts the class prior once an answer, not once an item."""
    clipped = np.maximum(probabilities, FLOOR)
    return float(np.vdot(counts, np.log(joint)) - np.vdot(clipped, np.log(clipped)))


def _with_gold(coded: Coded, true_labels: pd.Series | None) -> tuple[Coded, GoldCodes]:
    """Code the true labels of the tasks at hand, adding any class that no worker gave."""
    if true_labels is None:
        return coded, (np.empty(0, np.intp), np.empty(0, np.intp))
    known = by_id(true_labels, "true_labels", "task").dropna()
    known = known[known.index.isin(coded.items)]
    if len(unseen := known[~known.isin(coded.classes)].unique()):
        classes = coded.classes.append(pd.Index(unseen, name="label"))
        answers = replace(coded.answers, n_classes=len(classes))
        coded = replace(coded, answers=answers, classes=classes)
    codes = {name: position for position, name in enumerate(coded.classes)}
    labels = np.array([codes[name] for name in known], dtype=np.intp)
    return coded, (coded.items.get_indexer(known.index), labels)


def _pinned(probabilities: Floats, gold: GoldCodes) -> Floats:
    probabilities[gold[0]] = 0
    probabilities[gold] = 1
    return probabilities


def _cells(coded: Coded, matrix: AnswerMatrix) -> pd.MultiIndex:
    return pd.MultiIndex.from_arrays([coded.workers[matrix.worker], coded.classes[matrix.given]])


def _errors(coded: Coded, matrix: AnswerMatrix, confusion: Floats) -> pd.DataFrame:
    """Return `errors_`: a row for each (worker, answer), in order of first appearance."""
    answers = coded.answers
    appearing = pd.unique(answers.worker * answers.n_classes + answers.label)
    order = np.searchsorted(matrix.worker * answers.n_classes + matrix.given, appearing)
    return pd.DataFrame(confusion[order], _cells(coded, matrix)[order], coded.classes.rename(None))


def _initial(
    coded: Coded, matrix: AnswerMatrix, counts: Floats, initial: pd.DataFrame, strategy: str
) -> pd.DataFrame:
    """Return `errors_` as EM starts from it, given the workers' history."""
    if strategy not in ("assign", "addition"):
        raise InputError(f'initial_error_strategy is {strategy!r}. Use "assign" or "addition".')
    if not isinstance(initial, pd.DataFrame) or initial.index.names != ["worker", "label"]:
        raise InputError("initial_error must be a DataFrame indexed by worker and label.")
    numeric = all(pd.api.types.is_numeric_dtype(dtype) for dtype in initial.dtypes)
    if not (numeric and initial.index.is_unique):
        raise InputError("initial_error must hold numbers, and each (worker, label) once.")
    cells = _cells(coded, matrix)
    table = initial.reindex(columns=coded.classes)
    if strategy == "addition":
        table = _errors(coded, matrix, counts).add(table, fill_value=0)
    elif (lacking := table.reindex(cells).isna().any(axis=1)).any():
        raise InputError(
            "To be assigned, initial_error needs every class for every worker and label. "
            f'It lacks: {listing(cells[lacking])}. Fill them in, or use "addition".'
        )
    elif (initial <= 1).all(axis=None) and not np.allclose(initial.groupby("worker").sum(), 1):
        raise InputError("Each column of a worker's probabilities in initial_error must sum to 1.")
    table = table.fillna(0).clip(lower=FLOOR)
    return (table / table.groupby("worker").transform("sum")).rename_axis(columns=None)
