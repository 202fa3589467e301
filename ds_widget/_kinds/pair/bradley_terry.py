"""Scores for systems from the answers on pairs of their outputs.

Each pair is one observation: the weighted mean of its answers. People and models are fitted
apart. The models' scores then serve as the prior of the people's, so they matter less and less.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse, special
from scipy.sparse.csgraph import connected_components

from ds_widget._model.answers import Codes, Floats, Mask

_SPREAD = 1.5  # of systems' scores, before any answer
_ALIKE = 0.5  # the correlation of two answers on one pair, so that no pair counts more than twice
_TRUST = 0.1  # the variance of a worker's slope, as a share of the crowd's squared
_SCALE, _SCALE_SPREAD = 0.8, 0.5  # of people's scores, as a multiple of the models'
_STRAYS = np.array([0.15, 0.25, 0.4, 0.6, 0.9, 1.4])  # how far a system may lie from that line
_USUAL_STRAY = 0.4
_FEWEST_PROMPTS = 4


class Comparisons(NamedTuple):
    """Pairs, and the answers on them."""

    left: Codes  # (pairs,): systems
    right: Codes
    prompt: Codes | None
    settled: Floats  # (pairs,): the gold's outcome, or NaN
    pair: Codes  # (answers,)
    worker: Codes
    outcome: Floats  # 1 if the left wins, 0 if the right does, and a half for a tie
    is_model: Mask  # (workers,)
    n_systems: int


class Scores(NamedTuple):
    """All by system. Only systems of one group have been compared, directly or through others."""

    score: Floats  # log-odds, with mean 0 in each group
    margin: Floats  # half of the 95% interval
    gap_margin: Floats  # (systems, systems): the same for the difference of two scores
    group: Codes
    n_pairs: Codes
    n_by_people: Codes


class _Outcomes(NamedTuple):
    mean: Floats  # (pairs,)
    weight: Floats


class _Prior(NamedTuple):
    mean: Floats
    precision: Floats


def fit_scores(given: Comparisons) -> Scores:
    """Return every system's score and its interval."""
    k, by_model = given.n_systems, given.is_model[given.worker]
    vague = _Prior(np.zeros(k), np.eye(k) / _SPREAD**2)
    people = _outcomes(given, ~by_model, vague, given.settled)
    models = _outcomes(given, by_model, vague, None)
    by_people, by_models = _per_system(given, people.weight), _per_system(given, models.weight)
    seen, prior = (people if by_people.any() else models), vague
    if by_people.any() and by_models.any():
        prior = _prior_from(_fit(given, models, vague)[0], by_models > 0, given, people)
    answered = people.weight + models.weight > 0
    links = _table(given, answered.astype(float)) > 0
    group = connected_components(sparse.csr_array(links), directed=False)[1]
    same = group[:, None] == group
    centring = np.eye(k) - same / same.sum(axis=1)
    score, curvature = _fit(given, seen, prior)
    margins = _margins(given, seen, prior, score, centring @ np.linalg.inv(curvature))
    return Scores(centring @ score, *margins, group, _per_system(given, answered), by_people)


def _outcomes(given: Comparisons, rows: Mask, prior: _Prior, settled: Floats | None) -> _Outcomes:
    """Pool some answers by pair. Those of workers who go against the rest count for less."""
    kept = slice(None) if rows.all() else rows
    pair, worker, outcome = given.pair[kept], given.worker[kept], given.outcome[kept]
    n_pairs, lean = len(given.left), outcome - 0.5

    def pooled(weights: Floats) -> tuple[_Outcomes, Floats, Floats]:
        total = np.bincount(pair, weights, n_pairs).astype(float)
        sums = np.bincount(pair, weights * lean, n_pairs).astype(float)
        mean = 0.5 + sums / np.maximum(total, 1e-12)
        weight = total / (1 + _ALIKE * np.maximum(total - 1, 0))
        if settled is not None and (known := ~np.isnan(settled)).any():
            mean[known], weight[known] = settled[known], 1 / _ALIKE
        return _Outcomes(mean, weight), total, sums

    weights = np.ones(len(pair))
    found, total, sums = pooled(weights)
    for _ in range(2 if len(pair) and worker.min() < worker.max() else 0):
        score = _fit(given, found, prior)[0]
        forecast = special.expit(score[:, None] - score)[given.left, given.right] - 0.5
        # What the scores and the pair's other answers lead one to expect of an answer.
        expected = ((forecast + sums)[pair] - weights * lean) / (1 + total[pair] - weights)
        if settled is not None and (known := ~np.isnan(settled)).any():
            expected = np.where(known[pair], settled[pair] - 0.5, expected)
        weights = _worker_weights(worker, lean, expected)[worker]
        found, total, sums = pooled(weights)
    return found


def _worker_weights(worker: Codes, lean: Floats, expected: Floats) -> Floats:
    """Return each worker's slope on what was expected, as a share of the crowd's, up to 1."""
    along, squares = np.bincount(worker, lean * expected), np.bincount(worker, expected**2)
    crowd = along.sum() / max(squares.sum(), 1e-12)
    if crowd <= 0.05:  # nothing is agreed, so nothing tells the workers apart
        return np.ones(len(along))
    pull = float(lean @ lean) / len(lean) / (_TRUST * crowd**2)
    share: Floats = ((along + pull * crowd) / (squares + pull) / crowd).clip(0.1, 1) ** 2
    return share


