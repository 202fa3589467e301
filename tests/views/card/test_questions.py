"""Scales, tags and several questions, on the kernel's side of the card."""

from contextlib import contextmanager

import numpy as np
import pytest

import ds_widget as dsw

QUESTIONS = {
    "topic": ["bug", "billing", "other"],
    "stars": dsw.Scale(range(1, 6)),
    "areas": dsw.Tags(["ui", "api", "other"]),
}
CHOICES = [1, 3, [2, 0]]
LABELS = {"topic": "billing", "stars": 4, "areas": ("ui", "other")}


@pytest.fixture
def project(make):
    return make(questions=QUESTIONS, max_labels=2)


def labels(project, item=0):
    own = project.annotations().query("item_id == @item")
    return dict(zip(own["question"], own["label"], strict=True))


def keys_of(page):
    return [[each["key"] for each in q["classes"]] for q in page.setup["questions"]]


def tabs(page):
    page.request("refresh")
    return [(tab["name"], tab["waiting"], tab["open"]) for tab in page.state["tabs"]]


def dispute(project, item, **answers):
    for turn, worker in enumerate("xy"):
        project.record(item, worker=worker, label={q: two[turn] for q, two in answers.items()})


@pytest.mark.parametrize(
    ("steps", "keys", "expected"),
    [
        (range(5), None, "0 1 2 3 4"),
        ([5, 4, 3], None, "5 4 3"),
        (range(8, 12), None, "8 9 10 11"),
        (range(-1, 2), None, "-1 0 1"),
        (["1.0", "1.5", "10.0"], None, "1 1.5 10"),
        (["-1: no", "0 = unsure", "+1: yes"], None, "-1 0 1"),
        (["low", "medium", "high"], None, "1 2 3"),
        (["10-19", "20-29"], None, "1 2"),
        (range(8, 11), {10: "0"}, "8 9 0"),
        (range(3), {2: "1"}, "0 3 1"),
        ([0, 1, 2, "3 or more", "n/a"], None, "0 1 2 3 4"),
        (["none", 1, 2], None, "3 1 2"),
    ],
)
def test_a_step_is_typed_as_its_own_number(make, sit, steps, keys, expected):
    assert keys_of(sit(make(1, dsw.Scale(steps)), "ann", keys=keys)) == [expected.split()]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"topic": "bl", "areas": {"api": "a"}}, ["bl3", "12345", "1a3"]),
        ({"other": "o", 5: "x"}, ["12o", "1234x", "12o"]),
    ],
)
def test_keys_are_given_by_question_or_by_class(project, sit, keys, expected):
    assert keys_of(sit(project, "ann", keys=keys)) == list(map(list, expected))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("abc", "several questions"),
        ({"topik": "abc"}, "Did you mean 'topic'"),
        ({"topic": {"ui": "u"}}, "'ui', which is no class"),
        ({"bug": "b", "billing": "b"}, "Two classes"),
    ],
)
def test_keys_that_fit_no_question_are_refused(project, sit, keys, message):
    with pytest.raises(dsw.InputError, match=message):
        sit(project, "ann", keys=keys)


def test_answers_are_saved_listed_and_undone_together_even_after_a_restart(project, make, sit):
    page, called = sit(project, "ann"), []
    page.controller.on_annotation.append(called.append)
    page.request("answer", key=0, choices=CHOICES, note="hm")
    assert [annotation.label for annotation in called] == [labels(project)] == [LABELS]
    changed = page.request("answer", key=0, choices=[1, 0, []])["seq"]
    [row] = page.listed
    assert (row["status"], row["given"]) == ("billing · 1 · no tags", [1, 0, []])
    page.request("undo", target=changed)
    page.request("note", key=0, note="sure now")
    assert (labels(project), page.listed[0]["note"]) == (LABELS, "sure now")
    page = sit(make(), "ann")
    for _ in range(2):
        page.request("undo", target=None)
    assert project.annotations().empty


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ([0, 0], "3 in all, and got 2"),
        ([0, 0, [], []], "3 in all, and got 4"),
        ([[0, 1], 0, []], "'topic' has no class at position [0, 1]"),
        ([0, None, []], "'stars' has no step at position None"),
        ([0, 5, []], "'stars' has no step at position 5"),
        ([0, True, []], "'stars' has no step at position True"),
        ([0, 0, [-1]], "no tag at position -1"),
        ([0, 0, None], "Give a list of tags"),
    ],
)
def test_a_bad_answer_to_one_question_saves_none(project, sit, choices, message):
    assert message in sit(project, "ann").request("answer", key=0, choices=choices)["error"]
    assert project.annotations().empty


def test_answers_whose_confirmation_was_lost_are_not_saved_twice(project, sit, monkeypatch):
    page, log = sit(project, "ann"), project._session.log
    before, writing = len(project.events()), log.writing

    @contextmanager
    def commit_then_fail():
        with writing():
            yield
        raise dsw.StoreError("The connection was lost.")

    message = page.message("answer", key=0, choices=CHOICES)
    with monkeypatch.context() as patch:
        patch.setattr(log, "writing", commit_then_fail)
        assert page.send(message)[0]["retry"]
    page.send(message)
    assert len(project.events()) == before + 3
    page.request("undo", target=message["seq"])
    assert project.annotations().empty


