"""An estimate of the labels that a project still needs."""

import numpy as np
from scipy.special import softmax

from ds_widget._base.policy import Policy
from ds_widget._base.records import Status
from ds_widget._model.answers import Codes, Floats
from ds_widget._model.live.estimates import damping
from ds_widget._model.reliability import Reliability
from ds_widget._routing.stopping import statuses

TRIALS = 1000  # items whose future is simulated
HORIZON = 50  # further answers on one item
USUAL_SKILL = 0.7  # the share of items that a worker is taken to know, while nobody has answered


def labels_needed(
    probabilities: Floats, n_labels: Codes, gold: Codes, reliability: Reliability, policy: Policy
) -> float:
    """Return the expected number of answers until every item is done or contested.

    Future answers come from workers like the present ones, who each answer an item once. The team
    is taken to stay as it is, but to grow to `min_labels` if it is smaller.
    """
    confidence = probabilities[np.arange(len(n_labels)), probabilities.argmax(axis=1)]
    waiting = np.flatnonzero(statuses(confidence, n_labels, gold, policy) <= Status.OPEN)
    if not len(waiting):
        return 0.0
    team = int(np.count_nonzero(reliability.n_labels)) or policy.max_labels
    most = min(policy.max_labels, max(team, policy.min_labels))
    # An open item needs one more answer at least, even if a new worker has to give it.
    least = np.maximum(policy.min_labels - n_labels[waiting], 1)
    order = np.argsort(n_labels[waiting] + confidence[waiting], kind="stable")
    trials = order[((np.arange(TRIALS) + 0.5) * len(order) / TRIALS).astype(np.intp)]
    items = waiting[trials]
    workers = _future_workers(reliability, *probabilities.shape)
    spent = _simulate(probabilities[items], n_labels[items], workers, policy, most)
    return float(least.sum() + len(waiting) * np.maximum(spent - least[trials], 0).mean())


def _future_workers(reliability: Reliability, n_items: int, k: int) -> tuple[Floats, Floats]:
    """Return accuracies, and each one's share of the answers to come.

    The busy will give more, unless they have answered nearly everything, as a model often has.
    """
    given = reliability.n_labels
    if not given.any():
        return np.array([USUAL_SKILL + (1 - USUAL_SKILL) / k]), np.ones(1)
    weight = given * (1 - given / n_items + 1e-6)
    return reliability.accuracy, weight / weight.sum()


def _simulate(
    probabilities: Floats,
    n_labels: Codes,
    workers: tuple[Floats, Floats],
    policy: Policy,
    most: int,
) -> Codes:
    """Answer each item until it is done or has `most` answers, and count what that took."""
    rng = np.random.default_rng(0)
    n, k = probabilities.shape
    accuracies, shares = workers
    truth = (probabilities.cumsum(axis=1) < rng.random((n, 1))).sum(axis=1).clip(max=k - 1)
    evidence = np.log(probabilities + 1e-12) * damping(n_labels.astype(float))[:, None]
    count, rows = n_labels.copy(), np.flatnonzero(n_labels < most)
    for _ in range(HORIZON):
        if not len(rows):
            break
        accuracy = rng.choice(accuracies, len(rows), p=shares)
        slip = np.where(rng.random(len(rows)) < accuracy, 0, rng.integers(1, max(k, 2), len(rows)))
        evidence[rows, (truth[rows] + slip) % k] += np.log(
            accuracy / (1 - accuracy) * max(k - 1, 1)
        )
        count[rows] += 1
        sure = softmax(evidence[rows] / damping(count[rows].astype(float))[:, None], axis=1).max(
            axis=1
        )
        done = (sure >= policy.target) & (count[rows] >= policy.min_labels)
        rows = rows[~done & (count[rows] < most)]
    return count - n_labels
