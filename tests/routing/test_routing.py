import numpy as np
import pytest

from ds_widget import Policy
from ds_widget._base.records import Status
from ds_widget._model.answers import NONE
from ds_widget._routing import ranking
from ds_widget._routing.gold_checks import check_due
from ds_widget._routing.outlook import labels_needed
from ds_widget._routing.stopping import statuses
from tests.model.streams import empty, loaded
from tests.model.teams import Team, from_table

POLICY = Policy()


def rank(model, n, worker=None, barred=(), policy=POLICY, **options):
    barred = np.array(barred, np.intp)
    return ranking.rank(model, policy, n, worker=worker, barred=barred, **options)


def needed(model, policy=POLICY):
    arrays = model.probabilities(), model.n_labels, model.gold
    return labels_needed(*arrays, model.reliability(), policy)


def work(model, columns, limit=10**6):
    """Let the workers take turns at what they are served."""
    seen = [[] for _ in columns]
    while model.n_answers < limit:
        before = model.n_answers
        for worker, column in enumerate(columns):
            for item in rank(model, 1, worker, seen[worker]).items.tolist():
                model.answer(item, worker, column[item])
                seen[worker].append(item)
        if model.n_answers == before:
            break
    return statuses(model.confidence, model.n_labels, model.gold, POLICY)


def test_unlabelled_items_come_in_their_order_without_gold_or_barred_ones():
    found = rank(empty(6, 0, 2, gold=[NONE, 1, NONE, NONE, NONE, NONE]), 3, worker=0, barred=[2])
    assert found.items.tolist() == [0, 3, 4]
    assert found.reasons == [ranking.UNLABELLED] * 3


def test_a_short_ranking_is_the_start_of_the_whole_one():
    team = Team(0, 5000, [1, 1, 1])
    model = loaded(team.answers(team.spread([0.9, 0.8, 0.7], team.rng.integers(4, size=5000))))
    for worker in (None, 0, 3):
        whole = rank(model, 10**6, worker, include_done=True)
        assert len(whole.items) == 5000
        assert (np.diff(whole.scores) <= 0).all()
        for n in (0, 1, 10, 3000):
            start = rank(model, n, worker, include_done=True)
            assert start.items.tolist() == whole.items[:n].tolist()


def test_done_and_contested_items_are_served_only_on_request():
    model = loaded(from_table([[0, 0], [1, 1]] * 40 + [[0, 1]], 2))
    policy = Policy(max_labels=2)
    assert len(rank(model, 5, policy=policy).items) == 0
    everything = rank(model, 100, policy=policy, include_done=True)
    assert everything.reasons == [ranking.CONTESTED] + [ranking.DONE] * 80


def test_nothing_is_served_past_the_budget():
    model = loaded(from_table([[0], [1], [NONE], [NONE]], 2))
    served = [len(rank(model, 4, policy=Policy(budget=budget)).items) for budget in (1, 2, 3)]
    assert served == [0, 0, 1]


def test_a_worker_gets_the_item_whose_rivals_they_can_tell_apart():
    team = Team(0, 200, [1] * 4)
    blurs_01, blurs_23 = np.maximum(team.truth, 1), np.minimum(team.truth, 2)
    table = np.transpose([team.column(0.95), team.column(0.95), blurs_01, blurs_23])
    model = loaded(from_table([*table, [0, 1, NONE, NONE], [2, 3, NONE, NONE]], 4))
    assert rank(model, 2, worker=2, barred=range(200)).items.tolist() == [201, 200]
    assert rank(model, 2, worker=3, barred=range(200)).items.tolist() == [200, 201]


def test_a_worker_is_sent_last_where_their_group_has_answered():
    model = loaded(from_table([[0, NONE, NONE], [NONE] * 3, [NONE, NONE, 0]], 2), voice=[0, 0, 2])
    assert rank(model, 3, worker=1).items.tolist() == [2, 1, 0]


@pytest.mark.parametrize("n_first", [12, 3000])
def test_a_second_workers_reliability_moves_within_twenty_labels(n_first):
    team = Team(0, 5000, [1, 1, 1])
    first = np.where(np.arange(5000) < n_first, team.column(0.9), NONE)
    model, second, seen = loaded(team.answers([first, np.full(5000, NONE)])), team.column(0.9), []
    assert rank(model, 1, worker=1).reasons == [ranking.SECOND_OPINION]
    for _ in range(20):
        seen += rank(model, 1, 1, seen).items.tolist()
        model.answer(seen[-1], 1, second[seen[-1]])
    assert np.ptp(model.history([1]).accuracy) > 0.03
    assert model.reliability().flags[1] == ()


def test_people_who_follow_a_model_also_meet_each_other():
    team = Team(0, 2000, [1, 1, 1])
    nobody = [np.full(2000, NONE)] * 3
    model = loaded(team.answers([*nobody, team.column(0.5)]))
    work(model, [team.column(accuracy) for accuracy in (0.95, 0.9, 0.4)], limit=2000 + 3 * 60)
    assert min(model.refereed(worker) for worker in range(3)) >= 30
    accuracy = model.reliability().accuracy
    assert min(accuracy[:2]) > accuracy[2] + 0.2


def test_a_small_team_finishes_most_items_with_two_labels_and_rightly():
    team = Team(0, 400, [1, 1, 1])
    model = empty(400, 4, 3)
    done = work(model, [team.column(0.9) for _ in range(4)]) == Status.DONE
    assert team.right(model.probabilities())[done].mean() >= 0.95
    assert (done & (model.n_labels == 2)).mean() > 0.5


def test_the_labels_needed_foretell_the_labels_spent():
    team = Team(1, 300, [1, 1, 1])
    columns = [team.column(accuracy) for accuracy in (0.9, 0.9, 0.85, 0.8, 0.7)]
    early, late = empty(300, 5, 3), empty(300, 5, 3)
    work(early, columns, limit=400)
    work(late, columns)
    assert early.n_answers + needed(early) == pytest.approx(late.n_answers, rel=0.2)


def test_a_model_that_has_answered_everything_is_not_counted_on_for_more():
    team = Team(0, 600, [1, 1, 1])
    start = team.answers([*[np.full(600, NONE)] * 4, team.column(0.7)])
    columns, early, late = [team.column(0.92) for _ in range(4)], loaded(start), loaded(start)
    work(early, columns, limit=600 + 300)
    work(late, columns)
    assert needed(early) == pytest.approx(late.n_answers - early.n_answers, rel=0.25)


def test_a_lone_worker_needs_one_colleague_and_a_finished_project_nothing():
    model = loaded(from_table(np.c_[[0, 1, 0, NONE]], 2))
    assert needed(model) == 5
    assert needed(loaded(from_table([[0]], 2), gold=[0])) == 0


def checks_among(policy, n):
    places = []
    for place in range(n):
        if check_due(policy, n_answered=place, n_checked=len(places)):
            places.append(place)
    return np.array(places)


def test_gold_checks_come_at_the_rate_more_often_at_first_and_off_the_beat():
    places = checks_among(Policy(gold_rate=0.05), 2020)
    assert (places < 20).sum() == 4
    assert (places >= 20).sum() == pytest.approx(100, abs=1)
    assert len(set(np.diff(places[5:]))) > 1
    assert len(checks_among(Policy(gold_rate=0), 100)) == 0
    assert len(checks_among(Policy(gold_rate=1), 100)) == 100
