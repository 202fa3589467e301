import io
import sys
import threading

import pandas as pd
import pytest
from ipywidgets.widgets.widget import _instances

import ds_widget as dsw
from ds_widget._base.throttle import Throttle
from tests.jupyter.scenes import (
    CLASSES,
    answers,
    click,
    eventually,
    our_threads,
    project_of,
    report_shown,
    text,
)


@pytest.fixture
def board():
    with project_of(answers()) as project:
        board = project.dashboard()
        yield board
        board.close()


def test_it_follows_another_kernel_and_tells_of_each_annotation_once(tmp_path):
    path = tmp_path / "team.db"
    with dsw.Project(path, items=["a", "b"], classes=CLASSES) as mine, dsw.Project(path) as theirs:
        theirs.record(0, worker="ann", label="eel")
        board, heard, counts = mine.dashboard(), [], []
        board.on_annotation(heard.append)
        board.observe(lambda change: counts.append(change["new"]["annotations"]), "progress")
        saved = [
            theirs.record(0, worker="bob", label="cat", note="hm", seconds=2.5),
            mine.record(1, worker="ann", label="dog"),
        ]
        eventually(lambda: len(heard) == 2 and counts[-1:] == [3])
        assert heard == saved
        assert "bob" in text(board.panels["workers"])
        board.close()


def test_a_failing_callback_shows_on_screen_and_spares_the_others(board):
    heard = []
    board.on_annotation(lambda _: 1 / 0)
    board.on_annotation(heard.append)
    board.project.record(99, worker="ann", label="cat")
    eventually(lambda: heard and "ZeroDivisionError" in text(board))


def test_an_error_in_a_redraw_shows_in_its_panel_until_one_succeeds(board, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(board._context.project.questions["label"], "confidence", lambda bins: 1 / 0)
        board.project.record(99, worker="dee", label="cat")
        eventually(lambda: "ZeroDivisionError" in text(board.panels["confidence"]))
        eventually(lambda: "dee" in text(board.panels["workers"]))
    board.project.record(98, worker="dee", label="cat")
    eventually(lambda: "ZeroDivisionError" not in text(board))


def test_a_store_that_cannot_be_read_shows_until_it_can(board, monkeypatch):
    def fail():
        raise dsw.StoreError("The disk is away.")

    with monkeypatch.context() as patch:
        patch.setattr(board.project._session.log, "end", fail)
        eventually(lambda: "The disk is away." in text(board))
    eventually(lambda: "The disk is away." not in text(board))


def test_a_hidden_panel_is_sent_nothing_until_it_is_shown(board):
    summary, workers = board.panels["summary"], board.panels["workers"]
    report_shown(summary, True)
    report_shown(workers, False)
    board.project.record(99, worker="dee", label="cat")
    eventually(lambda: board.progress["annotations"] == 361)
    assert "5 workers" in text(summary)
    assert "dee" not in text(workers)
    report_shown(workers, True)
    eventually(lambda: "dee" in text(workers))


@pytest.mark.parametrize(
    ("trait", "value", "words"),
    [
        ("selected_worker", "anne", "Did you mean 'ann'"),
        ("selected_item", 1000, "no item id 1000"),
        ("selected_cell", "cat", "as a pair"),
        ("selected_cell", ("cat", "emu"), "no class 'emu'"),
    ],
)
def test_a_wrong_selection_is_refused(board, trait, value, words):
    with pytest.raises(dsw.InputError, match=words):
        setattr(board, trait, value)
    assert getattr(board, trait) is None


def test_the_download_is_the_full_fit_and_runs_no_formula(monkeypatch):
    classes = ["=1+1", "dog"]
    with project_of(answers(classes=classes), classes) as project:
        board, sent = project.dashboard(), []
        summary = board.panels["summary"]
        monkeypatch.setattr(summary.text, "send", lambda _, buffers: sent.extend(buffers))
        click(summary, "download")
        table = pd.read_csv(io.BytesIO(sent[0]), index_col="item_id")
        assert table["probability"].tolist() == pytest.approx(
            project.consensus()["probability"].tolist(), nan_ok=True
        )
        assert set(table["label"].dropna()) == {"'=1+1", "dog"}
        board.close()


def test_docking_without_its_extra_names_the_command(board, monkeypatch):
    monkeypatch.setitem(sys.modules, "sidecar", None)
    with pytest.raises(dsw.Error, match='pip install "sidecar'):
        board.dock()


@pytest.mark.parametrize("make", [dsw.Project.dashboard, lambda project: project.annotate("dee")])
def test_closing_leaves_no_thread_and_no_widget(make):
    threads, widgets = our_threads(), set(_instances)
    with project_of(answers()) as project:
        board = make(project)
        board.selected_item = 3
        board.selected_item = 4
        project.record(99, worker="ann", label="cat")
        assert our_threads() - threads
        board.close()
        board.close()
        eventually(lambda: our_threads() <= threads)
        assert set(_instances) <= widgets


def test_requests_during_a_redraw_make_one_more():
    started, go, runs = threading.Event(), threading.Event(), []

    def work():
        started.set()
        go.wait()
        runs.append(1)

    threads = our_threads()
    throttle = Throttle(work, least=0, factor=0)
    throttle.request()
    started.wait()
    for _ in range(100):
        throttle.request()
    go.set()
    eventually(lambda: our_threads() <= threads)
    assert len(runs) == 2


def test_a_dear_redraw_earns_a_longer_rest():
    throttle = Throttle(print, least=0.25, factor=8)
    assert (throttle.rest_after(0.001), throttle.rest_after(0.5)) == (0.25, 4)
