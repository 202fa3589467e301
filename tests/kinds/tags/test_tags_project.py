"""Tags in a project: its tables, its workers, its live model and its routing."""

from contextlib import suppress
from functools import partial
from operator import methodcaller

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ds_widget as dsw
from ds_widget._views.dashboard.queries import DashboardQueries
from ds_widget._work.labelling.explaining import doubtful_gold, guess_of, odds_of
from ds_widget._work.results.exporting import TABLES
from tests.kinds.tags.taggers import CAREFUL, EAGER, FORGETFUL, Habit, Job

TEAM = {"ann": CAREFUL, "bo": CAREFUL, "shy": FORGETFUL, "eager": EAGER}


@pytest.fixture(scope="module")
def job():
    return Job(TEAM)


@pytest.fixture
def project(job):
    return job.project()


def test_a_project_without_answers_has_every_table():
    project = Job({}, n_items=5).project()
    for tables in (project, project.live):
        assert tables.consensus()["label"].tolist() == [None] * 5
        assert tables.probabilities().shape == (5, 8)
        assert {"precision", "recall"} < set(tables.workers())
        assert tables.progress()["labels_needed"] >= 10
    assert project.gold().empty
    assert project.worker_history().empty
    assert len(project.suggest(3, worker="ann")) == 3


def test_the_consensus_follows_from_each_tags_probability(job, project):
    table, shares = project.consensus(), project.probabilities()
    pd.testing.assert_frame_equal(table, job.consensus())
    assert shares.columns.tolist() == job.names
    assert table["label"].tolist() == job.labels(shares.to_numpy() > 0.5).tolist()
    least_sure = np.maximum(shares, 1 - shares).min(axis=1)
    assert table["probability"].tolist() == least_sure.tolist()
    assert (table["status"] == "done")[least_sure >= 0.95].all()
    progress = project.progress()
    assert progress["annotations"] == 4 * 300
    right = (table["label"] == job.truth).mean()
    assert right - 0.12 < progress["expected_accuracy"] < right + 0.02


def test_workers_get_precision_recall_and_their_f1_as_accuracy(job, project):
    workers = project.workers()
    assert workers["n_annotations"].tolist() == [300] * 4
    for name, row in workers.iterrows():
        own = job.given[name]
        right = sum(len(set(a) & set(b)) for a, b in zip(own, job.truth, strict=True))
        assert row["precision"] == pytest.approx(right / own.map(len).sum(), abs=0.04)
        assert row["recall"] == pytest.approx(right / job.truth.map(len).sum(), abs=0.04)
        assert row["accuracy"] == pytest.approx(
            2 / (1 / row["precision"] + 1 / row["recall"]), 0.01
        )
        assert row["accuracy_low"] < job.f1(own) < row["accuracy_high"]
        assert row["flags"] == ""
    last = project.worker_history().groupby("worker").last()
    pd.testing.assert_series_equal(last["accuracy"], workers["accuracy"])


def test_never_ticking_earns_nothing_and_is_flagged():
    job = Job({"ann": CAREFUL, "bo": CAREFUL, "cy": CAREFUL, "idle": Habit(0, 0)})
    idle = job.project().workers().loc["idle"]
    assert (job.given["idle"] == job.truth).mean() > 0.3
    assert idle["accuracy"] < 0.02
    assert np.isnan(idle["precision"])
    assert idle["flags"] == "guessing"


def test_missing_a_few_rare_tags_is_not_guessing():
    job = Job(dict.fromkeys("abc", Habit(1, 0)), n_items=100, n_tags=1)
    job.given = {worker: labels.map(lambda _: ()) for worker, labels in job.given.items()}
    assert job.project().workers()[["accuracy", "precision", "recall"]].isna().all(axis=None)
    for worker in "ab":
        job.given[worker] = pd.Series([("t0",)] * 3 + [()] * 97)
    workers = job.project().workers()
    assert workers.loc["c", "recall"] < 0.3
    assert set(workers["flags"]) == {""}


def test_overlap_and_intervals_count_items_however_many_tags_there_are():
    workers = Job(dict.fromkeys("abc", CAREFUL), n_items=6, n_tags=40).project().workers()
    assert set(workers["flags"]) == {"too little overlap"}
    assert (workers["accuracy_high"] - workers["accuracy_low"] > 0.25).all()


