"""How likely each label is to be wrong, from the model's doubt and what the audit has found.

It is a logistic regression that starts from the model's own probability. Its cues are the label,
who gave it or another, the models' probabilities and the item's words. It only orders
the work, and proves nothing.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit, logit

from ds_widget._model.answers import Answers, Codes, Floats, Mask

# How far each kind of cue is expected to move the log-odds: the spread of its prior
_LEVEL, _DOUBT, _DISSENT, _LABEL, _DETAIL, _WORDS = 1.5, 0.5, 2.0, 0.5, 0.3, 3.0
_SUREST, _LEAST_SURE = 0.995, 0.02  # even the surest labels hold mistakes that workers share


class Cues(NamedTuple):
    """What is known of each label without its item's own audit answer."""

    chance: Floats  # (items,) that it is right, as the model states it
    conviction: Floats  # (items,) what the models' own probabilities say for it
    label: Codes  # (items,) equal for equal labels
    answers: Answers
    agrees: Mask  # (answers,) with the item's label
    words: sparse.csr_array | None  # (items, words)


def risks(cues: Cues, checked: Codes, wrong: Mask) -> Floats:
    """Return the chance that each label is wrong. `wrong` is what was found of the `checked`."""
    doubt = -logit(cues.chance.clip(_LEAST_SURE, _SUREST))
    if not len(checked):
        return np.asarray(expit(doubt))
    table = _table(cues, doubt - doubt.mean())
    table = table[:, np.unique(table[checked].indices)]
    seen = table[checked]

    def loss(slopes: Floats) -> tuple[float, Floats]:
        odds = doubt[checked] + seen @ slopes
        misfit = np.logaddexp(0, odds).sum() - odds[wrong].sum()
        return misfit + (slopes**2).sum() / 2, seen.T @ (expit(odds) - wrong) + slopes

    start = np.zeros(table.shape[1])
    slopes = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 40}).x
    return np.asarray(expit(doubt + table @ slopes))


def _table(cues: Cues, doubt: Floats) -> sparse.csr_array:
    """Return (items, cues), scaled so that every slope has a standard normal prior."""
    n, label, answers = len(doubt), cues.label, cues.answers

    def columns(rows: Codes, keys: Codes, values: Floats | float) -> sparse.csr_array:
        column, distinct = pd.factorize(keys)
        values = np.broadcast_to(values, len(rows))
        return sparse.csr_array((values, (rows, column)), shape=(n, len(distinct)))

    n_labels, items, item = label.max() + 1, np.arange(n), answers.item
    dissent = np.bincount(item, ~cues.agrees, n) / np.bincount(item, minlength=n).clip(1)
    relative = doubt / max(doubt.std(), 0.3)
    plain = (
        np.full(n, _LEVEL),
        _DOUBT * doubt,
        _DOUBT * relative,
        _DISSENT * (dissent - dissent.mean()),
    )
    conviction = (cues.conviction - cues.conviction.mean()) / max(cues.conviction.std(), 1e-6)
    worker = answers.worker.astype(np.int64)
    parts = [
        sparse.csr_array(np.column_stack(plain)),
        columns(items, 0 * label, _DOUBT * conviction),
        columns(items, label, _LABEL),
        columns(items, label, _DETAIL * relative),
        columns(item, 2 * worker + cues.agrees, _DETAIL),
        columns(
            item, (worker * answers.n_classes + answers.label) * n_labels + label[item], _DETAIL
        ),
    ]
    if cues.words is not None:
        # A word speaks against one label and for another, so each pair is a cue of its own.
        words = cues.words[:n].tocoo()
        pair = pd.factorize(words.col.astype(np.int64) * n_labels + label[words.row])[0]
        uses = np.bincount(pair)[pair]
        weight = words.data * np.log(n / uses) * (uses > 1)
        weight /= np.sqrt(np.bincount(words.row, weight**2, n) + 1e-9)[words.row]
        used = weight > 0
        parts.append(columns(words.row[used], pair[used], _WORDS * weight[used]))
    return sparse.csr_array(sparse.hstack(parts))
