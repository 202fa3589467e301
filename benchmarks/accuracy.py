"""The full fit's error and calibration beside its peers, and what it costs on large inputs."""

import tracemalloc
import warnings

import numpy as np
import pandas as pd

import ds_widget as dsw
from benchmarks._common import crowd_sets, error, seconds, simulated, table

METHODS = ("Majority", "crowd-kit", "ds_widget")


def calibration_error(result: pd.DataFrame, truth: pd.Series) -> float:
    """Return the expected calibration error in points, over ten equal bins."""
    result = result.loc[truth.index]
    stated = result["probability"].to_numpy(float)
    gap = stated - (result["label"] == truth).to_numpy(float)
    bins = np.minimum((10 * stated).astype(int), 9)
    return 100 * float(np.abs(np.bincount(bins, gap)).sum()) / len(gap)


def scores(answers: pd.DataFrame, truth: pd.Series) -> list[float]:
    """Return each method's error, then each one's calibration error."""
    from crowdkit.aggregation import DawidSkene, MajorityVote

    results = []
    with warnings.catch_warnings(action="ignore"):
        for peer in (MajorityVote(), DawidSkene()):
            shares = peer.fit_predict_proba(answers.rename(columns={"item_id": "task"}))
            best = {"label": shares.idxmax(axis=1), "probability": shares.max(axis=1)}
            results.append(pd.DataFrame(best))
    results.append(dsw.aggregate(answers))
    errors = [error(result["label"], truth) for result in results]
    return errors + [calibration_error(result, truth) for result in results]


def copying_pair(seed: int, n_items: int = 3000) -> tuple[pd.DataFrame, pd.Series]:
    """Simulate two 75% models, one mostly repeating the other, beside one or two 90% people."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(6, size=n_items)

    def answers(worker: object, accuracy: float) -> pd.DataFrame:
        slip = (rng.random(n_items) > accuracy) * rng.integers(1, 6, size=n_items)
        label = (truth + slip) % 6
        return pd.DataFrame({"item_id": range(n_items), "worker": worker, "label": label})

    model, copy = answers(4, 0.75), answers(5, 0.75)
    copy["label"] = copy["label"].mask(rng.random(n_items) < 0.9, model["label"])
    person = rng.integers(4, size=n_items)
    second = answers((person + 1) % 4, 0.9)[rng.random(n_items) < 0.2]
    frame = pd.concat([model, copy, answers(person, 0.9), second], ignore_index=True)
    return frame, pd.Series(truth)


def cut_to_three(answers: pd.DataFrame, truth: pd.Series) -> tuple[pd.DataFrame, pd.Series]:
    """Keep three of each item's answers, drawn at random."""
    return answers.sample(frac=1, random_state=0).groupby("item_id").head(3), truth


def without_the_best(answers: pd.DataFrame, truth: pd.Series) -> tuple[pd.DataFrame, pd.Series]:
    """Make a harder crowd: leave out the most accurate workers, who gave 40% of the answers."""
    known = answers[answers["item_id"].isin(truth.index)]
    right = (known["label"] == known["item_id"].map(truth)).groupby(known["worker"])
    ranked = ((right.sum() + 3) / (right.size() + 5)).sort_values(ascending=False).index
    best = ranked[right.size()[ranked].cumsum() <= 0.4 * len(known)]
    rest = answers[~answers["worker"].isin(best)]
    return rest, truth[truth.index.isin(rest["item_id"])]


def peak_megabytes(answers: pd.DataFrame) -> float:
    """Return the most memory that `aggregate` holds at once, beyond its input."""
    tracemalloc.start()
    try:
        dsw.aggregate(answers)
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def run() -> str:
    sets = crowd_sets()
    whole = {name: scores(*data) for name, data in sets.items()}
    thinned = [scores(*cut_to_three(*data)) for data in sets.values()]
    weakened = [scores(*without_the_best(*data)) for data in sets.values()]
    copied = [scores(*copying_pair(seed)) for seed in range(3)]
    rows = [[name, *figures] for name, figures in whole.items()]
    for name, group in (
        ("**Mean**", list(whole.values())),
        ("Mean, cut to 3 answers an item", thinned),
        ("Mean, without the best workers, who gave 40% of the answers", weakened),
        ("Simulated copying pair, mean of 3 seeds", copied),
    ):
        rows.append([name, *np.mean(group, axis=0).tolist()])
    header = ["Set", *(f"Error: {m}" for m in METHODS), *(f"Calibration: {m}" for m in METHODS)]

    small, large = simulated(5000, n_workers=6), simulated(1_000_000)
    quick, slow = seconds(lambda: dsw.aggregate(small), 3), seconds(lambda: dsw.aggregate(large))
    peak = peak_megabytes(simulated(100_000, n_classes=200))
    costs = [
        ["5,000 answers, 6 workers, 5 classes", f"{quick:.2f} s"],
        ["1,000,000 answers, 1,000 workers, 5 classes", f"{slow:.1f} s"],
        ["100,000 answers, 1,000 workers, 200 classes", f"{peak:.0f} MB at the peak"],
    ]
    method = (
        "`aggregate` with its defaults and no gold, beside crowd-kit's `MajorityVote()` and "
        "`DawidSkene()`. Error is in percent; calibration is the expected calibration error in "
        "points, over ten equal bins. The design and constants of the fit were chosen with these "
        "ten sets in view, so expect somewhat worse figures on other data."
    )
    tables = table(header, rows), table(["Simulated input", "Cost"], costs)
    return "\n\n".join(["## Accuracy and calibration of the full fit", method, *tables])


if __name__ == "__main__":
    print(run())
