"""The ranking of systems, beside evalica's and crowd-kit's Bradley-Terry. Needs evalica."""

import time
from collections.abc import Callable

import evalica
import numpy as np
import pandas as pd
from crowdkit.aggregation import BradleyTerry
from scipy import special, stats

from benchmarks._common import DATA, table
from ds_widget._kinds.pair.bradley_terry import Comparisons, fit_scores

_OUTCOMES = {"left": 1.0, "right": 0.0, "tie": 0.5}
_WINNERS = {"left": evalica.Winner.X, "right": evalica.Winner.Y, "tie": evalica.Winner.Draw}


def ours(votes: pd.DataFrame) -> pd.Series:
    """Fit as `ranking()` does, with the intervals."""
    pair, items = pd.factorize(votes["item"])
    first = np.empty(len(items), np.intp)
    first[pair] = np.arange(len(pair))
    sides, systems = pd.factorize(pd.concat([votes["left"], votes["right"]]))
    left, right = sides.reshape(2, -1)[:, first]
    worker, workers = pd.factorize(votes["worker"])
    label, labels = pd.factorize(votes["label"])
    outcome = np.array([_OUTCOMES[name] for name in labels])[label]
    unsettled, people = np.full(len(items), np.nan), np.zeros(len(workers), bool)
    given = Comparisons(left, right, None, unsettled, pair, worker, outcome, people, len(systems))
    return pd.Series(fit_scores(given).score, systems)


def by_evalica(votes: pd.DataFrame) -> pd.Series:
    lists = (votes[name].tolist() for name in ("left", "right", "winner"))  # quicker than Series
    return np.log(evalica.bradley_terry(*lists).scores)


def by_crowdkit(votes: pd.DataFrame) -> pd.Series:
    votes = votes[votes["label"] != "tie"]
    won = votes.assign(label=votes["left"].where(votes["label"] == "left", votes["right"]))
    return np.log(BradleyTerry(n_iter=100).fit_predict(won))


def simulated(n: int, n_guessers: int, seed: int) -> tuple[pd.DataFrame, pd.Series]:
    """Return one vote on each of `n` pairs of 20 systems, by 10 workers, and the true scores."""
    draw = np.random.default_rng(seed)
    truth = pd.Series(draw.normal(0, 0.7, 20), [f"system {at}" for at in range(20)])
    left, worker = draw.integers(20, size=n), draw.integers(10, size=n)
    right = (left + draw.integers(1, 20, size=n)) % 20
    gap = (truth.to_numpy()[left] - truth.to_numpy()[right]) * (worker >= n_guessers)
    label = np.where(draw.random(n) < special.expit(gap), "left", "right")
    sides = {"left": truth.index[left], "right": truth.index[right]}
    return _with_winner(
        pd.DataFrame({"item": range(n), "worker": worker, **sides, "label": label})
    ), truth


def _with_winner(votes: pd.DataFrame) -> pd.DataFrame:
    return votes.assign(winner=votes["label"].astype(object).map(_WINNERS))


def _tau(one: pd.Series, other: pd.Series) -> float:
    return float(stats.kendalltau(one[other.index], other)[0])


def _cpu_seconds(method: Callable[[pd.DataFrame], object], votes: pd.DataFrame) -> float:
    start = time.process_time()
    method(votes)
    return time.process_time() - start


def run() -> str:
    methods, rows = (ours, by_evalica, by_crowdkit), []
    for n_guessers in (0, 5):
        crowds = [simulated(4000, n_guessers, seed) for seed in range(20)]
        taus = [
            np.mean([_tau(method(votes), truth) for votes, truth in crowds]) for method in methods
        ]
        rows.append(
            [f"Order against the truth, {n_guessers} of 10 guess", *(f"{t:.3f}" for t in taus)]
        )
    for folder in sorted((DATA / "pairs").glob("*")):
        items = pd.read_csv(folder / "items.csv", index_col="item")
        votes = pd.read_csv(folder / "label.csv").query("not worker.str.startswith('m_')")
        sides = {
            side: items[f"{side}_system"][votes["item"]].to_numpy() for side in ("left", "right")
        }
        found = [method(_with_winner(votes.assign(**sides))) for method in methods]
        rows.append(
            [
                f"Order against evalica's, {folder.name}",
                *(f"{_tau(f, found[1]):.3f}" for f in found),
            ]
        )
    million = simulated(1_000_000, 0, 0)[0]
    times = (_cpu_seconds(method, million) for method in methods)
    rows.append(["CPU seconds for a million comparisons", *(f"{spent:.2f}" for spent in times)])
    return table(["", "ds_widget", "evalica", "crowd-kit"], rows)


if __name__ == "__main__":
    print(run())
