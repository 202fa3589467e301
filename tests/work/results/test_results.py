import numpy as np
import pandas as pd
import pytest

import ds_widget as dsw
from tests.work.support import frame, in_memory, simulated


@pytest.fixture(params=["full", "live"])
def tables(request):
    return lambda project: project if request.param == "full" else project.live


def fed(*rows, **options):
    project = in_memory(**options)
    for item, worker, label in rows:
        project.record(item, worker=worker, label=label)
    return project


def test_a_tie_gives_the_same_label_in_either_order(tables):
    rows = [(1, "a", "x"), (1, "b", "y")]
    results = [
        tables(fed(*order, classes=classes)).consensus().loc[1]
        for order in (rows, rows[::-1])
        for classes in ("xy", "yx")
    ]
    assert [(row["label"], row["tie"]) for row in results] == [("x", True)] * 4


def test_a_lone_answer_leans_and_is_not_certain(tables):
    consensus = tables(fed((0, "a", "x"), (1, "b", "y"), classes="xy")).consensus().loc[[0, 1]]
    assert consensus["label"].tolist() == ["x", "y"]
    assert consensus["probability"].between(0.51, 0.95).all()


def test_gold_overrules_two_workers_and_lowers_both(tables):
    project = fed((0, "a", "x"), (0, "b", "x"))
    before = tables(project).workers()["accuracy"]
    project.set_gold(0, "y")
    assert tables(project).consensus().loc[0, ["label", "status"]].tolist() == ["y", "gold"]
    assert (tables(project).workers()["accuracy"] < before).all()
    project.clear_gold(0)
    assert tables(project).consensus().loc[0, "label"] == "x"


def test_the_tables_have_their_shapes(tables):
    project = in_memory(61)
    project.record_many(simulated()[0])
    view = tables(project)
    assert np.allclose(view.probabilities().sum(axis=1), 1)
    assert pd.isna(view.consensus().loc[60, "label"])
    matrix = view.confusion_matrix("w0")
    assert (matrix.index.name, matrix.columns.name) == ("true", "answer")
    assert np.allclose(matrix.sum(axis=1), 1)
    assert view.confusion_matrix("w0", counts=True).to_numpy().sum() == pytest.approx(60)
    workers = view.workers()
    assert workers["accuracy"].between(workers["accuracy_low"], workers["accuracy_high"]).all()
    assert workers["accuracy"].idxmin() == "w3"


def test_an_empty_project_gives_empty_tables(tables):
    view = tables(dsw.Project.in_memory(items={}, classes=["x", "y"]))
    assert view.consensus().empty and view.probabilities().empty and view.workers().empty
    assert view.progress()["items"] == 0


def test_the_consensus_joins_onto_the_users_frame():
    tickets = pd.DataFrame({"text": ["a", "b", "c"]}, index=["t3", "t1", "t2"])
    project = dsw.Project.in_memory(items=tickets, classes=[1, 2])
    project.record("t1", worker="ann", label=2)
    assert tickets.join(project.consensus())["label"].tolist() == [pd.NA, 2, pd.NA]


def test_the_policy_decides_status_and_progress_agrees(tables):
    project = in_memory(policy=dsw.Policy(max_labels=4, target=0.8))
    project.record_many(simulated()[0])
    consensus, progress = tables(project).consensus(), tables(project).progress()
    by_status = consensus.groupby("status")["probability"].mean()
    assert by_status["done"] > by_status["contested"]
    assert progress["done"] == (consensus["status"] == "done").sum() == 60 - progress["contested"]
    assert progress["expected_accuracy"] == pytest.approx(consensus["probability"].mean())
    project.set_policy(dsw.Policy(min_labels=3, target=0.8))
    progress = tables(project).progress()
    assert progress["open"] > progress["labels_needed"] == 0  # every worker has answered those


def test_suggestions_leave_out_a_workers_own_items_and_gold():
    project = fed((1, "a", "x"), n_items=3)
    project.set_gold(2, "x")
    events = len(project.events())
    assert project.suggest(worker="a")["item_id"].tolist() == [0]
    assert sorted(project.suggest(worker="b", include_done=True)["item_id"]) == [0, 1]
    assert len(project.events()) == events


def test_a_spent_budget_ends_the_suggestions():
    project = fed((0, "a", "x"), policy=dsw.Policy(budget=2))
    assert len(project.suggest()) == 1
    project.record(1, worker="a", label="x")
    assert project.suggest().empty
    assert len(project.suggest(include_done=True)) == 10


def test_accuracy_on_gold_holds_each_items_own_answer_out():
    answers, truth = simulated()
    project = in_memory(62)
    project.record_many(pd.concat([answers, frame(*[(60, f"w{w}", "x") for w in range(4)])]))
    for item, label in {**truth.head(10), 60: "y", 61: "y"}.items():
        project.set_gold(item, label)
    gold = project.gold()
    assert gold.loc[60, ["label", "crowd_label", "agrees"]].tolist() == ["y", "x", False]
    assert pd.isna(gold.loc[61, "agrees"])
    assert gold["agrees"].head(10).mean() >= 0.8


def test_history_survives_reopening(project, path):
    for item, worker, label in simulated(20)[0].itertuples(index=False):
        project.record(item, worker=worker, label=label)
    with dsw.Project(path) as reopened:
        pd.testing.assert_frame_equal(reopened.worker_history(), project.worker_history())


def test_the_papers_scheme_can_be_the_live_model():
    answers, truth = simulated()
    project = in_memory(model=dsw.OnlineDawidSkene())
    default = in_memory()
    for item, worker, label in answers.itertuples(index=False):
        for each in (project, default):
            each.record(item, worker=worker, label=label)
    assert (project.live.consensus()["label"] == truth).mean() >= 0.9
    assert not np.allclose(project.live.probabilities(), default.live.probabilities())


def test_vote_shares_count_the_answers_and_nothing_else(project, tmp_path):
    for worker, label in zip("abcde", "xxyzz", strict=True):
        project.record(0, worker=worker, label=label)
    project.exclude_worker("e")
    project.set_gold(0, "z")
    assert project.vote_shares().loc[0].to_dict() == {"x": 0.5, "y": 0.25, "z": 0.25}
    assert project.vote_shares().loc[1].isna().all()
    assert "0,0.5,0.25,0.25" in project.export(tmp_path / "votes.csv", "votes").read_text()
