"""The panels with which a prompt and the guidelines are improved."""

import pytest

import ds_widget as dsw
from tests.jupyter.scenes import answers, click, on_screen, picks, project_of, text


@pytest.fixture
def board_of():
    boards = []
    yield lambda project: boards.append(project.dashboard()) or boards[-1]
    for board in boards:
        board.close()


def test_a_click_lists_a_versions_mistakes_and_another_where_two_differ(board_of):
    project = dsw.Project.in_memory(items=list(range(40)), classes=["x", "y"])
    for item in range(30):
        project.set_gold(item, "x")
    project.try_model(lambda n: dsw.Answer("xy"[n < 2], note=f"Reason {n}"), worker="good")
    project.try_model(lambda n: "xy"[n < 15], worker="poor")
    board = board_of(project)
    panel = board.panels["models"]
    assert "models" in on_screen(board) and "may not stand for all items" in text(panel)
    assert "good on trial the best 93%" in text(panel) and "): worse 50% of 30" in text(panel)
    click(panel, "version", "good")
    assert "good is wrong on 2 items" in text(panel) and "Reason 1" in text(panel)
    click(panel, "rival", "poor")
    assert [pick[1] for pick, _ in picks(panel) if pick[0] == "item"] == list(range(2, 15))


def test_the_most_confused_classes_lead_to_the_guidelines_whose_change_is_marked(board_of):
    project = dsw.Project.in_memory(items=list(range(6)), classes=["x", "y", "z"])
    for worker, labels in {"ann": "xxxxyz", "bob": "zzyxyz", "cy": "xzxxyz"}.items():
        for item, label in enumerate(labels):
            project.record(item, worker=worker, label=label)
    board = board_of(project)
    panel = board.panels["confused"]
    assert "“x” and “z” 2 items" in text(panel) and "“x” and “y” 1 item" in text(panel)
    click(panel, "edit")
    panel.editor.value = "Prefer x."
    project.set_guidelines("A colleague's rule.")
    click(panel, "save")
    assert project.guidelines == "A colleague's rule."
    click(panel, "save")
    assert project.prompt_history()["text"].tolist() == ["A colleague's rule.", "Prefer x."]


def test_the_reliability_chart_marks_a_change_of_the_guidelines(board_of):
    rows = answers()
    project = project_of(rows[:100])
    project.set_guidelines("Prefer cats.")
    project.record_many(rows[100:])
    panel = board_of(project).panels["reliability"]
    assert panel.change_marks.x.tolist() == [100] and "Guidelines or a prompt" in text(panel)
