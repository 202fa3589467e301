"""Each section of the settings changes the project as its method would, and says what is wrong."""

import io
import json
import re
import socket
import sys
from dataclasses import replace
from urllib.parse import urlsplit

import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget._jupyter.tab import hosting
from ds_widget._views.card.options import read_options
from tests.browser.harness import until

# Hidden columns and models are announced to the notebook that stands beside the tab.
pytestmark = pytest.mark.filterwarnings("ignore:Labellers and models|.*taken for a model")

ROWS = pd.DataFrame({"text": ["One", "Two"], "gold": ["x", "y"]}, index=["a", "b"])
QUESTIONS = {
    "topic": ["x", "y", "z"],
    "stars": dsw.Scale([1, 3, 5]),
    "areas": dsw.Tags(["ui", "api"]),
}


@pytest.fixture
def plain(project):
    made = project(items=ROWS, classes=["x", "y", "z"])
    for worker, label in (("ann", "x"), ("Anne", "y"), ("gpt", "z")):
        made.record("a", worker=worker, label=label)
    return made


@pytest.fixture
def several(project):
    made = project(items=ROWS, questions=QUESTIONS)
    made.record("a", worker="ann", label={"topic": "x", "stars": 5, "areas": ["ui", "api"]})
    return made


def key(name, part="name", question="label"):
    return f"class.{json.dumps([question, name])}.{part}"


NEW = key(None)


def test_classes_are_renamed_described_and_added_all_or_nothing(plain, settings):
    user = settings("Classes").fill({key("x"): " bug ", key("x", "text"): "Broken"})
    before = len(plain.events())
    user.fill({key("y"): "Z", NEW: "other"}).click("Save")
    assert "merge one into the other" in user.mistakes[key("y")]
    assert "'z' already" in user.fill({key("y"): "y", NEW: "Z."}).click("Save").mistakes[NEW]
    assert "more than once" in user.fill({NEW: "a, A"}).click("Save").mistakes[NEW]
    assert len(plain.events()) == before
    assert "Added “wifi”, “toilets”" in user.fill({NEW: "wifi, toilets"}).click("Save").text
    user.fill({NEW: "yes, but", key(None, "text"): "In part"}).click("Save")
    assert plain.classes == ["bug", "y", "z", "wifi", "toilets", "yes, but"]
    assert plain.descriptions == {"bug": "Broken", "yes, but": "In part"}


@pytest.mark.parametrize("names", ["yxz", "yzx", "yzw", "Xyz"])
def test_classes_may_take_each_others_names(plain, settings, project, names):
    plain.add_class("x", "The first")
    settings("Classes").fill(dict(zip(map(key, "xyz"), names, strict=True))).click("Save")
    for each in (plain, project()):
        assert each.classes == each.annotations()["label"].tolist() == list(names)
        assert each.descriptions == {names[0]: "The first"}


def test_each_edit_goes_to_its_question_and_a_mistake_brings_its_question_back(several, settings):
    tag, new_tag = key("ui", question="areas"), key(None, question="areas")
    user = settings("Classes").fill({"question": "areas", tag: "look", new_tag: "API"})
    assert user.fill(question="stars").shown(key(None, question="stars")) == ""
    user.fill({key(None, question="stars"): "6, 0, 4"}).click("Save")
    assert user.shown("question") == "areas" and list(user.mistakes) == [new_tag]
    assert repr(several.questions) == repr(QUESTIONS)
    user.fill({new_tag: "db"}, question="topic").click("Save")
    assert several.question("areas").classes == ["look", "api", "db"]
    assert several.question("stars").classes == [0, 1, 3, 4, 5, 6]
    assert several.annotations()["label"].tolist() == ["x", 5, ("look", "api")]
    step = key(1, question="stars")
    assert "order" in user.fill({"question": "stars", step: "9"}).click("Save").mistakes[step]


def test_removing_and_merging_ask_first(plain, settings):
    user = settings("Classes").click("Remove z")
    assert "1 answer" in user.text and "z" in plain.classes
    assert "cannot be undone" not in user.click("Cancel").text
    user.fill({"merge.source": "z", "merge.into": "x"}).click("Merge")
    assert "z" in plain.classes
    user.click("Merge")
    assert plain.annotations()["label"].tolist() == ["x", "y", "x"]
    assert "at least two classes" in user.click("Remove y").click("Remove").text


