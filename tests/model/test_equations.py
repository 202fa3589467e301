"""The fast code against the paper's equations, written out as they stand."""

import itertools
import math

import numpy as np
import pytest

import ds_widget as dsw
from ds_widget._aggregate.tables.coding import encode
from ds_widget._model.published.dawid_skene import AnswerMatrix, vote_shares
from ds_widget._model.published.online import OnlineScheme, margin
from tests.aggregate.crowds import crowd


def ragged(n_items=30, n_workers=5):
    """Return answers, and the same as the paper's z[j][i], with None for no answer."""
    annotations = crowd(n_items, n_workers, per_item=4)[0].sample(frac=0.85, random_state=0)
    answers = encode(annotations).answers
    z = [[None] * answers.n_workers for _ in range(answers.n_items)]
    for j, i, g in zip(answers.item, answers.worker, answers.label, strict=True):
        z[j][i] = g
    return answers, z


def normalised(s):
    return s / s.sum(axis=2, keepdims=True)


def likelihood(c, z_j, y):
    return math.exp(sum(math.log(c[i, y, g]) for i, g in enumerate(z_j) if g is not None))


def equation_5(c, z_j):
    joint = [likelihood(c, z_j, y) for y in range(c.shape[1])]
    return [value / sum(joint) for value in joint]


def equation_7(s, z_j, eta):
    p, new = equation_5(normalised(s), z_j), np.empty_like(s)
    for i, y, g in np.ndindex(s.shape):
        new[i, y, g] = s[i, y, g] + eta * (p[y] * (z_j[i] == g) - s[i, y, g])
    return new


def equation_11(p, z):
    s = np.zeros((len(z[0]), len(p[0]), len(p[0])))
    for i, y, g in np.ndindex(s.shape):
        s[i, y, g] = sum(p[j][y] * (z[j][i] == g) for j in range(len(z))) / len(z)
    return s


@pytest.mark.parametrize(
    ("schedule", "resets"),
    [(dsw.Online1(), False), (dsw.Online2(), False), (dsw.Online1(a=0.001, b=2), True)],
)
def test_each_step_is_equation_10(schedule, resets):
    answers, z = ragged()
    scheme = OnlineScheme.from_majority(schedule, answers)
    s, t = scheme.statistics(), 1
    np.testing.assert_allclose(s, normalised(equation_11(vote_shares(answers), z)), atol=2e-6)
    for j, item in enumerate(np.random.default_rng(0).integers(len(z), size=400), start=1):
        own = answers.take(answers.item == item)
        posterior = scheme.step(own.worker, own.label)
        np.testing.assert_allclose(posterior, equation_5(normalised(s), z[item]), rtol=1e-7)
        s = equation_7(s, z[item], schedule(j))
        if s.min() < margin(t) or s.max() > 1 - margin(t):
            s, t = s.clip(margin(0), 1 - margin(0)), t + 1
        np.testing.assert_allclose(scheme.statistics(), s, rtol=1e-7)
        assert scheme.n_resets == t - 1
    assert (t > 2) == resets


def test_a_run_is_its_steps():
    answers, z = ragged()
    scheme = OnlineScheme.from_majority(dsw.Online1(), answers)
    s, items = scheme.statistics(), np.array([3, 3, 0, 29, 7])
    scheme.run(answers, items)
    for j, item in enumerate(items, start=1):
        s = equation_7(s, z[item], 1 / (2 * j + 1.5))
    np.testing.assert_allclose(scheme.confusion(), normalised(s))


def test_the_log_likelihood_is_the_sum_over_every_labelling():
    answers, z = ragged(n_items=6)
    scheme = OnlineScheme.from_majority(dsw.Online1(), answers)
    c = scheme.confusion()
    total = sum(
        math.prod(likelihood(c, z_j, y_j) for z_j, y_j in zip(z, y, strict=True))
        for y in itertools.product(range(answers.n_classes), repeat=len(z))
    )
    probabilities, log_likelihood = scheme.evaluate(answers)
    assert log_likelihood == pytest.approx(math.log(total))
    np.testing.assert_allclose(probabilities, [equation_5(c, z_j) for z_j in z])


def test_batch_rounds_are_equations_6_and_5():
    answers, z = ragged()
    p = vote_shares(answers)
    for _ in range(5):
        c = normalised(equation_11(p, z) + 1e-300)
        p = [equation_5(c, z_j) for z_j in z]
    estimate = AnswerMatrix(answers).fit(vote_shares(answers), n_iter=5, tol=0)
    np.testing.assert_allclose(estimate.probabilities, p, atol=1e-6)
    np.testing.assert_allclose(estimate.confusion_of(2), c[2], atol=1e-6)


def test_a_product_that_underflows_keeps_its_log_likelihood():
    answers = encode(crowd(3, n_workers=3000, per_item=3000)[0]).answers
    matrix = AnswerMatrix(answers)
    probabilities, log_likelihood = matrix.posterior(np.full((len(matrix.worker), 3), 1 / 3))
    np.testing.assert_allclose(probabilities, 1 / 3)
    assert log_likelihood == pytest.approx(3 * (math.log(3) - 3000 * math.log(3)))


def test_the_scheme_approaches_a_stationary_point():
    answers, z = ragged(n_items=100)
    scheme = OnlineScheme.from_majority(dsw.Online1(a=0.5, b=5), answers)
    rng, residuals = np.random.default_rng(0), []
    for steps in (100, 3_000, 60_000):
        scheme.run(answers, rng.integers(len(z), size=steps))
        # Equation 9, whose zeros are the stationary points of the likelihood.
        w = equation_11(scheme.evaluate(answers)[0], z)
        residuals.append(np.abs(w - scheme.statistics()).max())
    assert residuals == sorted(residuals, reverse=True)
    assert residuals[-1] < min(0.005, residuals[0] / 10)
    matrix = AnswerMatrix(answers)
    probabilities, log_likelihood = scheme.evaluate(answers)
    summit = matrix.fit(probabilities, n_iter=500, tol=0).log_likelihoods[-1]
    assert summit - log_likelihood < 0.005 * len(answers)


@pytest.mark.parametrize("n_classes", [1, 3])
def test_the_projection_keeps_a_forgetful_stream_finite(n_classes):
    scheme = OnlineScheme(dsw.Online1(a=1e-6, b=1.1), n_classes)
    scheme.grow(n_workers=3, n_classes=n_classes)
    for _ in range(2000):
        scheme.step([0, 1], [0, 0])
    assert scheme.n_resets > 10
    assert (scheme.statistics() > 0).all()
    np.testing.assert_allclose(scheme.confusion().sum(axis=2), 1)
