"""Table 1 and Figures 1 and 2 of "Online Crowdsourcing", rebuilt. The notebook uses these too."""

from functools import cache

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import ds_widget as dsw
from benchmarks._common import DATA, IMAGES, error, table

N_EPOCHS = 10
METHODS = ["Online1", "Online2", "Dawid-Skene", "Opt-D&S", "Majority vote", "KOS"]
PUBLISHED = {
    "rte": [7.00, 6.88, 7.25, 7.12, 10.31, 39.75],
    "dog": [15.86, 15.99, 15.86, 16.89, 17.91, 31.72],
    "web": [14.21, 14.59, 16.02, 15.86, 26.93, 42.93],
}
BEST = {"Online1": dsw.Online1(), "Online2": dsw.Online2()}
PUBLISHED_BEST = {"Online1": 14.21, "Online2": 14.32}  # on WEB, from the text beside Figure 1
SWEEPS = {
    "Online1": [dsw.Online1(a, 1.5) for a in (0.5, 1, 2, 4)],
    "Online2": [dsw.Online2(a, 0.4) for a in (0.75, 0.85, 0.95, 0.99)],
}


@cache
def dataset(name: str) -> dsw.datasets.Dataset:
    return dsw.datasets.load(name, folder=DATA if DATA.is_dir() else None)


@cache
def _curve(name: str, schedule: dsw.Online1 | dsw.Online2, seed: int) -> list[float]:
    real = dataset(name)
    model = dsw.OnlineDawidSkene(schedule=schedule, n_epochs=N_EPOCHS, seed=seed)
    return [error(labels, real.truth) for labels in model.staged_fit_predict(real.annotations)]


def online_errors(name: str, schedule: dsw.Online1 | dsw.Online2, n_seeds: int) -> np.ndarray:
    """Return the error (seeds, epochs), from epoch 0."""
    return np.array([_curve(name, schedule, seed) for seed in range(n_seeds)])


def batch_error(name: str, model: dsw.DawidSkene | dsw.KOS) -> float:
    return error(model.fit_predict(dataset(name).annotations), dataset(name).truth)


def vote_error(name: str) -> float:
    """Return the expected error of a majority vote that breaks its ties at random."""
    real = dataset(name)
    shares = dsw.MajorityVote().fit_predict_proba(real.annotations).loc[real.truth.index]
    leads = shares.eq(shares.max(axis=1), axis=0).to_numpy()
    right = leads[np.arange(len(leads)), shares.columns.get_indexer(real.truth)]
    return float(100 - 100 * np.mean(right / leads.sum(axis=1)))


def table_1(n_seeds: int) -> pd.DataFrame:
    """Return each set's and method's error over the seeds, beside the published one."""
    rows = {}
    for name, published in PUBLISHED.items():
        errors = [
            *(online_errors(name, schedule, n_seeds)[:, -1] for schedule in BEST.values()),
            [batch_error(name, dsw.DawidSkene(n_iter=N_EPOCHS, tol=0))],
            [batch_error(name, dsw.SpectralDawidSkene(seed=seed)) for seed in range(n_seeds)],
            [vote_error(name)],
            [batch_error(name, dsw.KOS())],
        ]
        for method, ours, theirs in zip(METHODS, errors, published, strict=True):
            mean = np.mean(ours)
            rows[name.upper(), method] = theirs, mean, np.std(ours), min(ours), mean - theirs
    index = pd.MultiIndex.from_tuples(rows, names=["set", "method"])
    return pd.DataFrame(rows.values(), index, ["published", "mean", "sd", "best", "gap"])


