import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from ds_widget._model.answers import NONE, Answers
from ds_widget._model.em import MIN_ROUNDS
from ds_widget._model.fit import full_fit
from tests.model.teams import Team, evidence_of, fit, from_table


@pytest.mark.parametrize("n_classes", [0, 1, 3])
def test_no_items_give_empty_tables(n_classes):
    result = fit(from_table(np.zeros((0, 0), dtype=int), n_classes))
    assert result.probabilities.shape == result.held_out.shape == (0, n_classes)


def test_gold_without_answers_is_pinned_and_unknown_when_held_out():
    result = fit(from_table(np.zeros((2, 0), dtype=int), 2), gold=[1, 0])
    assert result.probabilities.tolist() == [[0, 1], [1, 0]]
    np.testing.assert_allclose(result.held_out, 0.5)


def test_the_only_class_is_certain():
    assert fit(from_table([[0, 0], [0, NONE]], 1)).probabilities.tolist() == [[1], [1]]


@pytest.mark.parametrize("n_classes", [2, 5])
def test_two_strangers_who_differ_tie(n_classes):
    (row,) = fit(from_table([[0, 1]], n_classes)).probabilities
    assert row[0] == pytest.approx(row[1], abs=1e-12)
    assert row[0] == pytest.approx(row.max())


def test_lone_answers_lean_to_their_class_without_being_sure():
    probabilities = fit(from_table([[0, NONE], [NONE, 1]], 2)).probabilities
    assert (np.diag(probabilities) > 0.6).all()
    assert probabilities.max() < 0.9


@pytest.mark.parametrize("shares", [(1, 1), (99, 1), (90, 5, 3, 1, 1), (1, 1, 0, 0)])
@pytest.mark.parametrize("n_items", [20, 2000])
def test_a_single_worker_is_never_overruled(shares, n_items):
    team = Team(0, n_items, shares)
    assert team.right(fit(team.answers([team.truth])).probabilities).all()


@pytest.mark.parametrize("overlap", [0.02, 0.2])
def test_a_rare_class_survives_among_careful_workers_who_seldom_overlap(overlap):
    team = Team(0, 2000, (49, 1))
    columns = team.spread([0.998] * 4, 1 + (team.rng.random(2000) < overlap))
    assert team.right(fit(team.answers(columns)).probabilities)[team.truth == 1].mean() > 0.9


@pytest.mark.parametrize("n_classes", [2, 5])
def test_with_one_answer_an_item_every_answer_stands(n_classes):
    team = Team(0, 1500, [12] + [1] * (n_classes - 1))
    columns = team.spread([0.95, 0.7, 0.5, 0.5], 1)
    labels = fit(team.answers(columns)).probabilities.argmax(axis=1)
    assert labels.tolist() == np.max(columns, axis=0).tolist()


@pytest.mark.parametrize("seed", range(3))
def test_a_rare_class_is_not_called_too_often(seed):
    team = Team(seed, 2000, (49, 1))
    called = fit(team.answers(team.spread([0.95] * 5, 2))).probabilities.argmax(axis=1)
    assert called.sum() == pytest.approx(team.truth.sum(), rel=0.3)


def test_seven_independent_votes_to_one_are_enough():
    team = Team(0, 300, (1, 1))
    columns = [team.column(0.8) for _ in range(8)]
    stated = fit(team.answers(columns)).probabilities.max(axis=1)
    assert (stated[np.abs(np.sum(columns, axis=0) - 4) == 3] >= 0.95).mean() > 0.8


def test_a_prior_on_each_item_settles_splits_and_speaks_for_unanswered_items():
    team = Team(0, 600, (1, 1, 1))
    columns = team.spread([0.8] * 4, 2 * (np.arange(600) >= 50))
    prior = 2.0 * np.eye(3)[team.column(0.8)]
    without, told = (
        team.right(fit(team.answers(columns), content_odds=each).probabilities)
        for each in (None, prior)
    )
    assert told[50:].mean() > without[50:].mean() + 0.05
    assert told[:50].mean() > 0.7


def test_a_fit_reports_its_rounds():
    rounds = []
    full_fit(evidence_of(from_table([[0, 0], [1, 0]], 2)), lambda: rounds.append(1))
    assert len(rounds) >= MIN_ROUNDS


