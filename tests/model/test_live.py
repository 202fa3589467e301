import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ds_widget as dsw
from ds_widget._model.answers import NONE
from ds_widget._model.dawid_skene import vote_shares
from ds_widget._model.live.history import MAX_POINTS
from ds_widget._model.online import OnlineScheme
from ds_widget._model.running.marks import CHECKED
from ds_widget._tables.coding import encode
from tests.model.streams import empty, feed, flag_names, loaded, shuffled, streamed
from tests.model.teams import Team, fit, from_table

ITEM, LABEL = st.integers(0, 4), st.integers(NONE, 2)
CHANGES = st.lists(st.tuples(ITEM, st.integers(0, 3) | st.none(), LABEL), max_size=40)
VOICES = st.lists(st.integers(NONE, 3), min_size=4, max_size=4)


def crowd(seed=0, n_items=400, shares=(1, 1, 1)):
    team = Team(seed, n_items, shares)
    return team, shuffled(team.answers(team.spread([0.9, 0.85, 0.8, 0.7, 0.55], 3)))


@settings(max_examples=80)
@given(CHANGES, VOICES)
def test_any_changes_leave_the_sums_equal_to_a_recount(changes, voice):
    model, table, gold = empty(5, 4, 3, voice=voice), np.full((5, 4), NONE), np.full(5, NONE)
    for item, worker, label in changes:
        if worker is None:
            model.set_gold(item, label)
            gold[item] = label
        else:
            model.answer(item, worker, label)
            table[item, worker] = label
    voice, said = np.array(voice), table != NONE
    votes = said & (voice != NONE)
    checked = said & ((votes @ (voice[:, None] != voice) > 0) | (gold != NONE)[:, None])
    probabilities, reliability = model.probabilities(), model.reliability()

    assert model.discrepancy() < 1e-9
    assert model.n_labels.tolist() == votes.sum(axis=1).tolist()
    assert reliability.n_labels.tolist() == said.sum(axis=0).tolist()
    given = (checked[:, :, None] & (table[:, :, None] == np.arange(3))).sum(axis=0)
    assert reliability.counts.sum(axis=1) == pytest.approx(given, abs=1e-9)
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert model.confidence.tolist() == probabilities.max(axis=1).tolist()
    assert (model.confidence == 1).tolist() == (gold != NONE).tolist()
    assert (probabilities[~votes.any(axis=1) & (gold == NONE)] == 1 / 3).all()
    assert reliability.confusion.sum(axis=2) == pytest.approx(1)


def test_the_recount_notices_a_wrong_sum():
    model = loaded(from_table([[0, 0]], 2))
    model._statistics.sums.marks[0, CHECKED] += 1
    assert model.discrepancy() == pytest.approx(1)


@pytest.mark.parametrize("bring", [loaded, streamed])
@pytest.mark.parametrize("row", [[0, 1], [1, 0]])
def test_two_strangers_who_disagree_tie(bring, row):
    first, second, _ = bring(from_table([row], 3)).probabilities()[0]
    assert first == pytest.approx(second, abs=1e-12)


def test_a_changed_answer_leaves_no_trace_on_its_item():
    model = loaded(from_table([[0, 0]], 2))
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
    model = loaded(from_table([[0, 0]], 2))
    before = model.reliability().accuracy
    model.set_gold(0, 1)
    assert model.probabilities()[0].tolist() == [0, 1]
    assert (model.reliability().accuracy < before - 0.1).all()
    model.set_gold(0, NONE)
    assert model.reliability().accuracy == pytest.approx(before)


def test_new_items_and_workers_can_join():
    model = empty(0, 0, 2)
    for code in range(30):
        model.grow(n_items=code + 1, n_workers=code + 1)
        model.answer(code, code, 1)
        model.answer(0, code, 1)
    assert model.n_labels.tolist() == [30] + [1] * 29
    assert (model.probabilities().argmax(axis=1) == 1).all()
    assert model.discrepancy() < 1e-9


def test_an_item_with_thousands_of_answers_stays_finite():
    model = loaded(from_table([np.arange(2000) % 3 > 0], 2))
    assert model.probabilities()[0, 1] > 0.5
    assert np.isfinite(model.reliability().low).all()


