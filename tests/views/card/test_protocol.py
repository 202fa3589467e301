"""Each key is saved once, in order, for the worker and the class that it was meant for."""

import sqlite3
import threading
from contextlib import closing, contextmanager

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ds_widget as dsw
from ds_widget._state.store import log as log_module
from tests.views.card.page import Page


def rows(project, *columns):
    return project.annotations()[list(columns or ["item_id", "label"])].values.tolist()


def test_an_answer_is_on_disk_when_it_is_acknowledged(make, sit):
    page, elsewhere, seen = sit(make(), "ann"), make(), []
    receive = page.receive
    page.receive = lambda reply, buffers: (
        receive(reply, buffers) or ("seq" in reply and seen.append(rows(elsewhere)))
    )
    page.request("answer", key=0, position=1, note=" hm ", seconds=2)
    assert seen == [[[0, "billing"]]]
    assert rows(elsewhere, "worker", "note", "seconds") == [["ann", "hm", 2.0]]


@settings(max_examples=20)
@given(st.permutations([*range(6), *range(6)]))
def test_requests_count_once_and_in_order_however_they_arrive(order):
    project = dsw.Project.in_memory(items=list("abc"), classes=["x", "y"])
    page, called = Page.of(project, "ann"), []
    with closing(page.controller):
        page.controller.on_annotation.append(called.append)
        messages = [
            page.message("answer", key=0, position=0),
            page.message("answer", key=1, position=0),
            page.message("undo", target=page.seq),
            page.message("answer", key=1, position=1),
            page.message("answer", key=0, position=1),
            page.message("skip", key=2),
        ]
        for at in order:
            page.send(messages[at])
    assert rows(project) == [[1, "y"], [0, "y"]]
    assert [(a.item_id, a.label) for a in called] == [(0, "x"), (1, "x"), (1, "y"), (0, "y")]


def test_requests_from_several_threads_are_all_saved(make, sit):
    page = sit(project := make(), "ann")
    messages = [page.message("answer", key=key, position=0) for key in range(20)]
    threads = [threading.Thread(target=page.send, args=[message]) for message in messages[::-1]]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert rows(project) == [[key, "bug"] for key in range(20)]


def test_a_reloaded_page_numbers_afresh_and_undoes_what_came_before(make, sit):
    page = sit(project := make(), "ann")
    page.answer(0)
    page.answer(1)
    page.reload()
    assert page.request("undo", target=None)["result"]["item"]["key"] == 1
    page.answer(2, key=1)
    assert rows(project) == [[0, "bug"], [1, "other"]]


def test_an_undone_change_comes_back_as_the_answer_that_it_changed(make, sit):
    project = make()
    project.record(3, worker="ann", label="bug", note="first")
    project.record(3, worker="ann", label="other")
    item = sit(project, "ann").request("undo", target=None)["result"]["item"]
    assert (item["key"], item["status"], item["note"]) == (3, "bug", "first")


def test_an_undone_answer_gives_its_note_back(make, sit):
    (project := make()).record(3, worker="ann", label="bug", note="unsure")
    undone = sit(project, "ann").request("undo", target=None)["result"]
    assert (undone["note"], "status" in undone["item"]) == ("unsure", False)


def test_a_note_changes_alone_and_can_be_undone(make, sit):
    page = sit(project := make(), "ann")
    page.answer(1, key=0, seconds=2)
    page.request("skip", key=1, note="blank")
    changes = [page.request("note", key=key, note="later")["seq"] for key in (0, 1)]
    assert rows(project, "label", "seconds", "note") == [["billing", 2, "later"]]
    assert [(row["status"], row["note"]) for row in page.listed] == [
        ("skipped", "later"),
        ("billing", "later"),
    ]
    for seq in changes:
        page.request("undo", target=seq)
    assert [(row["key"], row.get("note")) for row in page.listed] == [(1, "blank"), (0, None)]


def test_a_note_with_half_an_emoji_is_saved_and_listed(make, sit):
    page = sit(make(), "ann")
    page.answer(0, note="cut \ud83d")
    assert page.listed[0]["note"] == "cut ?"


def test_a_failing_store_holds_later_keys_until_the_first_is_saved(make, sit, monkeypatch):
    monkeypatch.setattr(log_module, "WAIT_SECONDS", 0.05)
    page = sit(project := make(), "ann")
    first, second = (page.message("answer", key=key, position=0) for key in (0, 1))
    with closing(sqlite3.connect("p.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        [refusal] = page.send(first)
        assert refusal["retry"]
        assert "locked" in refusal["error"]
        assert page.send(second) == []
    assert [reply.get("error") for reply in page.send(first)] == [None, None]
    assert rows(project) == [[0, "bug"], [1, "bug"]]


@pytest.mark.parametrize("op", ["answer", "skip", "undo"])
def test_a_commit_whose_confirmation_was_lost_is_not_made_twice(make, sit, monkeypatch, op):
    project = make()
    for item in (5, 6):
        project.record(item, worker="ann", label="bug")
    page, log = sit(project, "ann"), project._session.log
    before, writing = len(project.events()), log.writing

    @contextmanager
    def commit_then_fail():
        with writing():
            yield
        raise dsw.StoreError("The connection was lost.")

    message = page.message(op, key=0, position=0, target=None)
    with monkeypatch.context() as patch:
        patch.setattr(log, "writing", commit_then_fail)
        assert page.send(message)[0]["retry"]
    assert "error" not in page.send(message)[0]
    assert len(project.events()) == before + 1


def test_a_key_in_flight_follows_its_class_through_a_swap_and_a_merge(make, sit):
    page, elsewhere = sit(project := make(), "ann", keys={"bug": "b"}), make()
    messages = [page.message("answer", key=at, position=at) for at in range(3)]
    for old, new in [("bug", "spare"), ("billing", "bug"), ("spare", "billing")]:
        elsewhere.rename_class(old, new)
    elsewhere.merge_classes("other", into="bug")
    for message in messages:
        page.send(message)
    assert rows(project) == [[0, "billing"], [1, "bug"], [2, "bug"]]
    page.request("refresh")
    assert page.names == ["billing", "bug"]


def test_a_key_in_flight_stays_with_the_worker_who_pressed_it(make, sit):
    page = sit(project := make(), "ann")
    message = page.message("answer", key=0, position=0)
    page.controller.set_worker("bob")
    page.send(message)
    page.answer(1)
    assert rows(project, "worker", "label") == [["ann", "bug"], ["bob", "billing"]]


@pytest.mark.parametrize(("typed", "worker"), [(" ANN ", "ann"), ("7", 7), ("Bo  Li", "Bo Li")])
def test_a_typed_name_finds_the_worker_that_it_spells(make, sit, typed, worker):
    project = make()
    for known in ("ann", 7):
        project.record(0, worker=known, label="bug")
    page = sit(project)
    assert page.queue == []
    assert "empty" in page.request("name", name=" ")["error"]
    page.request("name", name=typed)
    assert page.controller.backend.worker == worker
    assert page.queue


def test_a_failing_callback_is_shown_and_loses_nothing(make, sit):
    page, called = sit(project := make(), "ann"), []
    page.controller.on_annotation.append(lambda _: 1 / 0)
    page.controller.on_annotation.append(called.append)
    assert "error" not in page.answer(0)
    assert any("ZeroDivisionError" in message.get("notice", "") for message in page.messages)
    assert [annotation.id for annotation in called] == project.annotations()["id"].tolist()


def test_a_closed_project_is_reported(make, sit):
    page = sit(project := make(), "ann")
    project.close()
    page.request("refresh")
    assert "closed" in page.messages[-1]["problem"]
