"""How accurate each worker is, and how sure we are of that."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ds_widget._base.flags import Flag
from ds_widget._model.answers import Codes, Floats
from ds_widget._model.team import Team
from ds_widget._model.tuning import KNOWS, TUNING
from ds_widget._model.workers import flags
from ds_widget._model.workers.marks import (
    BY_PERSON,
    CHECKED,
    DOUBT,
    GOLD,
    IDEAL,
    LIFT,
    RIGHT,
    SIZE,
    hardness,
)

# A tally is (3, marks): the sums over all of a worker's answers, over the latest that a person
# can check, and over the slump that they are in, if any.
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


@dataclass(frozen=True)
class History(Reliability):
    """Parallel arrays with a row for each point, and each worker's points in time order.

    A point rates the answers up to then by today's consensus, so it is the same in every process.
    """

    worker: Codes
    step: Codes  # answers in the project then


class Ratings:
    """Turns tallies of marks, present or past, into accuracies and flags.

    Everybody's present `tallies` set the standards. `partner` names with whom each worker is
    flagged for copying, and `n_options` is the number between which a guess is made.
    """

    def __init__(
        self,
        tallies: Floats,
        team: Team,
        partner: Codes,
        n_options: int,
        figures: Mapping[str, tuple[int, int]],
    ) -> None:
        self._k, sums, people = n_options, tallies[:, ALL], team.people
        self._is_model, self._partner, self._figures = team.is_model, partner, figures
        right, size = (people * sums[:, column] for column in (RIGHT, SIZE))
        self._colleagues = (right.sum() - right) / np.maximum(size.sum() - size, 1)
        heard = np.bincount(team.group + 1, people * sums[:, BY_PERSON], len(people) + 1)
        referees = heard > heard.max() / MINOR
        n_others = referees.sum() - (people & referees[team.group + 1])
        self._refereed = n_others >= 2
        self._three_sided = n_others + (~team.is_model & sums[team.models, CHECKED].any()) >= 2

        # Where everybody's agreement falls, it is the items that have changed.
        kept = np.where(people, flags.kept_skill(sums, tallies[:, LATEST], self._k), np.nan)
        second, best = np.sort(np.append(np.nan_to_num(kept, nan=-np.inf), [-np.inf] * 2))[-2:]
        others = np.array([best, second])[(kept == best).astype(np.intp)]
        self._standard = np.where(np.isfinite(others), others.clip(0, 1), 1)

    def reliability(self, workers: Codes, n_labels: Codes, tallies: Floats) -> Reliability:
        """Rate some tallies, each of which belongs to one of `workers`."""
        sums, slump, refereed = tallies[:, ALL], tallies[:, SLUMP], self._refereed[workers]
        bar = (1 - TUNING.drift_loss) * self._standard[workers]
        drifting = flags.kept_skill(sums, slump, self._k) < bar
        drifting &= refereed | (slump[:, GOLD] > slump[:, BY_PERSON] / 2)
        raised = flags.raised(sums, refereed, drifting, self._partner[workers])
        accuracy, low, high = self._intervals(workers, n_labels, sums)

        latest, skill = tallies[:, LATEST], sums[:, LIFT] / np.maximum(sums[:, IDEAL], 1e-9)
        change = (latest[:, LIFT] - skill * latest[:, IDEAL]) / (latest[:, IDEAL].clip(0) + 1)
        recent = np.clip(accuracy + change * (1 - 1 / max(self._k, 1)), 0, 1)
        known = np.where((sums >= 0.5) & (sums[:, [CHECKED]] > 0), sums, np.nan)
        figures = {name: sums[:, of] / known[:, per] for name, (of, per) in self._figures.items()}
        return Reliability(n_labels, accuracy, low, high, recent, raised, figures)

    def _intervals(
        self, workers: Codes, n_labels: Codes, sums: Floats
    ) -> tuple[Floats, Floats, Floats]:
        """Return accuracies, and Wilson intervals on what answers are worth without the truth."""
        chance, is_model = 1 / max(self._k, 1), self._is_model[workers]
        size = np.maximum(sums[:, SIZE], 1e-9)
        checked = size * np.where(is_model, sums[:, CHECKED] / np.maximum(n_labels, 1), 1)
        stranger = KNOWS + (1 - KNOWS) * chance  # who gives one more answer
        plain = checked * sums[:, RIGHT] / size + stranger
        plain = (plain / (checked + 1)).clip(1e-6, 1 - 1e-6)
        # As far as a person's items were hard for the others too, a shortfall from their
        # colleagues says nothing about them. The interval reaches over both readings.
        shortfall = np.maximum(self._colleagues[workers] - plain, 0) * ~is_model
        room = np.maximum(chance + (1 - chance) * flags.most_skill(sums) - plain, 0)
        accuracy = plain + np.minimum(hardness(sums) * shortfall, room)  # none for a guesser

        # The missing-information principle (Louis 1982): doubt about the truth costs sample size.
        doubt = sums[:, DOUBT] / np.maximum(size, 1)
        n = np.minimum(checked, sums[:, CHECKED]) * (1 - doubt / (plain * (1 - plain))).clip(0.1, 1)
        # Where two differ and nothing says which is wrong, more of the same shows nothing new.
        judged = np.where(self._three_sided[workers], sums[:, BY_PERSON], sums[:, GOLD])
        n = np.minimum(n, TUNING.known_answers + judged) + np.minimum(sums[:, CHECKED], 1)
        rated = (sums[:, CHECKED] > 0) & (size >= 0.5)
        # Open disputes are judged by the other workers' ratings, so they go wrong together. If all
        # their log-odds are off by one, the accuracy is off by their mean variance.
        low = plain - np.hypot(plain - wilson(plain, n, -Z), doubt)
        high = accuracy + np.hypot(wilson(accuracy, n, Z) - accuracy, doubt)
        return np.where(rated, accuracy, np.nan), low.clip(0), high.clip(max=1)


def wilson(share: Floats, n: Floats, z: float) -> Floats:
    """Return one end of Wilson's interval."""
    return np.clip(
        (n * share + z**2 / 2 + z * np.sqrt(n * share * (1 - share) + z**2 / 4)) / (n + z**2), 0, 1
    )
