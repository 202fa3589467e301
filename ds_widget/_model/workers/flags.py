"""Raises flags on workers. Each needs a large effect and strong evidence."""

from dataclasses import replace

import numpy as np

from ds_widget._base.flags import COPYING, DRIFTING, GUESSING, LITTLE_OVERLAP, Flag
from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.tuning import TUNING
from ds_widget._model.workers.marks import (
    AGREED,
    BY_PERSON,
    CHECKED,
    GOLD,
    IDEAL,
    LIFT,
    LIFT_SQUARED,
    SHARP,
    AnswerStats,
    ease,
)

HINT = 0.2  # of the evidence for a slump: enough to check a worker more often


def raised(sums: Floats, refereed: Mask, drifting: Mask, partner: Codes) -> list[tuple[Flag, ...]]:
    """Return the flags of some sums of marks. A copying flag names the `partner`.

    `refereed` says whether two other people can tell who is wrong; if not, only gold can.
    """
    judged = np.where(refereed, sums[:, BY_PERSON], sums[:, GOLD])
    masks = {
        GUESSING: (most_skill(sums) == 0) & (judged >= TUNING.known_answers),
        DRIFTING: drifting,
        COPYING: partner != NONE,
        LITTLE_OVERLAP: sums[:, CHECKED] < TUNING.enough_overlap,
    }
    flags: list[tuple[Flag, ...]] = [()] * len(sums)
    for flag, mask in masks.items():
        for row in np.flatnonzero(mask).tolist():
            flags[row] += (replace(flag, other=partner.item(row)) if flag is COPYING else flag,)
    return flags


def most_skill(marks: Floats) -> Floats:
    """Return the highest skill that the marks allow: 1 is faultless, and a sure guesser has 0."""
    ideal = np.maximum(marks[:, IDEAL], 1e-9) * ease(marks)
    skill = np.abs(marks[:, LIFT]) / ideal
    error = np.sqrt(np.maximum(marks[:, LIFT_SQUARED], 0)) / ideal
    most = skill + TUNING.guess_sigmas * error
    guesses = (most < TUNING.guess_skill) & (skill < np.maximum(2 * error, TUNING.guess_skill / 2))
    return np.where(guesses, 0, most)


def is_suspect(checked: AnswerStats, n_classes: int) -> bool:
    """Whether a worker's latest answers point to a slump, but do not yet show one."""

    def in_slump(surprise: float) -> bool:
        return bool(slump_starts(checked, n_classes, surprise)[-1] < len(checked))

    return in_slump(HINT * TUNING.drift_surprise) and not in_slump(TUNING.drift_surprise)


def slump_starts(
    checked: AnswerStats, n_classes: int, surprise: float = TUNING.drift_surprise
) -> Codes:
    """Return where the slump began that a worker is in after 0, 1, 2... answers; else that count.

    This is Page's (1954) CUSUM of "has lost most of their best skill so far" against "has not".
    The opposite test ends a slump, so a flag cannot lapse while its cause lasts.
    """
    chance, starts = 1 / max(n_classes, 2), np.arange(len(checked) + 1)
    if len(checked) <= TUNING.known_answers:
        return starts
    shown, possible = (checked[:, column].astype(float) - chance for column in (AGREED, SHARP))
    skill = shown.cumsum() / (possible.cumsum() + 1) - 1 / np.sqrt(starts[1:])  # to be safe
    skill[: TUNING.known_answers - 1] = 0
    best = np.minimum(np.maximum.accumulate(skill), 1 - TUNING.slips)  # nobody is faultless
    shown = shown.clip(-chance)  # a far miss on a scale earns less than nothing
    steady, slumped = (chance + kept * best * shown for kept in (1, TUNING.slump_skill))
    evidence, now = np.append(0, np.log(slumped / steady).cumsum()), 0
    while (found := _first_rise(evidence, now, surprise)) < len(starts):
        start = now + evidence[now:found].argmin()
        now = _first_rise(-evidence, found, surprise)
        starts[found:now] = start
    return starts


def kept_skill(sums: Floats, latest: Floats, n_classes: int) -> Floats:
    """Return the share of their earlier skill that workers keep in their latest answers, or NaN."""
    chance, earlier = 1 / max(n_classes, 2), sums - latest
    now, before = (
        (part[:, AGREED] - chance * part[:, BY_PERSON])
        / (np.maximum(part[:, SHARP] - chance * part[:, BY_PERSON], 0) + 1)
        for part in (latest, earlier)
    )
    known = (earlier[:, BY_PERSON] >= TUNING.known_answers) & (before >= TUNING.guess_skill)
    expected = before * np.minimum(ease(latest) / ease(earlier), 1)
    return np.where(known & (latest[:, BY_PERSON] > 0), now / np.maximum(expected, 1e-9), np.nan)


def _first_rise(values: Floats, start: int, height: float) -> int:
    """Return where the values first stand `height` above their low since `start`, or their end."""
    rise = values[start:] - np.minimum.accumulate(values[start:])
    return start + int(np.append(rise > height, True).argmax())
