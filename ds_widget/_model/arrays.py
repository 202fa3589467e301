"""Array helpers that know nothing of Dawid-Skene."""

import numpy as np

from ds_widget._model.answers import NONE, Codes, Floats

TIE = 1e-9  # classes this close in probability differ by rounding alone


def blocks(n_rows: int, width: int, size: int = 1 << 16) -> list[slice]:
    """Cut rows into slices of about `size` numbers, which fit the processor's cache."""
    step = max(size // max(width, 1), 1)
    return [slice(i, min(i + step, n_rows)) for i in range(0, n_rows if width else 0, step)]


def rows_at(array: Floats, rows: Codes) -> Floats:
    """Return some rows, to be read. Where those are all of them, in order, nothing is copied."""
    is_all = len(rows) == len(array) and np.array_equal(rows, np.arange(len(rows)))
    return array if is_all else array[rows]


def softmax(scores: Floats) -> float:
    """Turn log-odds (items, classes) into probabilities, in place. Return the log of the sums."""
    total = 0.0
    for block in blocks(*scores.shape):
        # NumPy reduces a short last axis slowly, so work on a transposed copy.
        part = scores[block].T.copy()
        top = part.max(axis=0)
        part -= top
        sums = np.exp(part, out=part).sum(axis=0)
        scores[block] = (part / sums).T
        total += float(top.sum() + np.log(sums).sum())
    return total


def leaders(probabilities: Floats, order: Codes) -> Codes:
    """Return each row's likeliest column. A tie goes to the first in `order`."""
    codes = np.full(len(probabilities), NONE)
    for block in blocks(*probabilities.shape):
        part = probabilities[block].T[order]
        codes[block] = order[(part >= part.max(axis=0) - TIE).argmax(axis=0)]
    return codes


def one_hot(codes: Codes, n_classes: int) -> Floats:
    """Return (codes, classes), with a 1 at each code."""
    return (codes[:, None] == np.arange(n_classes)).astype(np.float64)


def add_rows(table: Floats, rows: Codes, values: Floats) -> None:
    """`np.add.at` on rows of the table's last axis, in the flat form that has a fast path."""
    width = table.shape[-1]
    places = (rows * width)[:, None] + np.arange(width)
    np.add.at(flat := table.ravel(), places.ravel(), values.ravel())
    if not table.flags.c_contiguous:  # then `flat` is a copy
        table[...] = flat.reshape(table.shape)
