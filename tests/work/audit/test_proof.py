"""The bound holds however poor the guesses are, and however often it is looked at."""

from itertools import permutations

import numpy as np
import pytest

from ds_widget._model.audit.planning import draw, plan
from ds_widget._model.audit.proof import EVIDENCE, Bets, most_wrong

N, N_ALLOWED = 400, 20


def bets(chance, stake, wrong, since=0, known=True, n_settled=None):
    n = len(wrong)
    arrays = chance, stake, np.broadcast_to(since, n), wrong, np.broadcast_to(known, n)
    return Bets(*map(np.asarray, arrays), n if n_settled is None else n_settled)


def test_the_fortune_is_one_on_average_over_every_order_of_draws():
    rates, wrong, mean = np.array([1.0, 2, 5, 1.5, 3]), np.array([1, 0, 1, 1, 0], bool), 0
    for order in map(list, permutations(range(5), 3)):
        chance = rates[order] / (rates.sum() - np.cumsum(rates[order]) + rates[order])
        drawn = bets(chance, 0.6 / rates[order], wrong[order])
        left = np.zeros(wrong.sum() - wrong[order].sum(), int)
        mean += chance.prod() * np.exp(drawn.log_fortune(left))
    assert mean == pytest.approx(1)


SCENES = {  # the risk that the plan believes, and the real one
    "true probabilities": lambda guess: (guess, guess),
    "useless probabilities": lambda guess: (guess, np.full(N, 0.08)),
    "shared mistakes": lambda guess: (guess / 10, guess / 10 + 0.07),
    "only the surest are wrong": lambda guess: (guess, 0.3 * (guess < np.quantile(guess, 0.25))),
    "just short of the goal": lambda _: (np.full(N, 0.01), np.arange(N) < N_ALLOWED + 4),
}


def test_a_goal_is_missed_in_at_most_one_run_in_twenty():
    rng, missed = np.random.default_rng(0), {}
    for name, scene in SCENES.items():
        believed, real = scene(rng.beta(0.5, 4, N))
        planned, missed[name] = plan(believed, np.zeros(N), N_ALLOWED, EVIDENCE), 0
        for _ in range(120):
            wrong, (order, chance, stake) = rng.random(N) < real, draw(planned, N, rng)
            for n in range(10, N, 10):
                drawn = bets(chance[:n], stake[:n], wrong[order[:n]])
                if drawn.log_fortune(np.zeros(N_ALLOWED + 1, int)) >= EVIDENCE:
                    assert most_wrong(drawn, np.zeros(N - n, int)) <= N_ALLOWED
                    missed[name] += wrong[order[n:]].sum() > N_ALLOWED
                    break
    assert max(missed.values()) <= 10 and sum(missed.values()) <= 30, missed


def test_what_no_draw_could_have_found_counts_as_wrong():
    chance, stake, right = 1 / np.arange(300, 200, -1), np.full(100, 0.5), np.zeros(100, bool)
    early, late = np.zeros(200, int), np.full(7, 100)
    plain = most_wrong(bets(chance, stake, right), early)
    assert 0 < plain < 20
    assert most_wrong(bets(chance, stake, right), np.append(early, late)) == plain + 7
    assert most_wrong(bets(chance, stake, right, n_settled=0), early) == 200
    one = np.arange(100) == 99
    found = most_wrong(bets(chance, stake, one), early)
    assert plain < found <= most_wrong(bets(chance, stake, one, known=~one), early)
