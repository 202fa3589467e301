import numpy as np
import pandas as pd
import pytest

import ds_widget as dsw
from tests.work.support import answers_of, in_memory


def test_a_model_labels_each_item_once_and_is_marked(project, capsys):
    assert project.label_with(lambda text: " X\n", worker="rule").labelled == 20
    assert "20/20" in capsys.readouterr().err
    with pytest.warns(dsw.Notice, match="already answered.*new name"):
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


def numbers(n, *location):
    make = dsw.Project if location else dsw.Project.in_memory
    return make(*location, items=list(range(n)), classes=["x", "y"])


def noting(asked, reply):
    return lambda number: asked.append(number) or reply(number)


def broken(number):
    raise RuntimeError("Bad key")


@pytest.mark.parametrize("name", ["ann", "Ann ", "guest"])
def test_a_persons_name_is_refused_before_any_call(project, name):
    project.record(0, worker="ann", label="x")
    project.invite("guest")
    with pytest.raises(dsw.InputError, match="is a person"):
        project.label_with(pytest.fail, worker=name)
    assert project.workers().loc["ann", "kind"] == "person"


@pytest.mark.parametrize(
    ("reply", "n_calls"), [(broken, 10), (lambda _: "maybe", 10), (lambda _: None, 20)]
)
def test_a_function_that_always_fails_is_soon_left_alone_and_is_no_worker(reply, n_calls):
    project, asked = numbers(300), []
    with pytest.warns(dsw.Notice, match=f"stopped after {n_calls} failures"):
        assert project.label_with(noting(asked, reply), worker="llm").stopped
    assert len(asked) == len(set(asked)) == n_calls
    assert project.workers().empty


@pytest.mark.filterwarnings("ignore::ds_widget.Notice")
@pytest.mark.parametrize("only", [None, range(100)])
@pytest.mark.parametrize("bad", [broken, lambda _: "I can't help with that."])
def test_a_stretch_of_bad_items_does_not_keep_a_run_from_the_others(bad, only):
    project, asked = numbers(100), []
    ask = noting(asked, lambda number: bad(number) if number < 40 else "x")
    assert project.label_with(ask, worker="llm", only=only).labelled == 60
    assert len(asked) == len(set(asked))


@pytest.mark.filterwarnings("ignore::ds_widget.Notice")
@pytest.mark.parametrize("only", [None, range(12)])
def test_refused_items_come_last_in_later_runs_also_after_reopening(path, only):
    asked = []
    for _ in range(4):
        with numbers(12, path) as project:
            ask = noting(asked, lambda number: None if number < 6 else "x")
            project.label_with(ask, worker="llm", limit=4, only=only)
    assert asked == [*range(12), *range(4)]
    with dsw.Project(path) as project:
        assert project.label_with(lambda _: "y", worker="llm").labelled == 6


def test_every_model_is_asked_about_the_same_gold():
    project = numbers(260)
    for item in range(220):
        project.set_gold(item, "x")
    asked = {"v1": [], "v2": [], "trial": []}
    for name, own in asked.items():
        limit = 20 if name == "trial" else None
        ask = noting(own, lambda _: "x")
        project.label_with(ask, worker=name, limit=limit, include_done=True)
    gold = {name: [item for item in own if item < 220] for name, own in asked.items()}
    assert gold["v1"] == gold["v2"] and len(set(gold["v1"])) == 200 and len(asked["v1"]) == 240
    assert gold["trial"] == gold["v1"][:10] and len(asked["trial"]) == 20


def test_a_new_model_is_not_asked_about_done_items_that_wait_for_a_persons_check():
    project = numbers(30)
    project.label_with(lambda number: "xy"[number % 2], worker="first")
    rows = [(item, name, "xy"[item % 2]) for item in range(30) for name in ("ann", "bob", "cy")]
    project.record_many(pd.DataFrame(rows, columns=["item_id", "worker", "label"]))
    with pytest.warns(dsw.Notice, match="include_done"):
        project.label_with(pytest.fail, worker="second")


@pytest.mark.filterwarnings("ignore::ds_widget.Notice")
def test_a_function_gets_only_the_shown_columns():
    rows = {"text": ["It crashes"], "true_label": ["y"], "email": ["ann@example.org"], "n": [1]}
    project, asked = dsw.Project.in_memory(items=pd.DataFrame(rows), classes=["x", "y"]), []
    project.label_with(noting(asked, lambda _: "x"), worker="first")
    project.set_display(columns=["n"])
    project.label_with(noting(asked, lambda _: "x"), worker="second")
    assert asked == [{"text": "It crashes", "n": 1}, {"n": 1}]


def test_an_error_cannot_send_commands_to_the_terminal(capsys):
    def fail(text):
        raise ValueError(text)

    project = dsw.Project.in_memory(items=["\x1b]0;title\x07\x9b"], classes=["x", "y"])
    with pytest.warns(dsw.Notice) as told:
        run = project.label_with(fail, worker="\x1b]2;name")
    shown = f"{capsys.readouterr().err} {told[0].message} {run}"
    assert "\\x1b]0;title" in shown and not set(shown) & set("\x1b\x07\x9b")
