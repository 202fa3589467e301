"""Which items a card is given."""

import numpy as np
import pytest

import ds_widget as dsw
from ds_widget._views.card import controller
from ds_widget._work.labelling import work_queue


def test_an_item_is_never_served_again_to_its_worker_but_is_to_another(make, sit):
    ann = sit(project := make(3), "ann")
    ann.answer(0)
    ann.request("skip", key=ann.queue[0])
    assert ann.queue == sit(project, "ann").queue == [2]
    assert sit(project, "bob").queue[0] == 0
    assert ann.progress == {"answered": 1, "skipped": 1, "remaining": 1, "done": 0, "items": 3}


def test_five_workers_are_sent_to_five_items(make, sit):
    make(5, min_labels=1)
    assert sorted(sit(make(), f"w{i}").queue[0] for i in range(5)) == [0, 1, 2, 3, 4]


def test_a_long_queue_claims_only_its_head(make, sit):
    ann = sit(make(100, min_labels=1), "ann")
    assert len(ann.queue) > 50
    assert sit(make(), "bob").queue[0] == 2


def test_a_waiting_card_gets_the_item_when_its_holder_closes(make, sit):
    ann, bob = sit(make(1, min_labels=1), "ann"), sit(make(), "bob")
    assert bob.queue == []
    assert bob.state["poll"]
    assert "Colleagues" in bob.ending
    ann.controller.close()
    assert bob.queue == [0]


def test_a_card_that_is_out_of_sight_or_silent_holds_nothing(make, sit, monkeypatch):
    ann, bob = sit(project := make(1, min_labels=1), "ann"), sit(make(), "bob")
    ann.request("refresh", showing=0, away=True)
    assert bob.queue == [0]
    assert ann.queue == []  # she is back, and gives way
    monkeypatch.setattr(controller, "CLAIM_SECONDS", 0)
    project.set_guidelines("A change, which would renew a claim.")
    bob.controller._follow()
    assert project._session.log.claims() == []


@pytest.mark.parametrize("seed", range(3))
def test_under_the_solo_policy_pages_that_run_ahead_share_no_item(make, sit, seed):
    (project := make(14)).set_policy(dsw.Policy.solo())
    pages, rng = [sit(project, "ann"), sit(make(), "bob")], np.random.default_rng(seed)
    while ready := [page for page in pages if page.state["keys"] or page.queue]:
        page = ready[rng.integers(len(ready))]
        key, following = [*page.state["keys"], None][:2]
        page.request("answer", key=key, position=0, showing=following)
        page.request("refresh", showing=following)
    assert sorted(project.annotations()["item_id"]) == list(range(14))


def test_an_abandoned_claim_expires(make, sit, monkeypatch):
    monkeypatch.setattr(work_queue, "CLAIM_SECONDS", -1)
    sit(make(1, min_labels=1), "ann")
    assert sit(make(), "bob").queue == [0]


def test_a_prefetched_item_is_dropped_once_settled_but_the_one_on_screen_stays(make, sit):
    page = sit(project := make(), "ann")
    for item in (0, 1):
        project.set_gold(item, "bug")
    project.set_policy(dsw.Policy(gold_rate=0))
    assert page.queue[:2] == [0, 2]


def test_the_item_on_screen_goes_if_its_worker_answers_it_elsewhere(make, sit):
    page = sit(project := make(), "ann")
    project.record(0, worker="ann", label="bug")
    assert 0 not in page.queue
    assert any(m["state"]["queue"]["answeredElsewhere"] == 0 for m in page.messages if "state" in m)


def test_the_queue_ends_with_the_budget(make, sit):
    page = sit(make(budget=2), "ann")
    assert len(page.queue) == 2
    page.answer(0)
    page.answer(0)
    assert page.queue == []
    assert "budget" in page.state["ending"]["title"]


def test_a_gold_check_looks_like_any_item(make, sit):
    project = make(gold_rate=0.5)
    project.set_gold(19, "bug")
    page = sit(project, "ann")
    assert 19 in page.queue[:4]
    assert list(page.items[19]) == list(page.items[0]) == ["key", "parts", "edition"]


def test_a_finished_card_leaves_nothing_open_that_its_worker_could_answer(make, sit):
    project, rng = make(60, target=0.9), np.random.default_rng(0)
    for item in range(60):
        for worker in "bcd":
            label = item % 3 if rng.random() < 0.8 else rng.integers(3)
            project.record(item, worker=worker, label=project.classes[label])
    page = sit(project, "ann")
    page.finish(lambda key: key % 3)
    mine = set(project.annotations().query("worker == 'ann'")["item_id"])
    assert set(project.consensus().query("status == 'open'").index) <= mine
    assert len(mine) < 60
    assert page.ending.startswith("All done")


def test_own_answers_are_listed_latest_first_in_pages(make, sit):
    project = make(40)
    for item in range(30):
        project.record(item, worker="ann", label="bug", note=f"note {item}")
    project.record(35, worker="bob", label="bug")
    project.skip(31, worker="ann")
    page = sit(project, "ann")
    first, rest = (page.request("list", start=start)["result"] for start in (0, 25))
    assert [item["key"] for item in first["items"] + rest["items"]] == [31, *range(29, -1, -1)]
    assert [(i["status"], i.get("note")) for i in first["items"][:2]] == [
        ("skipped", None),
        ("bug", "note 29"),
    ]


def test_others_answers_reach_the_browser_only_when_asked_for(make, sit):
    project = make()
    project.record(0, worker="bob", label="billing")
    assert "bob" not in str(sit(project, "ann").messages)
    item = sit(project, "ann", show_answers=True).items[0]
    assert [(a["worker"], a["label"]) for a in item["answers"]] == [("bob", "billing")]
    assert "billing" in item["explanation"]
