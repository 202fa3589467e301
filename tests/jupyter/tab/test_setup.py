"""The set-up screen: from a file or a folder to a project, or to a mistake beside its field."""

import re

import pandas as pd
import pytest
from PIL import Image

import ds_widget as dsw
from ds_widget._jupyter.tab import setup_view
from ds_widget._kinds.form import ColumnField, KindForm
from ds_widget._kinds.kind import Kind
from ds_widget._kinds.registry import KINDS
from ds_widget._views.card.options import read_options
from tests.jupyter.tab.user import User

ITEMS = "id,text\nt1,It crashes\nt2,Refund please\n"
LONG = "task,worker,label,text\na,w1,1,Poor\na,w2,2,Poor\nb,w1,3,Fine\nb,w2,3,Fine\n"
CLASSES, KIND = "ask.0.classes", "ask.0.kind"


def create(user, classes=None):
    user.fill({CLASSES: classes} if classes else {}, worker="ann").click("Create the project")
    assert user.mistakes == {}
    return user


def shown(project):
    return read_options(project._session).columns


def test_a_table_becomes_a_project_that_lab_is_asked_to_open(set_up, project, tab):
    user = set_up(ITEMS).fill(guidelines="Be *fair*", markup="markdown")
    assert "It crashes" in user.text and "Item ids id Row numbers" in user.text
    create(user, "bug: Something is broken\nbilling")
    assert user.sent[-1][0]["request"] == {"op": "open", "name": "data.dsw"}
    made = project()
    assert made.items()["text"].to_dict() == {"t1": "It crashes", "t2": "Refund please"}
    assert (made.classes, made.descriptions) == (["bug", "billing"], {"bug": "Something is broken"})
    assert made.guidelines == "Be *fair*" and made.policy.is_solo
    assert read_options(made._session).markup == "markdown"
    assert tab().view("Label").card.worker == "ann"
    again = set_up(ITEMS)
    assert (again.shown("worker"), again.shown("file")) == ("ann", "data-2.dsw")


@pytest.mark.parametrize(
    ("kind", "typed", "expected"),
    [
        ("classes", " bug,  billing ,", ["bug", "billing"]),
        ("classes", "yes, but\r\n\r\nno\r\n", ["yes, but", "no"]),
        ("classes", "007\n7", ["007", "7"]),
        ("scale", "1 - 3", dsw.Scale([1, 2, 3])),
        ("scale", "1: Poor\n2\n3: Good", dsw.Scale({1: "Poor", 2: "", 3: "Good"})),
        ("tags", "ui; api", dsw.Tags(["ui", "api"])),
    ],
)
def test_classes_are_read_as_people_type_them(set_up, project, kind, typed, expected):
    create(set_up(ITEMS).fill({KIND: kind}), typed)
    assert repr(project().questions) == repr({"label": expected})


@pytest.mark.parametrize(
    ("fields", "field", "message"),
    [
        ({CLASSES: " "}, CLASSES, "List what"),
        ({CLASSES: "bug"}, CLASSES, "at least two"),
        ({CLASSES: "bug\nBug "}, CLASSES, "more than once"),
        ({KIND: "scale", CLASSES: "1, 3, 2"}, CLASSES, "out of order"),
        ({KIND: "scale", CLASSES: "1-999999999"}, CLASSES, "limit"),
        ({"worker": " "}, "worker", "name"),
        ({"show.text": False}, "show", "at least one"),
        ({"file": ""}, "file", "name"),
        ({"file": "../up"}, "file", "cannot"),
        ({"file": "x" * 300}, "file", "too long"),
        ({"file": "taken"}, "file", "taken.dsw already"),
    ],
)
def test_a_mistake_shows_beside_its_field_and_leaves_no_file(
    set_up, folder, fields, field, message
):
    (folder / "taken.dsw").touch()
    user = set_up(ITEMS).fill({CLASSES: "a, b", "worker": "ann"} | fields)
    user.click("Create the project")
    assert list(user.mistakes) == [field] and message in user.mistakes[field]
    assert sorted(path.name for path in folder.parent.rglob("*.*")) == ["data.csv", "taken.dsw"]
    assert (folder / "taken.dsw").stat().st_size == 0 and not user.sent


