"""What all estimators share: a long frame in, labels and probabilities out."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Self

import pandas as pd

from ds_widget._aggregate.tables.coding import Coded, encode
from ds_widget._aggregate.tables.estimates import label_series
from ds_widget._aggregate.tables.items import probability_table
from ds_widget._base.errors import InputError, did_you_mean
from ds_widget._base.ids import Id, as_id
from ds_widget._model.answers import Floats


class Estimator(ABC):
    """A way to infer each item's class from workers' annotations.

    `annotations` is a pandas, Polars or Arrow table with the columns `item_id` (or `item`, or
    `task`), `worker` and `label`. A worker's last answer on an item counts.
    """

    labels_: pd.Series
    probabilities_: pd.DataFrame

    def fit(self, annotations: Any) -> Self:
        """Fit afresh to `annotations`, and set `labels_` and `probabilities_`.

        They are a pandas, Polars or Arrow frame of `item_id` (or `item`, or `task`), `worker` and
        `label`. If a worker answers an item twice, the last row counts; otherwise the order of the
        rows changes nothing. A missing label is no vote, and an item with no vote gets a missing
        label and even probabilities. No rows give empty results. More than 1,000 classes are
        refused, since the column of labels is then probably the wrong one.
        """
        coded = encode(annotations)
        self._keep(coded, self._fit(coded))
        return self

    def fit_predict(self, annotations: Any) -> pd.Series:
        """Fit to `annotations`, and return each item's likeliest class.

        A tie goes to the first in sorted order.
        """
        return self.fit(annotations).labels_

    def fit_predict_proba(self, annotations: Any) -> pd.DataFrame:
        """Fit to `annotations`, and return a row for each item and a column for each class."""
        return self.fit(annotations).probabilities_

    @abstractmethod
    def _fit(self, coded: Coded) -> Floats:
        """Return probabilities (items, classes), uniform for an item with no answer."""

    def _keep(self, coded: Coded, probabilities: Floats) -> None:
        self.labels_ = label_series(coded, probabilities)
        self.probabilities_ = probability_table(coded.items, coded.classes, probabilities)


def coded_probabilities(estimator: Estimator, coded: Coded) -> Floats:
    """Run an estimator on answers that are coded already."""
    return estimator._fit(coded)  # noqa: SLF001 (this module's own class)


def worker_code(worker: Id, known: Mapping[Id, int]) -> int:
    """Return the code of a worker whom the estimator has met."""
    if as_id(worker, "worker") not in known:
        hint = did_you_mean(worker, known) if known else " Fit it first."
        raise InputError(f"The estimator has met no worker {worker!r}.{hint}")
    return known[worker]
