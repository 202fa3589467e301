"""Applies the policy to items."""

from typing import NamedTuple

import numpy as np

from ds_widget._base.policy import Policy
from ds_widget._base.records import Status
from ds_widget._model.answers import NONE, Codes, Floats, Mask

APART = 10**6
MODELS_ALONE = 2  # the votes that models count for at least, once they have earned it


class VoteCounts(NamedTuple):
    """Who has answered each item. Excluded workers are left out, and each array is (items,)."""

    n_labels: Codes
    n_votes: Codes  # a group counts once
    n_people: Codes  # those of the votes that are people's
    has_model: Mask
    # Whether a person gave the likeliest class or, with no person, a model has earned the right.
    backed: Mask
    spread: Codes  # on a scale, the steps between the lowest and the highest answer
    # The least tolerance within which people agree: their spread on a scale, or else 0 or `APART`.
    dissent: Codes
    n_effective: Floats  # the votes by their information, and at least 1

    @classmethod
    def plain(cls, n_labels: Codes) -> "VoteCounts":
        """Return the counts for a method that knows nothing of groups or models."""
        no_model = np.zeros(len(n_labels), bool)
        counts = n_labels, n_labels.copy(), n_labels.copy()
        return cls(
            *counts, no_model, n_labels > 0, n_labels * 0, n_labels * 0, np.maximum(n_labels, 1.0)
        )

    def take(self, items: Codes | slice) -> "VoteCounts":
        """Return the counts of some items."""
        return VoteCounts._make(column[items] for column in self)


def done_by_models(status: Codes, votes: VoteCounts) -> Mask:
    """Return whether each item is done though no person has answered it."""
    unseen: Mask = (status == Status.DONE) & (votes.n_people == 0)
    return unseen


def statuses(sureness: Floats, votes: VoteCounts, gold: Codes, policy: Policy) -> Codes:
    """Return each item's `Status`, given how surely further answers would keep its label."""
    seen = votes.n_people > 0
    enough = np.where(seen, votes.n_votes, np.maximum(votes.n_votes, MODELS_ALONE))
    # One person's word is enough for a solo policy, but a model has to be as sure as ever.
    target = np.where(seen, policy.target, Policy.target if policy.is_solo else policy.target)
    # All models together take one place, so that they cannot use up the people's.
    spent = np.minimum(votes.n_people + votes.has_model, votes.n_votes)
    backed = votes.backed
    if policy.unanimous:
        enough = spent = votes.n_people
        backed = backed & (votes.dissent <= min(policy.tolerance, APART - 1))
    status = np.full(len(seen), Status.OPEN, dtype=np.intp)
    status[seen & (spent >= policy.max_labels)] = Status.CONTESTED
    status[backed & (enough >= policy.min_labels) & (sureness >= target)] = Status.DONE
    status[votes.n_labels == 0] = Status.UNLABELLED
    status[gold != NONE] = Status.GOLD
    return status