def test_steps_and_tags_are_edited_by_question(several, settings):
    user = (
        settings("Classes")
        .fill({"question": "stars", key(None, question="stars"): "2"})
        .click("Save")
    )
    assert several.question("stars").classes == [1, 2, 3, 5]
    user.fill({"merge.source": 1, "merge.into": 5}).click("Merge").click("Merge")
    assert "not neighbours" in user.mistakes["merge.into"]
    assert "taken out of 1 answer" in user.fill(question="areas").click("Remove ui").text
    user.click("Remove")
    assert several.question("areas").annotations()["label"].tolist() == [("api",)]
    user.fill({key(None, question="areas"): "db"}).click("Save")
    assert several.question("areas").classes == ["api", "db"]


def test_a_section_follows_the_project_and_keeps_what_is_being_typed(plain, settings):
    user = settings("Classes").fill({NEW: "half"})
    plain.add_class("theirs")
    until(lambda: "theirs" in user.text, "the new class")
    assert user.shown(NEW) == "half"


def test_guidelines_and_display_are_saved(plain, settings):
    settings("Guidelines").fill(text="# Rules").click("Save")
    user = settings("Display")
    assert "Hidden: 'gold' (may give the answer away)" in user.text
    assert "will see these: 'gold'" in user.fill({"show.gold": True}).text
    assert "show" in user.fill({"show.gold": False, "show.text": False}).click("Save").mistakes
    user.fill({"show.text": True}, markup="html").click("Save")
    options = read_options(plain._session)
    assert (plain.guidelines, options.columns, options.markup) == ("# Rules", ["text"], "html")


def test_showing_every_column_does_not_show_one_that_comes_later(plain, settings):
    user = settings("Display").fill({"show.gold": True}).click("Save")
    plain.add_items({"c": {"text": "Three", "gold": "x", "shop": "Leeds"}})
    assert user.fill(markup="markdown").click("Save").shown("show.shop") is False
    assert plain.shown_columns == ["text", "gold"]
    assert "shows 'text', 'gold'. It hides 'shop'" in settings("Colleagues").text


def test_the_policy_is_read_as_people_type_it(several, settings):
    user = settings("Policy").fill(target="97,5 %", budget="5,000", min_labels=" 3", tolerance="1")
    user.click("Save")
    team = dsw.Policy(min_labels=3, target=0.975, budget=5000, tolerance=1)
    assert several.policy == team
    user.fill(team="alone").click("Save")
    assert several.policy.is_solo and several.policy.budget == 5000
    user.fill(team="team").click("Save")
    assert several.policy == team
    user.fill(team="twice").click("Save")
    assert several.policy == replace(dsw.Policy.twice(), budget=5000)
    user.fill(team="team").click("Save")
    assert several.policy == dsw.Policy(budget=5000)


@pytest.mark.parametrize(
    ("field", "typed"),
    [
        ("target", "0.9"),
        ("target", "nan"),
        ("min_labels", "2,5"),
        ("max_labels", "1"),
        ("budget", "-1"),
    ],
)
def test_a_wrong_number_shows_beside_its_field(plain, settings, field, typed):
    assert list(settings("Policy").fill({field: typed}).click("Save").mistakes) == [field]
    assert plain.policy == dsw.Policy()


def test_workers_are_excluded_marked_grouped_and_merged(plain, settings):
    user = settings("Workers").click("Exclude gpt")
    assert "gpt" not in plain.annotations()["worker"].tolist()
    user.click("Restore gpt").click("Mark Anne as a model")
    assert plain.workers()["kind"]["Anne"] == "model"
    user.click("Mark Anne as a person")
    assert plain.workers()["kind"]["Anne"] == "person"
    pair = {"pair.first": "Anne", "pair.second": "ann"}
    assert "grouped" in user.fill(pair).click("Share their errors").text
    user.click("Ungroup Anne").fill(pair).click("Are one person").click("Merge")
    kinds = ["exclude", "restore", "model", "person", "group", "ungroup", "merge_workers"]
    assert plain.events()["kind"].tolist()[-7:] == kinds
    assert set(plain.annotations()["worker"]) == {"ann", "gpt"}


def test_a_link_is_shown_once_listed_and_revoked(plain, settings):
    user = settings("Colleagues").fill(url="example.org").click("Make a link")
    assert set(user.mistakes) == {"name", "url"} and plain.invitations().empty
    user.fill(name="Bob", url="https://example.org/label", days=7).click("Make a link")
    assert "https://example.org/label/#" in user.text
    later = settings("Colleagues")
    assert "Bob 1 link" in later.text and "#" not in later.text
    assert f"until {pd.Timestamp.now('UTC') + pd.Timedelta(days=7):%d %b}" in later.text
    later.click("Revoke Bob").click("Revoke")
    assert plain.invitations().empty


