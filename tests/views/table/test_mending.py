"""Editing items, clearing gold, and actions that must not lose or leak anything."""

import io

import ipywidgets
import pandas as pd
import pytest
from PIL import Image

import ds_widget as dsw
from ds_widget._jupyter.content import item_view
from ds_widget._views.card.previews import preview_of
from tests.views.card.page import Page
from tests.views.table.test_acting import answers_of

SECRETS = pd.DataFrame(
    {
        "text": ["The app crashse", "Charged twice"],
        "team": ["ios", "web"],
        "true_label": ["bug", "billing"],
        "customer_email": ["a@example.org", "b@example.org"],
    }
)


@pytest.fixture
def secretive(tmp_path):
    with dsw.Project(tmp_path / "s.db", items=SECRETS, classes=["bug", "billing"]) as made:
        yield made


def fields(table, key):
    return {each["column"]: each["text"] for each in table.read("fields", key=key)["result"]}


def edit(table, key, texts):
    was = fields(table, key)
    changes = [{"column": c, "was": was.get(c, ""), "text": text} for c, text in texts.items()]
    return table.request("edit", key=key, changes=changes)


def test_an_edit_keeps_the_answers_and_each_cells_kind_and_is_undone(project, table):
    before, answers = project.items().copy(), project.annotations()
    assert edit(table, 0, {"text": "see shot.png", "age": "4"})["result"] == "Edited item t1."
    edit(table, 2, {"age": "9", "text": "12"})
    assert project.items().loc[["t1", "t3"]].values.tolist() == [
        ["see shot.png", "en", 4],
        ["12", "en", 9],
    ]
    assert table.find("shot") == ["t1"] and project.annotations().equals(answers)
    table.undo()
    table.undo()
    pd.testing.assert_frame_equal(project.items(), before)


def test_an_edit_never_replaces_a_colleagues_or_brings_back_erased_text(project, table):
    change = {"column": "text", "was": fields(table, 0)["text"], "text": "mine"}
    project.edit_items({"t1": {"text": "theirs"}})
    assert "just changed" in table.request("edit", key=0, changes=[change])["error"]
    assert project.items().loc["t1", "text"] == "theirs"
    edit(table, 0, {"text": "mine"})
    project.remove_items(["t1"], erase=True)
    table.undo()
    assert "erased" in edit(table, 0, {None: "again"})["error"]
    assert fields(table, 0) == {None: ""}


def test_a_path_is_mended_only_to_a_file_that_the_project_may_show(tmp_path, browse, monkeypatch):
    (tmp_path / "own").mkdir()
    monkeypatch.chdir(tmp_path / "own")
    for name in ("cat.png", "../private.png"):
        Image.new("RGB", (4, 4)).save(name)
    with dsw.Project("p.db", items=[{"file": "cta.png", "parts": ["a"]}], classes=[*"xy"]) as made:
        table = browse(made)
        assert table.read("thumbnail", key=0)["result"] is None
        for wrong in ({"file": "../private.png"}, {"file": "cat"}, {"parts": "[a"}):
            assert "error" in edit(table, 0, wrong)
        assert "error" not in edit(table, 0, {"file": "cat.png", "parts": '["a", "b"]'})
        assert table.read("thumbnail", key=0)["result"].startswith("data:image")
        assert made.items().loc[0, "parts"] == ["a", "b"]
        table.widget.close()


def test_an_edit_neither_shows_nor_drops_a_hidden_column(secretive, browse):
    table = browse(secretive)
    assert list(fields(table, 0)) == ["text", "team"]
    assert "cannot be edited" in edit(table, 0, {"true_label": "billing"})["error"]
    edit(table, 0, {"text": "The app crashes"})
    assert secretive.items().loc[0].tolist() == ["The app crashes", "ios", "bug", "a@example.org"]
    assert secretive.shown_columns == ["text", "team"]


