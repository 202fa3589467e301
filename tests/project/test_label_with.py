import numpy as np
import pandas as pd
import pytest

import ds_widget as dsw
from tests.project.support import answers_of, in_memory


def test_a_model_labels_each_item_once_and_is_marked(project, capsys):
    assert project.label_with(lambda text: " X\n", worker="rule").labelled == 20
    assert "20/20" in capsys.readouterr().err
    assert project.label_with(lambda text: "y", worker="rule").labelled == 0
    assert set(answers_of(project).values()) == {"x"}
    assert project.workers().loc["rule", "kind"] == "model"


def test_a_failure_is_reported_is_no_vote_and_is_tried_again_next_time(project):
    def flaky(text):
        if text == "ticket 3":
            raise TimeoutError("slow")
        return {"ticket 4": "maybe", "ticket 5": None, "ticket 6": ["x", "y"]}.get(text, "x")

    with pytest.warns(dsw.Notice, match="4 failed"):
        problems = project.label_with(flaky, worker="llm").failures.set_index("item_id")["problem"]
    assert "TimeoutError: slow" in problems[3] and "'maybe'" in problems[4]
    assert len(answers_of(project)) == 16
    assert project.label_with(lambda text: "x", worker="llm").labelled == 4


def test_an_interrupted_run_resumes_without_asking_twice(project, path):
    asked = []

    def interrupted(text):
        if len(asked) == 7:
            raise KeyboardInterrupt
        return asked.append(text) or "x"

    with pytest.raises(KeyboardInterrupt):
        project.label_with(interrupted, worker="llm")
    with dsw.Project(path) as reopened:
        reopened.label_with(lambda text: asked.append(text) or "x", worker="llm")
    assert len(asked) == len(set(asked)) == 20


def test_the_limit_and_the_budget_cap_the_calls():
    project = in_memory(policy=dsw.Policy(budget=25))
    assert project.label_with(lambda text: "x", worker="llm", limit=13).labelled == 13
    assert project.label_with(lambda text: "x", worker="llm").labelled == 12


def test_models_finish_nothing_before_a_person_has_checked_them():
    project = dsw.Project.in_memory(items=list(range(300)), classes=[0, 1, 2])
    for name in "abcdefgh":
        project.label_with(lambda number: number % 3, worker=name)
    progress = project.progress()
    assert (progress["open"], progress["done_by_models"]) == (300, 0)
    assert np.isnan(progress["expected_accuracy"])
    assert project.workers()["accuracy"].isna().all()
    assert len(project.suggest(300, worker="ann")) == 300


def test_answers_that_came_by_frame_can_be_marked_as_a_models(project, path):
    rows = [(item, worker, "x") for item in range(20) for worker in ("a", "b", "c")]
    frame = pd.DataFrame([*rows, (0, "ann", "y")], columns=["item_id", "worker", "label"])
    project.record_many(frame)
    assert project.live.consensus().loc[0, "label"] == "x"
    for name in "abca":
        project.mark_as_model(name)
    assert (project.events()["kind"] == "model").sum() == 3
    assert project.live.consensus().loc[0, "label"] == "y"
    with dsw.Project(path) as reopened:
        assert reopened.workers()["kind"].tolist() == ["model", "person", "model", "model"]
    with pytest.raises(dsw.InputError, match="anne"):
        project.mark_as_model("anne")
