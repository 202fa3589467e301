"""The table's selection, and what is done to it."""

import io

import ipywidgets
import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget._jupyter import signed_in
from tests.views.card.page import Page
from tests.views.table.table import QUERY


def answers_of(project, worker="lead"):
    own = project.annotations().query("worker == @worker")
    return dict(zip(own["item_id"], own["label"], strict=True))


def test_python_and_the_page_share_the_selection(project, table):
    seen = []
    table.widget.observe(lambda change: seen.append(change["new"]), "selection")
    table.widget.selection = pd.Index(["t4", "t1", "t4"])
    assert [row["selected"] for row in table.state["page"]["rows"]] == [1, 0, 0, 1, 0]
    table.do("select", first=2, last=0, on=True)
    table.do("select", first=0, last=0, on=False)
    assert seen == [["t4", "t1"], ["t4", "t1", "t2", "t3"], ["t4", "t2", "t3"]]
    assert table.find(language="fr") == ["t2", "t4"]
    assert (table.state["selection"]["count"], table.state["selection"]["listed"]) == (3, 2)
    assert table.find(Selection="selected") == ["t2", "t3", "t4"]


def test_the_selection_can_be_added_to_in_place(table):
    table.widget.selection += ["t2"]
    table.widget.selection += ["t1"]
    assert table.state["selection"]["count"] == 2


@pytest.mark.parametrize("ids", [["t2", "t9"], "t9", [None], [["t1"]]])
def test_an_unknown_id_raises_and_changes_nothing(table, ids):
    table.widget.selection = ["t1"]
    with pytest.raises(dsw.InputError):
        table.widget.selection = ids
    assert table.widget.selection == ["t1"] and table.state["selection"]["count"] == 1


def test_a_bulk_label_is_marked_and_undone_in_one_step(project, table):
    table.widget.selection = ["t3", "t4"]
    assert table.act("label", choices=[0]).startswith("Labelled 2 items. On 1 of them")
    assert answers_of(project) == {"t3": "bug", "t4": "bug"}
    assert table.spans("informed") == ["bug"] and table.widget.selection == []
    marked = [
        a["worker"]
        for a in table.read("detail", key=2)["result"]["answers"]
        if "in view" in a["reliability"]
    ]
    assert marked == ["lead"]
    assert table.undo() == "Undone: Labelled 2 items."
    assert answers_of(project) == {} and table.widget.selection == ["t3", "t4"]
    assert table.state["undo"] is None


@pytest.mark.parametrize(
    ("op", "fields", "column", "shown"),
    [
        ("gold", {"choices": [2]}, "Status", "gold"),
        ("prioritize", {"first": True}, "Queue", "first"),
        ("assign", {"names": [" ANN", "marie"]}, "Queue", "for ann, marie"),
        ("relabel", {}, "Status", "unlabelled"),
        ("remove", {}, "Item", "t3"),
    ],
)
def test_each_action_shows_on_the_rows_and_is_undone(table, op, fields, column, shown):
    def facts():
        return [{**row, "Probability": None} for row in table.rows]

    before, table.widget.selection = facts(), ["t1", "t2"]
    table.act(op, **fields)
    assert table.rows[0][column] == shown
    table.undo()
    assert facts() == before


def test_the_queues_can_be_filtered_and_sorted_by(project, table):
    project.prioritize(["t5", "t2"])
    with pytest.warns(dsw.Notice, match="is new"):
        project.assign(["t4"], workers=["marie"])
    table.do("relist")
    assert (table.find(Queue="prioritized"), table.find(Queue="for marie")) == (
        ["t2", "t5"],
        ["t4"],
    )
    assert table.find(sort="Queue") == ["t5", "t2", "t4", "t1", "t3"]


def test_removed_items_are_listed_by_their_status_and_restored(project, table):
    project.remove_items(["t1"])
    assert "t1" not in table.find() and table.find(Status="removed") == ["t1"]
    table.do("selectall", on=True)
    assert "removed" in table.request("card", **table.context)["error"]
    assert "removed" in table.read("download")["error"]
    table.act("restore")
    assert table.ids == [] and project.consensus().loc["t1", "label"] == "bug"


