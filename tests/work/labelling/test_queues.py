"""Steering which items go to whom, and the actions on many items with their undo."""

import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget._work.items import bulk_actions
from tests.views.card.page import Page


def suggested(project, worker, n=20):
    return project.suggest(n, worker=worker)["item_id"].tolist()


def agree(project, items, workers="ab", label="x"):
    for item in items:
        for worker in workers:
            project.record(item, worker=worker, label=label)


def test_the_latest_batch_goes_first_in_every_queue_in_its_own_order(project, path):
    project.label_with(lambda text: "x", worker="llm")
    page = Page.of(project, "ann")
    project.prioritize([12, 11])
    project.prioritize(pd.Index([17, 15, 16]))
    n_events = len(project.events())
    project.prioritize([17, 15, 16])
    assert len(project.events()) == n_events
    with dsw.Project(path) as other:
        assert suggested(other, "bob", 5) == suggested(other, None, 5) == [17, 15, 16, 12, 11]
    first = [item for item in (17, 15, 16, 12, 11) if item != page.queue[0]]  # that one stays
    assert page.queue[1 : 1 + len(first)] == first
    assert project.suggest(1)["reason"].item() == "It was put first."
    project.set_gold(17, "x")
    project.prioritize([15, 16], first=False)
    assert suggested(project, "bob", 2) == [12, 11]


def test_assigned_items_go_only_to_their_workers_even_as_gold_checks(project):
    french = list(range(10))
    project.set_gold(0, "x")
    project.assign(french, workers=["Marie"])
    assert set(Page.of(project, "ann").queue) == set(suggested(project, "ann")) == {*range(10, 20)}
    assert set(suggested(project, "marie")) == set(range(1, 20))
    assert project.label_with(lambda text: "x", worker="llm").labelled == 10
    project.assign(french, workers=None)
    assert len(suggested(project, "ann")) == 19


def test_the_ending_waits_for_whom_items_are_assigned_and_then_for_nobody(project):
    project.assign([0, 1], workers="marie")
    project.set_policy(dsw.Policy(min_labels=2, target=0))
    agree(project, range(2, 20))
    page = Page.of(project, "a")
    assert page.progress["remaining"] == 0 and "2 items are waiting for marie" in page.ending
    agree(project, [0, 1], ["marie"])
    assert "2 items are still open" in page.ending and "assigned" in page.ending


def test_relabelled_items_start_afresh_and_an_old_frame_does_not_undo_that(project):
    frame = pd.DataFrame({"item_id": [0, 1, 2, 3], "worker": "a", "label": "x"})
    project.record_many(frame)
    project.record(0, worker="a", label="y")
    project.skip(0, worker="b")
    project.set_gold(1, "x")
    bulk_actions.set_gold_all(project._session, [2], "z")
    with pytest.warns(dsw.Notice, match="gold that was given for 1 item stays"):
        project.relabel([0, 1, 2])
    assert project.consensus()["status"].head(4).tolist() == [
        "unlabelled",
        "gold",
        "unlabelled",
        "open",
    ]
    assert {0, 2} <= {*suggested(project, "a")} & {*suggested(project, "b")}
    with pytest.warns(dsw.Notice):
        assert project.record_many(frame).added == 0
    project.retract(project.record(0, worker="a", label="z").id)
    assert project.annotations()["item_id"].tolist() == [3]


def test_one_question_can_be_relabelled_alone():
    project = dsw.Project.in_memory(items=["one"], questions={"p": ["x", "y"], "q": ["x", "y"]})
    project.record(0, worker="a", label={"p": "x", "q": "y"})
    project.question("q").relabel([0])
    assert project.annotations()["question"].tolist() == ["p"] and suggested(project, "a") == [0]


def test_a_card_on_some_items_serves_just_those_in_their_order(project):
    project.set_policy(dsw.Policy.solo())
    agree(project, [7], ["bob"])
    agree(project, [3], ["ann"])
    project.assign(9, workers="bob")
    page = Page.of_widget(project.annotate("ann", only=[7, 3, 12, 9, 5], panels=False).card)
    assert page.queue == [7, 12, 5]
    page.finish(lambda key: 1)
    assert "4 of 4 chosen items" in page.ending and "assigned to others: 1 item" in page.ending
    assert "informed" not in project.annotations()


def test_review_of_some_items_offers_them_whatever_their_status(project):
    agree(project, [1], "a")
    agree(project, [1], "b", "y")
    project.set_gold(4, "x")
    page = Page.of_widget(project.review(only=[6, 4]))
    assert page.queue == [6, 4]
    page.finish(lambda key: 2)
    assert project.gold()["label"].to_dict() == {4: "z", 6: "z"}


ACTIONS = {
    "label": lambda s, ids: bulk_actions.label_all(s, ids, "d", "z"),
    "gold": lambda s, ids: bulk_actions.set_gold_all(s, ids, "z"),
    "prioritize": bulk_actions.prioritize,
    "assign": lambda s, ids: bulk_actions.assign(s, ids, ["d"]),
    "relabel": bulk_actions.relabel,
    "remove": bulk_actions.remove,
}


@pytest.mark.parametrize("action", ACTIONS)
def test_an_action_on_many_items_is_undone_in_one_step(project, path, action):
    def seen(project):
        queues = [suggested(project, worker) for worker in "acd"]
        return project.consensus().to_csv(), project.annotations().to_csv(), queues

    agree(project, range(6))
    project.skip(1, worker="c")
    project.set_gold(2, "y")
    bulk_actions.set_gold_all(project._session, [3], "x")
    project.prioritize([8, 9])
    project.assign([7, 8], workers=["a", "c"])
    before = seen(project)
    done = ACTIONS[action](project._session, range(1, 10))
    assert seen(project) != before and "9 items" in done.message
    done.undo()
    with dsw.Project(path) as reopened:
        assert seen(project) == seen(reopened) == before


def test_an_answer_given_beside_peoples_is_marked_and_is_no_vote(project, tmp_path):
    agree(project, range(15), "a")
    before = project.live.consensus().head(15)
    done = bulk_actions.label_all(project._session, range(20), "lead", "x")
    assert "On 15 of them" in done.message
    given = project.annotations().query("worker == 'lead'")
    assert given["informed"].tolist() == [True] * 15 + [False] * 5
    for result in (project.live.consensus(), project.consensus()):
        assert result["n_annotations"].tolist() == [1] * 20
        assert result["status"].head(15).equals(before["status"])
    assert project.agreement().empty and project.workers()["accuracy"].isna().all()
    assert len(pd.read_csv(project.export(tmp_path / "out.csv", "crowdkit"))) == 20


def test_confirming_a_model_finishes_items_but_proves_nothing_of_the_model(project):
    project.set_policy(dsw.Policy.solo())
    project.label_with(lambda text: "x", worker="llm")
    session = project._session.on_items([0, 1], from_table=True)
    bulk_actions.label_all(project._session, range(1, 20), "lead", "x")
    page = Page.of(dsw.Project._of(session), "lead")
    assert page.queue == [0]
    page.answer(1)
    result = project.consensus()
    assert set(result["status"]) == {"done"} and result["label"].head(2).tolist() == ["y", "x"]
    assert pd.isna(project.workers().loc["llm", "accuracy"])
