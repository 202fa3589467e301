import numpy as np
import pytest

from ds_widget import Policy
from ds_widget._base.records import Status
from ds_widget._model.answers import NONE
from tests.model.streams import flag_names, loaded, unseen
from tests.model.teams import Team, from_table


def echoing(team, accuracy, n):
    """Return the answers of models that mostly repeat one source."""
    source = team.column(accuracy)
    return [team.copy(source, 0.8, accuracy) for _ in range(n)]


def team_of(team, people, models, **options):
    codes = range(len(people), len(people) + len(models))
    return loaded(team.answers([*people, *models]), models=codes, **options)


@pytest.mark.parametrize(("n_classes", "accuracy"), [(2, 0.61), (2, 0.8), (4, 0.61), (4, 0.9)])
def test_a_model_wins_no_disagreement_with_a_lone_person(n_classes, accuracy):
    team = Team(0, 1000, [1] * n_classes)
    person, llm = team.column(accuracy), team.column(accuracy)
    model = team_of(team, [person], [llm])
    assert model.probabilities().argmax(axis=1).tolist() == person.tolist()
    assert (model.status[person != llm] == Status.OPEN).all()
    assert model.confidence[person != llm].max() < 0.8
    found = model.reliability()
    assert found.accuracy[1] < min(found.accuracy[0], accuracy) + 0.03
    assert (found.high - found.low > 0.2).all()


@pytest.mark.parametrize("n_models", [1, 4])
def test_weak_models_that_agree_do_not_outvote_careful_people(n_models):
    team = Team(0, 800, [1] * 5)
    model = team_of(team, team.spread([0.9] * 3, 2), echoing(team, 0.6, n_models))
    assert team.right(model.probabilities()).mean() > 0.93
    assert model.reliability().accuracy == pytest.approx([0.9] * 3 + [0.6] * n_models, abs=0.05)
    assert flag_names(model.reliability()) == [[]] * (3 + n_models)


def test_the_better_of_two_models_gets_the_greater_say():
    team = Team(0, 1000, [1] * 3)
    people = team.spread([0.9] * 3, 2 * (np.arange(1000) < 300))
    model = team_of(team, people, [team.column(0.95), *echoing(team, 0.5, 2)])
    assert team.right(model.probabilities())[300:].mean() > 0.92


def test_gold_can_show_that_a_model_knows_better_than_a_person():
    team = Team(0, 600, [1] * 3)
    person, llm = team.column(0.6), team.column(0.97)
    model = team_of(team, [person], [llm], gold=team.gold(range(100)))
    assert team.right(model.probabilities())[100:].mean() > 0.9
    overruled = model.probabilities().argmax(axis=1) != person
    assert (model.status[overruled] != Status.DONE).all()


def test_gold_alone_can_earn_a_model_the_right_to_finish_items():
    team = Team(0, 600, [1] * 3)
    few, many = (team_of(team, [], [team.truth], gold=team.gold(range(n))) for n in (20, 150))
    assert not unseen(few).any()
    assert unseen(many)[150:].all()
    many.set_policy(Policy(min_labels=3))
    assert not unseen(many).any()


def test_a_new_model_does_not_inherit_the_trust_that_another_has_earned():
    team = Team(0, 600, [1] * 3)
    old = np.arange(600) < 400
    columns = np.where([old, ~old], team.truth, NONE)
    model = team_of(team, [], columns, gold=team.gold(range(150)))
    assert unseen(model)[150:400].all()
    assert not unseen(model)[400:].any()


def test_a_model_does_not_finish_the_class_on_which_it_is_often_wrong():
    team = Team(0, 1500, [1] * 4)
    llm = np.where((team.truth == 1) & (team.rng.random(1500) < 0.4), 0, team.truth)
    model = team_of(team, team.spread([0.93] * 3, 2 * (np.arange(1500) < 500)), [llm])
    assert not unseen(model)[llm == 0].any()
    assert unseen(model)[500:][llm[500:] > 1].all()


@pytest.mark.parametrize("n_people", [1, 2, 3])
def test_models_get_nobody_flagged(n_people):
    team = Team(0, 500, [1] * 3)
    people = [team.column(0.85) for _ in range(n_people)]
    noise = [team.rng.integers(3, size=500)] * 3
    model = team_of(team, people, [*noise, people[0]])
    assert flag_names(model.reliability())[:n_people] == [[]] * n_people


@pytest.mark.parametrize("group", [None, [0, 1, 2, 2, 2, 2, 2, 2]])
def test_six_models_take_one_place_toward_the_maximum(group):
    table = [[0, NONE] + [1] * 6, [0, 1] + [1] * 6]
    options = {"group": group, "models": range(2, 8), "policy": Policy(max_labels=3)}
    status = loaded(from_table(table, 2), **options).status
    assert status.tolist() == [Status.OPEN, Status.CONTESTED]


def test_a_group_of_people_counts_once_toward_the_minimum_and_the_maximum():
    answers = from_table([[0, 0, 0, NONE], [0, 0, 0, 0]], 2)
    model = loaded(answers, group=[0, 0, 0, 3], policy=Policy(max_labels=2, target=0.5))
    assert model.status.tolist() == [Status.OPEN, Status.DONE]
    assert model.n_labels.tolist() == [3, 4]


def test_under_the_solo_policy_a_person_finishes_an_item_and_an_unproven_model_does_not():
    table = [[0, NONE], [0, 1], [NONE, 1], [NONE, NONE]]
    model = loaded(from_table(table, 2), models=[1], policy=Policy.solo())
    assert model.status.tolist() == [Status.DONE, Status.DONE, Status.OPEN, Status.UNLABELLED]


def test_under_the_solo_policy_a_middling_model_never_finishes_an_item():
    team = Team(0, 600, [1] * 3)
    person = np.where(np.arange(600) < 300, team.column(0.95), NONE)
    model = team_of(team, [person], [team.column(0.8)], policy=Policy.solo())
    assert model.status.tolist() == [Status.DONE] * 300 + [Status.OPEN] * 300


@pytest.mark.parametrize(("accuracy", "earned"), [(0.99, 1), (0.88, 0)])
def test_one_careful_person_can_earn_a_model_the_right_to_finish_items(accuracy, earned):
    team = Team(0, 1000, [1] * 3)
    person = np.where(np.arange(1000) < 200, team.column(0.98), NONE)
    model = team_of(team, [person], [team.column(accuracy)])
    assert unseen(model)[200:].mean() == pytest.approx(earned, abs=0.4)


def test_a_class_that_nobody_gave_takes_none_of_the_hard_items():
    team = Team(0, 1000, [1, 1])
    accuracy = np.where(team.rng.random(1000) < 0.3, 0.5, 0.95)
    answers = from_table(np.transpose([team.column(accuracy) for _ in range(4)]), 3)
    assert loaded(answers, models=[3]).probabilities().argmax(axis=1).max() == 1
