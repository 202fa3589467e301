"""A bound on the wrong labels that nobody has checked, which holds whenever it is looked at.

Items are drawn one at a time, each with a known chance. Suppose that m undrawn labels are wrong.
Each draw stakes a share of a fortune on its label being right, at odds that are fair if m is true.
A fair game multiplies a fortune by 20 in at most 5% of all runs (Ville's inequality), so any m
under which it did is ruled out. The chances and stakes may come from any guess, however poor.
"""

from bisect import bisect_left
from dataclasses import dataclass
from math import log

import numpy as np

from ds_widget._model.answers import Codes, Floats, Mask

EVIDENCE = log(20)  # for 95% confidence


@dataclass(frozen=True)
class Bets:
    """The draws so far. Arrays are (draws,), in their order.

    A label is at stake from the draw before which it was noted, until it is drawn or changes.
    """

    chance: Floats  # that this item would be drawn
    stake: Floats  # the share of the fortune that is lost if its label is wrong
    since: Codes  # the first draw at which its label was at stake
    wrong: Mask  # also where it was skipped, or is not yet known
    known: Mask  # whether it is known to be right or wrong
    n_settled: int  # the draws before the first that waits for its answer

    @property
    def exposure(self) -> Floats:
        """(draws + 1,): what a wrong label that stays undrawn has earned before each draw."""
        return np.append(0, np.cumsum(self.chance * self.stake))

    def log_fortune(self, since: Codes) -> float:
        """Return the log of the fortune, if the other wrong labels have been at stake `since`."""
        n = self.n_settled
        # One that is wrong only for want of an answer may not earn what a real one does.
        found = np.flatnonzero(self.wrong & self.known)
        entered = np.bincount(np.append(self.since[found], since).clip(max=n), minlength=n + 1)
        left = np.bincount((found + 1).clip(max=n), minlength=n + 1)
        expected_loss = np.cumsum(entered - left)[:n] * (self.chance * self.stake)[:n]
        if expected_loss.max(initial=0) >= 1:
            return np.inf
        lost = np.log1p(-self.stake[:n][self.wrong[:n]]).sum()
        return float(lost - np.log1p(-expected_loss).sum())


def most_wrong(bets: Bets, since: Codes) -> int:
    """Return how many at most are wrong, of unchecked labels that have been at stake `since`."""
    latest_first = np.sort(since)[::-1]  # the worst case: they have had the least time to show
    return bisect_left(
        range(1, len(since) + 1), True, key=lambda m: bets.log_fortune(latest_first[:m]) >= EVIDENCE
    )
