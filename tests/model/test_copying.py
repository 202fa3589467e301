import numpy as np
import pytest

from ds_widget._model.answers import NONE
from tests.model.teams import Team, fit, from_table


def pairs(answers, gold=None):
    found = fit(answers, gold).parameters.copying
    return {frozenset((w, found.leader[w])): found.share[w] for w in np.flatnonzero(found.flagged)}


def with_copies(seed, n_classes=6, n_copies=1, share=0.9):
    """Workers 0 to 3 are people, 4 is a 75% worker, and the rest repeat it."""
    team = Team(seed, 2000, [1] * n_classes)
    model = team.column(0.75)
    return team, [*team.people(), model, *(team.copy(model, share, 0.75) for _ in range(n_copies))]


@pytest.mark.parametrize(
    ("seed", "n_classes", "n_copies"), [(0, 6, 1), (1, 6, 1), (2, 2, 1), (3, 6, 2)]
)
def test_copies_do_not_outvote_a_better_worker(seed, n_classes, n_copies):
    team, columns = with_copies(seed, n_classes, n_copies)
    probabilities = fit(team.answers(columns)).probabilities
    accuracy = team.right(probabilities).mean()
    assert accuracy > 0.87
    assert probabilities.max(axis=1).mean() == pytest.approx(accuracy, abs=0.06)


def test_names_do_not_decide_who_leads():
    team, columns = with_copies(0)
    forward, backward = fit(team.answers(columns)), fit(team.answers(columns[::-1]))
    np.testing.assert_allclose(forward.probabilities, backward.probabilities, atol=1e-6)


@pytest.mark.parametrize("share", [0.75, 1.0])
def test_the_pair_is_named_with_its_share(share):
    team, columns = with_copies(0, share=share)
    assert pairs(team.answers(columns)) == {frozenset((4, 5)): pytest.approx(share, abs=0.06)}


def test_every_copy_of_a_source_is_named():
    team, columns = with_copies(0, n_copies=2)
    assert set().union(*pairs(team.answers(columns))) == {4, 5, 6}


def test_a_pair_is_found_in_a_large_crowd():
    team = Team(0, 12_000, [1] * 5)
    crowd = team.spread(np.linspace(0.5, 0.9, 40), 4)
    copy = np.where(crowd[10] == NONE, NONE, team.copy(crowd[10], 0.85, 0.6))
    assert pairs(team.answers([*crowd, copy])).keys() == {frozenset((10, 40))}


def test_gold_exposes_a_pair_that_nobody_else_can():
    team, columns = with_copies(0)
    answers = team.answers(columns[4:])
    assert not pairs(answers)
    assert pairs(answers, team.gold(range(150))).keys() == {frozenset((0, 1))}


@pytest.mark.parametrize("seed", range(4))
def test_two_experts_among_poor_workers_are_not_accused(seed):
    team = Team(seed, 1000, [1] * (2 + seed))
    answers = team.answers([*team.spread([0.7] * 4, 2), team.column(0.97), team.column(0.97)])
    assert not pairs(answers)
    assert team.right(fit(answers).probabilities).mean() > 0.96


def test_two_good_workers_beside_one_who_starts_to_guess_are_no_copies():
    team = Team(1, 400, [1] * 3)
    third = team.column(np.where(np.arange(400) < 100, 0.9, 1 / 3))
    found = fit(team.answers([team.column(0.92), team.column(0.85), third]))
    assert not found.parameters.copying.share.any()


def test_workers_who_always_give_one_class_are_not_accused():
    team = Team(0, 500, (1, 1))
    assert not pairs(team.answers([*team.spread([0.85] * 4, 3), *np.zeros((2, 500), dtype=int)]))


@pytest.mark.parametrize("table", [np.zeros((0, 0), dtype=int), [[0, 0, 1], [1, 1, 0]] * 10])
def test_a_few_items_accuse_nobody(table):
    assert not pairs(from_table(table, 2))
