import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ds_widget as dsw
from ds_widget._aggregate.tables.coding import encode
from ds_widget._model.answers import NONE
from ds_widget._model.live.paper import PaperModel, replayed
from ds_widget._model.published.dawid_skene import vote_shares
from ds_widget._model.published.online import OnlineScheme
from ds_widget._model.team import Team as Declared
from ds_widget._model.workers.record import MAX_POINTS
from tests.model.streams import (
    POLICY,
    discrepancy,
    empty,
    feed,
    flag_names,
    loaded,
    shuffled,
    streamed,
)
from tests.model.teams import Team, evidence_of, fit, from_table

ITEM, LABEL = st.integers(0, 4), st.integers(NONE, 2)
CHANGES = st.lists(st.tuples(ITEM, st.integers(0, 3) | st.none(), LABEL), max_size=40)
GROUPS = st.lists(st.integers(NONE, 3), min_size=4, max_size=4)


def crowd(seed=0, n_items=400, shares=(1, 1, 1)):
    team = Team(seed, n_items, shares)
    return team, shuffled(team.answers(team.spread([0.9, 0.85, 0.8, 0.7, 0.55], 3)))


def topped_up(answers):
    """Return a live model whose last tenth of the answers came after its fit."""
    n = len(answers) * 9 // 10
    return feed(loaded(answers.take(slice(n))), answers.take(slice(n, None)))


@settings(max_examples=80)
@given(CHANGES, GROUPS, st.lists(st.integers(0, 3), max_size=2))
def test_any_changes_leave_the_sums_equal_to_a_recount(changes, group, models):
    model = empty(5, 4, 3, group=group, models=models)
    table, gold = np.full((5, 4), NONE), np.full(5, NONE)
    for item, worker, label in changes:
        if worker is None:
            model.set_gold(item, label)
            gold[item] = label
        else:
            model.answer(item, worker, label)
            table[item, worker] = label
    group, said = np.array(group), table != NONE
    votes = said & (group != NONE)
    probabilities, fitted = model.probabilities(), loaded(from_table(table, 3), gold, group, models)

    assert discrepancy(model) < 1e-9
    assert model.n_labels.tolist() == votes.sum(axis=1).tolist()
    assert model.votes.n_votes.tolist() == [len(set(group[row])) for row in votes]
    assert model.reliability().n_labels.tolist() == said.sum(axis=0).tolist()
    for worker in range(4):
        assert model.overlap(worker) == fitted.overlap(worker)
        given = (each.confusion_counts([worker]).sum(axis=0) for each in (model, fitted))
        np.testing.assert_allclose(*given, atol=1e-9)
        assert model.confusion_of(worker).sum(axis=1) == pytest.approx(1)
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert model.confidence.tolist() == probabilities.max(axis=1).tolist()
    assert (model.confidence == 1).tolist() == (gold != NONE).tolist()
    assert probabilities[~votes.any(axis=1) & (gold == NONE)] == pytest.approx(1 / 3)


@pytest.mark.parametrize("models", [(), (3, 4)])
def test_an_answer_and_its_undo_leave_an_item_as_the_fit_had_it(models):
    model = loaded(crowd()[1], models=models)
    before = model.probabilities().copy()
    for item in range(30):
        worker = next(w for w in range(5) if model.index.find(item, w) == NONE)
        model.answer(item, worker, 0)
        model.answer(item, worker, NONE)
    assert model.probabilities() == pytest.approx(before, abs=2e-3)


def test_catching_up_with_any_changes_is_like_taking_them_one_by_one():
    team, answers = crowd()
    early = answers.take(slice(1100))
    rows = np.delete(np.arange(len(answers)), [3, 500])
    now = evidence_of(answers.take(rows), team.gold([7, 8]))
    at_once, slow = loaded(early), feed(loaded(early), answers.take(slice(1100, None)))
    changes = now.changes_since(at_once.fit.evidence)
    at_once.catch_up(now, changes)
    for row in (3, 500):
        slow.answer(answers.item[row], answers.worker[row], NONE)
    for item in (7, 8):
        slow.set_gold(item, team.truth[item])
    assert len(changes) == 100 + 2 + 2
    assert at_once.n_labels.tolist() == slow.n_labels.tolist()
    assert at_once.probabilities() == pytest.approx(slow.probabilities(), abs=0.02)
    assert discrepancy(at_once) < 1e-9


