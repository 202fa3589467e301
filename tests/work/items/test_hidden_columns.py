"""Columns that tell the answer or hold personal data start hidden, and stay so until chosen."""

import sqlite3
from contextlib import closing

import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget._state import events
from ds_widget._state.item_features import learnt_columns

pytestmark = pytest.mark.filterwarnings("ignore::ds_widget.Notice")
CLASSES = ["bug", "billing"]
TEXTS = [f"Ticket number {n} is about something else" for n in range(6)]
MAILS = [f"person{n}@example.org" for n in range(6)]
TICKETS = pd.DataFrame({"text": TEXTS, "true_label": CLASSES * 3, "customer_email": MAILS})


def shown(column, values, **asked):
    items = pd.DataFrame({"text": TEXTS, column: (values * 6)[:6]})
    return (
        column in dsw.Project.in_memory(items=items, **asked or {"classes": CLASSES}).shown_columns
    )


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("GroundTruth", ["a", "b"]),
        ("team", ["Bug ", "BILLING"]),
        ("y", [0, 1]),
        ("target", [0, 1]),
        ("category", ["defect", "payments"]),
        ("gpt4_sentiment", ["good", "bad"]),
        ("gpt_rationale", ["The customer was charged twice, so this is about money."]),
        ("gold", [None]),
        ("meta", [{"source": "web", "label": 1}]),
        ("meta", [{"sender": {"mail": "ann@example.org"}}]),
        ("from", ["Ann Lee <ann@example.org>"]),
        ("cc", [["ann@example.org", "bob@example.org"], None]),
        ("reach", ["+44 20 7946 0000"]),
        ("Phone Number", [2079460000]),
        ("shipping_address", ["12 High Street, Leeds"]),
        ("customerName", ["Ann Lee"]),
        ("user_id", [17, 18]),
        ("date_of_birth", ["1990-01-01"]),
        ("origin", ["203.0.113.7"]),
    ],
)
def test_a_column_that_tells_or_is_personal_starts_hidden(column, values):
    assert not shown(column, values)


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("email", ["Dear all, write to ann@example.org if the invoice is wrong."]),
        ("email_subject", ["Invoice"]),
        ("answer", ["Paris", "Rome", "Oslo", "Bern", "Riga", "Kyiv"]),
        ("target", ["Le produit est arrivé cassé et personne ne répond."]),
        ("gpt4_response", ["Have you tried turning it off and on again, perhaps?"]),
        ("user", ["How do I reset it?"]),
        ("product_name", ["Kettle"]),
        ("created", ["2025-03-14"]),
        ("messages", [[{"role": "user", "content": "Hello"}]]),
    ],
)
def test_what_a_labeller_needs_is_shown(column, values):
    assert shown(column, values)


def test_a_column_named_after_a_question_or_holding_its_steps_is_hidden():
    questions = {"tone": ["calm", "angry"], "quality": dsw.Scale(range(1, 6))}
    assert not shown("Tone", [0, 1], questions=questions)
    assert not shown("n", [4.0, 2.0], questions=questions)
    assert not shown("areas", ["ui, api", "ui"], classes=dsw.Tags(["ui", "api"]))


@pytest.mark.parametrize("way", ["frame", "mapping", "list", "file", "add_items", "import"])
def test_the_rule_holds_however_the_items_come(way, tmp_path):
    TICKETS.to_csv(file := tmp_path / "tickets.csv", index_label="id")
    items = {
        "frame": TICKETS,
        "mapping": TICKETS.to_dict("index"),
        "list": TICKETS.to_dict("records"),
        "file": file,
    }.get(way, [])
    project = dsw.Project.in_memory(items=items, classes=CLASSES)
    if way == "add_items":
        project.add_items(TICKETS)
    elif way == "import":
        project.import_annotations(TICKETS.assign(item_id=range(6), worker="ann", label="bug"))
    assert project.shown_columns == ["text"]
    assert project._session.shown_content(0) == {"text": TEXTS[0]}
    assert "customer_email" in project.items()


def test_the_lead_is_told_once(path):
    with pytest.warns(dsw.Notice, match="'true_label' may give .* 'customer_email' holds personal"):
        dsw.Project(path, items=TICKETS, classes=CLASSES).close()
    with dsw.Project(path) as project:
        n_events = len(project.events())
    with dsw.Project(path, items=TICKETS, classes=CLASSES) as project:
        assert len(project.events()) == n_events


def test_nothing_unhides_a_column_by_accident(path):
    with dsw.Project(path, items=TICKETS.assign(desk=CLASSES * 3), classes=CLASSES) as project:
        project.rename_class("bug", "defect")
        project.rename_class("billing", "money")
        project.add_items(pd.DataFrame({"text": "More", "desk": "x"}, range(10, 90)))
        project.set_display(markup="markdown")
        project.edit_items(pd.DataFrame({"memo": ["Call back"]}))
    with dsw.Project(path) as project:
        assert project.shown_columns == ["text"]
        project.set_display(columns=["text", "desk"])
        project.set_display(markup="text")
        project.set_display()
        project.add_items(pd.DataFrame({"text": ["New"], "title": ["New"]}, [99]))
        assert project.shown_columns == ["text", "desk"]


def test_a_plain_item_that_gains_a_column_still_shows_its_text():
    project = dsw.Project.in_memory(items=TEXTS, classes=CLASSES)
    project.edit_items(pd.DataFrame({"memo": ["Call back"]}))
    assert project._session.shown_content(0) == {"content": TEXTS[0]}


def test_the_classifier_loses_a_column_when_it_is_hidden_unless_it_was_asked_for_then():
    project = dsw.Project.in_memory(items=TICKETS.assign(title="Help"), classes=CLASSES)
    state, given = project._session.project.state, []
    project.learn_from_content()
    assert learnt_columns(state) == ["text", "title"]
    project.set_display(columns="text")
    assert learnt_columns(state) == ["text"]
    project.learn_from_content(["text", "title"])
    project.learn_from_content(["title"])
    assert learnt_columns(state) == ["title"]
    project.learn_from_content(lambda rows: given.extend(rows) or [[1.0]] * len(rows))
    assert all(list(row) == ["text"] for row in given) and given


@pytest.mark.parametrize(
    ("displays", "expected"),
    [
        ([], ["text"]),
        ([(None, "markdown")], ["text"]),
        ([(["true_label", "text"], "text")], ["true_label", "text"]),
        ([(["text"], "text"), (None, "html")], ["text"]),
        ([(["text"], "text"), (None, "text")], list(TICKETS)),
    ],
)
def test_a_project_of_format_2_keeps_a_choice_and_otherwise_gets_the_rule(path, displays, expected):
    with dsw.Project(path, classes=CLASSES) as project, project._session.writing() as batch:
        for item, row in TICKETS.iterrows():
            batch.add(events.AddItem(item, {"row": {n: {"value": v} for n, v in row.items()}}))
        for display in displays:
            batch.add(events.SetDisplay(*display))
    with closing(sqlite3.connect(path)) as file:
        assert not file.execute("SELECT * FROM events WHERE kind = 'columns'").fetchall()
    with dsw.Project(path) as project:
        assert project.shown_columns == expected
        project.add_items(pd.DataFrame({"text": ["More"]}, [9]))
    with dsw.Project(path) as project:
        assert project.shown_columns == expected