def test_unanimous_workers_are_trusted_short_of_certainty():
    team = Team(0, 200, (1, 1, 1, 0))
    probabilities = fit(team.answers([team.truth] * 3)).probabilities
    assert team.right(probabilities).all()
    assert 0.95 < probabilities.max(axis=1).min() <= probabilities.max() < 1


def test_an_item_with_five_thousand_answers_follows_its_majority():
    (row,) = fit(from_table([[0, 0, 0, 0, 1] * 1000], 2)).probabilities
    assert 0.5 < row[0] < 1


@settings(max_examples=20)
@given(
    table=arrays(int, (6, 4), elements=st.integers(NONE, 2)),
    gold=arrays(int, 6, elements=st.sampled_from([NONE, NONE, 0, 2])),
    group=arrays(int, 4, elements=st.integers(0, 3)),
    order=st.permutations(range(4)),
)
def test_any_small_project_gives_probabilities_whatever_the_workers_are_called(
    table, gold, group, order
):
    result = fit(from_table(table, 4), gold, group)
    renamed = fit(from_table(table[:, order], 4), gold, group[order])
    for rows in (result.probabilities, result.held_out):
        assert (rows >= 0).all()
        np.testing.assert_allclose(rows.sum(axis=1), 1)
    np.testing.assert_allclose(renamed.probabilities, result.probabilities, atol=1e-6)


def test_one_good_worker_outweighs_two_poor_ones():
    team = Team(0, 1000, (1, 1, 1, 1))
    columns = [team.column(accuracy) for accuracy in (0.95, 0.5, 0.5, 0.5, 0.5)]
    outvoted = (columns[1] == columns[2]) & (columns[1] != columns[0])
    assert team.right(fit(team.answers(columns)).probabilities)[outvoted].mean() > 0.75


def test_skewed_classes_are_put_to_use():
    team = Team(0, 2000, (9, 1))
    probabilities = fit(team.answers(team.spread([0.85] * 5, 2))).probabilities
    assert team.right(probabilities).mean() > 0.91  # a vote gets 85%


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("per_item", [2, 3])
def test_good_workers_who_agree_reach_95_percent_truthfully(n_classes, per_item):
    team = Team(0, 1000, [1] * n_classes)
    probabilities = fit(team.answers(team.spread([0.92] * 5, per_item))).probabilities
    sure = probabilities.max(axis=1) >= 0.95
    assert sure.mean() > 0.7
    assert team.right(probabilities)[sure].mean() > 0.97


def test_a_split_item_stays_unsure_among_many_classes():
    team = Team(0, 1000, [1] * 100)
    columns = [team.column(0.9), team.column(0.9)]
    stated = fit(team.answers(columns)).probabilities.max(axis=1)
    assert stated[columns[0] != columns[1]].mean() < 0.75
    assert stated[columns[0] == columns[1]].mean() > 0.95


def test_giving_unsure_items_more_answers_keeps_probabilities_honest():
    team = Team(0, 1000, (3, 2, 1))
    table = np.transpose([team.column(0.85) for _ in range(5)])
    turn, n_labels = team.rng.random(table.shape).argsort(axis=1), np.full((1000, 1), 2)
    for _ in range(4):
        probabilities = fit(from_table(np.where(turn < n_labels, table, NONE), 3)).probabilities
        n_labels += probabilities.max(axis=1, keepdims=True) < 0.95
    stated, right = probabilities.max(axis=1), team.right(probabilities)
    assert right[stated >= 0.95].mean() > 0.95
    assert stated.mean() == pytest.approx(right.mean(), abs=0.05)


def test_a_third_answer_on_split_items_leaves_the_agreed_ones_sure():
    team = Team(0, 1000, (1, 1, 1))
    first, second, third = (team.column(0.9) for _ in range(3))
    answers = team.answers([first, second, np.where(first != second, third, NONE)])
    assert fit(answers).probabilities.max(axis=1)[first == second].min() > 0.95


def test_a_declared_group_has_one_vote():
    probabilities = fit(from_table([[0, 0, 0, 1, 1]], 2), group=[0, 0, 0, 3, 4]).probabilities
    assert probabilities[0, 1] > 0.55