def test_a_fit_under_other_declarations_is_no_place_to_start_from():
    answers = crowd(n_items=10)[1]
    for declared in ({"models": [0]}, {"group": [0, 0, 2, 3, 4]}):
        assert evidence_of(answers, **declared).changes_since(evidence_of(answers)) is None


@pytest.mark.parametrize("bring", [loaded, streamed])
@pytest.mark.parametrize("row", [[0, 1], [1, 0]])
def test_two_strangers_who_disagree_tie(bring, row):
    first, second, _ = bring(from_table([row], 3)).probabilities()[0]
    assert first == pytest.approx(second, abs=1e-12)


def test_a_changed_answer_leaves_no_trace_on_its_item():
    model = streamed(from_table([[0, 0]], 2))
    model.answer(0, 1, 1)
    assert model.probabilities()[0] == pytest.approx([0.5, 0.5], abs=1e-12)


def test_a_lone_worker_is_followed_even_in_a_rare_class():
    labels = [0] * 95 + [1] * 5
    model = streamed(from_table(np.c_[labels], 2))
    assert model.probabilities().argmax(axis=1).tolist() == labels
    assert model.confidence.max() < 0.9


def test_a_newcomers_lone_answer_is_not_overruled_by_the_first_few_items():
    model = streamed(from_table([[0, 0, NONE]] * 5 + [[NONE, NONE, 1]], 2))
    assert model.probabilities()[5].argmax() == 1


def test_gold_against_two_workers_lowers_both_until_it_is_cleared():
    model = streamed(from_table([[0, 0]], 2))
    before = model.reliability().accuracy
    model.set_gold(0, 1)
    assert model.probabilities()[0].tolist() == [0, 1]
    assert (model.reliability().accuracy < before - 0.1).all()
    model.set_gold(0, NONE)
    assert model.reliability().accuracy == pytest.approx(before)


def test_new_items_and_workers_can_join():
    model = empty(0, 0, 2)
    for code in range(30):
        model.grow(code + 1, Declared(np.arange(code + 1), np.zeros(code + 1, bool)))
        model.answer(code, code, 1)
        model.answer(0, code, 1)
    assert model.n_labels.tolist() == [30] + [1] * 29
    assert (model.probabilities().argmax(axis=1) == 1).all()
    assert discrepancy(model) < 1e-9


def test_an_item_with_thousands_of_answers_stays_finite():
    model = loaded(from_table([np.sign(np.arange(2000) % 3)], 2))
    assert model.probabilities()[0, 1] > 0.5
    assert np.isfinite(model.reliability().low).all()


def test_steps_stay_near_a_fit():
    _, answers = crowd(n_items=800)
    fitted, slow = loaded(answers), topped_up(answers)
    assert np.abs(fitted.probabilities() - slow.probabilities()).mean() < 0.02
    assert fitted.reliability().accuracy == pytest.approx(slow.reliability().accuracy, abs=0.015)


def test_a_rare_class_does_not_soak_up_the_errors():
    team, answers = crowd(n_items=1000, shares=(93, 7))
    majority = team.right(vote_shares(answers)).mean()
    assert team.right(topped_up(answers).probabilities()).mean() > max(majority, 0.93)


def test_a_group_is_one_vote_and_an_excluded_worker_none():
    answers = from_table([[0, 0, 0, 1, 1]], 2)
    assert loaded(answers).probabilities().argmax() == 0
    assert loaded(answers, group=[0, 0, 0, 3, 4]).probabilities().argmax() == 1
    assert loaded(answers, group=[NONE, NONE, 2, 3, 4]).probabilities().argmax() == 1