def test_reading_changes_no_later_result():
    _, answers = crowd(n_items=60)
    read = empty(60, 5, 3)
    for row in range(len(answers)):
        feed(read, answers.take(slice(row, row + 1)))
        read.reliability(), read.history(), read.confusion_of(0), read.discrepancy()
    unread = streamed(answers)
    assert read.probabilities().tolist() == unread.probabilities().tolist()
    assert read.history().accuracy.tolist() == unread.history().accuracy.tolist()


def test_a_long_load_matches_one_answer_at_a_time():
    _, answers = crowd(n_items=800)
    bulk, slow = loaded(answers), streamed(answers)
    assert np.abs(bulk.probabilities() - slow.probabilities()).mean() < 0.01
    assert bulk.reliability().accuracy == pytest.approx(slow.reliability().accuracy, abs=0.015)
    assert bulk.discrepancy() < 1e-8


def test_a_rare_class_does_not_soak_up_the_errors():
    team, answers = crowd(n_items=1000, shares=(93, 7))
    majority = team.right(vote_shares(answers)).mean()
    assert team.right(streamed(answers).probabilities()).mean() > max(majority, 0.93)


def test_a_group_is_one_voice_and_an_excluded_worker_none():
    answers = from_table([[0, 0, 0, 1, 1]], 2)
    assert loaded(answers).probabilities().argmax() == 0
    assert loaded(answers, voice=[0, 0, 0, 3, 4]).probabilities().argmax() == 1
    assert loaded(answers, voice=[NONE, NONE, 2, 3, 4]).probabilities().argmax() == 1


@pytest.mark.parametrize("bring", [loaded, streamed])
def test_an_undeclared_copying_pair_does_not_outvote_the_people(bring):
    team = Team(0, 1200, [1] * 6)
    first = team.column(0.75)
    model = bring(shuffled(team.answers([first, team.copy(first, 0.9, 0.75), *team.people(0.3)])))
    assert team.right(model.probabilities()).mean() > 0.87
    assert flag_names(model.reliability()) == [["copying"]] * 2 + [[]] * 4
    assert [flags[0].other for flags in model.reliability().flags[:2]] == [1, 0]


def test_a_short_history_is_the_same_after_a_reload():
    _, answers = crowd(n_items=50)
    before, after = streamed(answers).history(), loaded(answers).history()
    assert after.step.tolist() == before.step.tolist()
    assert after.accuracy.tolist() == before.accuracy.tolist()


def test_history_holds_the_estimates_of_the_time():
    _, answers = crowd(n_items=40)
    last = answers.worker[59]
    history = streamed(answers).history([last])
    then = streamed(answers.take(slice(60))).reliability()
    assert history.accuracy[history.step == 60] == pytest.approx([then.accuracy[last]])


@pytest.mark.parametrize("bring", [loaded, streamed])
def test_history_is_bounded_and_ends_now(bring):
    model = bring(crowd(n_items=500)[1])
    for worker in range(5):
        history = model.history([worker])
        assert 20 < len(history.step) <= MAX_POINTS + 1
        assert (np.diff(history.step) > 0).all()
        assert history.accuracy[-1] == model.reliability().accuracy[worker]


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


@pytest.mark.parametrize(("bring", "n_items"), [(streamed, 30), (loaded, 30), (loaded, 300)])
def test_with_the_papers_scheme_each_change_is_one_iteration(bring, n_items):
    _, answers = crowd(n_items=n_items)
    ours, twin = (OnlineScheme(dsw.Online1(a=2, b=1.5), 3) for _ in range(2))
    twin.grow(n_workers=5, n_classes=3)
    for row, item in enumerate(answers.item):
        known = answers.take(np.flatnonzero(answers.item[: row + 1] == item))
        twin.step(known.worker, known.label)
    model = bring(answers, scheme=ours)
    assert model.reliability().confusion == pytest.approx(twin.confusion())
    assert model.probabilities()[item] == pytest.approx(twin.posterior(known.worker, known.label))


@pytest.mark.parametrize("key", ["item", "worker"])
def test_on_rte_it_ends_near_the_full_fit(data, key):
    coded = encode(pd.read_csv(data / "crowd/rte/label.csv"))
    truth = pd.read_csv(data / "crowd/rte/truth.csv", index_col="item")["truth"][coded.items]
    answers = shuffled(coded.answers)
    stream = answers.take(np.argsort(getattr(answers, key), kind="stable"))
    live, full = (
        (coded.classes[p.argmax(axis=1)] != truth.to_numpy()).mean()
        for p in (streamed(stream).probabilities(), fit(coded.answers).probabilities)
    )
    assert live < full + 0.01
