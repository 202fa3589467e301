from pathlib import Path

import pytest

import ds_widget as dsw
from ds_widget import demo
from ds_widget.demo import colleagues
from ds_widget.demo.launcher import NOTEBOOK, add_examples, arguments, copy_notebook
from tests.jupyter.scenes import eventually, our_threads

LABELS = demo.tickets()["model_label"]


@pytest.fixture
def project():
    policy = dsw.Policy(min_labels=3, max_labels=5, target=0.9)
    items = demo.tickets()["text"]
    with dsw.Project.in_memory(items=items, classes=demo.CLASSES, policy=policy) as project:
        yield project


def test_the_shipped_notebook_is_the_quick_start():
    published = Path(__file__).parents[2] / "notebooks" / "quickstart.ipynb"
    assert NOTEBOOK.read_bytes() == published.read_bytes()


def test_the_users_copy_of_the_notebook_is_never_replaced(tmp_path):
    notebook = copy_notebook(tmp_path / "new" / "demo")
    assert notebook.read_bytes() == NOTEBOOK.read_bytes()
    notebook.write_text("my work")
    assert copy_notebook(notebook.parent).read_text() == "my work"


def test_the_project_to_click_on_has_work_left_and_keeps_the_users_labels(tmp_path):
    add_examples(tmp_path)
    assert len(dsw.read_items(tmp_path / "tickets.csv")) == 100
    with dsw.Project(tmp_path / "support.dsw") as project:
        assert len(project.workers()) == 4
        assert len(project.suggest(100, worker="you")) >= 60
        project.record(LABELS.index[0], worker="you", label="bug")
    (tmp_path / "tickets.csv").write_text("mine")
    add_examples(tmp_path)
    assert (tmp_path / "tickets.csv").read_text() == "mine"
    with dsw.Project(tmp_path / "support.dsw") as project:
        assert "you" in project.workers().index


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(dsw.InputError, match=r"cannot be put in .*taken"):
        copy_notebook(tmp_path / "taken")


def test_the_users_jupyter_options_replace_ours():
    given = arguments(Path("a/b.ipynb"), ["--LabApp.default_url=/lab"])
    assert [each for each in given if "default_url" in each] == ["--LabApp.default_url=/lab"]


def test_alone_the_colleagues_show_who_they_are_and_leave_most_of_the_work(project):
    while colleagues.work_ahead(project, LABELS):
        pass
    workers = project.live.workers()
    assert workers.index.str.endswith("(simulated)").all()
    assert workers["accuracy"].idxmax() == "careful (simulated)"
    assert workers.query("flags != ''")["flags"].to_dict() == {"guessing (simulated)": "guessing"}
    assert len(project.suggest(100, worker="you")) >= 60


def test_the_colleagues_follow_the_user_to_their_ticket(project):
    while colleagues.work_ahead(project, LABELS):
        pass
    project.record(LABELS.index[-1], worker="you", label="bug")
    assert colleagues.work_ahead(project, LABELS)
    assert project.live.consensus()["n_annotations"].iloc[-1] == 5
    assert not colleagues.work_ahead(project, LABELS)


def test_the_charts_draw_from_the_start_and_the_colleagues_leave_with_the_card(project):
    threads = our_threads()
    card = project.annotate("you")
    demo.add_colleagues(card)
    assert not project.live.workers()["flags"].str.contains("overlap").any()
    eventually(lambda: len(project.annotations()) > 4 * colleagues.HEAD_START)
    card.close()
    eventually(lambda: our_threads() <= threads)


def test_the_colleagues_stay_out_of_other_projects():
    with dsw.Project.in_memory(items=["a"], classes=["x", "y"]) as project:
        card = project.annotate("you", panels=False)
        with pytest.raises(dsw.InputError, match="only the items of"):
            demo.add_colleagues(card)
        assert project.annotations().empty
        card.close()