def figure_1(n_seeds: int) -> Figure:
    """Draw the error on WEB by epoch, for several rates at which the steps shrink."""
    figure = Figure(figsize=(10, 3.6), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    for axes, (family, schedules) in zip(panels, SWEEPS.items(), strict=True):
        for schedule in schedules:
            _draw(axes, online_errors("web", schedule, n_seeds), f"a = {schedule.a}")
        axes.axhline(PUBLISHED_BEST[family], color="black", ls=":", label="published best")
        axes.set(title=f"{family} on WEB, b = {schedules[0].b}", xlabel="epoch")
        axes.legend(ncols=2)
    panels[0].set_ylabel("error (%)")
    return figure


def figure_2(n_seeds: int) -> Figure:
    """Draw the online schemes against batch EM by epoch, from the same start."""
    figure = Figure(figsize=(10, 3.4), layout="constrained")
    panels = figure.subplots(1, 3)
    for axes, (name, published) in zip(panels, PUBLISHED.items(), strict=True):
        curves = [online_errors(name, schedule, n_seeds) for schedule in BEST.values()]
        # The start is one M step from the vote, so epoch 0 is already the first round's result.
        rounds = [dsw.DawidSkene(n_iter=epoch + 1, tol=0) for epoch in range(N_EPOCHS + 1)]
        curves.append(np.array([[batch_error(name, model) for model in rounds]]))
        for method, curve, value in zip(METHODS, curves, published, strict=False):
            axes.plot(N_EPOCHS, value, "x", color=_draw(axes, curve, method), markersize=8)
        axes.set(title=name.upper(), xlabel="epoch")
    panels[0].set_ylabel("error (%)")
    panels[-1].plot([], [], "kx", label="published")
    panels[-1].legend()
    return figure


def _draw(axes: Axes, errors: np.ndarray, label: str) -> object:
    """Draw the mean over seeds in a band of one standard deviation, and return its colour."""
    mean, spread = errors.mean(axis=0), errors.std(axis=0)
    color = axes.plot(mean, label=label)[0].get_color()
    axes.fill_between(range(len(mean)), mean - spread, mean + spread, color=color, alpha=0.15, lw=0)
    return color


def differences(results: pd.DataFrame, n_seeds: int) -> str:
    """Say where the results part from the paper's."""
    far = [
        f"{method} on {name} ({gap:+.2f})"
        for (name, method), gap in results["gap"].items()
        if abs(gap) > 0.3
    ]
    means = results["mean"].unstack()
    lead = means["Dawid-Skene"] - means[list(BEST)].mean(axis=1)
    winners = [
        min(schedules, key=lambda schedule: online_errors("web", schedule, n_seeds)[:, -1].mean())
        for schedules in SWEEPS.values()
    ]
    return "\n".join(
        [
            f"- More than 0.3 points from the paper: {', '.join(far) or 'nothing'}.",
            "- The online schemes' lead over batch Dawid-Skene, in points: "
            + ", ".join(f"{name} {value:+.2f}" for name, value in lead.items())
            + ".",
            f"- In Figure 1 our best `a` is {winners[0].a} for Online1 and {winners[1].a} for "
            "Online2. The paper's are 2 and 0.99.",
            "- Our Opt-D&S averages ten random groupings of the workers, which steadies it.",
            "- The paper gives one number a cell, with no spread, and names no starting point. "
            "Its DOG has 52 workers and 7,354 labels; the public file has 109 and 8,070.",
        ]
    )


def run() -> str:
    results = table_1(n_seeds=10)
    IMAGES.mkdir(parents=True, exist_ok=True)
    figure_1(n_seeds=5).savefig(IMAGES / "paper-figure-1.png", dpi=90)
    figure_2(n_seeds=10).savefig(IMAGES / "paper-figure-2.png", dpi=90)
    rows = [
        [
            *key,
            row["published"],
            f"{row['mean']:.2f} ± {row['sd']:.2f}",
            row["best"],
            f"{row['gap']:+z.2f}",
        ]
        for key, row in results.iterrows()
    ]
    parts = [
        "## The paper's results",
        'Table 1 of "Online Crowdsourcing" (Zhu, Xu and Yan): error in percent after ten epochs or '
        "rounds, as the mean and standard deviation over ten seeds. The majority vote shares its "
        "ties. Command: `python -m benchmarks.paper`.",
        table(["Set", "Method", "Published", "Ours", "Best seed", "Mean - published"], rows),
        "Where we differ:",
        differences(results, n_seeds=5),
        "Figure 1, the step size (five seeds; a band is one standard deviation):",
        "![Error on WEB by epoch for four step sizes of each schedule](images/paper-figure-1.png)",
        "Figure 2, online against batch from the same start:",
        "![Error by epoch on RTE, DOG and WEB](images/paper-figure-2.png)",
    ]
    return "\n\n".join(parts)


if __name__ == "__main__":
    print(run())