def test_keys_in_flight_follow_the_classes_of_their_own_question(project, sit):
    page = sit(project, "ann")
    message = page.message("answer", key=0, choices=[2, 3, [0, 1, 2]])
    project.question("topic").rename_class("other", "misc")
    project.question("areas").merge_classes("ui", into="api")
    page.send(message)
    assert labels(project) == {"topic": "misc", "stars": 4, "areas": ("api", "other")}
    page.request("refresh")
    assert page.classes[2]["formerly"] == ["other"]


def test_an_item_with_some_answers_comes_with_them(project, sit):
    project.record(0, worker="ann", label={"topic": "bug"}, note="so far")
    item = sit(project, "ann").items[0]
    assert (item["given"], item["note"]) == ([0, None, None], "so far")
    assert "status" not in item


def test_the_card_of_one_question_asks_only_that(project, sit):
    page = sit(project.question("stars"), "ann", keys="ab")
    assert keys_of(page) == [[*"ab345"]]
    page.answer(2, key=0)
    assert labels(project) == {"stars": 3}


def test_shown_answers_name_their_question(project, sit):
    project.record(0, worker="bob", label=LABELS)
    item = sit(project, "ann", show_answers=True).items[0]
    shown = {answer["question"]: answer["label"] for answer in item["answers"]}
    assert shown == {"topic": "billing", "stars": "4", "areas": "ui, other"}
    assert "stars: The model leans to “4”" in item["explanation"]
    assert "areas: The model leans to “ui, other”" in item["explanation"]


def test_the_ending_says_which_question_holds_items_up(make, sit):
    project = make(1, questions=QUESTIONS, max_labels=2)
    dispute(project, 0, topic=["bug", "other"])
    for name in ("stars", "areas"):
        project.question(name).set_gold(0, LABELS[name])
    project.skip(0, worker="x")
    assert "In “topic”, 1 item is ready to be settled" in sit(project, "x").ending


def test_review_counts_each_question_and_leads_from_one_to_the_next(make, sit):
    project = make(2, questions=QUESTIONS, max_labels=2)
    for item in (0, 1):
        dispute(project, item, stars=[1, 5])
    dispute(project, 0, areas=[["ui"], ["api"]])
    page = sit(project, review=True)
    assert tabs(page) == [("topic", 0, False), ("stars", 2, True), ("areas", 1, False)]
    page.finish(lambda key: 2)
    assert "Still to review: 1 in “areas”" in page.ending
    page.request("pick", question=page.state["ending"]["question"])
    settled = page.request("answer", key=0, choices=[[0, 1]])["seq"]
    corrected = page.request("answer", key=0, choices=[[]])["seq"]
    assert [(row["status"], row["given"]) for row in page.listed] == [("settled: no tags", [[]])]
    page.request("undo", target=corrected)
    assert project.question("areas").gold()["label"].to_dict() == {0: ("ui", "api")}
    page.request("undo", target=settled)
    assert project.question("areas").gold().empty
    assert project.question("stars").gold()["label"].to_dict() == {0: 3, 1: 3}


def test_review_opens_on_a_question_and_a_key_in_flight_stays_with_it(project, sit):
    dispute(project, 0, topic=["bug", "other"], stars=[1, 5])
    page = sit(project.question("stars"), review=True)
    messages = [page.message("pick", question=0), page.message("answer", key=0, position=1)]
    for message in messages:
        page.send(message)
    assert tabs(page)[:2] == [("topic", 1, True), ("stars", 0, False)]
    assert project.question("stars").gold()["label"].to_dict() == {0: 2}
    assert "no question at position 3" in page.request("pick", question=3)["error"]
    assert "no other question" in sit(project, "ann").request("pick", question=0)["error"]


@pytest.mark.parametrize("seed", range(3))
def test_a_small_team_can_finish_every_question_on_screen(make, sit, seed):
    rng, project = np.random.default_rng(seed), make(8, questions=QUESTIONS)
    project.record(0, worker="leaver", label={"stars": 1})

    def choices(key):
        usual = [key % 3, key % 5, [0, 2][: key % 3]]
        return [own if rng.random() < 0.8 else int(rng.integers(3)) for own in usual]

    for worker in ["ann", "bob", "cy"][: seed + 1]:
        page = sit(project, worker)
        while keys := page.queue:
            assert "error" not in page.request("answer", key=keys[0], choices=choices(keys[0]))
        assert "All done" in page.ending
    page = sit(project, review=True)
    for question in range(3):
        page.request("pick", question=question)
        while page.queue or (
            page.state["ending"]["question"] is None and page.state["ending"]["offer"]
        ):
            page.answer(0) if page.queue else page.request("more")
    assert project.consensus()["status"].isin(["done", "gold"]).all()
