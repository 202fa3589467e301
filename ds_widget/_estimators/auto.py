"""Runs the full fit on canonical codes, so that only the answers themselves decide it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ds_widget._base.ids import sort_order
from ds_widget._model.answers import NONE, Answers, Codes, Floats, Mask
from ds_widget._model.full import full_fit
from ds_widget._tables.coding import Coded


@dataclass(frozen=True)
class Fitted:
    """A full fit, under the caller's codes."""

    probabilities: Floats  # (items, classes)
    n_labels: Codes  # (items,), without excluded workers
    held_out: Floats  # (gold items, classes), each with its own gold answer withheld


def fit_auto(coded: Coded, gold: Codes, voice: Codes, prior: Floats | None = None) -> Fitted:
    """Fit the items that have an answer or gold. The others get the classes' shares."""
    answers = coded.answers.take(voice[coded.answers.worker] != NONE)
    n_labels, k = answers.per_item(), answers.n_classes
    items, item_code = _canonical(coded.items, (n_labels > 0) | (gold != NONE))
    workers, worker_code = _canonical(coded.workers, answers.per_worker() > 0)
    classes, class_code = _canonical(coded.classes, np.ones(k, dtype=bool))
    codes = item_code[answers.item], worker_code[answers.worker], class_code[answers.label]
    canonical = Answers(*codes, len(items), len(workers), k)
    _, first, group = np.unique(voice[workers], return_index=True, return_inverse=True)
    fit = full_fit(
        canonical.take(np.argsort(canonical.item * len(workers) + canonical.worker)),
        gold=class_code[gold[items]],
        voice=first[group],
        prior_counts=None if prior is None else prior[np.ix_(workers, classes, classes)],
    )
    # Five pseudo-items a class keep the shares near even while few items are labelled.
    shares = (fit.probabilities.sum(axis=0) + 5) / max(len(items) + 5 * k, 1)
    probabilities = np.tile(shares[class_code[:k]], (answers.n_items, 1))
    probabilities[items] = fit.probabilities[:, class_code[:k]]
    gold_order = np.argsort(items[gold[items] != NONE])
    return Fitted(probabilities, n_labels, fit.held_out[gold_order][:, class_code[:k]])


def _canonical(ids: pd.Index, used: Mask) -> tuple[Codes, Codes]:
    """Return the used codes in the order of their ids, and each old code's new one."""
    old = np.flatnonzero(used)
    old = old[sort_order(ids.take(old).tolist())]
    new = np.full(len(ids) + 1, NONE)  # the last entry keeps NONE as it is
    new[old] = np.arange(len(old))
    return old, new
