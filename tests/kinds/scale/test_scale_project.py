"""A scale in a project: its workers, its policy, its live model, routing and review."""

import numpy as np
import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget._state import events
from ds_widget._state.project_state import ProjectState
from ds_widget._work.review.backend import ReviewBackend
from tests.kinds.scale.raters import FAIR, GUESSER, HARSH, LENIENT, Job, Rater

TEAM = {"ann": FAIR, "bo": FAIR, "harsh": HARSH, "lenient": LENIENT}


def rate(project, item, labels):
    for worker, label in zip("abcde", labels, strict=False):
        project.record(item, worker=worker, label=label)


def disputes(*extra, people="abc", **options):
    """Return a project of 40 unanimous items, and then one for each of some lists of ratings."""
    items = {item: f"review {item}" for item in range(40 + len(extra))}
    project = dsw.Project.in_memory(items=items, classes=dsw.Scale(range(1, 6)), **options)
    rows = [(item, worker, 1 + item % 5) for item in range(40) for worker in people]
    project.record_many(pd.DataFrame(rows, columns=["item_id", "worker", "label"]))
    for item, labels in enumerate(extra, 40):
        rate(project, item, labels)
    return project


def test_a_project_without_answers_has_every_table():
    project = Job(TEAM, n_items=5).project(slice(0))
    for tables in (project, project.live):
        assert tables.consensus()[["label", "expected", "low", "high"]].isna().all(axis=None)
        assert {"leniency", "distance"} < set(tables.workers())
        assert tables.progress()["labels_needed"] >= 10
    assert len(project.suggest(3, worker="ann")) == 3


def test_a_project_gives_what_aggregate_gives():
    job = Job(TEAM, n_items=80, per_item=3)
    pd.testing.assert_frame_equal(job.project().consensus(), job.consensus())


def test_workers_get_their_leniency_and_distance():
    job = Job(TEAM | {"guesser": GUESSER}, n_steps=7)
    workers = job.project().workers()
    offsets = job.answers["label"] - job.answers["item_id"].map(job.truth)
    by_worker = job.answers["worker"]
    for column, real in (("leniency", offsets), ("distance", offsets.abs())):
        np.testing.assert_allclose(workers[column], real.groupby(by_worker).mean(), atol=0.1)
    np.testing.assert_allclose(workers["accuracy"], 1 - 3 * workers["distance"] / 8, atol=0.03)
    assert workers["flags"][workers["flags"] != ""].to_dict() == {"guesser": "guessing"}


def test_lenient_means_higher_numbers_on_a_scale_declared_downward():
    job = Job(TEAM, n_items=60)
    job.scale = dsw.Scale([5, 4, 3, 2, 1])
    leniency = job.project().workers()["leniency"]
    assert leniency["harsh"] < -0.5 < 0.5 < leniency["lenient"]


def test_near_misses_cost_a_worker_less_than_as_many_far_ones():
    job = Job(dict.fromkeys("abc", Rater(noise=0.3)))
    exact, missed = job.ratings("", Rater(noise=0)), job.truth.index % 3 == 0
    away = np.where(job.truth > 2, -1, 1) * missed
    extra = [
        exact.assign(worker=w, label=job.truth + n * away) for w, n in (("near", 1), ("far", 2))
    ]
    job.answers = pd.concat([job.answers, *extra])
    workers = job.project().workers()
    assert workers.loc["near", "accuracy_low"] > workers.loc["far", "accuracy_high"]


def test_a_rater_who_starts_guessing_is_flagged_and_a_harsh_one_is_not():
    job = Job(TEAM, n_items=400)
    tired = pd.concat([job.ratings("tired", FAIR)[:300], job.ratings("tired", GUESSER)[300:]])
    job.answers = pd.concat([job.answers, tired])
    flags = job.project().workers()["flags"]
    assert flags[flags != ""].to_dict() == {"tired": "drifting"}


def test_a_copy_is_flagged():
    job = Job(dict.fromkeys("abc", Rater(noise=0.8)))
    copy = job.answers[job.answers["worker"] == "a"].assign(worker="copy")
    job.answers = pd.concat([job.answers, copy])
    flags = job.project().workers()["flags"]
    assert flags[flags != ""].to_dict() == {"a": "copying", "copy": "copying"}


