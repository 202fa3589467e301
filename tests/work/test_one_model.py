"""The live model rests on the latest full fit, in a script and under an open widget."""

import threading
import time

import numpy as np
import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget._state import fits as models


def simulated(n_items=200, seed=0):
    """Three people and a model, who each answer every item, in a random order."""
    rng = np.random.default_rng(seed)
    item = np.arange(n_items).repeat(4)
    label = np.where(rng.random(len(item)) < 0.8, item % 3, rng.integers(3, size=len(item)))
    frame = pd.DataFrame({"item_id": item, "worker": ["ann", "bo", "cy", "llm"] * n_items})
    return frame.assign(label=label).sample(frac=1, random_state=seed)


def started(answers, **options):
    project = dsw.Project.in_memory(items=list(map(str, range(200))), classes=[0, 1, 2], **options)
    project.record_many(answers)
    project.mark_as_model("llm")
    project.live.progress()
    return project


def feed(project, answers):
    for item, worker, label in answers.itertuples(index=False):
        project.record(item, worker=worker, label=label)


def assert_live_is_the_export(project):
    live = [project.live.consensus(), project.live.workers(), project.live.progress().to_frame()]
    full = [project.consensus(), project.workers(), project.progress().to_frame()]
    for ours, theirs in zip(live, full, strict=True):
        pd.testing.assert_frame_equal(ours, theirs, check_exact=True)
    assert project.live.confusion_matrix("llm").equals(project.confusion_matrix("llm"))


@pytest.fixture
def fits(monkeypatch):
    """The size and the thread of each fit that runs."""
    runs, fit_auto = [], models.fit_auto

    def noted(evidence, *args, **options):
        runs.append((len(evidence.answers), threading.current_thread()))
        return fit_auto(evidence, *args, **options)

    monkeypatch.setattr(models, "fit_auto", noted)
    return runs


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_after_any_full_fit_the_live_tables_are_the_exported_ones():
    answers = simulated()
    project = started(answers[:770])
    feed(project, answers[770:])
    project.set_gold(3, 0)
    project.retract(project.annotations()["id"].iloc[5])
    assert project._session.updating()
    project.consensus()
    assert not project._session.updating()
    assert_live_is_the_export(project)


def test_the_export_depends_on_the_current_answers_alone():
    answers = simulated()
    project = started(answers[:300])
    for start in range(300, 800, 100):
        feed(project, answers[start : start + 100])
        project.suggest()
    expected = dsw.aggregate(answers, models=["llm"])
    for other in (project, started(answers[::-1])):
        pd.testing.assert_frame_equal(other.consensus(), expected, check_exact=True)


def test_a_script_that_reads_after_each_answer_pays_a_flat_cost_for_its_fits(fits):
    answers = simulated()
    project = started(answers[:200])
    for row in range(200, 800):
        feed(project, answers[row : row + 1])
        project.suggest(1)
    assert sum(size for size, _ in fits) < 13 * 800
    assert fits[-1][0] > 0.89 * 800


def test_recording_alone_runs_no_fit(fits):
    project = dsw.Project.in_memory(items=list(map(str, range(200))), classes=[0, 1, 2])
    feed(project, simulated()[:100])
    assert not fits


def test_what_leaves_the_answers_as_they_are_needs_no_new_fit(fits):
    project = started(simulated())
    fits.clear()
    project.set_policy(dsw.Policy(target=0.7))
    project.retract(project.record(0, worker="ann", label=2).id)
    project.consensus()
    assert_live_is_the_export(project)
    assert not fits


def test_history_keeps_its_points_through_a_fit():
    answers = simulated()
    project = started(answers[:770])
    feed(project, answers[770:])
    before = project.worker_history()
    project.consensus()
    after = project.worker_history()
    assert after["step"].tolist() == before["step"].tolist()
    assert after["accuracy"].tolist() == pytest.approx(
        before["accuracy"].tolist(), abs=0.05, nan_ok=True
    )


def test_under_a_watcher_fits_run_in_the_background_and_catch_up(fits):
    answers = simulated()
    with started(answers[:400]) as project:
        session, seen = project._session, []
        session.watcher.watch(lambda: seen.append((session.version(), session.updating())))
        fits.clear()
        for start in range(400, 800, 20):
            feed(project, answers[start : start + 20])
            project.suggest()
        wait_until(lambda: seen and seen[-1] == (session.version(), False))
        assert_live_is_the_export(project)
        assert threading.current_thread() not in {thread for _, thread in fits}


def test_answers_are_saved_while_a_fit_runs_and_are_not_lost_when_it_is_adopted(monkeypatch):
    answers, fit_auto = simulated(), models.fit_auto
    began, may_end = threading.Event(), threading.Event()

    def held_up(*args, **options):
        began.set()
        assert may_end.wait(60)
        return fit_auto(*args, **options)

    with started(answers[:760]) as project:
        monkeypatch.setattr(models, "fit_auto", held_up)
        project._session.watcher.watch(lambda: None)
        feed(project, answers[760:770])
        assert began.wait(60)
        feed(project, answers[770:])
        revision = project._session.revision()
        may_end.set()
        wait_until(lambda: project._session.revision() > revision)
        assert project.live.progress()["annotations"] == 800


def test_a_large_project_starts_on_a_quick_fit_which_is_never_exported(monkeypatch):
    monkeypatch.setattr(models, "LARGE", 100)
    project = started(answers := simulated())
    assert project._session.updating()
    assert project.consensus().equals(dsw.aggregate(answers, models=["llm"]))
    assert_live_is_the_export(project)


def test_the_papers_scheme_carries_on_through_a_fit():
    answers = simulated()
    refitted, replayed = (started(answers[:n], model=dsw.OnlineDawidSkene()) for n in (700, 800))
    feed(refitted, answers[700:750])
    refitted.consensus()
    feed(refitted, answers[750:])
    ours, theirs = (project.live.confusion_matrix("ann") for project in (refitted, replayed))
    pd.testing.assert_frame_equal(ours, theirs)


def test_nothing_is_stated_of_a_lone_workers_accuracy():
    project = dsw.Project.in_memory(items=list("abcdefghijkl"), classes=[0, 1])
    project.set_policy(dsw.Policy.solo())
    for item in range(12):
        project.record(item, worker="ann", label=item % 2)
    for tables in (project.live, project):
        assert tables.progress()[["done", "labels_needed"]].tolist() == [12, 0]
        assert np.isnan(tables.progress()["expected_accuracy"])
        assert np.isnan(tables.workers().loc["ann", "accuracy"])


@pytest.mark.parametrize("workers", [["ann", "bob"], ["ann", "bob", "cy"], ["ann", "llm"]])
@pytest.mark.parametrize("shares", [(0.5, 0.5), (0.9, 0.07, 0.03)])
@pytest.mark.parametrize("skill", [0, 0.6])
def test_an_accuracy_is_stated_only_of_answers_that_agree_beyond_chance(workers, shares, skill):
    rng = np.random.default_rng(0)
    truth, *guesses = rng.choice(len(shares), (1 + len(workers), 400), p=shares)
    project = dsw.Project.in_memory(items=["text"] * 400, classes=range(len(shares)))
    for worker, guess in zip(workers, guesses, strict=True):
        label = np.where(rng.random(400) < skill, truth, guess)
        project.record_many(pd.DataFrame({"item_id": range(400), "worker": worker, "label": label}))
    if "llm" in workers:
        project.mark_as_model("llm")
    assert np.isnan(project.progress()["expected_accuracy"]) == (skill == 0)
