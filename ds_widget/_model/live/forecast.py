"""What further answers would do: who tells which options apart, and how many an item takes."""

import numpy as np
from scipy.special import softmax

from ds_widget._base.policy import Policy
from ds_widget._model.answers import NONE, Codes, Floats
from ds_widget._model.scoring import Scorer

HORIZON = 50  # further answers on one item
RATERS = 30  # who are drawn to stand for the people
TABLES = 2_000_000  # numbers in their confusion matrices, at most


def confusions(scorer: Scorer, workers: Codes) -> Floats:
    """Return P(given | true) as the model reads it: (workers, decisions, true, given).

    The worker NONE is a newcomer.
    """
    space, prior = scorer.given.space, scorer.parameters.workers
    n, k = space.n_decisions, space.n_options
    rater, given = np.divmod(np.arange(n * k), k)
    each = [
        prior.of_workers(np.array([NONE])).chances(rater, given)
        if worker == NONE
        else scorer.counts.likelihoods(prior, worker * n + rater, given)
        for worker in workers.tolist()
    ]
    by_state = np.reshape(each, (len(workers), n, k, prior.n_difficulties, k))
    chances: Floats = np.einsum("wdght,h->wdtg", by_state, scorer.parameters.prior.difficulty)
    return chances


def sharpness(confusion: Floats) -> Floats:
    """How well a worker tells each pair of options apart, from 0 to 1; last, for NONE, the best."""
    roots = np.sqrt(confusion)
    hellinger = np.sqrt(np.maximum(1 - roots @ roots.swapaxes(1, 2), 0)).ravel()
    return np.append(hellinger, hellinger.max())


def simulate(scorer: Scorer, policy: Policy, start: Floats, least: Codes, most: Codes) -> Codes:
    """Answer items until they are done or have `most` more answers, and count what that took.

    `start` holds their probabilities (items, classes).
    """
    rng, space = np.random.default_rng(0), scorer.given.space
    n, k = space.n_decisions, space.n_options
    people = _future_people(scorer, rng, int(np.clip(TABLES // (n * k * k), 1, RATERS)))
    people, place = np.unique(people, return_inverse=True)
    chances, decision = confusions(scorer, people), np.arange(n)
    probabilities = space.by_option(start).reshape(-1, n, k)
    truth = _draw(rng, probabilities)
    scores = np.log(probabilities + 1e-12)
    count, rows = np.zeros(len(start), np.intp), np.flatnonzero(most > 0)
    for _ in range(HORIZON):
        if not len(rows):
            break
        count[rows] += 1
        who = rng.choice(place, (len(rows), 1))
        given = _draw(rng, chances[who, decision, truth[rows]])
        scores[rows] += np.log(chances[who, decision, :, given])
        now = softmax(scores[rows], axis=2).reshape(-1, k)
        sure = space.sureness(now, policy.tolerance).reshape(-1, n).min(axis=1)
        done = (sure >= policy.target) & (count[rows] >= least[rows])
        rows = rows[~done & (count[rows] < most[rows])]
    return count


def _future_people(scorer: Scorer, rng: np.random.Generator, n: int) -> Codes:
    """Draw who will answer. The busy give more, unless they have answered nearly everything."""
    index = scorer.index
    given = index.by_worker.size[: index.n_workers] * scorer.given.team.people
    if not given.any():
        return np.array([NONE])
    weight = given * (1 - given / index.n_items + 1e-6)
    return rng.choice(len(weight), n, p=weight / weight.sum())


def _draw(rng: np.random.Generator, probabilities: Floats) -> Codes:
    """Draw an option along the last axis."""
    below = probabilities.cumsum(axis=-1) < rng.random((*probabilities.shape[:-1], 1))
    drawn: Codes = below[..., :-1].sum(axis=-1)
    return drawn