@pytest.mark.parametrize(
    ("content", "field", "message"),
    [
        ("", "source", "data.csv is empty"),
        ("id,text\n", "source", "no rows"),
        ("%PDF-1.4", "source", "a PDF"),
        ("id,text\n1,a\n1,b\n", "read.item", "Rows 2 and 3 of data.csv have the same id"),
        ("id,text\n1,a\n,b\n", "read.item", "Row 3 of data.csv has no id"),
        ("id,ID,text\n1,2,a\n3,4,b\n", "read.item", "more than one column"),
    ],
)
def test_a_file_that_cannot_be_read_names_its_cause_and_no_code(set_up, content, field, message):
    mistake = set_up(content).mistakes[field]
    assert message in mistake and not re.search(r"\w=|\w\(\)", mistake)


def test_repeated_ids_give_way_to_row_numbers(set_up, project, folder):
    user = set_up("id,text\n1,a\n1,b\n").fill({CLASSES: "x, y"}, worker="ann")
    assert user.click("Create the project").mistakes and not list(folder.glob("*.dsw"))
    create(user.fill({"read.item": ""}))
    assert project().items()["text"].to_dict() == {0: "a", 1: "b"}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("My export\r\n\r\nID;text\r\n007;café\r\n7;thé\r\n;\r\n".encode("cp1252"), ["007", "7"]),
        ("id\ttext\n1\tcafé\n2\tthé\n".encode("utf-16"), [1, 2]),
        ("\ufefftext,ticket_id\ncafé,5\nthé,9\n", [5, 9]),
        ("ticket,text\nT-1,café\nT-2,thé\n", ["T-1", "T-2"]),
        ("price,text\n12,café\n7,thé\n", [0, 1]),
        ('{"text": "café"}\n{"text": "thé"}\n', [0, 1]),
    ],
)
def test_the_ids_are_guessed_in_files_as_people_save_them(set_up, project, content, expected):
    create(set_up(content), "a, b")
    assert project().items()["text"].to_dict() == dict(zip(expected, ["café", "thé"], strict=True))


def test_a_first_line_that_is_a_sentence_is_an_item(set_up, project):
    user = set_up("The app crashes at once.\nRefund please\n")
    assert "2 rows" in user.text and "1 row" in user.fill({"read.headless": False}).text
    create(user.fill({"read.headless": True}), "a, b")
    assert project().items()["text"].tolist() == ["The app crashes at once.", "Refund please"]


def test_a_table_without_a_header_keeps_its_first_row(set_up, project):
    create(set_up("The app crashes at once.,web\nI want my money back.,web\n"), "a, b")
    assert project().items().iloc[:, 0].tolist()[0] == "The app crashes at once."


def test_another_sheet_can_be_chosen(set_up, project, folder):
    with pd.ExcelWriter(folder / "data.xlsx") as book:
        pd.DataFrame({"id": [1], "text": ["old"]}).to_excel(book, sheet_name="Old", index=False)
        pd.DataFrame({"key": [5], "body": ["new"]}).to_excel(book, sheet_name="New", index=False)
    user = set_up(name="data.xlsx").fill({"read.item": "text", "read.sheet": "New"})
    create(user.fill({"read.item": "key"}), "a, b")
    assert project().items()["body"].to_dict() == {5: "new"}


def test_columns_that_give_the_answer_away_are_hidden_or_warned_of(set_up, project):
    user = set_up("id,text,queue,y_true\n1,It crashes,bug,0\n2,Refund,billing,1\n")
    assert user.shown("show.queue") and not user.shown("show.y_true")
    user.fill({CLASSES: "Bug, Billing"})
    assert "Hidden: 'queue', 'y_true' (may give the answer away)" in user.text
    assert "will see these: 'queue'" in user.fill({"show.queue": True}).text
    create(user.fill({"show.queue": False}))
    assert shown(project()) == ["text"] and "y_true" in project().items()


def test_nothing_is_shown_for_want_of_a_harmless_column(set_up):
    user = set_up("id,email,true_label\n1,a@example.org,x\n").fill({CLASSES: "x, y"}, worker="a")
    assert "'email' (holds personal data)" in user.text
    assert list(user.click("Create the project").mistakes) == ["show"]


