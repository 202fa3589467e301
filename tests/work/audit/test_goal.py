"""An audit with a goal, as a lead's program sees it."""

import numpy as np
import pandas as pd
import pytest

import ds_widget as dsw
from tests.work.audit.jobs import Job, team


def check(project, truth, n_rounds=999):
    """Answer what the audit asks for, and return those items."""
    checked = []
    while (n_rounds := n_rounds - 1) >= 0 and (asked := project.audit_queue(40)):
        for item in asked:
            project.record_audit(item, label=truth[item], worker="lead")
        checked += asked
    return checked


@pytest.fixture(scope="module")
def finished():
    job = team(n=400, skill=0.9, shared=0.04)
    job.project.start_audit(goal=0.9, seed=0)
    return job, check(job.project, job.truth)


@pytest.fixture
def shown(finished, tmp_path):
    """A copy of a project whose goal of 90% is shown, with its truth and its unchecked items."""
    job, checked = finished
    job.project.backup(tmp_path / "p.dsw")
    with dsw.Project(tmp_path / "p.dsw") as project:
        yield project, job.truth, job.truth.index.difference(checked).tolist()


def test_it_stops_once_the_goal_is_shown_and_says_how(finished, tmp_path):
    job, checked = finished
    quality = job.project.quality()
    assert 0.9 <= quality["at_least"] <= job.right().mean()
    assert quality["at_least"] <= quality["accuracy_low"] <= quality["accuracy"]
    assert len(checked) == len(set(checked)) == quality["n_audited"] < 200
    assert quality[["goal", "basis", "n_pending"]].tolist() == [0.9, "audit", 0]
    n_events = len(job.project.events())
    assert job.project.start_audit(goal=0.9, seed=0) == []
    assert len(job.project.events()) == n_events
    [how] = pd.read_csv(job.project.export(tmp_path / "q.csv", table="quality"))["how"]
    assert "blind audit by lead" in how and "meets the goal of 90%" in how
    assert "meets the goal of 90%" in job.project.report(tmp_path / "r.html").read_text()


def test_a_higher_goal_keeps_the_checks_and_an_ended_audit_its_bound(shown):
    project, truth, unchecked = shown
    assert set(project.start_audit(goal=0.96)) <= set(unchecked)
    check(project, truth, 1)
    project.end_audit()
    assert project.audit_queue() == [] and 0.85 < project.quality()["at_least"] < 0.96
    project.start_audit(goal=0.96)
    check(project, truth)
    assert project.quality()["at_least"] >= 0.96


CHANGES = {
    "other gold": lambda project, truth, rest: [
        project.set_gold(item, (truth[item] + 1) % 3) for item in rest[:25]
    ],
    "new items": lambda project, *_: (
        project.add_items({f"new {i}": "text" for i in range(40)}),
        [project.record(f"new {i}", worker="ann", label=0) for i in range(40)],
    ),
    "edits": lambda project, _, rest: project.edit_items(dict.fromkeys(rest[:25], "Another")),
}


@pytest.mark.parametrize("change", CHANGES)
def test_later_changes_void_the_proof_until_more_is_checked(shown, tmp_path, change):
    project, truth, unchecked = shown
    CHANGES[change](project, truth, unchecked)
    assert project.quality()["at_least"] < 0.9
    assert "have changed since" in project.export(tmp_path / "q.csv", table="quality").read_text()
    assert check(project, {**truth, **{f"new {i}": 1 for i in range(40)}})
    assert project.quality()["at_least"] >= 0.9


def test_the_proof_outlasts_new_names_and_merged_classes(shown):
    project, *_ = shown
    before = project.quality()["at_least"]
    project.rename_class(0, "zero")
    assert project.quality()["at_least"] == before
    project.merge_classes("zero", into=2)
    assert project.quality()["at_least"] > before - 0.03


def test_answers_in_an_order_of_ones_own_show_nothing_until_the_gap_is_filled():
    job = team(n=200, skill=0.97, shared=0)
    first, *_ = job.project.start_audit(goal=0.8, seed=0)
    for _ in range(4):
        for item in job.project.audit_queue(60)[1:]:
            job.project.record_audit(item, label=job.truth[item])
    quality = job.project.quality()
    assert quality["at_least"] == quality["n_audited"] / 200 < 0.8
    job.project.record_audit(first, label=job.truth[first])
    assert job.project.quality()["at_least"] >= 0.8


def test_it_goes_on_through_a_restart_and_while_others_label(location):
    job = Job(n=200, skill=0.9, shared=0.02).answer("ann")
    job.project.backup(location)
    with dsw.Project(location) as project:
        project.start_audit(goal=0.85)
        check(project, job.truth, 1)
        waiting = project.audit_queue(5)
    with dsw.Project(location) as job.project:
        assert waiting and job.project.audit_queue(5)[: len(waiting)] == waiting
        job.answer("bob", "cy", items=job.not_gold())
        check(job.project, job.truth)
        assert job.project.quality()["at_least"] >= 0.85


def test_every_question_reaches_the_goal():
    n, rng = 150, np.random.default_rng(0)
    questions = {"topic": ["a", "b"], "stars": dsw.Scale([1, 2, 3]), "has": dsw.Tags(["x", "y"])}
    project = dsw.Project.in_memory(items=list(map(str, range(n))), questions=questions)
    options = {"topic": ["a", "b"], "stars": [1, 2, 3], "has": [(), ("x",), ("x", "y")]}

    def any_labels():
        return {name: some[rng.integers(len(some))] for name, some in options.items()}

    truth = [any_labels() for _ in range(n)]
    for item in range(n):
        project.record(item, worker="ann", label=truth[item] if item % 9 else any_labels())
    project.start_audit(goal=0.8, seed=0)
    assert len(check(project, truth)) < n
    assert all(project.question(name).quality()["at_least"] >= 0.8 for name in questions)
    assert project.class_shares().index.names == ["question", "class"]


@pytest.mark.parametrize("goal", [0.49, 95, 1.01, "0.95", True, np.nan])
def test_a_goal_that_is_no_share_from_a_half_to_one_is_refused(finished, goal):
    with pytest.raises(dsw.InputError, match=r"0\.5 to 1"):
        finished[0].project.start_audit(goal=goal)


@pytest.mark.parametrize(("n", "goal"), [(30, 1), (15, 0.95)])
def test_a_goal_that_takes_every_item_says_so_at_the_start(n, goal):
    job = team(n=n)
    with pytest.warns(dsw.Notice, match=f"check all {n} items"):
        job.project.start_audit(goal=goal)
    check(job.project, job.truth)
    assert job.project.quality()["at_least"] == 1
