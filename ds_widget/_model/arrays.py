"""Array helpers that know nothing of Dawid-Skene."""

import numpy as np

from ds_widget._model.answers import Codes, Floats


def blocks(n_rows: int, width: int, size: int = 1 << 16) -> list[slice]:
    """Cut rows into slices of about `size` numbers, which fit the processor's cache."""
    step = max(size // max(width, 1), 1)
    return [slice(i, min(i + step, n_rows)) for i in range(0, n_rows if width else 0, step)]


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