def test_the_server_starts_with_a_link_keeps_its_port_and_asks_before_the_network(
    plain, settings, monkeypatch
):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr(hosting, "PORTS", [taken.getsockname()[1], 0])
        monkeypatch.setattr(hosting, "EVERY_INTERFACE", "127.0.0.1")
        user = settings("Colleagues")
        assert "is stopped" in user.text
        user.fill(name="Bob").click("Make a link")
    [url] = re.findall(r"runs at (http://127\.0\.0\.1:\d+/)", user.text)
    address = "127.0.0.1", urlsplit(url).port
    assert f"{url}#" in user.text and "only on this computer" in user.text
    socket.create_connection(address).close()
    assert "Nothing is encrypted" in user.click("Open to the network").text
    assert "Only this computer can" in user.click("Cancel").text
    user.click("Open to the network").click("Open it")
    assert f"{hosting.network_address()}:{address[1]}/ The network can" in user.text
    assert f"{url} Only this" in user.click("Stop the server").click("Start the server").text
    user.form.close()
    socket.create_server(address).close()


def test_items_are_added_once_and_never_overwritten(plain, settings, folder):
    (folder / "more.csv").write_text("id,text,gold\nb,Two,y\nc,Three,x\n")
    (folder / "clash.csv").write_text("id,text,gold\nb,Other,y\nd,Four,x\n")
    user = settings("Add items").click("more.csv")
    assert "Added 1 item. Passed over 1 item" in user.click("Add the items").text
    assert "already" in user.click("more.csv").click("Add the items").text
    refusal = user.click("clash.csv").click("Add the items").text
    assert "other content" in refusal and "edit_items" not in refusal
    assert plain.items()["text"].tolist() == ["One", "Two", "Three"]


def test_an_import_shows_its_dry_run_first(plain, settings, folder):
    (folder / "in.csv").write_text("item;rater;label\nb;cy;x\na;cy;new\n")
    user = settings("Import").click("in.csv")
    assert "lacks: 'new'" in user.mistakes["import"] and "=" not in user.mistakes["import"]
    assert "2 added" in user.fill(add_classes=True).text and len(plain.annotations()) == 3
    assert "Imported in.csv" in user.click("Import").text
    assert len(plain.annotations()) == 5 and "new" in plain.classes


def test_an_import_goes_to_the_question_that_is_chosen(several, settings, folder):
    (folder / "in.csv").write_text("item,worker,label\nb,cy,3 stars\n")
    settings("Import").fill(question="stars").click("in.csv").click("Import")
    assert several.question("stars").annotations()["label"].tolist() == [5, 3]


def test_labels_without_ids_are_not_put_on_other_items(project, settings, folder):
    made = project(items=[{"text": "One"}, {"text": "Two"}], classes=["x", "y"])
    (folder / "in.csv").write_text("text,label\nOther,y\nOne,x\n")
    user = settings("Import").click("in.csv")
    assert "no column of ids" in user.mistakes["import"]
    (folder / "right.csv").write_text("text,label\nTwo,y\nOne,x\n")
    user.click("Choose another").click("right.csv").click("Import")
    assert made.annotations().set_index("item_id")["label"].to_dict() == {0: "x", 1: "y"}


def votes(project):
    rows = project.annotations()[["item_id", "worker", "label"]].values.tolist()
    return sorted(map(tuple, rows), key=lambda row: list(map(str, row)))


def test_a_models_column_of_a_long_table_comes_in_as_a_model(plain, settings, folder):
    rows = "a,ann,x,z\na,Anne,y,\nb,ann,x,y\n"
    (folder / "in.csv").write_text(f"item,worker,label,gpt4_label\n{rows}")
    before, user = votes(plain), settings("Import").click("in.csv")
    user.fill({"read.worker": "", "read.label": "label"})
    assert "differs between the rows" in user.mistakes["import"]
    user.form.receive({"pick": '["import"]'})  # a click that was on its way
    assert "Nothing was done" in user.text and votes(plain) == before
    user.fill({"read.label": "gpt4_label"})
    assert not user.mistakes and "Models: 'gpt4_label'" in user.click("Import").text
    assert votes(plain) == sorted([*before, ("a", "gpt4_label", "z"), ("b", "gpt4_label", "y")])


