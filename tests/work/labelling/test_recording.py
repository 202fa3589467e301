from datetime import timedelta

import numpy as np
import pandas as pd
import polars as pl
import pytest

import ds_widget as dsw
from tests.work.support import answers_of, frame


def test_the_latest_answer_counts_and_undo_restores_the_earlier_one(project):
    first = project.record(0, worker="ann", label="x", note="unsure", seconds=2)
    second = project.record(0, worker="ann", label="y")
    assert answers_of(project) == {(0, "ann"): "y"}
    project.retract(second.id)
    assert project.annotations().loc[0, ["id", "note", "seconds"]].tolist() == [
        first.id,
        "unsure",
        2,
    ]
    project.retract(first.id)
    assert project.live.consensus().loc[0, "status"] == "unlabelled"
    assert project.events()["kind"].tolist()[-4:] == ["label", "label", "retract", "retract"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda p: p.record(99, worker="ann", label="x"), "no item id 99"),
        (lambda p: p.record("0", worker="ann", label="x"), "Did you mean 0"),
        (lambda p: p.record(0, worker="ann", label="X"), "no class 'X'.*Did you mean 'x'"),
        (lambda p: p.record(0, worker=" ", label="x"), "worker is empty"),
        (lambda p: p.record(0, worker="ann", label=["x", "y"]), "one class an item"),
        (lambda p: p.record(0, worker="ann", label="x", seconds=-1), "seconds"),
        (lambda p: p.retract(999), "no annotation 999"),
        (lambda p: p.retract("1"), "no annotation id"),
        (lambda p: p.skip(99, worker="ann"), "no item"),
        (lambda p: p.set_gold(0, "q"), "no class"),
        (lambda p: p.confusion_matrix("nobody"), "no worker"),
        (lambda p: p.suggest(-1), "n is -1"),
        (lambda p: p.record_many(frame((0, "a", "x"), (1, "a", "q"))), "no class 'q'"),
        (lambda p: p.record_many(frame((0, "a", "x"), (99, "a", "x"))), "no item id 99"),
        (lambda p: p.record_many(frame((0, "a", "x"), (1, None, "x"))), "Row 1 has no worker"),
        (lambda p: p.record_many(frame((0, "a", ["x", "y"]))), "one class an item"),
        (lambda p: p.record_many(frame((0, "a", "x")).drop(columns="worker")), "no 'worker'"),
    ],
)
def test_a_mistake_names_its_cause_and_changes_nothing(project, call, cause):
    before = len(project.events())
    with pytest.raises(dsw.Error, match=cause):
        call(project)
    assert len(project.events()) == before
    assert project.workers().empty


def test_a_skip_is_no_vote_and_can_be_undone(project):
    skip = project.skip(0, worker="ann")
    assert project.consensus().loc[0, "status"] == "unlabelled"
    assert 0 not in project.suggest(20, worker="ann")["item_id"].tolist()
    project.retract(skip)
    assert 0 in project.suggest(20, worker="ann")["item_id"].tolist()


def test_record_many_counts_its_rows_and_repeats_without_change(project):
    project.record(1, worker="a", label="z")
    rows = frame((0, "a", "y"), (0, "a", "x"), (1, "a", "y"), (2, "a", None))
    counts = project.record_many(rows)
    assert (counts.added, counts.changed, counts.unchanged, counts.missing) == (1, 1, 1, 1)
    events = len(project.events())
    assert project.record_many(pl.from_pandas(rows)).unchanged == 3
    assert len(project.events()) == events
    assert answers_of(project) == {(0, "a"): "x", (1, "a"): "y"}


def test_loading_again_undoes_no_correction_but_a_new_frame_can_correct(project):
    rows = frame((0, "a", "x"))
    project.record_many(rows)
    project.record(0, worker="a", label="y")
    with pytest.warns(dsw.Notice, match="corrected"):
        project.record_many(rows)
    assert answers_of(project) == {(0, "a"): "y"}
    assert project.record_many(frame((0, "a", "z"))).changed == 1


def test_times_and_notes_travel_between_projects(project):
    project.record(0, worker="a", label="x", note="hm", seconds=1.5)
    other = dsw.Project.in_memory(items=project.items(), classes=project.classes)
    other.record_many(project.annotations())
    pd.testing.assert_frame_equal(*(p.annotations().drop(columns="id") for p in (project, other)))


@pytest.mark.parametrize(
    "classes",
    [["task", "worker", "label"], ["None", "NA"], [True, False], [3, 1], [0.5, 1.5], [1, "1"]],
)
def test_ids_and_classes_keep_their_type_and_value(path, classes):
    ids = ["007", "7", 7, 2**53 + 1, 2**70]
    with dsw.Project(path, items=dict.fromkeys(ids, "text"), classes=classes) as project:
        for item in ids[:-1]:
            project.record(item, worker=np.int64(4), label=classes[0])
    with dsw.Project(path) as project:
        for tables in (project, project.live):
            consensus = tables.consensus()
            assert repr(consensus.index.tolist()) == repr(ids)
            assert repr(consensus["label"].dropna().tolist()) == repr([classes[0]] * 4)
            assert repr(tables.probabilities().columns.tolist()) == repr(classes)
            assert tables.workers().index.tolist() == [4]


def test_a_second_kernel_sees_each_answer(project, path):
    with dsw.Project(path) as other:
        assert other.live.workers().empty
        annotation = project.record(0, worker="ann", label="x")
        assert other.live.consensus().loc[0, "label"] == "x"
        other.retract(annotation.id)
    assert project.annotations().empty


@pytest.mark.parametrize("spent", [np.timedelta64(1500, "ms"), timedelta(seconds=1.5)])
def test_seconds_may_be_a_duration(project, spent):
    project.record(0, worker="ann", label="x", seconds=spent)
    project.record_many(frame((1, "ann", "x"), (2, "ann", "x")).assign(seconds=[spent, None]))
    assert project.annotations()["seconds"].fillna(0).tolist() == [1.5, 1.5, 0]
