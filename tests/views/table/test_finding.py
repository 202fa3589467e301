"""What the table lists and shows."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ds_widget as dsw
from ds_widget._views.table.search import excerpt, fold, terms_of
from tests.browser.harness import until


def test_a_row_shows_what_the_live_tables_say(project, table):
    live, row = project.live.consensus().loc["t2"], table.rows[1]
    assert row == {
        "Item": "t2",
        "text": "Ma facture de DÉCEMBRE est fausse",
        "Consensus": live["label"],
        "Probability": f"{int(100 * live['probability'])}%",
        "Status": live["status"],
        **{"ann": "billing", "bo": "billing", "cy": "other", "language": "fr", "age": "12.0"},
    }
    assert table.spans("differs") == ["other"]
    assert [table.rows[3][name] for name in ("Consensus", "Probability")] == ["", ""]


@pytest.mark.parametrize(
    ("search", "ids", "marked"),
    [
        ("decemb", ["t2", "t3"], ["DÉCEMB", "Decemb"]),
        ("DE\u0301CEMBRE", ["t2"], ["DÉCEMBRE"]),
        ("  twice   charged ", ["t3"], ["Charged", "twice"]),
        ('"twice charged"', [], []),
        ('"charged twice', ["t3"], ["Charged twice"]),
        ("l'ecran", ["t4"], ["L\u2019écran"]),
        ("t4", ["t4"], ["t4"]),
        ("1+1 <b>", ["t5"], ["1+1", "<b>"]),
        (".*", [], []),
        ("value", [], []),
    ],
)
def test_a_search_ignores_case_and_accents_and_marks_its_matches(table, search, ids, marked):
    assert table.find(search) == ids
    assert table.spans("match") == marked


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("aAßéE\u0301ﬁİœ日 ", min_size=1, max_size=20), st.integers(0, 400), st.data())
def test_an_excerpt_shows_a_match_however_deep_it_lies(text, depth, data):
    start = data.draw(st.integers(0, len(text) - 1))
    terms = terms_of(text[start : start + 3])[:1]
    pieces = excerpt("ø " * depth + text, terms, 200)
    assert "".join(pieces).strip("…") in "ø " * depth + text
    assert len(pieces[1::2]) >= len(terms)
    assert all(terms[0] in fold(piece) for piece in pieces[1::2])


@pytest.mark.parametrize(
    ("filters", "ids"),
    [
        ({"Class": "billing"}, ["t2", "t3"]),
        ({"Status": "unlabelled"}, ["t4", "t5"]),
        ({"Worker": "bo"}, ["t1", "t2"]),
        ({"Disagreement": "workers disagree"}, ["t2"]),
        ({"Disagreement": "workers agree"}, ["t1"]),
        ({"Disagreement": "an answer differs from the consensus", "Worker": "cy"}, ["t2"]),
        ({"Disagreement": "an answer differs from the consensus", "Worker": "bo"}, []),
        ({"Has the answer": "other"}, ["t2"]),
        ({"Has the answer": "other", "Worker": "ann"}, []),
        ({"Probability": [0, None]}, ["t1", "t2", "t3"]),
        ({"language": "fr"}, ["t2", "t4"]),
        ({"language": "(empty)"}, ["t5"]),
        ({"age": [7.5, 12]}, ["t2", "t5"]),
        ({"text": "ECRAN"}, ["t4"]),
        ({"language": "en", "Class": "billing", "search": "dec"}, ["t3"]),
    ],
)
def test_filters(table, filters, ids):
    assert table.find(**filters) == ids


@pytest.mark.parametrize(
    ("column", "up", "down"),
    [
        ("age", "15243", "42513"),
        ("text", "53421", "12435"),
        ("Consensus", "12345", "23145"),
        ("cy", "12345", "21345"),
        ("Disagreement", "12345", "21345"),
        ("Number of answers", "45312", "12345"),
    ],
)
def test_sorting_keeps_ties_in_order_and_puts_empty_cells_last(table, column, up, down):
    assert table.find(sort=column) == [f"t{n}" for n in up]
    assert table.find(sort=column, descending=True) == [f"t{n}" for n in down]


def test_only_a_page_goes_to_the_browser_however_much_is_selected(browse):
    table = browse(dsw.Project.in_memory(items=[f"text {i}." for i in range(5000)], classes=[0, 1]))
    table.do("selectall", on=True)
    assert table.widget.selection == list(range(5000))
    sent = json.dumps(table.messages)
    assert "text 49." in sent and "text 50." not in sent and len(sent) < 30_000
    assert "selection" not in table.widget.keys
    table.do("turn", start=10**9)
    assert table.ids == list(map(str, range(4950, 5000)))
    assert "not shown" in table.read("detail", key=70)["error"]


def test_cells_follow_the_project_but_rows_keep_their_places(project, table):
    assert table.find(Status="unlabelled") == ["t4", "t5"]
    project.record("t4", worker="ann", label="bug")
    until(lambda: table.rows[0]["ann"] == "bug", "the new answer")
    assert table.ids == ["t4", "t5"] and table.state["page"]["stale"]
    assert [row["matches"] for row in table.state["page"]["rows"]] == [False, True]
    table.do("selectall", on=True)
    assert table.widget.selection == ["t5"]
    table.do("relist")
    project.add_items({"t6": {"text": "new"}})
    until(lambda: table.ids == ["t5", "t6"], "the new item")
    assert not table.state["page"]["stale"]


def test_a_search_sees_edits_and_forgets_what_was_erased(project, table):
    project.edit_items(pd.DataFrame({"text": ["Frozen"], "team": ["ios"]}, index=["t1"]))
    project.set_display(columns=["text", "team"])
    project.remove_items(["t3"], erase=True)
    assert (table.find("crashes"), table.find("frozen ios")) == ([], ["t1"])
    assert table.find("twice", Status="removed") == []
    assert table.find(Status="removed") == ["t3"]
    assert table.rows[0]["text"] == "erased" and "Content" not in table.rows[0]


def test_a_filter_follows_a_renamed_class_and_goes_with_a_removed_one(project, table):
    table.find(Class="billing")
    project.rename_class("billing", "money")
    table.do("relist")
    assert [row["Consensus"] for row in table.rows] == ["money", "money"]
    project.remove_class("money", withdraw=True)
    table.do("relist")
    assert table.state["query"]["filters"] == {} and len(table.ids) == 5


def test_a_crowd_shares_one_column_and_the_chosen_worker_has_their_own(browse):
    project = dsw.Project.in_memory(items=["a", "b"], classes=["x", "y"])
    answers = [(0, f"w{i}", "xy"[i >= 290]) for i in range(300)]
    project.record_many(pd.DataFrame(answers, columns=["item_id", "worker", "label"]))
    table = browse(project)
    assert table.rows[0]["Answers"] == "x w0 w1 w2 +287 y w290 w291 w292 +7"
    table.find(Worker="w295")
    assert table.rows[0]["w295"] == "y"


def test_columns_that_are_not_named_are_out_of_reach(project, browse):
    table = browse(project, columns=["language"])
    assert table.find("facture") == [] and len(table.find("fr")) == 2
    table.widget.selection = ["t2"]
    table.read("download")
    assert table.read("detail", key=1)["result"]["parts"][0]["text"] == "fr"
    assert "facture" not in str([table.messages[2:], table.buffers]).replace(
        "'search': 'facture'", ""
    )
    with pytest.raises(dsw.InputError, match="no column 'langage'"):
        project.browse(columns="langage")


def test_pictures_come_as_thumbnails_on_request(browse):
    project = dsw.Project.in_memory(items=[np.eye(600), b"broken", "text"], classes=["x", "y"])
    table = browse(project)
    assert table.setup["pictures"]
    assert [bool(row["picture"]) for row in table.state["page"]["rows"]] == [True, True, False]
    first, *others = (table.read("thumbnail", key=key)["result"] for key in range(3))
    assert first.startswith("data:image/webp") and others == [None, None]


def test_odd_ids_and_cells_are_shown_and_sorted(browse):
    cells = {2**70: [1, 2], "cut \ud83d": "cut \ud83d", 1.5: None, "b": 10**400, 7: {"n": 10**400}}
    table = browse(dsw.Project.in_memory(items=cells, classes=["x", "y"]))
    assert table.find(sort="Item") == ["1.5", "7", str(2**70), "b", "cut ?"]
    assert table.find(sort="Content")[:3] == ["b", str(2**70), "cut ?"]


def test_a_column_of_numbers_may_hold_huge_ones(browse):
    rows = [{"text": "a", "n": n} for n in (10**400, 2**70, -1, None)]
    table = browse(dsw.Project.in_memory(items=rows, classes=["x", "y"]))
    assert table.find(n=[0, None], sort="n") == ["1", "0"]


def test_a_project_without_items_shows_an_empty_table(browse):
    table = browse(dsw.Project.in_memory(items={}, classes=["x", "y"]))
    assert table.find("a", sort="Disagreement") == []


def test_scales_tags_and_several_questions(browse):
    questions = {"stars": dsw.Scale([1, 2, 10]), "mentions": dsw.Tags(["price", "noise"])}
    project = dsw.Project.in_memory(items=list("abcd"), questions=questions)
    for item, stars, tags in [(0, 10, ["noise"]), (1, 2, ["price", "noise"]), (2, 1, [])]:
        for worker in ("ann", "bo"):
            project.record(item, worker=worker, label={"stars": stars, "mentions": tags})
    table = browse(project)
    assert [row["mentions"] for row in table.rows] == ["noise", "price, noise", "no tags", ""]
    assert table.rows[1]["ann"] == "2 price, noise"
    assert (table.find(Class="noise"), table.find(Class="no tags")) == (["0", "1"], ["2"])
    assert table.find(sort="stars") == table.find(sort="bo") == ["2", "1", "0", "3"]
    assert table.find(sort="mentions") == ["1", "0", "2", "3"]
    table.widget.selection = [3]
    table.act("label", choices=[None, []])
    assert project.annotations().iloc[-1][["question", "label"]].tolist() == ["mentions", ()]
    assert browse(project.question("stars")).rows[0]["Consensus"] == "10"