@pytest.mark.parametrize("bring", [loaded, topped_up])
def test_an_undeclared_copying_pair_does_not_outvote_the_people(bring):
    team = Team(0, 1200, [1] * 6)
    first = team.column(0.75)
    model = bring(shuffled(team.answers([first, team.copy(first, 0.9, 0.75), *team.people(0.3)])))
    assert team.right(model.probabilities()).mean() > 0.87
    assert flag_names(model.reliability()) == [["copying"]] * 2 + [[]] * 4
    assert [flags[0].other for flags in model.reliability().flags[:2]] == [1, 0]


def test_a_point_of_history_rates_the_answers_up_to_then():
    team = Team(0, 400, [1] * 4)
    learner = team.column(np.where(np.arange(400) < 100, 0.5, 0.95))
    history = loaded(team.answers([learner, *(team.column(0.9) for _ in range(3))])).history([0])
    early = (learner == team.truth)[:100].mean()
    assert np.interp(100, history.n_labels, history.accuracy) == pytest.approx(early, abs=0.05)
    assert history.accuracy[-1] == pytest.approx(0.84, abs=0.04)


def test_a_model_is_rated_on_all_its_answers_and_not_on_those_picked_for_a_check():
    team = Team(0, 1000, [1] * 3)
    llm, first = team.column(0.75), team.column(0.9)
    second = np.where((first != llm) | (np.arange(1000) > 900), team.column(0.9), NONE)
    gold = team.gold(np.flatnonzero(first != llm))
    history = loaded(team.answers([llm, first, second]), gold, models=[0]).history([0])
    assert history.accuracy[history.n_labels > 150] == pytest.approx(0.75, abs=0.08)


@pytest.mark.parametrize("bring", [loaded, streamed])
def test_history_is_bounded_and_ends_now(bring):
    model = bring(crowd(n_items=500)[1])
    for worker in range(5):
        history = model.history([worker])
        assert 20 < len(history.step) <= MAX_POINTS + 1
        assert (np.diff(history.step) > 0).all()
        assert history.accuracy[-1] == pytest.approx(model.reliability().accuracy[worker])


def test_a_latecomer_keeps_every_point_through_a_long_load():
    team = Team(0, 1000, [1, 1])
    late = np.where(np.arange(1000) < 30, team.column(0.9), NONE)
    answers = team.answers([team.column(0.9), team.column(0.8), late])
    model = loaded(answers.take(np.argsort(answers.worker, kind="stable")))
    assert model.history([2]).n_labels.tolist() == list(range(1, 31))


def test_undo_takes_the_history_back():
    model = streamed(from_table([[0, 0], [1, 1], [0, 1]], 2))
    model.answer(2, 1, NONE)
    history = model.history([1])
    assert history.n_labels.max() == 2
    assert (np.diff(history.step) > 0).all()


@pytest.mark.parametrize("n_fitted", [0, 50, 90])
def test_with_the_papers_scheme_each_change_is_one_iteration(n_fitted):
    _, answers = crowd(n_items=30)
    twin = OnlineScheme(schedule := dsw.Online1(a=2, b=1.5), 3)
    twin.grow(n_workers=5, n_classes=3)
    for row, item in enumerate(answers.item):
        known = answers.take(np.flatnonzero(answers.item[: row + 1] == item))
        twin.step(known.worker, known.label)
    start = fit(answers.take(slice(n_fitted)))
    model = PaperModel(start, POLICY, replayed(schedule, start.evidence))
    feed(model, answers.take(slice(n_fitted, None)))
    assert np.array([model.confusion_of(w) for w in range(5)]) == pytest.approx(twin.confusion())
    assert model.probabilities()[item] == pytest.approx(twin.posterior(known.worker, known.label))


@pytest.mark.parametrize("key", ["item", "worker"])
def test_on_rte_it_ends_near_the_full_fit(data, key):
    coded = encode(pd.read_csv(data / "crowd/rte/label.csv"))
    truth = pd.read_csv(data / "crowd/rte/truth.csv", index_col="item")["truth"][coded.items]
    answers = shuffled(coded.answers)
    stream = answers.take(np.argsort(getattr(answers, key), kind="stable"))
    live, full = (
        (coded.classes[p.argmax(axis=1)] != truth.to_numpy()).mean()
        for p in (topped_up(stream).probabilities(), fit(coded.answers).probabilities)
    )
    assert live < full + 0.01
