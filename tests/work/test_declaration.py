import pickle
import subprocess
import sys

import pytest

import ds_widget as dsw

ITEMS = {"a": "first", "b": "second"}


def test_running_the_same_cell_again_resumes_and_adds_no_event(path):
    cell = {"items": ITEMS, "classes": {"x": "about x", "y": ""}, "policy": dsw.Policy(target=0.9)}
    with dsw.Project(path, **cell) as first:
        first.record("a", worker="ann", label="x")
        events = len(first.events())
    with dsw.Project(path, **cell) as again:
        assert len(again.events()) == events
        assert again.consensus()["n_annotations"].tolist() == [1, 0]
        assert (again.descriptions, again.policy.target) == ({"x": "about x"}, 0.9)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"items": ITEMS, "classes": ["x"]}, "at least two classes"),
        ({"items": ITEMS, "classes": ["x", "x"]}, "duplicates"),
        ({"items": ITEMS, "classes": "xy"}, "Give a list"),
        ({"items": ITEMS, "classes": ["x", None]}, "empty"),
        ({"items": ITEMS, "classes": range(1001)}, "limit is 1,000"),
        ({"items": 7, "classes": ["x", "y"]}, "have the type int"),
        ({"items": {(1, 2): "a"}, "classes": ["x", "y"]}, "tuple"),
        ({"items": {1: object()}, "classes": ["x", "y"]}, "cannot be stored"),
        ({"items": ITEMS, "classes": ["x", "y"], "policy": 0.9}, "Give a Policy"),
        ({"items": ITEMS, "classes": ["x", "y"], "model": "em"}, "OnlineDawidSkene"),
        ({"items": ITEMS}, "classes"),
    ],
)
def test_a_mistake_names_its_cause_and_leaves_no_file(path, arguments, cause):
    with pytest.raises(dsw.Error, match=cause):
        dsw.Project(path, **arguments)
    assert not list(path.parent.iterdir())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"classes": ["x", "q"]}, "has the classes 'x', 'y'"),
        ({"classes": ["x", "y", "q"]}, "add_class"),
        ({"items": {"a": "edited", "c": "new"}}, "other content"),
        ({"items": {"c": "new"}}, "none of those given"),
    ],
)
def test_a_conflict_raises_and_changes_nothing(path, arguments, cause):
    dsw.Project(path, items=ITEMS, classes=["x", "y"]).close()
    before = path.read_bytes()
    with pytest.raises(dsw.Error, match=cause):
        dsw.Project(path, **arguments)
    assert path.read_bytes() == before


def test_a_file_that_is_no_project_is_left_alone(path):
    path.write_text("item,worker,label\n")
    with pytest.raises(dsw.Error, match="project"):
        dsw.Project(path, items=ITEMS, classes=["x", "y"])
    assert path.read_text() == "item,worker,label\n"


def test_new_items_in_the_cell_are_added(path):
    dsw.Project(path, items=ITEMS, classes=["x", "y"]).close()
    with dsw.Project(path, items={**ITEMS, "c": "third"}) as project:
        assert project.items()["content"].tolist() == ["first", "second", "third"]


def test_the_cell_sets_a_new_policy_but_does_not_undo_a_later_one(path):
    dsw.Project(path, classes=["x", "y"], policy=dsw.Policy(target=0.9)).close()
    with dsw.Project(path, policy=dsw.Policy(target=0.8)) as project:
        assert project.policy.target == 0.8
        project.set_policy(dsw.Policy(target=0.7))
    with pytest.warns(dsw.Notice, match="policy was changed"):
        project = dsw.Project(path, policy=dsw.Policy(target=0.8))
    with project:
        assert project.policy.target == 0.7


@pytest.mark.parametrize(
    "setting",
    [{"min_labels": 0}, {"max_labels": 1}, {"target": 95}, {"budget": -1}, {"gold_rate": "often"}],
)
def test_a_policy_refuses_nonsense(setting):
    with pytest.raises(dsw.Error, match=next(iter(setting))):
        dsw.Policy(**setting)


def test_a_closed_project_says_so(project):
    project.close()
    with pytest.raises(dsw.Error, match="closed"):
        project.record(0, worker="ann", label="x")
    assert "closed" in repr(project)


def test_importing_the_package_loads_no_widget_library():
    code = "import sys, ds_widget; print({'ipywidgets', 'bqplot', 'anywidget'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("inner", [[1, 2, 3], ("a", "b"), {"a": "The first"}, range(5)])
def test_several_questions_are_not_taken_for_classes(path, inner):
    with pytest.raises(dsw.InputError, match="questions="):
        dsw.Project(path, items=["x"], classes={"severity": inner, "type": inner})
    assert not path.exists()


def test_a_project_says_how_to_reach_another_process(project):
    with pytest.raises(dsw.InputError, match="Pass its path"):
        pickle.dumps(project)
