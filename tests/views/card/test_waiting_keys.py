"""A key may wait in the browser while the kernel restarts, or the worker and the project go on."""

import random
import shutil

import pandas as pd
import pytest

import ds_widget as dsw


def rows(project, *columns):
    return project.annotations()[list(columns or ["item_id", "label"])].values.tolist()


def saved(project):
    return [kind for kind in project.events()["kind"] if kind in ("label", "skip", "retract")]


@pytest.mark.parametrize("seed", range(4))
def test_keys_are_saved_once_however_many_the_old_kernel_got(make, sit, seed):
    rng, old = random.Random(seed), sit(project := make(100), "ann")
    keys = [old.pressed("answer", key=0, position=0)]
    keys += [old.pressed("undo", target=old.seq), old.pressed("answer", key=0, position=1)]
    keys += [old.pressed("note", key=0, note="hm"), old.pressed("skip", key=1)]
    keys += [old.pressed("answer", key=63, position=2)]
    for message in keys[: rng.randint(0, len(keys))]:
        old.send(message)
    project.rename_class("other", "rest")
    project.prioritize(range(64, 100))
    for _ in range(2):
        replies = sit(make(), "ann").resume(*keys)
        assert [(reply.get("error"), reply["result"]) for reply in replies] == [(None, None)] * 6
    assert rows(project) == [[0, "billing"], [63, "rest"]]
    assert saved(project) == ["label", "retract", "label", "label", "skip", "label"]


def test_kept_keys_fit_no_other_worker_no_copy_and_no_card_that_shows_answers(make, sit):
    old = sit(project := make(), "ann")
    key = old.pressed("answer", key=0, position=0)
    shutil.copy("p.db", "copy.db")
    with dsw.Project("copy.db") as copy:
        for page in (sit(project, "bob"), sit(copy, "ann"), sit(project, "ann", show_answers=True)):
            assert page.setup["draftsName"] != old.setup["draftsName"]
            assert "out of date" in page.resume(key)[0]["error"]


@pytest.mark.parametrize("role", ["review", "audit"])
def test_kept_decisions_are_saved_unless_the_item_was_decided_since(make, sit, role):
    project = make(3, max_labels=2)
    for item in range(3):
        for worker, label in [("x", "bug"), ("y", "other")]:
            project.record(item, worker=worker, label=label)
    old = sit(project, **{role: True})
    keys = [old.pressed("answer", key=key, position=0) for key in range(3)]
    keys.append(old.pressed("undo", target=old.seq))
    project.set_gold(1, "billing")
    page = sit(make(), **{role: True})
    assert "decided since" in page.resume(*keys)[1]["result"]["notice"]
    before = len(project.events())
    page.reload().resume(*keys)
    assert project.gold()["label"].to_dict() == {0: "bug", 1: "billing"}
    assert len(project.events()) == before


@pytest.mark.parametrize("arrival", [1, -1], ids=["in order", "the later first"])
@pytest.mark.parametrize("first", ["answer", "skip", "note"])
def test_the_later_of_two_devices_stands_whichever_is_heard_first(make, sit, first, arrival):
    project = make()
    if first == "note":
        project.record(0, worker="ann", label="bug")
    pages = sit(project, "ann"), sit(make(), "ann")
    for page in pages:
        page.request("list", start=0)
    keys = [
        (page, page.pressed(op, key=0, position=at, note=f"note {at}"))
        for at, (page, op) in enumerate(zip(pages, (first, "answer"), strict=True))
    ]
    last = [page.send(message)[0] for page, message in keys[::arrival]][-1]
    assert rows(project, "label", "note") == [["billing", "note 1"]]
    if arrival == -1:
        assert "“billing” later in another window" in last["result"]["notice"]
        assert "note 0" in last["result"]["notice"]


def test_a_late_answer_or_undo_leaves_what_was_done_since(make, sit):
    laptop, phone = sit(project := make(), "ann"), sit(make(), "ann")
    laptop.answer(0, key=5)
    keys = [laptop.pressed("undo", target=None), laptop.pressed("answer", key=0, position=0)]
    keys.append(laptop.pressed("undo", target=laptop.seq))
    keys += [laptop.pressed("answer", key=key, position=0) for key in (1, 2)]
    phone.answer(1, key=0)
    phone.request("skip", key=1)
    phone.request("undo", target=phone.answer(1, key=2)["seq"])
    assert [laptop.send(message)[0].get("error") for message in keys] == [None] * 5
    assert rows(project) == [[0, "billing"], [2, "bug"]]


def test_a_change_of_what_the_page_had_heard_of_stands_whatever_the_clocks_say(make, sit):
    project = make()
    project.record(0, worker="ann", label="bug")
    page = sit(project, "ann")
    page.request("list", start=0)
    page.request("answer", key=0, position=1, given=[page.clock[0], 0])
    assert rows(project) == [[0, "billing"]]


def test_a_key_counts_only_for_the_content_that_was_on_screen(make, sit):
    project = make(pd.DataFrame({"text": list("abcd"), "source": list("wxyz")}))
    page = sit(project, "ann")
    keys = [page.pressed("answer", key=key, position=0) for key in range(4)]
    project.edit_items({0: {"text": "new", "source": "w"}})
    with pytest.warns(dsw.Notice, match="added later"):
        project.edit_items({1: {"text": "b", "source": "x", "n": 1}})
    project.remove_items([2])
    project.set_display(columns="text")
    edited, widened, removed, plain = (page.send(message)[0] for message in keys)
    assert "edited after you saw it" in edited["error"]
    assert "removed from the project" in removed["result"]["notice"]
    assert [widened["result"], plain["result"]] == [None, None]
    assert rows(project) == [[1, "bug"], [3, "bug"]]
    assert 0 in page.queue
