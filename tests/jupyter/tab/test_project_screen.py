"""A project's tab: its views, who is at it, and the files that it refuses."""

import pandas as pd
import pytest

from tests.browser.harness import until
from tests.jupyter.tab.user import User
from tests.state.helpers import sql

NEW = {"items": ["a", "b", "c"], "classes": ["x", "y"]}


def test_a_view_is_made_when_first_shown_and_the_charts_after_the_card(project, tab):
    project(**NEW)
    screen = tab()
    assert list(screen.views) == ["Label", "Items", "Dashboard", "Review", "Settings"]
    assert [name for name in screen.views if screen.view(name)] == ["Label"]
    assert not screen.view("Label").panels
    screen.bar.receive({"pick": '["painted"]'})
    assert "reliability" in screen.view("Label").panels
    user = User(screen.bar)
    for name in screen.views:
        user.click(name)
        [visible] = [frame for frame in screen.children[1:] if frame.layout.display != "none"]
        assert visible.children == (screen.view(name),)
    assert user.click("Open in a notebook").sent[-1][0]["request"] == {"op": "notebook"}


def test_a_hidden_view_waits_and_catches_up_when_shown(project, tab):
    other, screen = project(**NEW), tab()
    user, card = User(screen.bar), screen.view("Label").card
    card.worker = "ann"
    dashboard = user.click("Dashboard") and screen.view("Dashboard")
    other.record(0, worker="ann", label="x")
    until(lambda: dashboard.progress["annotations"] == 1, "the dashboard")
    assert card.progress["answered"] == 0
    user.click("Label")
    until(lambda: card.progress["answered"] == 1, "the card")


def test_the_card_is_made_anew_only_when_the_display_changes(project, tab):
    other = project(items=pd.DataFrame({"text": ["a"], "gold": ["x"]}), classes=["x", "y"])
    screen = tab()
    user, first = User(screen.bar), screen.view("Label")
    user.click("Settings").click("Label")
    assert screen.view("Label") is first
    other.set_display(columns=["text", "gold"])
    user.click("Label")
    assert screen.view("Label") is not first and first.card.comm is None


def test_the_name_is_remembered_for_each_user_and_project(project, tab, folder, monkeypatch):
    before = len(project(**NEW).events())
    project("other.dsw", **NEW).record(0, worker="Ann", label="x")
    card = tab().view("Label").card
    assert card.worker is None
    card.worker = "ann"
    other = tab("other.dsw").view("Label").card
    assert other.worker == "Ann"
    other.worker = 7
    assert (tab().view("Label").card.worker, tab("other.dsw").view("Label").card.worker) == (
        "ann",
        7,
    )
    assert len(project().events()) == before
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(folder / "somebody else"))
    assert tab().view("Label").card.worker is None


@pytest.mark.parametrize(
    ("content", "message"), [(b"", "empty"), (b"id,text\n" * 99, "project"), (None, "no project")]
)
def test_a_file_that_is_no_project_gets_a_plain_message(folder, tab, content, message):
    if content is not None:
        (folder / "data.dsw").write_bytes(content)
    text = User(tab()).text
    assert "data.dsw cannot be opened" in text and message in text and "classes" not in text
    assert [path.read_bytes() for path in folder.iterdir()] == [content] * (content is not None)


def test_a_newer_format_gets_a_plain_message(project, folder, tab):
    project(**NEW).close()
    sql(folder / "data.dsw", "PRAGMA user_version = 99")
    assert "format 99, which is newer" in User(tab()).text
