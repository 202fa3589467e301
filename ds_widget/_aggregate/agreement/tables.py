"""Agreement on one question's coded answers, as figures and tables."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ds_widget._aggregate.agreement import coefficients
from ds_widget._aggregate.agreement.coefficients import Level, Weights
from ds_widget._base.ids import id_index
from ds_widget._base.questions import step_numbers
from ds_widget._kinds.label_book import LabelBook
from ds_widget._model.agreement import pairwise
from ds_widget._model.answers import Answers, Floats


@dataclass(frozen=True)
class Agreement:
    """Answers, with what their labels stand for."""

    answers: Answers
    workers: pd.Index
    classes: pd.Index
    members: Floats  # (labels, classes): 1 where a label holds a class
    parts: Floats  # (labels, parts): two labels disagree by the parts that they do not share
    values: Floats | None = None  # (labels,): their places on a scale

    @classmethod
    def on(cls, answers: Answers, workers: pd.Index, book: LabelBook) -> Self:
        """Take answers whose labels are codes in a book."""
        kind, classes = book.kind, id_index(book.kind.names)
        if kind.one_class:
            return cls.of(answers, workers, classes, scale=kind.ordered)
        places: dict[Hashable, int] = {}
        cells = [
            (label, places.setdefault(part, len(places)))
            for label, coded in enumerate(book.coded)
            for part in kind.parts_of(coded)
        ]
        parts = np.zeros((len(book), len(places)))
        parts[*np.array(cells, np.intp).reshape(-1, 2).T] = 1
        return cls(answers, workers, classes, book.holds().astype(np.float64), parts)

    @classmethod
    def of(cls, answers: Answers, workers: pd.Index, classes: pd.Index, *, scale: bool) -> Self:
        """Take answers whose labels are the codes of `classes`, which a scale lists in order."""
        values = None
        if scale:
            values = np.array(step_numbers(classes.tolist()) or range(len(classes)), np.float64)
        own = np.eye(len(classes))
        return cls(answers, workers, classes, own, own, values)

    def alpha(self, level: Level = "ordinal") -> float:
        """Return Krippendorff's alpha, or NaN if no item has two answers. `level` is for scales."""
        if level == "nominal" or self.values is None:
            points = self.parts
        elif level == "ordinal":
            points = coefficients.rank_points(self.answers, self.values)
        else:
            points = coefficients.value_points(self.values)
        return coefficients.alpha(self.answers, points)

    def by_pair(self, weights: Weights = "quadratic") -> pd.DataFrame:
        """Return `pairwise_agreement()`. On a scale it has the weighted kappa too."""
        pairs = pairwise(self.answers)
        columns = {
            "worker_a": self.workers.take(pairs.first),
            "worker_b": self.workers.take(pairs.second),
            "n_shared": pairs.n_shared,
            "agreement": pairs.agreement,
            "kappa": coefficients.kappa(self.answers, pairs, self.parts),
        }
        if self.values is not None:
            points = coefficients.value_points(self.values, weights)
            columns["weighted_kappa"] = coefficients.kappa(self.answers, pairs, points)
        return pd.DataFrame(columns)

    def by_class(self) -> pd.DataFrame:
        """Return `class_agreement()`."""
        given, compared = (
            np.bincount(answers.label, minlength=len(self.members)) @ self.members
            for answers in (self.answers, coefficients.paired(self.answers))
        )
        observed, expected = coefficients.disagreement(self.answers, self.members)
        unknown = np.where(compared > 0, 0, np.nan)
        columns = {
            "n_annotations": given.astype(np.intp),
            "agreement": 1 - np.divide(observed, compared, out=unknown.copy(), where=compared > 0),
            "alpha": 1 - np.divide(observed, expected, out=unknown, where=expected > 0),
        }
        return pd.DataFrame(columns, index=self.classes.rename("label"))
