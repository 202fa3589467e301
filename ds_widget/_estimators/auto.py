"""Runs the full fit on canonical codes, so that only the answers themselves decide it."""

import numpy as np
import pandas as pd

from ds_widget._base.ids import sort_order
from ds_widget._base.progress import Progress
from ds_widget._model.answers import Codes
from ds_widget._model.em import OnRound
from ds_widget._model.evidence import Evidence, Order, new_codes
from ds_widget._model.fit import Fit, full_fit

Names = tuple[pd.Index, pd.Index, pd.Index]  # the ids of the items, the workers and the classes


def fit_auto(
    evidence: Evidence, names: Names, *, quick: bool = False, on_round: OnRound | None = None
) -> Fit:
    """Fit with everything in the order of its id, and return the fit under the caller's codes.

    `on_round` is called after each round of EM. Without it, a long fit shows a progress bar.
    """
    items, workers, classes = map(_in_order, names)
    answers = evidence.answers
    keys = new_codes(items)[answers.item] * len(workers) + new_codes(workers)[answers.worker]
    order = Order(items, workers, classes, np.argsort(keys))
    with Progress("Fitting the model", unit="rounds") as progress:
        fit = full_fit(evidence.reordered(order), on_round or progress.update, quick=quick)
    return fit.reordered(order.inverse(), evidence)


def _in_order(ids: pd.Index) -> Codes:
    if ids.dtype.kind == "i":
        return np.argsort(ids.to_numpy())
    return np.array(sort_order(ids.tolist()), np.intp)
