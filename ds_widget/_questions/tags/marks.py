"""The marks that an answer of tags earns, and the ratings that they add up to.

An answer is one row of marks however many tags there are, so flags and intervals count items.
"""

from dataclasses import replace

import numpy as np

from ds_widget._model.answers import Codes, Floats, Mask
from ds_widget._model.evidence import Team
from ds_widget._model.parameters import Parameters
from ds_widget._model.tuning import TUNING
from ds_widget._model.votes import Votes
from ds_widget._model.workers.marks import (
    AGREED,
    CHECKED,
    DOUBT,
    GOLD,
    IDEAL,
    LIFT,
    LIFT_SQUARED,
    N_MARKS,
    RIGHT,
    SHARP,
    VOUCHED,
    Marks,
)
from ds_widget._model.workers.ratings import ALL, LATEST, Ratings, Reliability, Z, wilson
from ds_widget._questions.tags.tuning import TAG_TUNING

# RIGHT is the expected number of ticks that are right. These follow the usual marks.
TICKED = N_MARKS  # the number of ticks
PRESENT = N_MARKS + 1  # the expected number of tags that the item has
TELLING = N_MARKS + 2  # the probability that any tag is ticked or present
N_TAG_MARKS = N_MARKS + 3


def mark_tags(
    votes: Votes, sets: Mask, belief: Floats, calibrated: Floats, others: Floats, chance: Floats
) -> Marks:
    """Return the marks of some answers.

    The tags' probabilities are given as `belief` and `calibrated` (items, tags), by the `others`
    (answers, tags), and by `chance` (tags,).
    """
    item, ticked = votes.answers.item, sets[votes.answers.label]
    by_model = votes.evidence.team.is_model[votes.answers.worker]
    present = np.where(by_model[:, None], calibrated[item], belief[item])
    marks = np.zeros((N_TAG_MARKS, len(item)), np.float32)
    marks[CHECKED], marks[VOUCHED], marks[GOLD] = votes.checked, 1, votes.is_gold
    marks[RIGHT], marks[DOUBT] = (present * ticked).sum(1), (present * (1 - present)).sum(1)
    marks[TICKED], marks[PRESENT] = ticked.sum(axis=1), present.sum(axis=1)
    marks[TELLING] = 1 - ((1 - present) * ~ticked).prod(axis=1)

    # For guessing: how far the ticks go with the others' beyond chance. No item weighs over 1.
    news = others - chance
    ideal = (news**2).sum(axis=1)
    lift = ((ticked - chance) * news).sum(axis=1) / np.maximum(ideal, 1)
    marks[LIFT], marks[IDEAL] = lift, np.minimum(ideal, 1)
    # A missed tag has a lift near 0, but it was a matter of luck all the same.
    luck = TUNING.guess_skill * (1 - TUNING.guess_skill) * marks[IDEAL] ** 2
    marks[LIFT_SQUARED] = np.maximum(lift**2, luck)
    # For drift: an item is one yes-or-no decision, which is as right as its F1 score.
    marks[AGREED], marks[SHARP] = _score(ticked, others), _score(others, others)
    marks[VOUCHED:N_MARKS] *= votes.vouched
    return marks.T


def _score(ticked: Floats | Mask, present: Floats) -> Floats:
    """Return each row's F1 score, which is drawn to a half where it has hardly any tag."""
    size = (ticked + present).sum(axis=1)
    score: Floats = 0.5 + (2 * (ticked * present).sum(axis=1) - size / 2) / np.maximum(size, 2)
    return score


class TagRatings(Ratings):
    """A worker's accuracy is their F1 score, which gives no credit for leaving a tag off."""

    def __init__(self, tallies: Floats, means: Floats, team: Team, model: Parameters) -> None:
        super().__init__(tallies, means, team, model)
        # People are sent where a model is unsure, so its checked answers are not its typical ones.
        sums = tallies[:, ALL]
        n_checked = np.maximum(sums[:, [CHECKED]], 1)
        self._typical = team.is_model[:, None] * (means - sums / n_checked) / n_checked

    def reliability(self, workers: Codes, n_labels: Codes, tallies: Floats) -> Reliability:
        """Add precision, which needs a checked tick, and recall, which needs a tag to find."""
        sums = tallies[:, ALL]
        right, ticked, present = self._counts(workers, sums)
        figures = {
            "precision": np.where(sums[:, TICKED] > 0, right / ticked, np.nan),
            "recall": np.where(sums[:, PRESENT] >= 0.5, right / present, np.nan),
        }
        rated, latest = super().reliability(workers, n_labels, tallies), tallies[:, LATEST]
        size = latest[:, TICKED] + latest[:, PRESENT]
        recent = 2 * (latest[:, RIGHT] + rated.accuracy) / (size + 2)
        return replace(rated, recent=recent, figures=figures)

    def _intervals(self, workers: Codes, sums: Floats) -> tuple[Floats, Floats, Floats]:
        """F1 is 2J / (1 + J), where Jaccard's J is a share, and so has Wilson's interval.

        It is NaN while no checked item has a tag, ticked or present.
        """
        right, ticked, present = self._counts(workers, sums)
        union = ticked + present - right
        share = (right / union).clip(1e-6, 1 - 1e-6)
        doubt = sums[:, DOUBT] / (union * share * (1 - share))
        n = self._worth(workers, sums, sums[:, TELLING], doubt)
        ends = share, wilson(share, n, -Z), wilson(share, n, Z)
        score, low, high = (2 * end / (1 + end) for end in ends)
        return np.where(sums[:, TELLING] >= 0.5, score, np.nan), low, high

    def _counts(self, workers: Codes, sums: Floats) -> tuple[Floats, Floats, Floats]:
        """Return right ticks, ticks and present tags, with one tag of a stranger's added."""
        typical = np.maximum(sums + self._typical[workers] * sums[:, [CHECKED]] ** 2, 0)
        ticked, present = typical[:, TICKED], typical[:, PRESENT]
        right = np.minimum(typical[:, RIGHT], np.minimum(ticked, present))
        return right + TAG_TUNING.stranger_recall, ticked + 1, present + 1