def test_erasing_needs_the_count_that_was_asked_about_and_has_no_undo(project, table):
    table.widget.selection = ["t1"]
    table.act("remove")
    table.widget.selection = ["t2", "t3"]
    assert "nothing was erased" in table.request("erase", count=1, **table.context)["error"]
    assert table.act("erase", count=2) == "Erased 2 items for good."
    assert list(project.items().index) == ["t4", "t5"] and table.state["undo"] is None


def test_a_download_is_the_export_of_the_selected_items(project, table, tmp_path):
    table.widget.selection = ["t5", "t2"]
    table.read("download")
    whole = pd.read_csv(project.export(tmp_path / "all.csv", "items"), index_col=0)
    saved = pd.read_csv(io.BytesIO(table.buffers[0]), index_col=0)
    pd.testing.assert_frame_equal(saved, whole.loc[["t5", "t2"]])
    assert saved.loc["t5", "text"].startswith("'=")


def test_a_card_serves_the_selection_and_is_closed_on_the_way_back(project, table):
    table.widget.selection = ["t4", "t1"]
    table.act("card")
    card = ipywidgets.widgets.widget._instances[table.state["card"]]
    page = Page.of_widget(card)
    assert page.queue == [3, 0]
    page.finish(lambda key: 2)
    table.do("back")
    assert card.comm is None and table.state["card"] is None
    assert [row["lead"] for row in table.rows] == ["other", "", "", "other", ""]
    assert table.spans("informed") == ["other"]


def test_without_a_worker_only_answers_need_a_name(project, browse, monkeypatch):
    monkeypatch.delenv("JUPYTERHUB_USER", raising=False)
    table = browse(project, None)
    table.widget.selection = ["t4"]
    table.act("prioritize", first=True)
    assert "your name" in table.request("label", choices=[0], **table.context)["error"]
    table.act("label", choices=[0], name=" Bo ")
    assert table.setup["worker"] == "bo" and answers_of(project, "bo")["t4"] == "bug"


def test_a_choice_means_the_class_that_was_on_screen(project, table):
    table.widget.selection = ["t4"]
    context = table.context
    project.merge_classes("bug", into="other")
    table.do("label", choices=[1], **context)
    assert answers_of(project) == {"t4": "billing"}


def test_an_action_is_refused_if_python_has_changed_the_selection_since(project, table):
    table.widget.selection = ["t4"]
    context, table.widget.selection = table.context, ["t1"]
    assert "has just changed" in table.request("remove", **context)["error"]
    assert len(project.items()) == 5


def test_a_command_that_comes_twice_is_carried_out_once(project, table):
    table.widget.selection = ["t4"]
    table.act("remove")
    table.widget.selection = ["t5"]
    table.send({"op": "remove", "seq": table.seq, **table.context})
    assert len(project.items()) == 4


@pytest.mark.parametrize(
    ("op", "fields"),
    [
        ("fly", {}),
        ("turn", {"start": -1}),
        ("select", {"first": 0, "last": 99, "on": True}),
        ("find", {"query": QUERY | {"sort": "nothing"}}),
        ("find", {"query": QUERY | {"search": "x" * 501}}),
        ("find", {"query": QUERY | {"filters": {"class": "none"}}}),
        ("find", {"query": QUERY | {"filters": {"status": [1, 2]}}}),
        ("label", {"choices": [3]}),
        ("label", {"choices": [[0, 1]]}),
        ("label", {"choices": [None]}),
        ("label", {"choices": [0], "name": "ann"}),
        ("gold", {"choices": [0], "setup": "old"}),
        ("assign", {"names": [" "]}),
        ("undo", {"target": 1}),
    ],
)
def test_a_request_that_no_table_could_make_is_refused(project, table, op, fields):
    table.widget.selection = ["t4"]
    before = len(project.events()), table.ids
    error = table.request(op, **table.context | fields)["error"]
    assert "Error" not in error
    assert (len(project.events()), table.ids) == before and table.widget.selection == ["t4"]


def test_on_a_shared_hub_the_table_saves_for_whoever_is_signed_in(project, browse, monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_USER", "owner")
    monkeypatch.setattr(signed_in, "_visitor", None)
    table = browse(project, None)
    table.widget.set_state({"_signed_in": "guest"})
    table.widget.selection = ["t4"]
    table.act("label", choices=[0])
    assert answers_of(project, "guest") == {"t4": "bug"}