def test_every_view_of_an_item_follows_the_shown_columns(secretive, browse):
    table, session = browse(secretive), secretive._session
    table.widget.selection = [0]

    def views():
        table.do("relist")
        table.read("download")
        return [
            str(table.rows),
            str(table.read("detail", key=0)),
            pd.read_csv(io.BytesIO(table.buffers[0])).to_csv(),
            preview_of(session, 0).text,
            item_view(session, 0).value,
        ]

    assert all("ios" in view and "a@example" not in view for view in views())
    assert table.find("example.org") == [] and table.find("ios") == ["0"]
    secretive.set_display(columns=["text", "customer_email"])
    assert table.find("ios") == [] and table.find() == ["0", "1"]
    assert all("ios" not in view and "a@example" in view for view in views())
    assert browse(secretive, columns=["text", "true_label"]).rows[0]["true_label"] == "bug"


def test_gold_is_cleared_by_question_and_comes_back_on_undo(tmp_path, browse):
    questions = {"topic": ["a", "b"], "tone": ["x", "y"]}
    with dsw.Project(tmp_path / "q.db", items=["one", "two"], questions=questions) as made:
        made.set_gold(0, {"topic": "a", "tone": "y"})
        table = browse(made)
        table.widget.selection = [0, 1]
        assert table.state["selection"]["gold"] == 1
        assert table.act("cleargold", questions=["tone"]) == "Cleared the gold of 1 item."
        assert [len(made.question(name).gold()) for name in questions] == [1, 0]
        table.undo()
        assert made.question("tone").gold()["label"].to_dict() == {0: "y"}
        table.widget.close()


def test_a_blind_vote_is_never_replaced_by_an_answer_that_does_not_count(project, table):
    for item in ("t3", "t4"):  # a colleague has answered only the first
        project.record(item, worker="lead", label="billing")
    table.widget.selection = ["t3", "t4"]
    said = table.act("label", choices=[0])
    assert said.startswith("Labelled 1 item. Your earlier vote on 1 item stays")
    assert answers_of(project) == {"t3": "billing", "t4": "bug"}

    table.widget.selection = ["t3"]
    assert "vote on 1 item stays" in table.request("card", **table.context)["error"]
    table.widget.selection = ["t3", "t5"]
    table.act("card")
    page = Page.of_widget(ipywidgets.widgets.widget._instances[table.state["card"]])
    assert page.queue == [4] and 2 in [item["key"] for item in page.listed]
    assert "stays" in page.answer(0, key=2)["error"]
    assert answers_of(project)["t3"] == "billing" and "informed" not in project.annotations()


@pytest.mark.filterwarnings("error")
def test_assigning_to_a_name_that_nobody_has_used_says_so(project, table):
    project.invite("dora")
    project.assign(["t4"], workers=["Ann", "dora"])
    with pytest.warns(dsw.Notice, match="'anm' is new here"):
        project.assign(["t4"], workers=["bo", "anm"])
    table.widget.selection = ["t5"]
    assert table.act("assign", names=["lead", "bo"]) == "Assigned 1 item to lead, bo."
    said = table.act("assign", names=["doar"])
    assert "'doar' is new here" in said and said.endswith("Did you mean 'dora'?")


def test_an_edit_moves_spans_and_asks_before_it_withdraws_them(browse):
    project = dsw.Project.in_memory(items=["Helo, Ann is here"], classes=dsw.Spans(["PER"]))
    project.record(0, worker="ann", label=[(6, 9, "PER")])
    table = browse(project)
    edit(table, 0, {None: "Hello, Ann is here"})
    assert project.annotations()["label"].tolist() == [((7, 10, "PER"),)]
    assert table.rows[0]["ann"] == "“Ann” (PER)"
    assert "withdraws 1 answer" in edit(table, 0, {None: "Hello, Bob is here"})["error"]
    assert len(project.annotations()) == 1
    assert "withdrew 1 answer" in edit(table, 0, {None: "Hello, Bob is here"})["result"]
    assert project.annotations().empty