def test_peoples_answers_are_replaced_only_when_that_is_ticked(plain, settings, folder):
    (folder / "in.csv").write_text("item,worker,label\na,ann,z\n")
    user = settings("Import").click("in.csv")
    assert "tick" in user.mistakes["import"] and "=" not in user.mistakes["import"]
    user.fill({"read.replace": True}).click("Import")
    assert ("a", "ann", "z") in votes(plain)


def test_a_wide_import_keeps_who_is_a_model(plain, settings, folder):
    plain.mark_as_model("Anne")
    (folder / "in.csv").write_text("id,Anne,bot (model),cy\na,y,x,x\nb,x,x,y\n")
    user = settings("Import").click("in.csv").fill({"read.author.bot (model)": "robot"})
    user.click("Import")
    kinds = plain.workers()["kind"]
    assert kinds[["Anne", "robot", "cy"]].tolist() == ["model", "model", "person"]


@pytest.mark.parametrize(
    ("content", "author"),
    [
        ("text,gpt_label\nThree,y\nTwo,x\n", "gpt_label"),
        ("id,text,gpt_label\n2,Three,y\n1,Two,x\n", "gpt_label"),
        ("text,cy,di\nThree,y,\nTwo,x,x\n", "cy"),
        ("item,text,worker,label\n2,Three,cy,y\n1,Two,cy,x\n", "cy"),
    ],
)
def test_added_items_offer_their_labels(project, settings, folder, content, author):
    made = project(items=[{"text": "One"}, {"text": "Two"}], classes=["x", "y"])
    (folder / "more.csv").write_text(content)
    user = settings("Add items").click("more.csv").fill({"import": True}).click("Add the items")
    assert "Added 1 item. Passed over 1 item" in user.text and made.shown_columns == ["text"]
    new = made.items().index[-1]
    assert [v for v in votes(made) if v[1] == author] == [(1, author, "x"), (new, author, "y")]


def test_items_are_not_added_while_their_labels_or_columns_are_wrong(plain, settings, folder):
    (folder / "more.csv").write_text("id,body,email,label\nc,Three,cy@example.org,new\n")
    user = settings("Add items").click("more.csv").fill({"import": True}).click("Add the items")
    assert "lacks: 'new'" in user.mistakes["import"] and len(plain.items()) == 2
    user.fill({"add_classes": True, "show.body": False}).click("Add the items")
    assert list(user.mistakes) == ["blank"] and len(plain.items()) == 2
    user.fill({"show.body": True}).click("Add the items")
    assert plain.shown_columns == ["text", "body"] and ("c", "label", "new") in votes(plain)


def test_a_second_folder_with_the_same_names_is_taken_under_its_name(project, settings, folder):
    for name in ("may", "june"):
        (folder / name).mkdir()
        (folder / name / "1.txt").write_text(name)
    made = project(items=folder / "may", classes=["x", "y"])
    user = settings("Add items").click("june/").click("Use this folder").click("Add the items")
    assert "june/1.txt" in user.text and made.items().index.tolist() == ["1.txt", "june/1.txt"]
    assert "all 1 already" in user.click("Use this folder").click("Add the items").text


def test_a_format_whose_library_is_missing_is_not_offered(plain, settings, monkeypatch):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    text = settings("Export").text
    assert (
        "CSV TSV JSON Lines JSON Parquet" in text
        and 'For Excel, run: pip install "openpyxl' in text
    )


def test_every_table_and_the_report_can_be_exported(several, settings, folder):
    user = settings("Export")
    for table in ("consensus", "items", "annotations", "wide", "probabilities", "workers"):
        assert "Saved" in user.fill(table=table).click("Save").text
        expected = several.export(folder / "expected.csv", table).read_text()
        assert (folder / f"data-{table}.csv").read_text() == expected
    user.fill(table="report").click("Save")
    assert "<html" in (folder / "data-report.html").read_text()
    user.fill(question="stars", table="consensus", format="xlsx", name="stars").click("Download")
    message, [data] = user.sent[-1]
    assert message["file"] == "stars.xlsx" and pd.read_excel(io.BytesIO(data))["label"][0] == 5


def test_an_export_asks_before_it_replaces_and_spares_the_project(plain, settings, folder):
    (folder / "mine.csv").write_text("mine")
    user = settings("Export").fill(name="mine.csv").click("Save")
    assert (folder / "mine.csv").read_text() == "mine"
    user.click("Replace it")
    assert (folder / "mine.csv").read_text().startswith("item_id")
    for name in ("data.dsw", "../out.csv", " "):
        assert "name" in user.fill(name=name).click("Save").mistakes
