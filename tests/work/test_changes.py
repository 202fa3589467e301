import pandas as pd
import pytest

import ds_widget as dsw
from tests.work.support import answers_of, in_memory, simulated


@pytest.fixture
def twelve(project):
    for item in range(12):
        project.record(item, worker="ann", label="xyz"[item % 3])
    return project


def test_renaming_a_class_keeps_twelve_labels_and_the_first_cell_still_runs(twelve, path):
    twelve.add_class("x", "about x")
    for _ in range(2):
        twelve.rename_class("x", "bug")
    with dsw.Project(path, classes=["x", "y", "z"]) as reopened:
        assert reopened.consensus()["label"].value_counts().to_dict() == {"bug": 4, "y": 4, "z": 4}
        assert reopened.descriptions == {"bug": "about x"}
        with pytest.raises(dsw.Error, match="It is now 'bug'"):
            reopened.record(0, worker="bob", label="x")


def test_merging_classes_keeps_twelve_labels_and_the_gold(twelve, path):
    twelve.set_gold(19, "x")
    twelve.merge_classes("x", into="z")
    with dsw.Project(path, classes=["x", "y", "z"]) as reopened:
        for view in (reopened, twelve.live):
            assert view.consensus()["label"].value_counts().to_dict() == {"z": 9, "y": 4}


def test_an_added_class_can_be_answered_in_another_kernel(twelve, path):
    with dsw.Project(path) as other:
        other.live.consensus()
        twelve.add_class("new")
        twelve.set_guidelines("Read it twice.")
        other.record(15, worker="bob", label="new")
        assert other.guidelines == "Read it twice."
    assert twelve.live.consensus().loc[15, "label"] == "new"


def test_two_spellings_become_one_worker_whose_later_answer_counts(project):
    project.record(0, worker="ann", label="x")
    later = project.record(0, worker="Ann", label="y")
    project.record(1, worker="Ann", label="z")
    project.merge_workers("Ann", into="ann")
    assert project.record(2, worker="Ann", label="x").worker == "ann"
    assert answers_of(project) == {(0, "ann"): "y", (1, "ann"): "z", (2, "ann"): "x"}
    project.retract(later.id)
    assert project.live.consensus().loc[0, "label"] == "x"


def test_an_excluded_worker_has_no_vote_until_restored():
    answers, _ = simulated()
    project = in_memory()
    project.record_many(answers)
    before = project.consensus()
    project.exclude_worker("w3")
    pd.testing.assert_frame_equal(
        project.consensus(), dsw.aggregate(answers[answers.worker != "w3"])
    )
    assert (project.live.consensus()["n_annotations"] == 3).all()
    assert project.workers().loc["w3", ["excluded", "n_annotations"]].tolist() == [True, 60]
    assert (len(project.annotations()), len(project.annotations(include_excluded=True))) == (
        180,
        240,
    )
    project.restore_worker("w3")
    pd.testing.assert_frame_equal(project.consensus(), before)


def test_a_group_counts_as_one_voice():
    project = in_memory()
    for worker, label in {"m1": "x", "m2": "x", "m3": "x", "ann": "y", "bob": "y"}.items():
        project.record(0, worker=worker, label=label)
    project.group_workers(["m1", "m2", "m3"])
    assert [view.consensus().loc[0, "label"] for view in (project, project.live)] == ["y", "y"]
    assert project.workers().loc["m1", "group"] == "m1 + m2 + m3"
    for worker in ("m1", "m2"):
        project.ungroup_worker(worker)
    assert project.consensus().loc[0, "label"] == "x"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda p: p.rename_class("x", "y"), "merge_classes"),
        (lambda p: p.rename_class("q", "r"), "no class 'q'"),
        (lambda p: p.merge_classes("x", into="y"), "needs at least two"),
        (lambda p: p.merge_workers("a", into="b"), "no worker"),
        (lambda p: p.exclude_worker("a"), "no worker"),
        (lambda p: p.group_workers("ab"), "two workers"),
        (lambda p: p.set_guidelines(None), "Give text"),
    ],
)
def test_an_impossible_change_is_refused(call, cause):
    with pytest.raises(dsw.Error, match=cause):
        call(in_memory(classes="xy"))


def test_a_model_can_be_a_person_again_and_the_two_are_not_merged_unsaid(project):
    for worker in ("ann", "rule"):
        project.record(0, worker=worker, label="x")
    project.mark_as_model("rule")
    with pytest.raises(dsw.InputError, match="'rule' is a model and 'ann' is not"):
        project.merge_workers("rule", into="ann")
    project.mark_as_person("rule")
    project.merge_workers("rule", into="ann")
    assert project.workers()["kind"].to_dict() == {"ann": "person"}