def test_drifting_and_copying_are_flagged():
    job = Job(dict.fromkeys(["ann", "bo", "cy", "tired", "source"], Habit(0.85, 0.2)), n_items=500)
    job.given["tired"][300:] = job.answers(Habit(0, 0))[300:]
    job.given["copy"] = job.given["source"]
    flags = job.project().workers()["flags"]
    assert flags[flags != ""].to_dict() == {
        "copy": "copying",
        "source": "copying",
        "tired": "drifting",
    }


def test_the_confusion_matrix_has_a_row_for_each_tag():
    job = Job(TEAM)
    job.given["ann"] = job.given["ann"].map(lambda tags: tuple(t for t in tags if t != "t1"))
    project = job.project()
    shares, counts = project.confusion_matrix("ann"), project.confusion_matrix("ann", counts=True)
    assert shares.columns.tolist() == ["found", "missed", "added", "left_off"]
    assert shares.loc["t1", "found"] < 0.05 < 0.8 < shares.loc["t0", "found"]
    assert np.allclose(shares["found"] + shares["missed"], 1)
    assert np.allclose(counts.sum(axis=1), 300)

    queries = DashboardQueries(project._session)
    has_it = [item for item, tags in project.live.consensus()["label"].items() if "t1" in tags]
    assert sorted(queries.cell_items("ann", "t1", "missed")) == has_it
    assert queries.confusion("ann")[1].loc["t1"].tolist() == [0, len(has_it), 0, 300 - len(has_it)]
    assert {each.name: each.total for each in queries.class_counts()}["t1"] == len(has_it)
    assert queries.answer_counts("ann")["t0"] == job.given["ann"].map(lambda t: "t0" in t).sum()
    assert queries.results(has_it[:1])[0].label == ", ".join(
        project.live.consensus()["label"][has_it[0]]
    )


def test_gold_pins_an_item_and_is_compared_with_the_crowd(job, project):
    table = project.consensus()
    sure = table.index[(table["status"] == "done") & (table["label"] == ("t0",))][:2].tolist()
    project.set_gold(sure[0], label=["t0"])
    project.set_gold(sure[1], label=[])
    assert project.probabilities().loc[sure].sum(axis=1).tolist() == [1, 0]
    assert project.live.consensus().loc[sure, "label"].tolist() == [("t0",), ()]
    gold = project.gold()
    assert gold[["label", "crowd_label", "agrees"]].values.tolist() == [
        [("t0",), ("t0",), True],
        [(), ("t0",), False],
    ]
    with project._session.reading_question() as state:
        doubts = doubtful_gold(state, project._session.live())
    assert list(doubts) == sure[1:]
    assert doubts[sure[1]].startswith("The gold is “no tags”, but the workers add “t0” (9")


def test_an_excluded_worker_counts_for_nothing(job, project):
    project.exclude_worker("eager")
    without = dsw.aggregate(job.frame().query("worker != 'eager'"), classes=job.tags)
    pd.testing.assert_frame_equal(project.consensus(), without, atol=1e-3)
    assert project.workers().loc["eager", "precision"] < 0.75


def test_the_live_model_follows_new_sets_workers_and_undo_without_a_fit(project):
    before = project.live.probabilities()
    fit = project._session.live().fit
    project.add_items({"new": "New"})
    project.record("new", worker="ann", label=["t7", "t6", "t5"])
    assert project.live.consensus().loc["new", "label"] == ("t5", "t6", "t7")
    project.record("new", worker="newcomer", label=["t7", "t6", "t5", "t4"])
    project.retract(project.record(0, worker="newcomer", label=["t4", "t7"]).id)
    live = project.live.probabilities()
    assert project._session.live().fit is fit
    assert np.allclose(live.loc[0], before.loc[0], atol=0.01)
    assert np.allclose(live, project.probabilities(), atol=0.08)


def test_changed_tags_reach_the_model(project):
    labels = project.live.consensus()["label"]
    project.add_class("late")
    assert project.live.consensus()["label"].tolist() == labels.tolist()
    project.merge_classes("t1", into="t0")
    merged = project.live.consensus()["label"]
    had_either = labels.map(lambda tags: "t0" in tags or "t1" in tags)
    assert (merged.map(lambda tags: "t0" in tags) == had_either).mean() > 0.95


def test_answers_say_nothing_of_a_tag_that_came_later_and_are_asked_for_again():
    job = Job(dict.fromkeys("ab", CAREFUL), n_items=40)
    project = job.project(policy=dsw.Policy.twice())
    item = project.consensus().query("status == 'done'").index[0]
    project.add_class("late")
    assert set(project.consensus()["status"]) == {"open"}
    assert len(project.suggest(99, worker="a")) == 40
    for worker in "ab":
        project.record(item, worker=worker, label=[*job.given["a"][item], "late"])
    for tables in (project.live, project):
        done = tables.consensus().query("status == 'done'")
        assert done["label"].to_dict() == {item: (*job.given["a"][item], "late")}


