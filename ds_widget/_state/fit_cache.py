"""Keeps a large project's latest fit, so that the next start need not wait for one.

It is only where the live model starts, after it has been compared with the answers. It comes back
as a quick fit, which is never exported, so no cache can change a consensus.
"""

import pickle
from dataclasses import replace

import numpy as np

from ds_widget._model.fit import Fit
from ds_widget._state import cache


class FitCache:
    """Of one question. It may be used without the project's lock."""

    def __init__(self, location: str, position: int) -> None:
        self._name = f"{location} fit {position}"
        self._n_answers = 0  # of the fit that is kept

    def save(self, fit: object) -> None:
        """Keep a fit that is made of the answers alone, if they have grown enough to repay it."""
        if not isinstance(fit, Fit) or fit.content:
            return
        n_answers = len(fit.evidence.answers)
        if n_answers >= cache.LARGE // 5 and abs(n_answers - self._n_answers) > n_answers // 50:
            buffers: list[pickle.PickleBuffer] = []  # the arrays, which are not copied this way
            data = pickle.dumps(replace(fit, complete=False), 5, buffer_callback=buffers.append)
            arrays = {str(n): np.frombuffer(each.raw(), np.uint8) for n, each in enumerate(buffers)}
            cache.save(self._name, {"fit": np.frombuffer(data, np.uint8), **arrays})
            self._n_answers = n_answers

    def load(self) -> Fit | None:
        if (arrays := cache.load(self._name)) is None:
            return None
        buffers = [arrays[str(n)] for n in range(len(arrays) - 1)]
        fit: Fit = pickle.loads(arrays["fit"].data, buffers=buffers)  # by this user and this code
        self._n_answers = len(fit.evidence.answers)
        return fit
