"""Each section of the settings changes the project as its method would, and says what is wrong."""

import io

import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget._card.options import read_options
from tests.browser.harness import until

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


def key(name, part, question="label"):
    return f'class.["{question}", "{name}"].{part}'


def test_classes_are_renamed_described_and_added_in_one_save(plain, settings):
    user = settings("Classes").fill({key("x", "name"): " bug ", key("x", "text"): "Broken"})
    user.fill({key("y", "name"): "z", "new.name": "other"}).click("Save")
    assert plain.classes == ["bug", "y", "z", "other"] and plain.descriptions == {"bug": "Broken"}
    assert "merge one into the other" in user.mistakes[key("y", "name")]
    assert "already" in user.fill({"new.name": "z"}).click("Save").mistakes["new.name"]


def test_removing_and_merging_ask_first(plain, settings):
    user = settings("Classes").click("Remove z")
    assert "1 answer" in user.text and "z" in plain.classes
    assert "cannot be undone" not in user.click("Cancel").text
    user.fill({"merge.source": "z", "merge.into": "x"}).click("Merge")
    assert "z" in plain.classes
    user.click("Merge")
    assert plain.annotations()["label"].tolist() == ["x", "y", "x"]
    assert "needs two classes" in user.click("Remove y").click("Remove").text


def test_steps_and_tags_are_edited_by_question(several, settings):
    user = settings("Classes").fill({"question": "stars", "new.name": "2"}).click("Save")
    assert several.question("stars").classes == [1, 2, 3, 5]
    user.fill({"merge.source": 1, "merge.into": 5}).click("Merge").click("Merge")
    assert "not neighbours" in user.mistakes["merge.into"]
    assert "taken out of 1 answer" in user.fill(question="areas").click("Remove ui").text
    user.click("Remove")
    assert several.question("areas").annotations()["label"].tolist() == [("api",)]
    assert "will count as without 'db'" in user.fill({"new.name": "db"}).click("Save").text


def test_a_section_follows_the_project_and_keeps_what_is_being_typed(plain, settings):
    user = settings("Classes").fill({"new.name": "half"})
    plain.add_class("theirs")
    until(lambda: "theirs" in user.text, "the new class")
    assert user.shown("new.name") == "half"


def test_guidelines_and_display_are_saved(plain, settings):
    settings("Guidelines").fill(text="# Rules").click("Save")
    user = settings("Display")
    assert "Workers will see 'gold'" in user.text
    assert "show" in user.fill({"show.gold": False, "show.text": False}).click("Save").mistakes
    user.fill({"show.text": True}, markup="html").click("Save")
    options = read_options(plain._session)
    assert (plain.guidelines, options.columns, options.markup) == ("# Rules", ["text"], "html")


def test_the_policy_is_read_as_people_type_it(several, settings):
    user = settings("Policy").fill(target="97,5 %", budget="5,000", min_labels=" 3", tolerance="1")
    user.click("Save")
    team = dsw.Policy(min_labels=3, target=0.975, budget=5000, tolerance=1)
    assert several.policy == team
    user.fill(team=False).click("Save")
    assert several.policy.is_solo and several.policy.budget == 5000
    user.fill(team=True).click("Save")
    assert several.policy == team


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
    user.click("Restore gpt").click("Mark gpt as a model").click("Mark as a model")
    pair = {"pair.first": "Anne", "pair.second": "ann"}
    assert "grouped" in user.fill(pair).click("Share their errors").text
    user.click("Ungroup Anne").fill(pair).click("Are one person").click("Merge")
    kinds = ["exclude", "restore", "model", "group", "ungroup", "merge_workers"]
    assert plain.events()["kind"].tolist()[-6:] == kinds
    assert set(plain.annotations()["worker"]) == {"ann", "gpt"}


def test_a_link_is_shown_once_listed_and_revoked(plain, settings):
    user = settings("Colleagues").fill(url="example.org").click("Make a link")
    assert set(user.mistakes) == {"name", "url"} and plain.invitations().empty
    user.fill(name="Bob", url="https://example.org/label").click("Make a link")
    assert "https://example.org/label/#" in user.text
    later = settings("Colleagues")
    assert "Bob 1 link" in later.text and "#" not in later.text
    later.click("Revoke Bob").click("Revoke")
    assert plain.invitations().empty


def test_items_are_added_once_and_never_overwritten(plain, settings, folder):
    (folder / "more.csv").write_text("id,text,gold\nb,Two,y\nc,Three,x\n")
    (folder / "clash.csv").write_text("id,text,gold\nb,Other,y\nd,Four,x\n")
    user = settings("Add items").click("more.csv")
    assert "Workers will see 'gold'" in user.text
    assert "Added 1 item." in user.click("Add the items").text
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
    (folder / "in.csv").write_text("text,label\nTwo,y\nOne,x\n")
    user = settings("Import").click("in.csv")
    assert "no column of ids" in user.mistakes["import"]
    (folder / "right.csv").write_text("text,label\nOne,x\nTwo,y\n")
    user.click("Choose another").click("right.csv").click("Import")
    assert made.annotations()["label"].tolist() == ["x", "y"]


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