def test_one_answer_finishes_an_item_when_working_alone():
    job = Job({"ann": EAGER}, n_items=60)
    table = job.project(policy=dsw.Policy.solo()).consensus()
    assert set(table["status"]) == {"done"}
    assert table["label"].tolist() == job.given["ann"].tolist()


def test_routing_stops_early_on_clear_items_and_foresees_the_cost():
    job, workers = Job({}, n_items=120), [*"abcde"]
    answers, project = {worker: job.answers(CAREFUL) for worker in workers}, job.project()
    foreseen = []
    while rows := [
        (item, worker, answers[worker][item])
        for worker in workers[project.progress()["annotations"] // 10 % 5 :] + workers
        for item in project.suggest(10, worker=worker)["item_id"]
    ][:10]:
        project.record_many(pd.DataFrame(rows, columns=["item_id", "worker", "label"]))
        foreseen.append(project.live.progress()[["annotations", "labels_needed"]].sum())
    spent, table = project.progress()["annotations"], project.consensus()
    assert spent < 3.3 * 120
    assert (table["label"] == job.truth).mean() > 0.95
    assert foreseen[len(foreseen) // 2] == pytest.approx(spent, rel=0.2)


def test_explanations_name_the_tags_in_doubt(project):
    project.add_items({"new": "New"})
    project.record("new", worker="ann", label=["t0", "t2"])
    project.record("new", worker="bo", label=["t0"])
    with project._session.reading_question() as state:
        model, key = project._session.live(), state.items.code("new")
        odds, guess = odds_of(state, model, key), guess_of(state, model, key)
    assert odds.startswith("unsure of “t2” ")
    assert odds.endswith("%; sure of “t0”")
    assert guess.startswith("The model leans to “t0")


def test_the_wide_tables_hold_tuples(job, project):
    wide, numbered = (TABLES[name](project._session) for name in ("wide", "cleanlab"))
    assert wide["ann"].tolist() == job.given["ann"].tolist()
    assert numbered["bo"].tolist() == [tuple(int(t[1:]) for t in tags) for tags in job.given["bo"]]


ITEM, WORKER = st.integers(0, 3), st.sampled_from("abc")
LABEL = st.lists(st.sampled_from("xyz"), max_size=3)
ACTIONS = st.one_of(
    st.tuples(ITEM, WORKER, LABEL).map(
        lambda a: methodcaller("record", a[0], worker=a[1], label=a[2])
    ),
    st.tuples(ITEM, LABEL).map(lambda a: methodcaller("set_gold", a[0], label=a[1])),
    ITEM.map(partial(methodcaller, "clear_gold")),
    WORKER.map(partial(methodcaller, "exclude_worker")),
    WORKER.map(partial(methodcaller, "mark_as_model")),
    st.just(methodcaller("group_workers", ["a", "b"])),
    st.just(methodcaller("merge_classes", "z", into="x")),
    st.just(lambda project: project.retract(max(project.annotations()["id"], default=0))),
)


@settings(max_examples=15)
@given(st.lists(ACTIONS, max_size=12))
def test_after_any_changes_the_project_agrees_with_aggregate(actions):
    project = dsw.Project.in_memory(items=[*"0123"], classes=dsw.Tags([*"xyz"]))
    for item in range(3):
        project.record(item, worker="abc"[item], label=["x", "z"][:item])
    for action in actions:
        with suppress(dsw.InputError):
            action(project)
        assert project.live.probabilities().stack().between(0, 1).all()
    rated = project.live.workers()[["accuracy_low", "accuracy", "accuracy_high"]].dropna()
    assert (np.diff(rated, axis=1) >= 0).all()
    assert project.live.progress()["labels_needed"] >= 0

    table, answers = project.consensus(), project.annotations()
    workers = project.workers().loc[answers["worker"].unique()]
    expected = dsw.aggregate(
        answers,
        classes=dsw.Tags(project.classes),
        gold=project.gold()["label"],
        groups=[workers.index[workers["group"] != ""]],
        models=workers.index[workers["kind"] == "model"],
    )
    pd.testing.assert_frame_equal(
        table.loc[expected.index], expected, atol=1e-3, check_dtype=False, check_index_type=False
    )
