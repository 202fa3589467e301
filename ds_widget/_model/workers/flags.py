"""Flags on workers. They are about people, so each needs a large effect and strong evidence."""

from dataclasses import dataclass

import numpy as np
from scipy.special import rel_entr

from ds_widget._model.answers import Codes, Floats, Mask
from ds_widget._model.tuning import TUNING
from ds_widget._model.workers.marks import (
    AGREED,
    CHECKED,
    GOLD,
    IDEAL,
    LATEST,
    LIFT,
    LIFT_SQUARED,
    SHARP,
    VOUCHED,
    ease,
)


@dataclass(frozen=True)
class Flag:
    """A warning about a worker. "{other}" in the sentence stands for the worker `other`."""

    name: str
    sentence: str
    other: int | None = None


GUESSING = Flag(
    "guessing",
    "Their answers match the others' about as often as chance would, "
    "as if picked at random or always the same.",
)
DRIFTING = Flag(
    "drifting", "Their recent answers match the others' much less often than their earlier ones."
)
COPYING = Flag(
    "copying", "They make the same mistakes as {other} far more often than chance would explain."
)
LITTLE_OVERLAP = Flag(
    "too little overlap",
    f"Fewer than {TUNING.enough_overlap} of their answers can be checked against another worker "
    "or gold, so their accuracy is not known yet.",
)
FLAGS = (GUESSING, DRIFTING, COPYING, LITTLE_OVERLAP)  # flag i is bit i
_NAMES = [
    ", ".join(flag.name for i, flag in enumerate(FLAGS) if bits >> i & 1)
    for bits in range(1 << len(FLAGS))
]


def raised(sums: Floats, refereed: Mask, drifting: Mask, copying: Mask) -> Codes:
    """Return the flags of some sums of marks, as bits.

    `refereed` says whether two other people can tell who is wrong; if not, only gold can.
    """
    judged = np.where(refereed, sums[:, VOUCHED], sums[:, GOLD])
    guessing = _guessing(sums) & (judged >= TUNING.guess_answers)
    masks = guessing, drifting, copying, sums[:, CHECKED] < TUNING.enough_overlap
    return np.column_stack(masks) @ (1 << np.arange(len(masks)))


def names(bits: Codes) -> list[str]:
    """Return each set of flags as comma-separated names."""
    return [_NAMES[each] for each in bits.tolist()]


def explained(bits: Codes, partner: Codes) -> list[tuple[Flag, ...]]:
    """Return each worker's flags. A copying flag names their `partner`."""
    flags: list[tuple[Flag, ...]] = [()] * len(bits)
    for worker in np.flatnonzero(bits).tolist():
        flags[worker] = tuple(
            Flag(flag.name, flag.sentence, partner.item(worker)) if flag is COPYING else flag
            for i, flag in enumerate(FLAGS)
            if bits.item(worker) >> i & 1
        )
    return flags


def kept_skill(tallies: Floats, n_classes: int) -> Floats:
    """Return the share of their skill that workers keep in their latest answers; NaN if unknown."""
    shown, clarity, skill, _, before = (part[:, LATEST - 1] for part in _skills(tallies, n_classes))
    known = (before >= TUNING.drift_baseline) & (skill >= TUNING.guess_skill)
    return np.where(known, shown / np.maximum(skill * clarity, 1e-9), np.nan)


def _guessing(marks: Floats) -> Mask:
    """Skill is 1 for a faultless worker and 0 for a guesser, whatever the class shares."""
    ideal = np.maximum(marks[:, IDEAL], 1e-9) * ease(marks)
    skill = np.abs(marks[:, LIFT]) / ideal
    error = np.sqrt(np.maximum(marks[:, LIFT_SQUARED], 0)) / ideal
    return (skill + TUNING.guess_sigmas * error < TUNING.guess_skill) & (
        skill < np.maximum(2 * error, TUNING.no_skill)
    )


def drift_surprise(tallies: Floats, refereed: Mask, standard: Floats, n_classes: int) -> Floats:
    """Return how unlikely each tally's worst run is for a steady worker, as a log-likelihood.

    Each window is tested against the answers before it, allowing for how clear its items were.
    `standard` is the share of their earlier skill that colleagues have kept.
    """
    chance = 1 / max(n_classes, 2)
    shown, clarity, skill, n, before = _skills(tallies, n_classes)
    # Stretched so that they vary as shares of n coin flips do, for a likelihood-ratio test.
    seen, expected = (
        np.clip(chance + (1 - chance) * share / np.sqrt(clarity), 0, 1)
        for share in (shown, skill * clarity)
    )
    worth = n * before / np.maximum(before + n, 1)  # the baseline is an estimate too
    surprise = worth * (rel_entr(seen, expected) + rel_entr(1 - seen, 1 - expected))
    bar = (1 - TUNING.drift_loss) * skill * standard[:, None]
    latest = slice(LATEST - 1, LATEST)
    recovered = (n > n[:, latest]) & (shown[:, latest] >= bar * clarity[:, latest])
    judged = np.where(refereed[:, None], tallies[:, 1:, VOUCHED], tallies[:, 1:, GOLD]) > n / 2
    poor = (shown < bar * clarity) & ~recovered & judged & (before >= TUNING.drift_baseline)
    return np.where(poor, surprise, 0).max(axis=1)


def _skills(tallies: Floats, n_classes: int) -> tuple[Floats, Floats, Floats, Floats, Floats]:
    """Return for each window its agreement and clarity, the skill before it, and both lengths.

    The first three are shares of the way from chance to certainty.
    """
    chance = 1 / max(n_classes, 2)
    recent = tallies[:, 1:]
    earlier = tallies[:, :1] - recent
    n, before = np.maximum(recent[..., VOUCHED], 1), earlier[..., VOUCHED]
    shown = (recent[..., AGREED] / n - chance) / (1 - chance)
    clarity = np.clip((recent[..., SHARP] / n - chance) / (1 - chance), 1e-6, 1)
    possible = np.maximum(earlier[..., SHARP] - chance * before, 0)
    skill = np.clip(
        (earlier[..., AGREED] - chance * before) / (possible + 1), 0, TUNING.drift_skill
    )
    return shown, clarity, skill * np.minimum(ease(recent) / ease(earlier), 1), n, before
