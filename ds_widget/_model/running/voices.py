"""How much each answer counts: groups, copying pairs and excluded workers."""

from collections.abc import Iterable

import numpy as np

from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.copying import Copying


class Voices:
    """Workers with the same `voice` share one vote on an item, wholly or in part."""

    def __init__(self, declared: Codes) -> None:
        self.declared = declared.astype(np.intp)
        self.discount([])

    def grow(self, n_workers: int) -> None:
        """Give each new worker a voice of their own."""
        added = np.arange(n_workers - len(self.declared)) + self.declared.max(initial=NONE) + 1
        self.declared = np.concatenate([self.declared, added])
        self.discount(self.copying)

    def discount(self, copying: Iterable[Copying]) -> None:
        """Join the voices of copying pairs, in place of the pairs given before."""
        self.copying = list(copying)
        self.voice = self.declared.copy()
        members = np.bincount(self.voice + 1)[self.voice + 1]
        self._echo = (members > 1).astype(float)  # the share of a worker that repeats their voice
        for pair in self.copying:
            both = [pair.first, pair.second]
            first, second = self.voice[both]
            if NONE not in (first, second):
                self.voice[self.voice == second] = first
                self._echo[both] = np.maximum(self._echo[both], pair.share)
        self._span = int(self.voice.max(initial=0)) + 2
        self.plain = not self._echo.any() and not (self.voice == NONE).any()

    def copiers(self) -> set[int]:
        """Return who is in a copying pair."""
        return {worker for pair in self.copying for worker in (pair.first, pair.second)}

    def partners(self, worker: int) -> Codes:
        """Return the others who share a worker's voice."""
        same = np.flatnonzero((self.voice == self.voice[worker]) & (self.voice != NONE))
        return same[same != worker]

    def weigh(self, item: Codes, worker: Codes, begins: Codes) -> tuple[Floats, Codes, Mask, Mask]:
        """Weigh answers that are grouped by item, with each item's first at `begins`.

        Returns, for each answer: its weight, a code that it shares with its voice on its item, and
        whether another voice has a vote there. Then, for each item: whether two voices have.
        """
        voice = self.voice[worker]
        voting = voice != NONE
        keys = item * self._span + voice + 1
        vote = np.sort(keys).searchsorted(keys)
        members = np.bincount(vote)[vote]
        weight = voting / (1 + self._echo[worker] * (members - 1))
        checked = np.bincount(item, voting)[item] > members * voting
        return weight, vote, checked, np.logical_or.reduceat(checked & voting, begins)
