"""The controller trusts no page: what no card could have sent is refused, and saves nothing."""

from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import ds_widget as dsw
from ds_widget._views.card.ordering import MOST_PAGES
from tests.views.card.page import Page


@pytest.mark.parametrize("review", [False, True])
@pytest.mark.parametrize(
    ("op", "fields", "message"),
    [
        ("name", {"name": "bob"}, "takes no name"),
        ("answer", {"key": 99}, "not offered"),
        ("answer", {"key": 100}, "not offered"),
        ("answer", {"key": -1}, "malformed"),
        ("answer", {"key": True}, "malformed"),
        ("answer", {"position": -1}, "no class at position -1"),
        ("answer", {"position": 3}, "no class at position 3"),
        ("answer", {"position": "0"}, "no class at position '0'"),
        ("answer", {"seconds": -1}, "malformed"),
        ("answer", {"seconds": float("nan")}, "malformed"),
        ("answer", {"note": ["a"]}, "malformed"),
        ("answer", {"note": "a" * 10_001}, "Shorten it to 10,000"),
        ("answer", {"setup": "unknown"}, "out of date"),
        ("skip", {"key": 99}, "not offered"),
        ("get", {"key": 99}, "not offered"),
        ("note", {"note": "on no answer"}, "note"),
        ("list", {"start": -1}, "malformed"),
        ("undo", {"target": 1}, "nothing to undo"),
        ("erase", {}, "malformed"),
    ],
)
def test_a_bad_command_is_refused_and_the_next_works(make, sit, review, op, fields, message):
    project = make(100)
    for worker, label in [("x", "bug"), ("y", "other")]:
        project.record(0, worker=worker, label=label)
    page = sit(project, None if review else "ann", review=review)
    before = len(project.events())
    assert message in page.request(op, **{"key": 0, "position": 0} | fields)["error"]
    assert len(project.events()) == before
    assert "error" not in page.answer(0, key=0)


def test_an_item_that_was_not_offered_cannot_be_seen(make, sit):
    page = sit(make([{"photo": Image.new("L", (2, 2)), "n": i} for i in range(100)]), "ann")
    page.request("refresh", showing=99)
    assert 99 not in page.items
    assert "not offered" in page.read("media", 99, column="photo")["error"]
    assert "malformed" in page.read("media", -1, column="photo")["error"]
    assert "malformed" in page.read("media", 0, column="photo", start=-1)["error"]
    assert "no render" in page.read("render", 0)["error"]
    assert page.buffers == []


@pytest.mark.parametrize("options", [{"columns": ["text"]}, {"render": lambda row: row["text"]}])
def test_a_hidden_column_never_reaches_the_page(make, sit, options):
    row = {"text": "shown", "truth": "secret", "mask": Image.new("L", (2, 2))}
    page = sit(make([row]), "ann", **options)
    assert "shows no image" in page.read("media", 0, column="mask")["error"]
    page.answer(0)
    assert len(page.listed) == 1
    assert "secret" not in str(page.messages)
    assert page.buffers == []


def test_an_item_offered_to_one_worker_is_not_open_to_the_next(make, sit):
    (project := make(100, min_labels=1, target=0)).record(99, worker="ann", label="bug")
    page = sit(project, "ann")
    assert page.listed[0]["key"] == 99
    page.controller.set_worker("bob")
    assert "not offered" in page.answer(0, key=99)["error"]


def test_a_page_that_is_older_than_its_controller_starts_at_its_first_number(make, sit):
    old = sit(project := make(), "ann")
    old.answer(0)
    first, second = old.message("answer", key=1, position=1), old.message("refresh")
    page = sit(project, "ann")
    page.view, page.seq = old.view, old.seq
    assert page.send(second | {"oldest": first["seq"]}) == []
    replies = page.send(first | {"oldest": first["seq"]})
    assert [reply.get("error") for reply in replies] == [None, None]
    assert project.annotations()["label"].tolist() == ["bug", "billing"]


def test_pages_and_early_commands_do_not_pile_up(make, sit):
    page = sit(make(), "ann")
    for _ in range(MOST_PAGES + 5):
        page.reload()
    page.send(page.message("refresh") | {"seq": 10**6})
    assert len(page.controller._pages._orders) == MOST_PAGES
    assert page.controller._pages._orders[page.view]._early == {}


ANY = st.recursive(st.none() | st.integers() | st.floats() | st.text(max_size=3), st.lists)
FIELDS = "view seq read oldest op setup showing key choices seconds note target start column name"


@settings(max_examples=60, derandomize=True)
@given(
    st.sampled_from(["refresh", "list", "get", "name", "undo", "media", "render", "more"]),
    st.dictionaries(st.sampled_from(FIELDS.split()), ANY, max_size=3),
    st.sampled_from(FIELDS.split()),
    ANY,
)
def test_no_malformed_message_raises_or_stops_the_card(op, fields, missing, no_mapping):
    project = dsw.Project.in_memory(items=list("abc"), classes=["x", "y"])
    page = Page.of(project, "ann")
    with closing(page.controller):
        message = page.message(op, key=0, start=0, target=None) | fields
        page.send({name: value for name, value in message.items() if name != missing})
        page.send(no_mapping)
        assert "error" not in page.reload().answer(0)
    assert len(project.annotations()) == 1
