import pytest
from ipywidgets.widgets.widget import _instances

import ds_widget as dsw
from tests.jupyter.scenes import CLASSES, answers, eventually, picks, project_of, text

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


@pytest.mark.parametrize("mistake", [{"worker": ""}, {"worker": "ann", "colums": ["text"]}])
def test_a_mistake_in_the_one_liner_leaves_no_file(tmp_path, mistake):
    with pytest.raises(dsw.InputError):
        dsw.annotate(["one"], classes=CLASSES, path=tmp_path / "project.db", **mistake)
    assert not list(tmp_path.iterdir())
