"""Error against labels spent: on every item alike, at random, and where `suggest` points."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import ds_widget as dsw
from benchmarks._common import IMAGES, crowd_sets, error, table

MAX_ITEMS = 1500
BUDGETS = (2, 3, 4, 5, 8, 10)  # labels an item
ROUTED_UP_TO = 5
SEEDS = (0, 1)
ROUND = 25
COLOURS = {"even": "#0072B2", "random": "#999999", "routed": "#D55E00"}


def cut(answers: pd.DataFrame, truth: pd.Series) -> tuple[pd.DataFrame, pd.Series]:
    """Keep a large set's items that have truth, up to the limit."""
    truth = truth[truth.index.isin(answers["item_id"])]
    truth = truth.sample(min(len(truth), MAX_ITEMS), random_state=0)
    return answers[answers["item_id"].isin(truth.index)], truth


def even(stream: pd.DataFrame, budget: int) -> pd.DataFrame:
    """Give every item one answer, then every item a second, and so on."""
    turn = stream.groupby("item_id").cumcount().to_numpy()
    return stream.iloc[np.argsort(turn, kind="stable")[:budget]]


def follow(project: dsw.Project, unseen: dict[int, list[tuple[int, int]]], budget: int) -> None:
    """Reveal `budget` recorded answers where `suggest` points."""
    while budget:
        suggested = project.suggest(len(unseen), include_done=True)["item_id"].tolist()
        for item in [item for item in suggested if unseen[item]][: min(ROUND, budget)]:
            worker, label = unseen[item].pop(0)
            project.record(item, worker=worker, label=label)
            budget -= 1


def done(consensus: pd.DataFrame, truth: pd.Series) -> tuple[float, float]:
    """Return the percentage of items that are done, and of those that are right."""
    labels = consensus.loc[consensus["status"] == "done", "label"]
    right = 100 - error(labels, truth[labels.index]) if len(labels) else np.nan
    return 100 * len(labels) / len(truth), right


def trial(stream: pd.DataFrame, truth: pd.Series) -> dict[tuple[str, int], float]:
    """Return each strategy's error at each budget. The last budget is all that the set holds."""
    items = {int(item): str(item) for item in np.sort(truth.index)}
    project = dsw.Project.in_memory(items=items, classes=sorted(set(stream["label"].tolist())))
    unseen = {
        item: list(zip(rows["worker"].tolist(), rows["label"].tolist(), strict=True))
        for item, rows in stream.groupby("item_id")
    }
    figures, spent = {}, 0
    for per_item in BUDGETS:
        budget = min(per_item * len(items), len(stream))
        if budget == spent:
            break
        for name, answers in (("even", even(stream, budget)), ("random", stream.head(budget))):
            figures[name, per_item] = error(dsw.aggregate(answers)["label"], truth)
        figures["spent", per_item] = budget / len(items)
        if per_item <= ROUTED_UP_TO:
            follow(project, unseen, budget - spent)
            figures["routed", per_item] = error(project.consensus()["label"], truth)
        spent = budget
    figures["done", 0], figures["done", 1] = done(project.consensus(), truth)
    return figures


def plot(results: dict[str, pd.Series]) -> None:
    figure = Figure(figsize=(13, 5.4), layout="constrained")
    panels = figure.subplots(2, -(-len(results) // 2), squeeze=False).ravel()
    for axes, (name, result) in zip(panels, results.items(), strict=False):
        for strategy, colour in COLOURS.items():
            errors = result[strategy]
            axes.plot(result["spent"][errors.index], errors, "o-", color=colour, label=strategy)
        share, right = result["done"]
        axes.set_title(f"{name}\n{share:.0f}% done, {right:.0f}% of them right", fontsize=10)
    panels[0].legend()
    figure.supxlabel("Labels an item")
    figure.supylabel("Error (%)")
    figure.savefig(IMAGES / "routing.png", dpi=90)


def run() -> str:
    results = {}
    for name, whole in crowd_sets().items():
        answers, truth = cut(*whole)
        trials = [trial(answers.sample(frac=1, random_state=seed), truth) for seed in SEEDS]
        results[name] = pd.concat(map(pd.Series, trials), axis=1).mean(axis=1)
    plot(results)
    shown = [("routed", 4), ("routed", 5), ("random", 5), ("even", 5), ("even", 8), ("even", 10)]
    rows = [
        [name, *(result.get(key, "") for key in shown), *result["done"]]
        for name, result in results.items()
    ]
    header = [f"{strategy.capitalize()} {n}" for strategy, n in shown]
    header += ["Done", "Right"]
    short = [name for name, result in results.items() if result["done", 1] < 95]
    losing = [
        name
        for name, result in results.items()
        if result["routed"].iloc[-1] > result["even"][result["routed"].index[-1]] + 1
    ]
    return "\n\n".join(
        [
            "## Routing and stopping",
            "Recorded answers are revealed evenly, at random, or where `suggest` points, "
            f"{ROUND} items a round; the figures are the error in percent, a mean of "
            f"{len(SEEDS)} orders. A set is cut to at most {MAX_ITEMS:,} items with truth. No "
            "strategy can spend more than a set holds, so they meet there, and later cells are "
            "empty. The last two columns are taken at the end of the routed run: the percentage "
            "of items that are `done` at the target 0.95, and of those that are right.",
            table(["Set", *header], rows),
            f"Fewer than 95% of the `done` items are right on: {', '.join(short) or 'none'}. "
            "Routing ends over a point behind an even spread of as many labels on: "
            f"{', '.join(losing) or 'none'}.",
            "![Error against labels spent](images/routing.png)",
        ]
    )


if __name__ == "__main__":
    print(run())
