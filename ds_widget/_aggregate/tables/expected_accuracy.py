"""The accuracy that `progress()` states, where the answers support one.

Three guessers give the same answers as one expert and two guessers, and the model has to pick one
reading. Its accuracy would then be its prior speaking, so `progress()` states none.
"""

import numpy as np

from ds_widget._base.records import Status
from ds_widget._model.answers import NONE, Codes
from ds_widget._model.estimate import Estimate
from ds_widget._model.tuning import TUNING

SAMPLE = 1000  # items
SIGMAS = 2.5


def expected_accuracy(model: Estimate) -> float:
    """Return the mean probability of the labels, or NaN if too few items bear each other out."""
    raters = model.votes.n_people + model.votes.has_model + (model.gold != NONE)
    items = np.flatnonzero(raters > 1)
    sample = items[:: 1 + len(items) // SAMPLE]
    if len(items) < TUNING.enough_overlap or not _agree_beyond_chance(model, sample):
        return np.nan
    return float(model.chance_right()[(model.n_labels > 0) | (model.status == Status.GOLD)].mean())


def _agree_beyond_chance(model: Estimate, items: Codes) -> bool:
    """Test Fleiss's kappa against 0. A person, a group, all models and gold are one rater each."""
    team = model.team
    answers = model.index.answers_on(items)[1]
    answers = answers.take(team.group[answers.worker] != NONE)
    rater = np.where(team.is_model, answers.n_workers, team.group)[answers.worker]
    rows = np.unique(answers.item * (answers.n_workers + 1) + rater, return_index=True)[1]
    pinned = np.flatnonzero(model.gold[items] != NONE)
    item = np.append(answers.item[rows], pinned)
    label = np.append(answers.label[rows], model.gold[items[pinned]])

    sizes, shares = np.bincount(item), np.bincount(label) / max(len(label), 1)
    alike = np.unique(item * len(shares) + label, return_counts=True)[1]
    n_pairs, n_agreeing, chance = sizes @ (sizes - 1) / 2, alike @ (alike - 1) / 2, shares @ shares
    variance = n_pairs * max(chance + chance**2 - 2 * (shares**3).sum(), 0)
    return bool(n_agreeing - n_pairs * chance >= SIGMAS * np.sqrt(variance))