def test_a_later_column_is_hidden_and_an_export_spares_the_source(set_up, project, settings):
    create(set_up(ITEMS), "a, b")
    with pytest.warns(dsw.Notice, match="'shop'"):
        project().add_items({"t3": {"text": "Hello", "shop": "Leeds"}})
    assert shown(project()) == ["text"]
    assert (
        "came from data.csv"
        in settings("Export").fill(name="data.csv").click("Save").mistakes["name"]
    )


WIDE = "id,text,gpt_sentiment,claude_sentiment\n1,Great,pos,pos\n2,Awful,neg,pos\n3,Meh,neg,neg\n"


def test_the_columns_of_two_models_are_two_models(set_up, project):
    user = set_up(WIDE)
    assert user.shown("team") == "alone"
    create(user)
    assert project().workers()["kind"].to_dict() == dict.fromkeys(
        ["gpt_sentiment", "claude_sentiment"], "model"
    )
    assert shown(project()) == ["text"] and len(project().suggest(worker="ann")) == 3


@pytest.mark.parametrize("reading", [{}, {"read.worker": "", "import": True}])
@pytest.mark.parametrize("role", ["gold", "left out"])
def test_each_column_of_labels_has_a_choice(set_up, project, reading, role):
    user = set_up(WIDE).fill(reading).fill({"read.role.gpt_sentiment": "person"})
    create(user.fill({"read.author.gpt_sentiment": "gpt-cy", "read.role.claude_sentiment": role}))
    made = project()
    assert made.workers()["kind"].to_dict() == {"gpt-cy": "person"} and shown(made) == ["text"]
    assert made.annotations()["label"].tolist() == ["pos", "neg", "neg"]
    assert made.gold()["label"].tolist() == (["pos", "pos", "neg"] if role == "gold" else [])


def test_annotations_are_offered_with_a_dry_run(set_up, project, folder):
    user = set_up(LONG).fill({KIND: "scale"})
    assert user.shown(CLASSES) == "1\n2\n3" and user.shown("import")
    assert user.shown("team") == "team"
    assert "4 added" in user.text and not list(folder.glob("*.dsw"))
    user.fill({CLASSES: "1-2"}, worker="ann").click("Create the project")
    assert "3" in user.mistakes["import"] and not list(folder.glob("*.dsw"))
    create(user, "1-5")
    made = project()
    assert made.annotations()["label"].tolist() == [1, 2, 3, 3] and not made.policy.is_solo
    assert made.items().to_dict("list") == {"text": ["Poor", "Fine"]}


def test_declined_annotations_leave_only_the_items(set_up, project):
    create(set_up(LONG).fill({"import": False}, team="twice"), "good, bad")
    assert project().policy == dsw.Policy.twice()
    assert len(project().items()) == 2 and project().annotations().empty


def test_columns_of_unusual_names_are_chosen_by_hand(set_up, project):
    user = set_up("tweet,who,said\nHi all,a,x\nHi all,b,y\n").fill({"read.worker": "who"})
    assert "read.worker" in user.mistakes
    create(user.fill({"read.item": "tweet", "read.label": "said"}))
    assert project().annotations()["worker"].tolist() == ["a", "b"]


@pytest.mark.parametrize(
    ("content", "fields"),
    [
        ('[{"item": 1, "worker": "a", "label": ["ui", "api"]}]', {}),
        ("item,worker,label\n1,a,ui; api\n", {KIND: "tags"}),
        ('[{"text": "It crashes", "tags": ["ui", "api"]}]', {"import": True}),
    ],
)
def test_tags_are_found_in_a_file(set_up, project, content, fields):
    create(set_up(content).fill(fields))
    assert project().annotations()["label"].tolist() == [("api", "ui")]


def test_a_column_of_labels_is_a_workers_answers_or_gold(set_up, project):
    content = "text,label\nIt crashes,1\nRefund,0\nHello,\n"
    create(set_up(content).fill({"import": True, "read.author.label": "gpt"}))
    columns = ["item_id", "worker", "label"]
    assert project().annotations()[columns].values.tolist() == [[0, "gpt", 1], [1, "gpt", 0]]
    create(set_up(content.replace("label", "gold")).fill({"import": True}))
    made = project("data-2.dsw")
    assert made.gold()["label"].to_dict() == {0: 1, 1: 0} and made.annotations().empty


