"""The lead's review."""

import pytest


@pytest.fixture
def project(make):
    """Three workers agree on thirty items, but for the first two."""
    project = make(31, max_labels=3)
    for item in range(30):
        for turn, worker in enumerate("abc"):
            label = project.classes[turn if item < 2 else item % 3]
            project.record(item, worker=worker, label=label, note=f"from {worker}")
    return project


def gold(project):
    return project.gold()["label"].to_dict()


def test_contested_items_come_with_each_answer_its_note_and_reliability(project, sit):
    page = sit(project, review=True)
    assert sorted(page.queue) == [0, 1]
    answers = sorted(page.items[0]["answers"], key=lambda answer: answer["worker"])
    assert [(a["label"], a["note"]) for a in answers] == [
        ("bug", "from a"),
        ("billing", "from b"),
        ("other", "from c"),
    ]
    assert answers[0]["reliability"].startswith(f"{project.workers().loc['a', 'accuracy']:.0%}")


def test_a_key_sets_gold_and_a_skip_leaves_the_item_for_next_time(project, sit):
    page = sit(project, review=True)
    page.answer(1, key=0)
    page.request("skip", key=1)
    assert page.queue == []
    assert page.progress == {"settled": 1, "skipped": 1, "remaining": 0}
    assert gold(project) == {0: "billing"}
    assert len(project.annotations()) == 90
    assert sit(project, review=True).queue == [1]


def test_contradicted_gold_comes_first_and_undo_restores_it(project, sit):
    project.set_gold(3, "other")
    project.set_gold(4, "billing")
    page = sit(project, review=True)
    assert page.queue[0] == 3
    assert 4 not in page.queue
    assert "The gold is “other”, but the workers say “bug”" in page.items[3]["explanation"]
    settled = page.answer(0)["seq"]
    assert gold(project)[3] == "bug"
    page.request("undo", target=settled)
    assert gold(project)[3] == "other"
    assert 3 in page.queue


def test_confirmed_gold_is_not_questioned_again(project, make, sit):
    project.set_gold(3, "other")
    sit(project, review=True).answer(2)
    assert 3 not in sit(make(), review=True).queue


def test_an_item_that_was_settled_elsewhere_leaves_the_list(project, sit):
    page = sit(project, review=True)
    for item in (0, 1):
        project.set_gold(item, "bug")
    assert page.queue == []


def test_a_dispute_comes_up_once_a_small_team_has_nobody_left_to_ask(make, sit):
    project = make()
    project.record(9, worker="c", label="bug")
    for item in (0, 1):
        project.record(item, worker="a", label="bug")
        project.record(item, worker="b", label="billing")
    project.skip(1, worker="c")
    assert sit(project, review=True).queue == [1]


def test_renaming_a_class_settles_nothing_and_shows_the_new_name(project, sit):
    project.set_gold(3, "other")
    page = sit(project, review=True)
    project.rename_class("other", "misc")
    assert page.queue[0] == 3
    assert page.progress["settled"] == 0
    assert "“misc”" in page.items[3]["explanation"]
    assert "other" not in str([page.items[key] for key in page.queue])


def test_merging_classes_keeps_doubtful_gold_doubtful(project, sit):
    project.set_gold(3, "other")
    page = sit(project, review=True)
    project.merge_classes("billing", into="bug")
    assert page.queue[0] == 3
    assert page.progress["settled"] == 0


def test_what_an_earlier_review_settled_can_be_corrected(project, make, sit):
    sit(project, review=True).answer(1, key=0)
    page = sit(make(), review=True)
    assert [(row["key"], row["status"]) for row in page.listed] == [
        (1, "contested"),
        (0, "settled: billing"),
    ]
    corrected = page.answer(2, key=0)["seq"]
    assert gold(project) == {0: "other"}
    page.request("undo", target=corrected)
    assert gold(project) == {0: "billing"}


def test_the_last_item_comes_back_after_an_undo(project, sit):
    page = sit(project, review=True)
    page.answer(0, key=0)
    last = page.answer(0, key=1)["seq"]
    page.controller.backend.refit()
    page.request("undo", target=last)
    assert page.queue == [1]


def test_undo_leaves_a_later_decision_alone(project, sit):
    page = sit(project, review=True)
    settled = page.answer(0, key=0)["seq"]
    project.set_gold(0, "other")
    page.request("undo", target=settled)
    assert gold(project) == {0: "other"}
