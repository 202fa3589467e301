import numpy as np
import pytest

from ds_widget._model.answers import NONE
from tests.model.streams import feed, flag_names, loaded, shuffled, streamed
from tests.model.teams import Team, from_table


def assessed(answers, gold=None, group=None):
    return loaded(answers, gold, group).reliability()


def live(answers, gold=None, group=None):
    """Rate the workers when a fit is nearly due again."""
    answers, n = shuffled(answers), len(answers) * 9 // 10
    model = loaded(answers.take(slice(n)), gold, group)
    return feed(model, answers.take(slice(n, None))).reliability()


both = pytest.mark.parametrize("judge", [assessed, live])


@both
@pytest.mark.parametrize(("n_labels", "widest"), [(20, 0.45), (500, 0.16)])
def test_intervals_cover_the_true_accuracy(judge, n_labels, widest):
    covered, widths = [], []
    for seed in range(8):
        team = Team(seed, n_labels * 24 // 4, [1] * (2 + seed % 3))
        true = team.rng.uniform(0.55, 0.95, 24)
        found = judge(shuffled(team.answers(team.spread(true, 4))))
        covered += list((found.low <= true) & (true <= found.high))
        widths += list(found.high - found.low)
    assert np.mean(covered) >= 0.92 and np.mean(widths) < widest


@both
def test_only_gold_tells_two_workers_apart(judge):
    team = Team(0, 600, [1, 1, 1])
    answers = team.answers([team.column(0.95), team.column(0.34)])
    blind, told = judge(answers), judge(answers, team.gold(np.arange(200)))
    assert flag_names(blind) == [[], []]
    assert (blind.high - blind.low > 0.25).all()
    assert flag_names(told) == [[], ["guessing"]]
    assert told.low[0] > 0.8


@both
def test_a_worker_whom_nobody_overlaps_is_unknown(judge):
    found = judge(from_table(np.c_[np.arange(200) % 2], 2))
    assert flag_names(found) == [["too little overlap"]]
    assert np.isnan(found.accuracy[0])
    assert (found.low[0], found.high[0]) == pytest.approx((0, 1))


@both
@pytest.mark.parametrize("shares", [(1, 1), (1, 1, 1, 1), (3, 1)])
def test_random_and_constant_answers_are_guessing_and_sloppy_ones_are_not(judge, shares):
    team = Team(0, 500, shares)
    honest = [team.column(accuracy) for accuracy in (0.9, 0.9, 0.85, 0.68)]
    guesses = [team.rng.integers(len(shares), size=500), np.zeros(500, int)]
    assert flag_names(judge(team.answers(honest + guesses))) == [[]] * 4 + [["guessing"]] * 2


def drifting_team(seed, n_before, n_after):
    team = Team(seed, n_before + n_after, [1] * 4)
    columns = [team.column(0.9) for _ in range(5)]
    columns[0][n_before:] = team.rng.integers(4, size=n_after)
    return team.answers(columns)


@pytest.mark.parametrize("seed", range(6))
def test_a_worker_who_starts_guessing_is_flagged_soon_and_nobody_else_ever(seed):
    model = streamed(drifting_team(seed, 120, 40))
    history = model.history()
    flagged = np.array(["drifting" in names for names in flag_names(history)])
    assert flag_names(model.reliability()) == [["drifting"], [], [], [], []]
    assert (history.worker[flagged] == 0).all()
    assert history.n_labels[flagged].min() > 120
    own = model.history([0])
    assert own.recent[-1] < 0.5 < own.accuracy[-1]


def test_the_full_fit_sees_drift_too():
    assert flag_names(assessed(drifting_team(0, 300, 40))) == [["drifting"], [], [], [], []]


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("n_after", [150, 400, 1500])
def test_a_flag_stays_up_while_the_guessing_lasts_and_comes_down_after(n_classes, n_after):
    team = Team(n_after, 150 + n_after + 120, [1] * n_classes)
    columns = [team.column(0.9) for _ in range(4)]
    columns[0][150:-120] = team.rng.integers(n_classes, size=n_after)
    history = loaded(team.answers(columns)).history([0])
    during = (history.n_labels >= 280) & (history.n_labels <= 150 + n_after)
    assert during.any()
    drifting = np.array(["drifting" in names for names in flag_names(history)])
    assert drifting[during].all()
    assert not drifting[-1]


@pytest.mark.parametrize("n_classes", [2, 4])
def test_a_person_who_gets_only_hard_items_is_not_marked_down(n_classes):
    team = Team(0, 1500, [1] * n_classes)
    hard = team.rng.random(1500) < 0.25
    columns = [team.column(np.where(hard, 1 / n_classes + 0.08, 0.95)) for _ in range(4)]
    columns[3][~hard] = NONE
    found = assessed(team.answers(columns))
    assert flag_names(found) == [[]] * 4
    assert found.accuracy[3] > found.accuracy[:3].mean() - 0.05
    assert found.high[3] - found.low[3] > 0.2


def test_a_person_who_only_breaks_ties_is_not_marked_down():
    team = Team(0, 1500, [1] * 3)
    ease = team.rng.uniform(0.5, 1, 1500)
    first, second, third = (team.column(ease) for _ in range(3))
    found = assessed(team.answers([first, second, np.where(first != second, third, NONE)]))
    assert flag_names(found) == [[]] * 3
    assert found.accuracy[2] > found.accuracy[:2].mean() - 0.05


def test_a_guesser_who_gets_only_disputed_items_gets_no_allowance():
    team = Team(0, 900, [1] * 5)
    columns = [team.column(0.8) for _ in range(5)]
    disputed = np.max([np.equal(columns, label).sum(axis=0) for label in range(5)], axis=0) <= 3
    found = assessed(team.answers([*columns, np.where(disputed, team.column(0.2), NONE)]))
    assert flag_names(found)[5] == ["guessing"]
    assert found.accuracy[5] == pytest.approx(0.2, abs=0.08)


def test_a_poor_worker_on_ordinary_items_gets_no_allowance():
    team = Team(0, 800, [1] * 3)
    found = assessed(team.answers([team.column(each) for each in (0.9, 0.9, 0.9, 0.6)]))
    assert found.accuracy[3] == pytest.approx(0.6, abs=0.04)


def test_gold_from_reviewing_disputes_is_no_test_of_a_worker():
    team = Team(1, 400, [1] * 3)
    first, second = team.column(0.85), team.column(0.85)
    lone, gold = np.arange(400) >= 200, team.gold(np.flatnonzero(first != second))
    answers = team.answers([first, np.where(lone, NONE, second)])
    model = loaded(answers, gold, reviewed=gold != NONE)
    assert model.reliability().accuracy == pytest.approx([0.85, 0.85], abs=0.06)
    assert not any("drifting" in names for names in flag_names(model.history()))


def test_nobody_drifts_when_the_items_get_harder_for_all():
    team = Team(0, 1800, [1] * 3)
    accuracy = np.where(np.arange(1800) < 900, 0.95, 0.65)
    assert flag_names(assessed(team.answers(team.spread([accuracy] * 3, 2)))) == [[]] * 3


def test_accuracy_after_a_full_fit_ignores_the_order_of_answers():
    answers = drifting_team(0, 100, 0)
    assert assessed(shuffled(answers)).accuracy == pytest.approx(assessed(answers).accuracy, 1e-12)


@both
def test_an_excluded_worker_is_still_assessed(judge):
    team = Team(0, 400, [1, 1, 1])
    answers = team.answers([team.column(accuracy) for accuracy in (0.9, 0.9, 0.9, 0.6)])
    assert judge(answers, group=[0, 1, 2, NONE]).accuracy[3] == pytest.approx(0.6, abs=0.06)


@pytest.mark.parametrize("bring", [loaded, streamed])
def test_a_confusion_matrix_shows_which_class_a_worker_mistakes(bring):
    team = Team(0, 300, [1, 1, 1])
    columns = [*(team.column(0.9) for _ in range(3)), np.where(team.truth == 0, 2, team.truth)]
    confusion = bring(team.answers(columns)).confusion_of(3)
    assert confusion == pytest.approx(np.eye(3)[[2, 1, 2]], abs=0.1)
