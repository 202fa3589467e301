"""Several questions an item, ratings and tags: declaring them, and saving their answers."""

import numpy as np
import pandas as pd
import pytest

import ds_widget as dsw

ITEMS = {f"r{n}": f"Review {n}" for n in range(6)}
QUESTIONS = {
    "topic": {"food": "What was eaten", "service": ""},
    "stars": dsw.Scale({1: "Awful", 2: "", 3: "", 4: "", 5: "Superb"}),
}
ASPECTS = dsw.Tags(["price", "noise", "wait"])


@pytest.fixture
def project(location):
    with dsw.Project(location, items=ITEMS, questions=QUESTIONS) as project:
        yield project


def given(project):
    table = project.annotations()
    return table[
        [c for c in ("item_id", "worker", "question", "label") if c in table]
    ].values.tolist()


def test_answers_are_saved_together_and_retracted_together(project, location):
    project.record("r0", worker="ann", label={"topic": "food", "stars": 2})
    saved = project.record("r0", worker="ann", label={"stars": 4.0, "topic": "service"}, note="Hm")
    assert saved.label == {"topic": "service", "stars": 4}
    with dsw.Project(location) as other:
        assert given(other) == [["r0", "ann", "topic", "service"], ["r0", "ann", "stars", 4]]
        assert other.annotations()["note"].tolist() == ["Hm", "Hm"]
        other.retract(other.annotations()["id"].iloc[-1])
    assert given(project) == [["r0", "ann", "topic", "food"], ["r0", "ann", "stars", 2]]
    with pytest.raises(dsw.InputError, match="already retracted"):
        project.retract(saved.id)


@pytest.mark.parametrize(
    ("label", "cause"),
    [
        ({"topic": "food", "stars": 6}, "'stars'.*no step 6"),
        ({"topic": "food", "stars": 3.5}, "no step 3.5"),
        ({"topic": ["food"], "stars": 3}, "'topic'.*is a list"),
        ({"topic": "food", "star": 3}, "no question 'star'.*mean 'stars'"),
        ({"topic": "food", "stars": None}, "empty"),
        ({}, "Map each question"),
        ("food", "Map each question"),
    ],
)
def test_a_wrong_answer_names_its_cause_and_saves_nothing(label, cause):
    project = dsw.Project.in_memory(items=ITEMS, questions=QUESTIONS)
    n_events = len(project.events())
    with pytest.raises(dsw.InputError, match=cause):
        project.record("r0", worker="ann", label=label)
    with pytest.raises(dsw.InputError, match=cause):
        project.set_gold("r0", label)
    assert len(project.events()) == n_events


def test_a_question_is_like_a_project_of_its_own(project):
    topic = project.question("topic")
    alone = dsw.Project.in_memory(items=ITEMS, classes=QUESTIONS["topic"])
    for each in (topic, alone):
        for item, worker, label in [(0, "a", "food"), (0, "b", "food"), (1, "a", "service")]:
            assert each.record(f"r{item}", worker=worker, label=label).label == label
        each.set_gold("r2", "food")
        each.add_class("price")
        each.rename_class("food", "dishes")
    for table in ("consensus", "probabilities", "workers", "gold", "agreement"):
        pd.testing.assert_frame_equal(getattr(topic, table)(), getattr(alone, table)())
    assert topic.descriptions == {"dishes": "What was eaten"}
    assert project.question("stars").classes == [1, 2, 3, 4, 5]
    assert project.question("stars").annotations().empty
    with pytest.raises(dsw.InputError, match="not 'stars'"):
        topic.record("r0", worker="a", label={"stars": 1})


def test_what_needs_one_question_says_how_to_choose_it(project):
    for call in (lambda: project.classes, lambda: project.add_class("x")):
        with pytest.raises(dsw.InputError, match=r"project.question\('topic'\)"):
            call()
    with pytest.raises(dsw.InputError, match="no question 'Topic'"):
        project.question("Topic")


def test_the_tables_hold_every_question(project):
    project.set_policy(dsw.Policy.solo())
    project.record("r0", worker="ann", label={"topic": "food", "stars": 5})
    project.record("r1", worker="ann", label={"topic": "service"})
    project.set_gold("r2", {"topic": "food", "stars": 1})
    result = project.consensus().head(4)
    assert result.columns[:4].tolist() == ["topic", "stars", "status", "topic_probability"]
    assert result["stars"].tolist() == [5, pd.NA, 1, pd.NA]
    assert result["status"].tolist() == ["done", "open", "gold", "unlabelled"]
    assert project.probabilities()["stars"].columns.tolist() == [1, 2, 3, 4, 5]
    assert project.workers().loc["ann", "n_annotations"].tolist() == [2, 1]
    assert project.gold()[["question", "label"]].values.tolist() == [
        ["topic", "food"],
        ["stars", 1],
    ]
    counts = project.progress()[["items", "done", "open", "gold", "annotations"]]
    assert counts.tolist() == [6, 1, 1, 1, 3]


