"""What the model's rules are worth: each is dropped in turn, on the real crowds."""

from collections.abc import Iterator
from unittest.mock import patch

import numpy as np
import pandas as pd

import ds_widget as dsw
from benchmarks._common import crowd_sets, error, table
from benchmarks.accuracy import calibration_error, cut_to_three, without_the_best
from ds_widget._model.space import LabelSpace
from ds_widget._model.tuning import TUNING

TINY, HUGE = 1e-6, 1e6
# The values at which a rule does nothing.
RULES: dict[str, dict[str, float]] = {
    "Nothing": {},
    "People differ in skill": {"skill_spread": TINY},
    "Skill is drawn toward the crowd's": {"skill_spread": 100},
    "Classes differ in clarity": {"clarity_spread": TINY},
    "People differ in their guesses": {"guesses": HUGE},
    "People have confusions of their own": {"row_answers": HUGE},
    "Confusions are drawn toward skill and guesses": {"row_answers": 0.1},
    "Some items are hard": {"hard_ease": 1, "hard_share": TINY},
    "Class shares stay near the votes'": {"vote_anchor": 0},
    "Newcomers are doubted": {"doubt_answers": TINY},
    "Mistakes are shared": {"unseen": 0},
    "Weak agreement is doubted": {"weak_agreement": TUNING.least_agreement},
    "Copying is looked for": {"copy_items": HUGE},
}


def cuts() -> Iterator[list[tuple[pd.DataFrame, pd.Series]]]:
    sets = list(crowd_sets().values())
    yield sets
    yield [cut_to_three(*each) for each in sets]
    yield [without_the_best(*each) for each in sets]


def scores(sets: list[tuple[pd.DataFrame, pd.Series]], values: dict[str, float]) -> list[float]:
    """Return the mean error and the mean calibration error under other constants."""
    with patch.dict(vars(TUNING), values), patch.object(LabelSpace, "unseen", TUNING.unseen):
        results = [(dsw.aggregate(answers), truth) for answers, truth in sets]
    figures = [(error(r["label"], truth), calibration_error(r, truth)) for r, truth in results]
    return list(map(float, np.mean(figures, axis=0)))


def run() -> str:
    groups = list(cuts())
    rows = [
        [name, *(figure for sets in groups for figure in scores(sets, values))]
        for name, values in RULES.items()
    ]
    header = [
        f"{cut}: {figure}"
        for cut in ("Whole", "3 answers", "Without the best")
        for figure in ("error", "calibration")
    ]
    method = (
        "The means of the table above, with one rule for classes dropped at a time. The test for "
        "copying costs a little on these crowds, and stays for pairs like the simulated one. The "
        "rules for flags, LLMs, content and audits are held by tests and by their own sections."
    )
    return "\n\n".join(["## What each rule is worth", method, table(["Dropped", *header], rows)])


if __name__ == "__main__":
    print(run())
