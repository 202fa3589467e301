"""A logistic regression whose targets are known only through what people say about them."""

import numpy as np
from scipy import sparse

from ds_widget._model.answers import Floats
from ds_widget._model.arrays import softmax


def regress(
    features: sparse.sparray | Floats,
    offset: Floats,
    likelihood: Floats,
    spread: Floats,
    start: Floats,
    steps: int,
) -> Floats:
    """Return coefficients that raise the marginal likelihood, under normal priors around 0.

    The log-odds (rows, options) are `offset` plus `features` (rows * options, coefficients) times
    the coefficients. `likelihood` (rows, options) is that of the answers, if each option is true.
    """
    from scipy.optimize import minimize  # slow to import

    transposed = features.T

    def loss(standard: Floats) -> tuple[float, Floats]:
        before = offset + (features @ (spread * standard)).reshape(offset.shape)
        softmax(before)
        after = before * likelihood
        totals = after.sum(axis=1) + 1e-300
        slopes = transposed @ (before - after / totals[:, None]).ravel()
        return standard @ standard / 2 - np.log(totals).sum(), standard + spread * slopes

    found = minimize(loss, start / spread, jac=True, method="L-BFGS-B", options={"maxiter": steps})
    coefficients: Floats = spread * found.x
    return coefficients
