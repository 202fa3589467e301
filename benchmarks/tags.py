"""The consensus of tags beside a majority on each tag, on real crowds and simulated teams."""

import numpy as np
import pandas as pd

import ds_widget as dsw
from benchmarks._common import DATA, table
from tests.kinds.tags.taggers import CAREFUL, EAGER, FORGETFUL, Job, f1, real_crowd

SEEDS = 3
TEAMS = {
    "2 careful": [CAREFUL] * 2,
    "3 careful": [CAREFUL] * 3,
    "3 forgetful": [FORGETFUL] * 3,
    "3 eager": [EAGER] * 3,
    "2 careful, 2 forgetful, 1 eager": [CAREFUL, CAREFUL, FORGETFUL, FORGETFUL, EAGER],
}


def scores(answers: pd.DataFrame, truth: pd.Series, tags: dsw.Tags) -> list[float]:
    """Return both F1 scores, the share that is done, and how right that is by item and by tag."""
    ours = dsw.aggregate(answers, classes=tags).loc[truth.index]
    majority = dsw.aggregate(answers, classes=tags, method="majority")
    done = ours["status"] == "done"
    pairs = zip(ours["label"][done], truth[done], strict=True)
    wrong = np.array([len(set(label) ^ set(true)) for label, true in pairs])
    shares = [f1(majority["label"], truth), f1(ours["label"], truth), done.mean()]
    return [100 * x for x in (*shares, (wrong == 0).mean(), 1 - wrong.mean() / len(tags.names))]


def run() -> str:
    rows: list[list[object]] = []
    for folder in sorted((DATA / "tags").iterdir()):
        answers, truth, tags = real_crowd(folder)
        rows.append([folder.name, len(tags.names), *scores(answers, truth, tags)])
    for name, habits in TEAMS.items():
        for n_tags in (3, 8, 40):
            team = dict(enumerate(habits))
            jobs = [Job(team, n_items=1000, n_tags=n_tags, seed=seed) for seed in range(SEEDS)]
            figures = np.mean([scores(job.frame(), job.truth, job.tags) for job in jobs], axis=0)
            rows.append([f"Simulated: {name}", n_tags, *figures.tolist()])
    header = ["Workers", "Tags", "F1: majority", "F1: ds_widget", "Done"]
    header += ["Done, with every tag right", "Right tags of done items"]
    method = (
        "`aggregate` with its defaults, beside a majority on each tag, which leaves a tie off. All "
        "figures are in percent, and F1 is over all tags together. A simulated team answers all of "
        f"1,000 items, with {SEEDS} seeds, and the nth tag is on 40% / n^1.3 of the items. Careful "
        "people find 90% of the tags, forgetful ones 50% and eager ones 92%. For every 100 tags "
        "that are present, they add about 6, 3 and 50 wrong ones. The constants were chosen with "
        "both real sets and such teams in view, so expect somewhat worse figures on other data."
    )
    return "\n\n".join(["## Tags", method, table(header, rows)])


if __name__ == "__main__":
    print(run())
