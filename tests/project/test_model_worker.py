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


def test_models_that_finish_items_by_themselves_say_so_and_grouping_reopens_the_items():
    project = dsw.Project.in_memory(items=list(range(300)), classes=[0, 1, 2])
    project.label_with(lambda number: number % 3, worker="first")
    with pytest.warns(dsw.Notice, match="300 items are done on the word of models alone"):
        project.label_with(lambda number: number % 3, worker="second")
    assert project.suggest(worker="ann").empty
    project.group_workers(["first", "second"])
    assert len(project.suggest(300, worker="ann")) == 300