def test_a_declared_group_of_copies_is_no_surer_than_one_of_them():
    team = Team(0, 600, (1, 1, 1))
    model, people = team.column(0.75), team.people()
    one = fit(team.answers([*people, model])).probabilities
    three = fit(team.answers([*people, *[model] * 3]), group=[0, 1, 2, 3, 4, 4, 4]).probabilities
    assert np.abs(three - one).mean() < 0.02


def test_gold_overrules_two_workers_and_lowers_trust_in_them():
    answers = from_table([[0, 0], [0, 0]], 2)
    result = fit(answers, gold=[1, NONE])
    assert result.probabilities[0].tolist() == [0, 1]
    assert result.probabilities[1, 0] < fit(answers).probabilities[1, 0]
    assert result.held_out[0, 0] > 0.5


def test_gold_tells_which_of_two_workers_to_follow():
    team = Team(0, 400, (1, 1, 1))
    answers = team.answers([team.column(0.55), team.column(0.95)])
    assert team.right(fit(answers, team.gold(range(60))).probabilities)[60:].mean() > 0.9


@pytest.mark.parametrize("models", [(), (3,)])
def test_a_held_out_row_does_not_depend_on_its_own_gold(models):
    team = Team(0, 40, (1, 1, 1))
    answers, gold = team.answers(team.spread([0.8] * 4, 2)), team.gold(range(12))
    before = fit(answers, gold, models=models).held_out[0]
    gold[0] = (gold[0] + 1) % 3
    np.testing.assert_allclose(fit(answers, gold, models=models).held_out[0], before, atol=0.02)


def test_gold_cools_a_crowd_that_is_wrong_together():
    team = Team(0, 1000, (1, 1))
    apparent = team.column(0.85)
    answers = team.answers([team.copy(apparent, 0.9, 0.5) for _ in range(3)])
    without = fit(answers).unaided()[200:].max(axis=1).mean()
    stated = fit(answers, team.gold(range(200))).unaided()[200:].max(axis=1).mean()
    assert without > 0.92
    assert stated == pytest.approx(0.85, abs=0.06)


@pytest.mark.parametrize("chosen", ["contested", "wrong"])
def test_gold_from_a_review_leaves_clear_items_sure(chosen):
    team = Team(0, 1000, (1, 1, 1))
    answers = team.answers(team.spread([0.9] * 5, 3))
    before = fit(answers).probabilities
    reviewed = np.argsort(before.max(axis=1))[:40] if chosen == "contested" else ~team.right(before)
    after = fit(answers, team.gold(reviewed))
    assert (after.probabilities.max(axis=1)[before.max(axis=1) > 0.97] > 0.95).mean() > 0.95
    assert after.parameters.shared_mistakes < 0.03


@pytest.mark.parametrize("trusted", [0, 1])
def test_counts_from_an_earlier_project_settle_a_tie(trusted):
    earlier_counts = np.full((2, 2, 2), 25.0)
    earlier_counts[trusted] = [[48, 2], [2, 48]]
    (row,) = fit(from_table([[0, 1]], 2), earlier_counts=earlier_counts).probabilities
    assert row[trusted] > 0.8


def test_earlier_counts_have_the_true_class_in_rows():
    earlier_counts = 200 * np.roll(np.eye(3), 1, axis=1)[None]  # answers one class too high
    earlier_counts = np.concatenate([earlier_counts, np.zeros((1, 3, 3))])
    (row,) = fit(from_table([[1, 0]], 3), earlier_counts=earlier_counts).probabilities
    assert row[0] > 0.9


def test_many_classes_need_no_full_array_of_confusion_matrices():
    team, n_workers = Team(0, 600, [1] * 200), 1000
    item = np.repeat(np.arange(600), 3)
    label = np.transpose([team.column(0.8) for _ in range(3)]).ravel()
    answers = Answers(item, np.arange(1800) % n_workers, label, 600, n_workers, 200)
    tracemalloc.start()
    try:
        probabilities = fit(answers).probabilities
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 8 * n_workers * 200 * 200 / 4
    assert team.right(probabilities).mean() > 0.85
