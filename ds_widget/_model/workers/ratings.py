"""How accurate each worker is, and how sure we are of that."""

from dataclasses import dataclass

import numpy as np

from ds_widget._base.flags import Flag
from ds_widget._model.answers import NONE, Codes, Floats
from ds_widget._model.evidence import Team
from ds_widget._model.parameters import Parameters
from ds_widget._model.tuning import TUNING
from ds_widget._model.workers import flags
from ds_widget._model.workers.marks import (
    CHECKED,
    DOUBT,
    GOLD,
    IDEAL,
    LIFT,
    N_MARKS,
    RIGHT,
    VOUCHED,
    hardness,
)

# A tally is (3, marks): the sums over all of a worker's checked answers, over their latest
# vouched ones, and over the slump that they are in, if any.
ALL, LATEST, SLUMP = range(3)
N_LATEST = 32

Z = 1.96
MINOR = 50  # a person with this many times fewer checked answers than the busiest is no referee


@dataclass(frozen=True)
class Reliability:
    """Every worker's accuracy with its 95% interval, and their flags. Arrays are (workers,)."""

    n_labels: Codes
    accuracy: Floats  # NaN for a worker of whom nothing can be checked
    low: Floats
    high: Floats
    recent: Floats  # the accuracy, moved by how the latest answers compare with all of them
    flags: list[tuple[Flag, ...]]
    figures: dict[str, Floats]  # further columns of `workers()`, for this kind of question


class Ratings:
    """Turns tallies of marks, present or past, into accuracies and flags.

    It is made from everybody's present `tallies`, which set the standards, and from `means`,
    the mean marks of all of each worker's answers.
    """

    def __init__(self, tallies: Floats, means: Floats, team: Team, model: Parameters) -> None:
        self._k, sums, people = model.n_classes, tallies[:, ALL], team.people
        self._is_model, self._measures = team.is_model, model.nearness.measures
        n_checked = np.maximum(sums[:, CHECKED], 1)
        # People are sent where a model is unsure, so its checked answers are not its typical ones.
        self._shift = team.is_model * (means[:, RIGHT] - sums[:, RIGHT] / n_checked) / n_checked

        right, checked = (people * sums[:, column] for column in (RIGHT, CHECKED))
        self._colleagues = (right.sum() - right) / np.maximum(checked.sum() - checked, 1)
        heard = np.bincount(team.group + 1, people * sums[:, VOUCHED], len(people) + 1)
        referees = heard > heard.max() / MINOR
        n_others = referees.sum() - (people & referees[team.group + 1])
        self._refereed = n_others >= 2
        self._three_sided = n_others + (~team.is_model & sums[team.models, CHECKED].any()) >= 2

        # Where everybody's agreement falls, it is the items that have changed.
        kept = np.where(people, flags.kept_skill(sums, tallies[:, LATEST], self._k), np.nan)
        second, best = np.sort(np.append(np.nan_to_num(kept, nan=-np.inf), [-np.inf] * 2))[-2:]
        others = np.array([best, second])[(kept == best).astype(np.intp)]
        self._standard = np.where(np.isfinite(others), others.clip(0, 1), 1)

        self._partner = np.full(len(people), NONE)  # in a pair who are flagged as copying
        for follower in sorted(np.flatnonzero(model.copies), key=model.share.__getitem__):
            leader = model.leader[follower]
            self._partner[[follower, leader]] = leader, follower

    def reliability(self, workers: Codes, n_labels: Codes, tallies: Floats) -> Reliability:
        """Rate some tallies, each of which belongs to one of `workers`."""
        sums, slump, refereed = tallies[:, ALL], tallies[:, SLUMP], self._refereed[workers]
        bar = (1 - TUNING.drift_loss) * self._standard[workers]
        drifting = flags.kept_skill(sums, slump, self._k) < bar
        drifting &= refereed | (slump[:, GOLD] > slump[:, VOUCHED] / 2)
        raised = flags.raised(sums, refereed, drifting, self._partner[workers])
        accuracy, low, high = self._intervals(workers, sums)

        latest, skill = tallies[:, LATEST], sums[:, LIFT] / np.maximum(sums[:, IDEAL], 1e-9)
        change = (latest[:, LIFT] - skill * latest[:, IDEAL]) / (latest[:, IDEAL].clip(0) + 1)
        recent = np.clip(accuracy + change * (1 - 1 / max(self._k, 1)), 0, 1)
        n_checked = np.where(sums[:, CHECKED] > 0, sums[:, CHECKED], np.nan)
        figures = dict(zip(self._measures, sums[:, N_MARKS:].T / n_checked, strict=False))
        return Reliability(n_labels, accuracy, low, high, recent, raised, figures)

    def _intervals(self, workers: Codes, sums: Floats) -> tuple[Floats, Floats, Floats]:
        """Return accuracies, and Wilson intervals on what answers are worth without the truth."""
        chance, checked, extra = 1 / max(self._k, 1), sums[:, CHECKED], TUNING.rating_answers
        knows = TUNING.stranger_skill / (1 + TUNING.stranger_skill)
        right = sums[:, RIGHT] + self._shift[workers] * checked**2
        plain = (right + extra * (knows + (1 - knows) * chance)) / (checked + extra)
        plain = plain.clip(1e-6, 1 - 1e-6)
        # As far as a person's items were hard for the others too, a shortfall from their
        # colleagues says nothing about them. The interval reaches over both readings.
        shortfall = np.maximum(self._colleagues[workers] - plain, 0) * ~self._is_model[workers]
        room = np.maximum(chance + (1 - chance) * flags.most_skill(sums) - plain, 0)
        accuracy = plain + np.minimum(hardness(sums) * shortfall, room)  # none for a guesser

        doubt = sums[:, DOUBT] / (np.maximum(checked, 1) * plain * (1 - plain))
        n = self._worth(workers, sums, checked, doubt)
        low, high = wilson(plain, n, -Z), wilson(accuracy, n, Z)
        return np.where(checked > 0, accuracy, np.nan), low, high

    def _worth(self, workers: Codes, sums: Floats, n_answers: Floats, doubt: Floats) -> Floats:
        """Return the sample size. `doubt` is the share of the variance that the truth would end."""
        # The missing-information principle (Louis 1982): doubt about the truth costs sample size.
        # The power allows for the other workers' accuracies being estimates as well.
        judged = np.where(self._three_sided[workers], sums[:, VOUCHED], sums[:, GOLD])
        n = n_answers * (1 - doubt).clip(0.1, 1) ** 1.5
        extra = np.minimum(n_answers, TUNING.rating_answers)
        return np.minimum(n, TUNING.two_sided_answers + judged) + extra


def wilson(share: Floats, n: Floats, z: float) -> Floats:
    """Return one end of Wilson's interval."""
    return np.clip(
        (n * share + z**2 / 2 + z * np.sqrt(n * share * (1 - share) + z**2 / 4)) / (n + z**2), 0, 1
    )