def test_the_live_model_keeps_level_with_the_full_fit():
    job = Job(TEAM, per_item=3)
    project = job.project(slice(840))
    project.live.consensus()
    for row in job.answers.iloc[840:].itertuples():
        project.record(row.item_id, worker=row.worker, label=row.label)
    live = project.live.consensus()
    assert (live["expected"] - project.consensus()["expected"]).abs().max() < 0.15


def test_the_live_model_learns_a_newcomers_habit_before_the_next_fit():
    job = Job(TEAM, n_items=1000)
    project = job.project()
    project.live.consensus()
    for row in job.ratings("new", Rater(-1.0, 0.3))[:100].itertuples():
        project.record(row.item_id, worker="new", label=row.label)
    assert project.live.workers().loc["new", "leniency"] == pytest.approx(-0.8, abs=0.2)


def test_with_a_tolerance_a_range_finishes_an_item():
    project = Job(TEAM, per_item=2).project()
    strict, needed = project.consensus(), project.progress()["labels_needed"]
    project.set_policy(dsw.Policy(tolerance=1))
    for tables in (project, project.live):
        result = tables.consensus()
        done = result["status"] == "done"
        assert done.mean() > (strict["status"] == "done").mean() + 0.4
        assert (result["high"] - result["low"])[done].median() == 1
    assert not done[project.suggest(50)["item_id"]].any()
    assert project.progress()["labels_needed"] < needed / 2


def test_a_tolerance_means_nothing_to_plain_classes():
    job = Job(TEAM, n_items=60)
    job.scale = job.scale.names
    loose = job.project(policy=dsw.Policy(tolerance=2))
    pd.testing.assert_frame_equal(loose.consensus(), job.project().consensus())


def test_a_stored_policy_without_a_tolerance_is_the_same_policy():
    stored = {"min_labels": 2, "max_labels": 5, "target": 0.9, "budget": None, "gold_rate": 0.05}
    state = ProjectState()
    events.SetPolicy(stored).apply(state, None)
    assert state.policy == dsw.Policy(max_labels=5, target=0.9)


@pytest.mark.parametrize("tolerance", [-1, 0.5, "1", None])
def test_a_tolerance_is_a_number_of_steps(tolerance):
    with pytest.raises(dsw.InputError, match="tolerance"):
        dsw.Policy(tolerance=tolerance)


@pytest.mark.parametrize("worker", [None, "c"])
def test_routing_serves_far_disputes_first(worker):
    suggested = disputes([3, 4], [2, 4], [1, 5]).suggest(3, worker=worker)
    assert suggested["item_id"].tolist() == [42, 41, 40]
    assert suggested["reason"][0] == "Its ratings are far apart."


def test_review_offers_far_disputes_and_near_ones_on_request():
    review = ReviewBackend(disputes([3, 4], [2, 4], [1, 5], people="ab")._session)
    assert review.queue(None, 9).keys == [42, 41]
    assert "the answers are 4 steps apart; “" in review.evidence([42])[0].explanation
    review.skip(42, ""), review.skip(41, "")
    assert "Policy(tolerance=1)" in " ".join(review.queue(None, 9).ending.lines)
    review.offer_more()
    assert review.queue(None, 9).keys == [40]


def test_review_doubts_only_gold_that_is_far_from_the_workers():
    project = disputes([4, 4, 4], [4, 5, 4])
    project.set_gold(40, 3)
    project.set_gold(41, 1)
    review = ReviewBackend(project._session)
    assert review.queue(None, 9).keys == [41]
    assert "the workers say about “4”" in review.evidence([41])[0].explanation


def test_a_step_can_be_added_and_merged():
    project = Job(TEAM, n_items=40).project()
    before = project.live.consensus()["expected"]
    project.add_class(0)
    assert (project.live.consensus()["expected"] - before).abs().mean() < 0.2
    project.merge_classes(0, into=1)
    np.testing.assert_allclose(project.consensus()["expected"], before)
