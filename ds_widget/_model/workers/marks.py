"""The marks that each answer earns. A worker is rated and flagged on their sums.

"The others" is the belief about the item from gold and from other people's votes. Models have no
part in it, so they cannot get a person flagged. "Chance" is the class shares.
"""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ds_widget._model.answers import NONE, Floats
from ds_widget._model.arrays import softmax
from ds_widget._model.beliefs import add_prior, by_class, pin
from ds_widget._model.tuning import TUNING
from ds_widget._model.votes import Votes

if TYPE_CHECKING:
    from ds_widget._model.scoring import ItemScores

Marks = NDArray[np.float32]  # (answers, marks)

CHECKED = 0  # 1: gold or another worker can check the answer
RIGHT = 1  # the probability that the answer is right; on a scale, its expected credit
DOUBT = 2  # the variance of that
# The rest are 0 unless gold or another person can check the answer.
VOUCHED = 3  # 1
GOLD = 4  # 1: the item is gold
AGREED = 5  # the others' probability of the answer
SHARP = 6  # the `agreed` that a faultless worker would expect
LIFT = 7  # agreed, less chance: 0 on average for a guess
LIFT_SQUARED = 8
IDEAL = 9  # the lift that a faultless worker would expect
HARDNESS = 10  # 0 where the other people agree as they usually do, and 1 where only by chance
N_MARKS = 11  # a kind of question may add its own after these

LEAST_AGREEMENT = 0.05  # beyond chance; with less, no item stands out as hard


def mark(scores: "ItemScores", probabilities: Floats) -> Marks:
    """Return the marks of the answers on some items, given their calibrated probabilities."""
    votes, parameters = scores.votes, scores.parameters
    item, label, k = votes.answers.item, votes.answers.label, votes.answers.n_classes
    chance = parameters.prior.class_shares
    others = scores.others()
    add_prior(others, np.log(chance)[None], parameters.workers.kind_shares)
    pin(others, votes.evidence.gold[item], k)
    softmax(others)
    others = by_class(others, k)

    marks = np.empty((N_MARKS, len(item)), np.float32)
    # Calibrated probabilities are softer than people's record, and would understate good ones.
    is_model = votes.evidence.team.is_model[votes.answers.worker, None]
    belief = np.where(is_model, probabilities[item], by_class(scores.belief, k)[item])
    rows, credit = np.arange(len(item)), parameters.nearness.credit
    right, squared = credit(belief)[rows, label], credit(belief, 2)[rows, label]
    marks[CHECKED], marks[RIGHT], marks[DOUBT] = votes.checked, right, squared - right**2
    marks[VOUCHED], marks[GOLD] = 1, votes.is_gold
    earns = credit(others)
    marks[AGREED] = earns[rows, label]
    marks[SHARP] = np.einsum("ac,ac->a", others, earns)
    marks[LIFT] = marks[AGREED] - credit(chance)[label]
    marks[LIFT_SQUARED] = marks[LIFT] ** 2
    marks[IDEAL] = marks[SHARP] - earns @ chance
    marks[HARDNESS] = _hardness(votes, parameters.agreement, float(chance @ chance))
    marks[VOUCHED:] *= votes.vouched
    measured = [(belief @ each)[rows, label] for each in parameters.nearness.measures.values()]
    return np.vstack([marks, *measured], dtype=np.float32).T


def hardness(sums: Floats) -> Floats:
    """Return the share of their usual agreement that other people lost on the same items."""
    return np.clip(sums[..., HARDNESS] / (sums[..., VOUCHED] + TUNING.ease_answers), 0, 0.99)


def ease(sums: Floats) -> Floats:
    """Return the share of their skill that they kept there. Agreement goes with its square."""
    return np.sqrt(1 - hardness(sums))


def _hardness(votes: Votes, usual: float, chance: float) -> Floats:
    """Judge each answer's item by its other people alone. With fewer than two it is ordinary."""
    item, own = votes.answers.item, votes.by_person
    if usual - chance < LEAST_AGREEMENT:
        return np.zeros(len(item))
    tally, n = votes.answers.per_item_and_class(votes.person_weight), votes.n_people[item] - own
    squares = np.einsum("ic,ic->i", tally, tally)[item]
    squares -= own * (2 * tally[item, votes.answers.label] - 1)
    agreement = (squares - n) / np.maximum(n * (n - 1), 1)
    return (usual - agreement) / (usual - chance) * ((n > 1) & (votes.evidence.gold[item] == NONE))
