import pytest
from ipywidgets.widgets.widget import _instances

import ds_widget as dsw
from tests.jupyter.scenes import (
    CLASSES,
    answers,
    click,
    eventually,
    on_screen,
    picks,
    project_of,
    text,
)

SLOTS = ["head", "top", "main", "foot", "cover"]


def test_the_panels_follow_a_record_in_a_cell():
    with project_of(answers()) as project:
        annotator = project.annotate("ann")
        before = annotator.panels["reliability"].ends.x.max()
        project.record(99, worker="ann", label="cat")
        eventually(lambda: annotator.panels["reliability"].ends.x.max() == before + 1)
        annotator.close()


def test_the_panels_give_away_no_answer_no_content_and_no_gold():
    with project_of(answers()) as project:
        project.set_gold(97, "eel")
        annotator = project.annotate("dee")
        annotator.selected_worker = "rand"
        sent = str([panel.text.get_state(SLOTS) for panel in annotator.panels.values()])
        assert "Item " in text(annotator)
        for secret in (*(f"'{name}" for name in CLASSES), "text of", "Item 97", "gold"):
            assert secret not in sent
        assert not any(name in text(annotator).split() for name in CLASSES)
        assert {pick[0] for pick, _ in picks(annotator)} == {"span", "worker"}
        annotator.close()


def test_the_worker_at_the_card_has_a_place_among_a_crowd():
    with project_of(answers({f"w{n}": 0.9 for n in range(12)}, n_items=20)) as project:
        project.record(0, worker="dee", label="cat")
        annotator = project.annotate("dee")
        assert "dee 1 label too little overlap" in text(annotator.panels["workers"])
        annotator.close()


def test_without_panels_there_is_only_the_card():
    with project_of(answers()) as project:
        annotator = project.annotate("ann", panels=False)
        assert annotator.children == (annotator.card,)
        assert annotator.project is project
        annotator.close()


def test_a_wrong_option_leaves_no_widget_behind():
    widgets = set(_instances)
    with project_of(answers()) as project, pytest.raises(dsw.InputError):
        project.annotate("ann", markup="rtf")
    assert set(_instances) <= widgets


def test_a_mistake_in_the_one_liner_leaves_no_file(tmp_path):
    with pytest.raises(dsw.InputError):
        dsw.annotate(["one"], classes=CLASSES, path=tmp_path / "project.db", worker="")
    assert not list(tmp_path.iterdir())


@pytest.fixture
def alone():
    """Ann has answered 30 of 100 items, in 6 seconds each."""
    frame = answers({"ann": 1}, n_items=30).assign(seconds=6)
    with project_of(frame, policy=dsw.Policy(min_labels=3, budget=500)) as project:
        annotator = project.annotate("ann")
        yield annotator
        annotator.close()


def test_a_lone_worker_sees_their_classes_their_pace_and_the_time_left(alone):
    assert on_screen(alone) == ["pace", "policy", "classes"]
    assert "cat 10 33% dog 10 33% eel 10 33%" in text(alone)
    assert "6.0 s an item 600 items an hour 7 min left, for 70 items" in text(alone)
    alone.project.set_policy(dsw.Policy(budget=40))
    eventually(lambda: "60 s left, for 10 items" in text(alone))


def test_the_teams_panels_come_with_a_colleague_and_go_if_they_were_a_misspelling(alone):
    alone.project.record(0, worker="Ann", label="cat")
    eventually(lambda: on_screen(alone) == ["reliability", "workers", "needs"])
    alone.project.merge_workers("ann", into="Ann")
    eventually(lambda: on_screen(alone) == ["pace", "policy", "classes"])
    eventually(lambda: "cat 10 33%" in text(alone))


def test_a_lone_workers_panels_are_the_same_whatever_the_gold_says():
    seen = set()
    for gold in CLASSES:
        with project_of(answers({"ann": 1}, n_items=30)) as project:
            for item in range(20, 40):
                project.set_gold(item, gold)
            annotator = project.annotate("ann")
            seen.add(text(annotator))
            annotator.close()
    assert len(seen) == 1


def test_one_click_makes_the_policy_solo_and_one_brings_back_the_earlier_one(alone):
    project, before = alone.project, alone.project.policy
    click(alone, "solo", True)
    assert project.policy.is_solo
    assert (project.policy.budget, project.progress()["done"]) == (500, 30)
    # The way back is in the project, so it outlives this widget and is the lead's too.
    project.record(0, worker="bob", label="cat")
    board = project.dashboard()
    click(board, "solo", False)
    assert project.policy == before
    assert "policy" not in on_screen(board)
    board.close()
