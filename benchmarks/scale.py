"""The consensus of a scale beside the mean, the median and unordered classes."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

import ds_widget as dsw
from benchmarks._common import DATA, crowd_sets, table
from tests.kinds.scale.raters import FAIR, GUESSER, HARSH, LENIENT, Job, Rater

SEEDS = 3
HABITS = [FAIR, FAIR, HARSH, LENIENT]
# The raters, how many of them rate an item, and the steps.
TEAMS = {
    "3 alike": ([Rater(noise=0.6)] * 3, 3, 5),
    "5 alike and noisy": ([Rater(noise=1.3)] * 5, 3, 5),
    "200 alike and noisy": ([Rater(noise=1.4)] * 200, 3, 5),
    "2 fair, 1 harsh, 1 lenient": (HABITS, 2, 5),
    "the same, 1 answer an item": (HABITS, 1, 5),
    "the same and a guesser, 7 steps": ([*HABITS, GUESSER], 3, 7),
    "4 with wider habits, 11 steps": ([Rater(lean, 1.0) for lean in (-1.5, 0, 0, 1.5)], 3, 11),
}


def scores(answers: pd.DataFrame, truth: pd.Series, scale: dsw.Scale) -> list[float]:
    """Return four labels' distances, and then how far ours holds what it states."""
    by_item = answers.groupby("item_id")["label"]
    ours = dsw.aggregate(answers, classes=scale).loc[truth.index]
    rivals = by_item.mean().round(), by_item.median().round(), dsw.aggregate(answers)["label"]
    distances = [(labels - truth).abs().mean() for labels in (*rivals, ours["label"])]
    shares = ours["label"] == truth, ours["probability"], truth.between(ours["low"], ours["high"])
    return [float(x) for x in (*distances, *(100 * share.mean() for share in shares))]


def real_sets() -> Iterator[tuple[str, pd.DataFrame, pd.Series]]:
    """Yield each set's name, answers and truth, on the steps 0 to 4."""
    yield "web", *crowd_sets()["web"]
    answers, truth = crowd_sets("teams")["lend-an-ear"]
    yield "lend-an-ear, people only", answers[~answers["worker"].str.startswith("m_")], truth
    stars = pd.read_csv(DATA / "cebab" / "cebab_dev_stars_long.csv").sample(frac=1, random_state=0)
    stars = stars.assign(item_id=stars.pop("task"), label=stars["label"] - 1)
    heard = stars.groupby("item_id").cumcount() < 2
    others = stars[~heard].groupby("item_id")["label"].median()
    yield "CEBaB, 2 raters against the other 3", stars[heard], others


def run() -> str:
    rows: list[list[object]] = [
        [name, *scores(answers, truth, dsw.Scale(range(5)))] for name, answers, truth in real_sets()
    ]
    for name, (raters, per_item, n_steps) in TEAMS.items():
        team = dict(enumerate(raters))
        jobs = [
            Job(team, n_steps=n_steps, n_items=600, per_item=per_item, seed=seed)
            for seed in range(SEEDS)
        ]
        figures = np.mean([scores(job.answers, job.truth, job.scale) for job in jobs], axis=0)
        rows.append([f"Simulated: {name}", *figures.tolist()])
    header = ["Raters", "Mean", "Median", "Unordered", "`Scale`", "Exact", "Stated", "In range"]
    method = (
        "The first four columns are mean steps from the truth: of the rounded mean, the rounded "
        "median, `aggregate` without `classes`, and `aggregate` with a `Scale`. The rest are "
        "percentages for the scale: labels that are exact, their mean `probability`, and truths "
        "from `low` to `high`. CEBaB has no truth, so the median of three held-out raters stands "
        f"in, and has errors of its own. Simulated teams rate 600 items, with {SEEDS} seeds; harsh "
        "and lenient raters lean by 0.9 steps. Their noise is normal, as the model's usually is, "
        "and the constants were chosen with all these sets in view, so expect less on other data."
    )
    return "\n\n".join(["## Ratings", method, table(header, rows)])


if __name__ == "__main__":
    print(run())
