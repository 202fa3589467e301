"""From Dawid-Skene's odds to probabilities that claim no more than is known.

Dawid-Skene multiplies answers as if they were independent, but an item that misleads one worker
misleads others. So there are two steps down, and neither changes which option leads.

1. `temperature` doubts newcomers, and gives the probability that further answers would bear the
   label out. The answers can show that, and it decides when an item is done.
2. `stated` gives the probability that the label is right, which is lower by the mistakes that all
   workers share. Those leave no trace in the answers, so this step rests on real crowds and on
   gold, until an audit measures it and gives a `Correction`.
"""

from dataclasses import dataclass

import numpy as np

from ds_widget._model.answers import NONE, Codes, Floats
from ds_widget._model.arrays import blocks
from ds_widget._model.parameters import Parameters
from ds_widget._model.space import LabelSpace
from ds_widget._model.status import VoteCounts
from ds_widget._model.tuning import TUNING
from ds_widget._model.votes import Votes

CERTAIN = 1e-9  # answers alone never bring an item nearer to probability 1 than this
SURE = 0.8


@dataclass(frozen=True)
class Correction:
    """What an audit has shown: (1 - noise) * normalised(stated ** sharpness) + noise / options."""

    sharpness: float
    noise: float  # mistakes that all workers share, however many of them agree
    reliance: float  # how far workers are rated by the corrected probabilities
    credit: Floats  # (workers,): what each one's answers earn beyond what those expect of them

    def apply(self, by_option: Floats) -> Floats:
        """Return corrected probabilities."""
        sharpened = raised(by_option.copy(), np.full(len(by_option), self.sharpness))
        return (1 - self.noise) * sharpened + self.noise / by_option.shape[1]


def temperature(n_votes: Floats, doubt: Floats) -> Floats:
    """Return what to divide the log-odds by. Agreement counts for less among newcomers."""
    divisor: Floats = 1 + doubt * np.minimum(n_votes - 1, 1)
    return divisor


def effective_votes(parameters: Parameters, votes: Votes, weight: Floats) -> Floats:
    """Count each item's votes by their information: answers that say nothing cannot mislead.

    `weight` is that of each person's answer. All models together are one more vote.
    """
    information = parameters.workers.information[votes.answers.worker]
    squares = np.maximum(votes.per_item(weight * information**2), 1e-24)
    n_people = np.maximum(votes.per_item(weight * information) ** 2 / squares, 1)
    return n_people + (votes.has_model & (votes.n_people > 0))


def newcomer_doubt(
    parameters: Parameters, votes: Votes, weight: Floats, n_checked: Floats
) -> Floats:
    """Return how little is known of each item's people, from 0 to 1.

    `n_checked` (workers,) counts checked answers. They show little until something says who errs.
    """
    worker = votes.answers.worker
    record = np.minimum(n_checked[worker], TUNING.known_answers + parameters.n_anchors)
    n_classes = np.clip(1 / max(parameters.chance, 1e-9), 2, TUNING.doubt_classes)
    needed = TUNING.doubt_answers * n_classes
    mass = weight * parameters.workers.information[worker]
    doubt = votes.per_item(mass * needed / (needed + record))
    return doubt / np.maximum(votes.per_item(mass), 1e-24)


def stated(
    probabilities: Floats, votes: VoteCounts, space: LabelSpace, parameters: Parameters
) -> Floats:
    """Allow for shared mistakes in probabilities (items, classes), which may be overwritten."""
    # As far as it has found items to be hard, the model has allowed for some of that already.
    hard = 1 - parameters.prior.difficulty[0]
    unseen = space.unseen / (1 + hard / TUNING.hard_share)
    # Kish's design effect. Where people hardly agree, the fit may also trust the wrong ones.
    power = 1 / (1 + unseen * (votes.n_effective - 1) + parameters.discord)
    by_option = raised(space.by_option(probabilities), power.repeat(space.n_decisions))
    return space.by_class(blurred(by_option, parameters.shared_mistakes))


def shared_mistakes(stated: Floats, truth: Codes) -> float:
    """Return how much more often than stated gold finds a sure decision wrong.

    `stated` holds probabilities by option, from without that gold. Gold that was picked for its
    disputes is not among the sure decisions. If most of these are wrong, it was picked for that.
    """
    sure = (stated.max(axis=1, initial=0) > SURE) & (truth != NONE)
    n, foreseen = np.count_nonzero(sure), stated[sure].max(axis=1, initial=0).sum()
    right = np.count_nonzero(stated[sure].argmax(axis=1) == truth[sure]) if n else 0
    return float(max(foreseen - right, 0) / (n + TUNING.known_answers)) if 2 * right > n else 0.0


def blurred(by_option: Floats, mistakes: float) -> Floats:
    """Move all but certain rows toward even odds, by what a sure one is to lose, in place."""
    if mistakes:
        k = by_option.shape[1]
        noise = mistakes * k / (k - 1) * (by_option.max(axis=1, keepdims=True) < 1)
        by_option *= 1 - noise
        by_option += noise / k
    return by_option


def raised(by_option: Floats, power: Floats) -> Floats:
    """Raise each row of probabilities to a power and normalise it again, in place."""
    for block in blocks(*by_option.shape):
        part = by_option[block]
        part **= power[block, None]
        part /= (part @ np.ones(part.shape[1]))[:, None]
    return by_option
