"""However a job ends, the card and review say what is left, why, and how to finish it."""

import numpy as np
import pytest

import ds_widget as dsw


def answer_all(project, workers, disputed=()):
    """Let workers agree on every item but those disputed, on which each gives another class."""
    for item in range(len(project.items())):
        for turn, worker in enumerate(workers):
            label = project.classes[(item + turn * (item in disputed)) % 3]
            project.record(item, worker=worker, label=label)


def unfinished(project):
    return project.consensus().query("status not in ('done', 'gold')").index.tolist()


def review_everything(page):
    page.finish(lambda key: key % 3)
    while page.state["ending"]["offer"]:
        page.request("more")
        page.finish(lambda key: key % 3)


def test_disputes_name_the_colleague_that_they_wait_for_and_can_be_taken_at_once(make, sit):
    answer_all(project := make(30), ["ann", "bob", "cy"], disputed=range(5))
    project.record(29, worker="dan", label="other")
    page = sit(project, review=True)
    assert page.ending.startswith("5 disputes waiting for dan")
    assert "5 items are waiting for dan, 5 of them disputed" in sit(project, "ann").ending
    page.request("more")
    assert sorted(page.queue) == [0, 1, 2, 3, 4]


def test_an_excluded_colleague_is_not_waited_for(make, sit):
    answer_all(project := make(30), ["ann", "bob", "cy"], disputed=range(5))
    project.record(29, worker="dan", label="other")
    project.exclude_worker("dan")
    assert sorted(sit(project, review=True).queue) == [0, 1, 2, 3, 4]


def test_two_workers_are_told_why_items_that_they_agree_on_stay_open(make, sit):
    answer_all(project := make(12, min_labels=3), ["ann", "bob"], disputed=[0, 1])
    ending = sit(project, "ann").ending
    assert "2 items are ready to be settled in project.review()" in ending
    assert "10 items are still open although no answers differ" in ending
    page = sit(project, review=True)
    page.finish(lambda key: 0)
    assert "10 items are still open although no answers differ" in page.ending
    review_everything(page)
    assert unfinished(project) == []
    assert "Every item is done" in page.ending
    assert "Every item is done" in sit(project, "bob").ending


def test_a_lone_worker_is_told_how_to_finish_alone(make, sit):
    page = sit(project := make(4), "ann")
    page.request("skip", key=0)
    page.finish(lambda key: key % 3)
    for ending in (page.ending, sit(project, review=True).ending):
        assert "3 items are still open, because the policy wants a second person" in ending
        assert "Policy.solo()" in ending
        assert "1 item is unanswered, because everyone chose to skip" in ending
    project.set_policy(dsw.Policy.solo())
    assert "3 of 4 items done" in page.ending


def test_nothing_waits_for_a_model_beside_one_person(make, sit):
    project = make(12)
    project.label_with(lambda text: "bug", worker="llm", limit=6)
    page = sit(project, "ann")
    page.finish(lambda key: key % 3)
    assert "waiting" not in page.ending
    assert sorted(sit(project, review=True).queue) == [1, 2, 4, 5]


def test_a_spent_budget_leaves_disputes_to_review(make, sit):
    project = make(5, budget=3)
    for item, worker, label in [(0, "ann", "bug"), (0, "bob", "other"), (1, "cy", "bug")]:
        project.record(item, worker=worker, label=label)
    assert "3 items are unanswered, because the budget is spent" in sit(project, "ann").ending
    assert sit(project, review=True).queue == [0]


def test_review_does_not_call_itself_finished_over_skipped_items(make, sit):
    answer_all(project := make(1), ["ann", "bob"], disputed=[0])
    page = sit(project, review=True)
    page.request("skip", key=0)
    assert page.ending.startswith("1 skipped item left to review")


def test_a_project_without_items_says_so(make, sit):
    assert "No items yet" in sit(project := make(0), "ann").ending
    assert "no items yet" in sit(project, review=True).ending


@pytest.mark.parametrize("seed", range(8))
def test_any_small_team_can_finish_every_item_on_screen(make, sit, seed):
    rng = np.random.default_rng(seed)
    project = make(15)
    project.set_policy(dsw.Policy(max_labels=int(rng.integers(2, 6))))
    if rng.random() < 0.5:
        project.label_with(lambda text: str(rng.choice(project.classes)), worker="llm")
    for item in rng.choice(15, rng.integers(4), replace=False).tolist():
        project.record(item, worker="leaver", label="bug")
    for worker in ["ann", "bob", "cy"][: rng.integers(1, 4)]:
        page = sit(project, worker)
        while page.queue:
            if rng.random() < 0.1:
                page.request("skip", key=page.queue[0])
            else:
                page.answer(page.queue[0] % 3 if rng.random() < 0.8 else int(rng.integers(3)))
    review_everything(sit(project, review=True))
    assert unfinished(project) == []


def test_an_answer_beside_shown_ones_is_no_vote_and_nobody_waits_for_another(make, sit):
    project = make(2)
    project.record(0, worker="bob", label="bug")
    page = sit(project, "ann", show_answers=True)
    assert ["no vote" in page.items[key]["explanation"] for key in range(2)] == [True, False]
    page.finish(lambda key: 0)
    assert project.annotations().query("informed")[["item_id", "worker"]].values.tolist() == [
        [0, "ann"]
    ]
    assert project.consensus()["n_annotations"].tolist() == [1, 1]
    assert "1 item is waiting for bob." in page.ending