def test_a_models_column_leaves_the_items_for_the_user(set_up, project):
    user = set_up("text,gpt_label\nIt crashes,bug\nRefund,billing\n")
    assert user.shown("import")
    assert user.shown("read.role.gpt_label") == "model" and user.shown("team") == "alone"
    create(user)
    assert project().suggest(worker="ann")["item_id"].size == 2


def test_an_export_that_names_no_worker_is_saved_under_a_name(set_up, project):
    lines = ['{"text": "Bad", "label": ["no"]}', '{"text": "Good", "label": ["yes"]}']
    create(set_up("\n".join(lines), "data.jsonl").fill({"read.author.": "cy"}))
    assert project().annotations()[["worker", "label"]].values.tolist() == [
        ["cy", "no"],
        ["cy", "yes"],
    ]


def test_several_questions_come_from_the_file_or_the_user(set_up, project):
    rows = "1,a,topic,x\n1,a,stars,3\n2,a,topic,y\n2,a,stars,4\n"
    user = set_up(f"item,worker,question,label\n{rows}").fill({"ask.1.kind": "scale"})
    user.click("Add another question").fill({"ask.2.kind": "tags", "ask.2.classes": "ui"})
    assert "ask.2.name" in user.click("Create the project").mistakes
    create(user.fill({"ask.2.name": "areas"}))
    expected = {"topic": ["x", "y"], "stars": dsw.Scale([3, 4]), "areas": dsw.Tags(["ui"])}
    assert repr(project().questions) == repr(expected) and len(project().annotations()) == 4


def test_a_folder_of_images_is_picked_and_moves_with_its_project(folder, closing):
    (folder / "cats").mkdir()
    Image.new("RGB", (4, 4)).save(folder / "cats" / "a.png")
    (folder / "cats" / "b.heic").touch()
    user = User(closing(setup_view(folder))).click("cats/").click("Use this folder")
    assert "1 item" in user.text and "1 .heic" in user.text
    create(user, "cat, dog")
    moved = folder.rename(folder.with_name("moved"))
    project = closing(dsw.Project(moved / "cats.dsw"))
    assert project._session.plain_content(0) == moved / "cats" / "a.png"


def test_a_table_in_a_subfolder_finds_its_own_pictures(folder, closing, project):
    (folder / "sub").mkdir()
    Image.new("RGB", (4, 4)).save(folder / "sub" / "a cat.png")
    (folder / "sub" / "t.csv").write_text("id,image\n1,a cat.png\n2,gone.png\n")
    user = User(closing(setup_view(folder))).click("sub/").click("t.csv")
    assert "will not show: 'gone.png'" in user.text
    assert create(user, "cat, dog").sent[-1][0]["request"]["name"] == "sub/t.dsw"
    assert project("sub/t.dsw")._session.plain_content(0) == {"image": folder / "sub" / "a cat.png"}


class Marked(Kind):
    """A kind that the screens have never heard of. It has fixed classes, and reads a column."""

    name = kind = "marked"

    class form(KindForm):
        title, asks_for_classes = "A mark", False
        columns = (ColumnField("column", "Text to mark"),)

        def make(self, classes, columns):
            return self.kind(["start", "end"], **columns)

    def check(self, given, code_of, content=None):
        return tuple(map(code_of, given))

    def map_classes(self, label, new):
        return tuple(map(new, label))


def test_a_new_kind_is_offered_with_the_fields_that_it_asks_for(
    set_up, project, settings, monkeypatch
):
    monkeypatch.setitem(KINDS, "marked", Marked)
    user = set_up(ITEMS).fill({KIND: "marked"}, worker="ann").click("Create the project")
    assert "A mark" in user.text and "Text to mark" in user.mistakes[CLASSES]
    create(user.fill({"ask.0.column.column": "text"}))
    assert repr(project().questions["label"]) == "Marked(['start', 'end'], column='text')"
    assert "are fixed" in settings("Classes").text