def test_routing_serves_the_item_whose_questions_need_it_most(project):
    project.set_policy(dsw.Policy.solo())
    project.record("r0", worker="ann", label={"topic": "food", "stars": 5})
    project.record("r1", worker="ann", label={"topic": "food"})
    suggested = project.suggest(worker="ann")
    assert suggested["item_id"].tolist() == ["r2", "r3", "r4", "r5", "r1"]
    assert suggested["reason"].iloc[-1] == "stars: Nobody has labelled it yet."
    assert "r1" not in project.question("topic").suggest(worker="ann")["item_id"].tolist()


def test_annotations_load_into_another_project_once(project):
    project.record("r0", worker="ann", label={"topic": "food", "stars": 5})
    project.record("r1", worker="bob", label={"stars": 1})
    other = dsw.Project.in_memory(items=ITEMS, questions=project.questions)
    assert other.record_many(project.annotations()).added == 3
    assert other.record_many(project.annotations()).unchanged == 3
    assert given(other) == given(project)
    with pytest.raises(dsw.InputError, match="need one column 'question'"):
        other.record_many(project.question("stars").annotations())
    with pytest.raises(dsw.InputError, match="no question 'mood'"):
        other.record_many(project.annotations().assign(question="mood"))


def test_the_same_cell_resumes_and_another_is_refused(project, location):
    project.question("topic").rename_class("food", "dishes")
    n_events = len(project.events())
    dsw.Project(location, items=ITEMS, questions=dict(reversed(QUESTIONS.items()))).close()
    for declared, cause in [
        ({"classes": ["food", "service"]}, "asks the questions 'topic', 'stars'"),
        ({"questions": QUESTIONS | {"stars": [1, 2, 3, 4, 5]}}, "has Scale.*, not Classes"),
        ({"questions": QUESTIONS | {"stars": dsw.Scale([5, 4, 3, 2, 1])}}, "has the classes 1, 2"),
        ({"questions": QUESTIONS, "classes": ["a", "b"]}, "not both"),
        ({"questions": {"topic": ["one"]}}, "'topic'.*at least two"),
        ({"questions": ["topic"]}, "Map each question"),
    ]:
        with pytest.raises(dsw.InputError, match=cause):
            dsw.Project(location, **declared)
    assert len(project.events()) == n_events


def test_tags_come_out_as_tuples_in_their_order(location):
    with dsw.Project(location, items=ITEMS, classes=ASPECTS) as project:
        labels = [{"wait", "price"}, [], np.array(["noise"]), "wait", ("noise", "noise")]
        for item, label in zip(ITEMS, labels, strict=False):
            project.record(item, worker="ann", label=label)
        with pytest.raises(dsw.InputError, match="no tag 'smell'"):
            project.record("r5", worker="ann", label=["wait", "smell"])
    expected = [("price", "wait"), (), ("noise",), ("wait",), ("noise",)]
    with dsw.Project(location, classes=ASPECTS) as project:
        assert project.annotations()["label"].tolist() == expected
        frame = project.annotations().assign(worker="bob", label=[*map(list, expected[:4]), None])
        counts = project.record_many(frame)
        assert (counts.added, counts.missing, project.record_many(frame).unchanged) == (4, 1, 4)
        project.merge_classes("price", into="wait")
        project.rename_class("wait", "slow")
        project.add_class("smell")
        labels = project.annotations()["label"].tolist()
        assert labels[:4] == labels[5:] == [("slow",), (), ("noise",), ("slow",)]


def test_a_scale_keeps_its_order_through_changes():
    project = dsw.Project.in_memory(items=ITEMS, classes=dsw.Scale([1, 3, 5]))
    project.record("r0", worker="ann", label=3)
    project.set_gold("r1", 5)
    for step in (2, 0, 6):
        project.add_class(step)
    assert project.classes == [0, 1, 2, 3, 5, 6]
    assert project.consensus()["label"].tolist()[:2] == [3, 5]
    with pytest.raises(dsw.InputError, match="not neighbours"):
        project.merge_classes(1, into=5)
    with pytest.raises(dsw.InputError, match="out of order"):
        project.rename_class(1, 4)


@pytest.mark.parametrize(
    ("declare", "cause"),
    [
        (lambda: dsw.Scale({1, 2, 3}), "no order"),
        (lambda: dsw.Scale([1, 3, 2]), "out of order"),
        (lambda: dsw.Scale(range(1000)), "limit is 101"),
        (lambda: dsw.Scale(5), "Give a list"),
        (lambda: dsw.Tags([]), "at least one tag"),
        (lambda: dsw.Tags(["a", "a"]), "duplicates"),
    ],
)
def test_a_wrong_declaration_names_its_cause(declare, cause):
    with pytest.raises(dsw.InputError, match=cause):
        declare()
