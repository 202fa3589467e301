"""Flags on workers. They are about people, so each needs a large effect and strong evidence."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import rel_entr

from ds_widget._model.answers import Codes, Floats, Mask
from ds_widget._model.copying import Copying
from ds_widget._model.running.marks import (
    AGREED,
    CHECKED,
    IDEAL,
    LIFT,
    LIFT_SQUARED,
    REFEREED,
    SHARP,
)

ENOUGH_OVERLAP = 10  # checked answers
GUESS_ANSWERS = 25  # checked answers
GUESS_SKILL = 0.35  # a guesser's skill is shown to be below this
GUESS_SIGMAS = 2.5
NO_SKILL = 0.15  # and is under this, or within noise of 0
DRIFT_BASELINE = 30  # checked answers before the recent ones
MAX_SKILL = 0.95  # nobody is held to a higher standard
DRIFT_LOSS = 0.4  # the share of their skill that a drifting worker has lost
DRIFT_SURPRISE = 10.0  # a steady worker does so badly with a probability below exp(-this)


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
    f"Fewer than {ENOUGH_OVERLAP} of their answers can be checked against another worker "
    "or gold, so their accuracy is not known yet.",
)
FLAGS = (GUESSING, DRIFTING, COPYING, LITTLE_OVERLAP)  # flag i is bit i
_NAMES = [
    ", ".join(flag.name for i, flag in enumerate(FLAGS) if bits >> i & 1)
    for bits in range(1 << len(FLAGS))
]


def raised(tallies: Floats, copying: Mask, n_classes: int) -> Codes:
    """Return each tally's flags as bits."""
    overall = tallies[:, 0]
    little = overall[:, CHECKED] < ENOUGH_OVERLAP
    masks = (_guessing(overall), _drifting(tallies, n_classes), copying, little)
    return sum((mask << i for i, mask in enumerate(masks)), np.zeros(len(tallies), np.intp))


def names(bits: Codes) -> list[str]:
    """Return each set of flags as comma-separated names."""
    return [_NAMES[each] for each in bits.tolist()]


def explained(bits: Codes, pairs: Iterable[Copying]) -> list[tuple[Flag, ...]]:
    """Return each worker's flags. A copying flag names the closest partner."""
    partner: dict[int, int] = {}
    for pair in sorted(pairs, key=lambda pair: pair.share):
        partner[pair.first], partner[pair.second] = pair.second, pair.first
    flags: list[tuple[Flag, ...]] = [()] * len(bits)
    for worker in np.flatnonzero(bits).tolist():
        flags[worker] = tuple(
            Flag(flag.name, flag.sentence, partner[worker]) if flag is COPYING else flag
            for i, flag in enumerate(FLAGS)
            if bits.item(worker) >> i & 1
        )
    return flags


def _guessing(marks: Floats) -> Mask:
    """Skill is 1 for a faultless worker and 0 for a guesser, whatever the class shares."""
    ideal = np.maximum(marks[:, IDEAL], 1e-9)
    skill = marks[:, LIFT] / ideal
    error = np.sqrt(np.maximum(marks[:, LIFT_SQUARED], 0)) / ideal
    return (
        (marks[:, REFEREED] >= GUESS_ANSWERS)
        & (np.abs(skill) + GUESS_SIGMAS * error < GUESS_SKILL)
        & (np.abs(skill) < np.maximum(2 * error, NO_SKILL))
    )


def _drifting(tallies: Floats, n_classes: int) -> Mask:
    """Test each window against the answers before it, allowing for how clear its items were."""
    chance = 1 / max(n_classes, 2)
    recent = tallies[:, 1:]
    earlier = tallies[:, :1] - recent
    n, before = np.maximum(recent[..., CHECKED], 1), earlier[..., CHECKED]
    # Both as a share of the way from chance to certainty.
    clarity = np.clip((recent[..., SHARP] / n - chance) / (1 - chance), 1e-6, 1)
    shown = (recent[..., AGREED] / n - chance) / (1 - chance)
    possible = np.maximum(earlier[..., SHARP] - chance * before, 0)
    skill = np.clip((earlier[..., AGREED] - chance * before) / (possible + 1), 0, MAX_SKILL)
    due = skill * clarity
    # Stretched so that they vary as shares of n coin flips do, for a likelihood-ratio test.
    seen, expected = (
        np.clip(chance + (1 - chance) * share / np.sqrt(clarity), 0, 1) for share in (shown, due)
    )
    worth = n * before / np.maximum(before + n, 1)  # the baseline is an estimate too
    surprise = worth * (rel_entr(seen, expected) + rel_entr(1 - seen, 1 - expected))
    return (
        (before >= DRIFT_BASELINE)
        & (recent[..., REFEREED] > n / 2)
        & (shown < (1 - DRIFT_LOSS) * due)
        & (surprise > DRIFT_SURPRISE)
    ).any(axis=1)
