"""How accurate each worker is, and how sure we are of that."""

from dataclasses import dataclass

import numpy as np

from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.evidence import Team
from ds_widget._model.parameters import Parameters
from ds_widget._model.tuning import TUNING
from ds_widget._model.workers import flags
from ds_widget._model.workers.flags import Flag
from ds_widget._model.workers.marks import (
    CHECKED,
    DOUBT,
    GOLD,
    IDEAL,
    LIFT,
    RECENT,
    RIGHT,
    VOUCHED,
    hardness,
)

Z = 1.96
MINOR = 50  # a person with this many times fewer checked answers than the busiest is no referee


@dataclass(frozen=True)
class Reliability:
    """Every worker's accuracy with its 95% interval, and their flags. Arrays are (workers,)."""

    n_labels: Codes
    accuracy: Floats  # NaN for a worker of whom nothing can be checked
    low: Floats
    high: Floats
    flags: list[tuple[Flag, ...]]


class Ratings:
    """Turns tallies of marks, present or past, into accuracies and flags.

    It is made from everybody's present `tallies`, which set the standards, and from `mean_right`,
    the mean probability of all of each worker's answers.
    """

    def __init__(self, tallies: Floats, mean_right: Floats, team: Team, model: Parameters) -> None:
        self._k, sums, people = len(model.prior.class_shares), tallies[:, 0], team.people
        self._is_model = team.is_model
        n_checked = np.maximum(sums[:, CHECKED], 1)
        # People are sent where a model is unsure, so its checked answers are not its typical ones.
        self._shift = team.is_model * (mean_right - sums[:, RIGHT] / n_checked) / n_checked

        right, checked = (people * sums[:, column] for column in (RIGHT, CHECKED))
        self._colleagues = (right.sum() - right) / np.maximum(checked.sum() - checked, 1)
        heard = np.bincount(team.group + 1, people * sums[:, VOUCHED], len(people) + 1)
        referees = heard > heard.max() / MINOR
        n_others = referees.sum() - (people & referees[team.group + 1])
        self._refereed = n_others >= 2
        self._three_sided = n_others + (~team.is_model & sums[team.models, CHECKED].any()) >= 2

        # Where everybody's agreement falls, it is the items that have changed.
        kept = np.where(people, flags.kept_skill(tallies, self._k), np.nan)
        second, best = np.sort(np.append(np.nan_to_num(kept, nan=-np.inf), [-np.inf] * 2))[-2:]
        others = np.array([best, second])[(kept == best).astype(np.intp)]
        self._standard = np.where(np.isfinite(others), others.clip(0, 1), 1)

        self.partner = np.full(len(people), NONE)  # in a pair who are flagged as copying
        for follower in sorted(np.flatnonzero(model.copies), key=model.share.__getitem__):
            leader = model.leader[follower]
            self.partner[[follower, leader]] = leader, follower

    def intervals(self, workers: Codes, sums: Floats) -> tuple[Floats, Floats, Floats]:
        """Return accuracies, and Wilson intervals on what the answers are worth without the truth.

        `sums` (rows, marks) belong to `workers` (rows,).
        """
        chance, checked, extra = 1 / max(self._k, 1), sums[:, CHECKED], TUNING.rating_answers
        knows = TUNING.stranger_skill / (1 + TUNING.stranger_skill)
        right = sums[:, RIGHT] + self._shift[workers] * checked**2
        plain = (right + extra * (knows + (1 - knows) * chance)) / (checked + extra)
        plain = plain.clip(1e-6, 1 - 1e-6)
        # As far as a person's items were hard for the others too, a shortfall from their
        # colleagues says nothing about them. The interval reaches over both readings.
        shortfall = np.maximum(self._colleagues[workers] - plain, 0) * ~self._is_model[workers]
        accuracy = plain + hardness(sums) * shortfall

        # The missing-information principle (Louis 1982): doubt about the truth costs sample size.
        # The power allows for the other workers' accuracies being estimates as well.
        known = 1 - sums[:, DOUBT] / (np.maximum(checked, 1) * plain * (1 - plain))
        judged = np.where(self._three_sided[workers], sums[:, VOUCHED], sums[:, GOLD])
        n = np.minimum(checked * known.clip(0.1, 1) ** 1.5, TUNING.two_sided_answers + judged)
        n += np.minimum(checked, extra)
        low, high = _wilson(plain, n, -Z), _wilson(accuracy, n, Z)
        return np.where(checked > 0, accuracy, np.nan), low, high

    def drift_surprise(self, workers: Codes, tallies: Floats) -> Floats:
        """Return the evidence in some tallies that their workers have got worse."""
        standards = self._refereed[workers], self._standard[workers]
        return flags.drift_surprise(tallies, *standards, self._k)

    def flag_bits(self, workers: Codes, sums: Floats, drifting: Mask) -> Codes:
        """Return the flags of some sums of marks, as bits."""
        return flags.raised(sums, self._refereed[workers], drifting, self.partner[workers] != NONE)

    def recent(self, accuracy: Floats, tallies: Floats) -> Floats:
        """Return accuracies, moved by how the latest answers compare with all of them."""
        overall, recent = tallies[:, 0], tallies[:, RECENT]
        skill = overall[:, LIFT] / np.maximum(overall[:, IDEAL], 1e-9)
        change = (recent[:, LIFT] - skill * recent[:, IDEAL]) / (recent[:, IDEAL].clip(0) + 1)
        return np.clip(accuracy + change * (1 - 1 / max(self._k, 1)), 0, 1)


def _wilson(share: Floats, n: Floats, z: float) -> Floats:
    """Return one end of Wilson's interval."""
    return np.clip(
        (n * share + z**2 / 2 + z * np.sqrt(n * share * (1 - share) + z**2 / 4)) / (n + z**2), 0, 1
    )
