import numpy as np
import pandas as pd
import pytest

from ds_widget import Policy, Project
from ds_widget._base.records import Status
from ds_widget._model.answers import NONE
from ds_widget._model.routing import ranking
from ds_widget._model.routing.gold_checks import check_due
from ds_widget._model.routing.outlook import labels_needed
from tests.model.streams import empty, loaded, unseen
from tests.model.teams import Team, from_table


def rank(model, n, worker=None, barred=(), policy=None, **options):
    model.set_policy(policy or model.policy)
    return ranking.rank(model, n, worker=worker, barred=np.array(barred, np.intp), **options)


def work(model, columns, limit=10**6):
    """Let the first workers take turns at what they are served, and return the last model."""
    while len(model.index) < limit:
        before = len(model.index)
        for worker, column in enumerate(columns):
            seen = model.index.item[model.index.by_worker.of(worker)]
            for item in rank(model, 1, worker, seen).items.tolist():
                model.answer(item, worker, column[item])
        if len(model.index) == before:
            break
        if model.fit_is_due:
            rows, answers = model.index.answers_on(np.arange(model.index.n_items))
            models = np.flatnonzero(model.team.is_model)
            model = loaded(answers.take(rows.argsort()), models=models, policy=model.policy)
    return model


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


def test_a_dispute_gets_its_third_opinion_before_anything_new_is_begun():
    table = [[NONE] * 3, [0, NONE, NONE], [0, 0, NONE], [0, 1, NONE]]
    assert rank(loaded(from_table(table, 2)), 1, worker=2).items.tolist() == [3]


def test_a_worker_is_sent_last_where_their_group_has_answered():
    model = loaded(from_table([[0, NONE, NONE], [NONE] * 3, [NONE, NONE, 0]], 2), group=[0, 0, 2])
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


def beside_models(team, models, n_people=3, **options):
    nobody = [np.full(len(team.truth), NONE)] * n_people
    codes = range(n_people, n_people + len(models))
    return loaded(team.answers([*nobody, *models]), models=codes, **options)


def test_people_who_follow_a_model_also_meet_each_other():
    team = Team(2, 2000, [1, 1, 1])  # seed 0 would draw the truth as it draws the checks
    people = [team.column(accuracy) for accuracy in (0.95, 0.9, 0.4)]
    model = work(beside_models(team, [team.column(0.5)]), people, limit=2000 + 3 * 60)
    assert min(model.overlap(worker)[1] for worker in range(3)) >= 30
    accuracy = model.reliability().accuracy
    assert min(accuracy[:2]) > accuracy[2] + 0.2


def test_a_good_model_earns_the_right_to_finish_items_and_is_still_checked():
    team = Team(0, 1000, [1] * 4)
    start = beside_models(team, [team.column(0.99)])
    assert not unseen(start).any()
    first = rank(start, 60, worker=0)
    assert first.reasons == [ranking.SPOT_CHECK] * 50 + [ranking.NO_PERSON] * 10
    assert np.ptp(first.items[:50]) > 800
    model = work(start, [team.column(0.92) for _ in range(3)])
    assert unseen(model).mean() > 0.7
    assert team.right(model.probabilities())[unseen(model)].mean() > 0.98
    assert (model.votes.n_people[first.items[:50]] >= 2).all()
    assert not ranking.wants_a_person(model)[model.votes.n_people == 0].any()


def test_models_that_are_wrong_together_are_found_out_where_they_all_agree():
    team = Team(0, 400, [1] * 4)
    model = beside_models(team, [team.column(0.6)] * 4)
    model = work(model, [team.column(0.92) for _ in range(3)])
    assert not unseen(model).any()
    assert team.right(model.probabilities()).mean() > 0.95


def test_a_model_is_not_sent_to_check_the_models():
    team = Team(0, 200, [1, 1])
    model = beside_models(team, [team.truth, np.full(200, NONE)])
    assert ranking.SPOT_CHECK not in rank(model, 200, worker=4).reasons


def test_a_small_team_finishes_most_items_with_two_labels_and_rightly():
    team = Team(0, 400, [1, 1, 1])
    model = work(empty(400, 4, 3), [team.column(0.9) for _ in range(4)])
    done = model.status == Status.DONE
    assert team.right(model.probabilities())[done].mean() >= 0.95
    assert (done & (model.n_labels == 2)).mean() > 0.5


def test_the_labels_needed_foretell_the_labels_spent():
    team = Team(1, 300, [1, 1, 1])
    columns = [team.column(accuracy) for accuracy in (0.9, 0.9, 0.85, 0.8, 0.7)]
    early = work(empty(300, 5, 3), columns, limit=400)
    foretold = len(early.index) + labels_needed(early)
    assert foretold == pytest.approx(len(work(early, columns).index), rel=0.2)


def test_a_model_that_has_answered_everything_is_not_counted_on_for_more():
    team = Team(0, 600, [1, 1, 1])
    columns = [team.column(0.92) for _ in range(4)]
    early = work(beside_models(team, [team.column(0.7)], 4), columns, limit=600 + 300)
    spent, foretold = len(early.index), labels_needed(early)
    assert foretold == pytest.approx(len(work(early, columns).index) - spent, rel=0.25)


def test_a_lone_worker_needs_one_colleague_and_a_finished_project_nothing():
    model = loaded(from_table(np.c_[[0, 1, 0, NONE]], 2))
    assert labels_needed(model) == 5
    assert labels_needed(loaded(from_table([[0]], 2), gold=[0])) == 0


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


def with_a_late_guesser(seed):
    """Return the workers' table, with their real accuracy, 60 answers after cy began to guess."""
    team = Team(seed, 600, [1] * 4)
    project = Project.in_memory(items=["text"] * 600, classes=[0, 1, 2, 3])
    columns = {"ann": team.column(0.92), "bob": team.column(0.85), "cy": team.column(0.9)}
    for turn in range(160):
        if turn == 100:
            columns["cy"] = team.column(0.25)
        for worker, column in columns.items():
            item = project.suggest(1, worker=worker)["item_id"][0]
            project.record(item, worker=worker, label=int(column[item]))
    workers, given = project.workers(), project.annotations()
    real = (given["label"] == team.truth[given["item_id"]]).groupby(given["worker"]).mean()
    return workers.assign(real=real)


def test_a_colleague_who_starts_to_guess_is_checked_more_and_soon_found_out():
    runs = [with_a_late_guesser(seed) for seed in range(6)]
    workers = pd.concat(runs)
    assert (workers["flags"].drop("cy") == "").all()
    assert (workers["flags"]["cy"] == "drifting").sum() >= 4
    assert all(run["accuracy"].idxmin() == "cy" for run in runs)
    assert workers["real"].between(workers["accuracy_low"], workers["accuracy_high"]).mean() > 0.8