def _fit(given: Comparisons, seen: _Outcomes, prior: _Prior) -> tuple[Floats, Floats]:
    """Return the likeliest scores, and the curvature there."""
    return _newton(_wins(given, seen), prior)[:2]


def _wins(given: Comparisons, seen: _Outcomes) -> Floats:
    won = seen.weight * seen.mean
    return _table(given, won) + _table(given, seen.weight - won).T


def _newton(wins: Floats, prior: _Prior) -> tuple[Floats, Floats, float]:
    """Also return the log of the posterior at its peak, but for the prior's constant."""
    games, score = wins + wins.T, prior.mean.copy()

    def height(at: Floats) -> float:
        off = at - prior.mean
        fit = (wins * special.log_expit(at[:, None] - at)).sum()
        return float(fit - off @ prior.precision @ off / 2)

    peak = height(score)
    for _ in range(100):
        chance = special.expit(score[:, None] - score)
        curvature = _laplacian(games * chance * (1 - chance)) + prior.precision
        slope = (wins - games * chance).sum(axis=1) - prior.precision @ (score - prior.mean)
        step = np.linalg.solve(curvature, slope)
        while (higher := height(score + step)) < peak and np.abs(step).max() > 1e-7:
            step /= 2
        score, peak = score + step, higher
        if np.abs(step).max(initial=0) <= 1e-7:
            break
    return score, curvature, peak


def _prior_from(by_models: Floats, judged: Mask, given: Comparisons, people: _Outcomes) -> _Prior:
    """Return the prior that the models' scores give, as tight as the people's answers allow."""
    wins, shared = _wins(given, people), _SCALE_SPREAD**2 * np.outer(by_models, by_models)

    def prior(stray: float) -> _Prior:
        own = np.diag(np.where(judged, stray, _SPREAD) ** 2)
        return _Prior(_SCALE * by_models, np.linalg.inv(own + shared))

    def evidence(each: _Prior) -> float:
        _, curvature, peak = _newton(wins, each)
        return (
            peak + float(np.linalg.slogdet(each.precision)[1] - np.linalg.slogdet(curvature)[1]) / 2
        )

    odds = np.array([evidence(prior(stray)) for stray in _STRAYS])
    odds -= np.log(_STRAYS / _USUAL_STRAY) ** 2
    return prior(float(np.sqrt(special.softmax(odds) @ _STRAYS**2)))


def _margins(
    given: Comparisons, seen: _Outcomes, prior: _Prior, score: Floats, bread: Floats
) -> tuple[Floats, Floats]:
    """Return sandwich intervals: the wider of those by pair and by prompt."""
    k, n_pairs = len(score), int(np.count_nonzero(seen.weight))
    chance = special.expit(score[:, None] - score)[given.left, given.right]
    residual = seen.weight * (seen.mean - chance)
    # Few pairs leave residuals that are too small, so the model's own variance stands in.
    doubt = 3 * k / (n_pairs + 3 * k)
    squares = (1 - doubt) * residual**2 + doubt * seen.weight**2 * chance * (1 - chance)
    spread = _table(given, squares)
    meats = [(_laplacian(spread + spread.T), float(special.ndtri(0.975)))]
    if given.prompt is not None:
        n_prompts = int(np.count_nonzero(np.bincount(given.prompt, seen.weight)))
        if n_prompts >= _FEWEST_PROMPTS:
            cells = np.tile(given.prompt, 2), np.concatenate([given.left, given.right])
            shape = int(given.prompt.max()) + 1, k
            pulls = sparse.csr_array((np.concatenate([residual, -residual]), cells), shape=shape)
            meat = (pulls.T @ pulls).toarray() * n_prompts / (n_prompts - 1)
            meats.append((meat, float(special.stdtrit(n_prompts - 1, 0.975))))
    margin, gap_margin = np.zeros(k), np.zeros((k, k))
    for meat, quantile in meats:
        covariance = quantile**2 * bread @ (meat + prior.precision) @ bread.T
        own = covariance.diagonal()
        margin = np.maximum(margin, np.sqrt(own.clip(0)))
        gap_margin = np.maximum(gap_margin, np.sqrt((own[:, None] + own - 2 * covariance).clip(0)))
    return margin, gap_margin


def _table(given: Comparisons, values: Floats) -> Floats:
    """Sum the pairs' values by their left and right system."""
    k = given.n_systems
    return np.bincount(given.left * k + given.right, values, k * k).reshape(k, k).astype(float)


def _per_system(given: Comparisons, weight: Floats | Mask) -> Codes:
    counts = _table(given, (weight > 0).astype(float))
    return (counts.sum(axis=0) + counts.sum(axis=1)).astype(np.intp)


def _laplacian(links: Floats) -> Floats:
    return np.diag(links.sum(axis=1)) - links
