"""Drawing the sample, saving its answers, and the blind card."""

import json

import pytest

import ds_widget as dsw
from tests.views.card.page import Page
from tests.work.audit.jobs import Job, team

QUESTIONS = {"topic": ["a", "b"], "stars": dsw.Scale([1, 2, 3]), "tags": dsw.Tags(["x", "y"])}
ANSWER = {"topic": "a", "stars": 2, "tags": ["y"]}


def several():
    project = dsw.Project.in_memory(items=list("abcdefgh"), questions=QUESTIONS)
    for item in range(8):
        project.record(item, worker="ann", label=ANSWER)
    return project


def test_the_sample_is_of_labelled_items_and_is_stored(tmp_path):
    job = Job(n=100).answer("ann", items=range(50))
    sample = job.audit(20, answered=12, only=range(20, 80))
    assert len(set(sample)) == 20
    assert set(sample) <= set(range(20, 50))
    assert sample != sorted(sample)
    job.project.backup(tmp_path / "copy.db")
    with dsw.Project(tmp_path / "copy.db") as copy:
        assert copy.quality().equals(job.project.quality())
        assert Page.of(copy, audit=True).queue == sample[12:]


def test_two_kernels_share_an_audit_in_postgresql(postgres):
    url = postgres.new_project()
    with dsw.Project(url, items=list("abcdefgh"), questions=QUESTIONS) as lead:
        for item in range(8):
            lead.record(item, worker="ann", label=ANSWER)
        first, *rest = lead.start_audit(3)
        lead.record_audit(first, label=ANSWER | {"tags": []}, worker="lead")
        with dsw.Project(url) as colleague:
            page = Page.of(colleague, audit=True)
            assert page.queue == rest
            page.request("skip", key=rest[0])
            assert lead.quality().equals(colleague.quality())
        assert lead.quality()[["basis", "n_audited", "n_pending"]].tolist() == ["audit", 1, 1]


def test_running_a_cell_again_changes_nothing():
    job = team(n=50)
    assert job.project.start_audit(10) == job.project.start_audit(10)
    sample, n_events = job.audit(10), len(job.project.events())
    assert job.audit(10) == sample
    assert len(job.project.events()) == n_events
    assert not set(job.project.start_audit(10)) & set(sample)


def test_mistakes_are_named():
    job = Job(n=20)
    project = job.project
    with pytest.raises(dsw.InputError, match="nothing to audit"):
        project.start_audit()
    job.answer("ann")
    with pytest.raises(dsw.InputError, match="No audit has been started"):
        project.record_audit(0, label=0)
    for wrong in ({"n": 0}, {"n": 0.5}, {"seed": -1}, {"only": ["nowhere"]}, {"only": []}):
        with pytest.raises(dsw.InputError):
            project.start_audit(**wrong)
    project.start_audit(only=[0, 1])
    with pytest.raises(dsw.InputError, match="not in the audit's sample"):
        project.record_audit(2, label=0)
    with pytest.raises(dsw.InputError, match="class"):
        project.record_audit(0, label="nothing")
    assert project.gold().empty


def test_gold_says_where_it_came_from_and_an_auditor_is_no_worker():
    project = team(n=20).project
    project.set_gold(0, 1)
    review = Page.of_widget(project.review(only=[1]))
    review.answer(0)
    project.start_audit(only=[2, 3])
    for item in (2, 3):
        project.record_audit(item, label=2, worker="lead")
    project.set_gold(3, 0)
    assert project.gold()["source"].tolist() == ["given", "review", "audit", "given"]
    assert project.quality()["n_audited"] == 2
    assert "lead" not in project.workers().index


def test_audit_answers_follow_changes_of_the_classes():
    job = team(n=60, k=4)
    sample = job.audit(30)
    job.project.merge_classes(0, into=1)
    assert set(job.project.gold()["source"]) == {"audit"}
    job.project.remove_class(2, withdraw=True)
    assert job.project.quality()["n_pending"] == (job.truth[sample] == 2).sum()


def test_the_card_shows_no_answer_gold_or_guess():
    project = team(n=20).project
    project.record(0, worker="ann", label=1, note="a secret")
    project.set_gold(0, 1)
    page = Page.of_widget(project.audit())
    page.request("get", key=0)
    assert page.queue == project.start_audit()
    assert all(set(item) <= {"key", "parts", "edition"} for item in page.items.values())
    assert not any(word in json.dumps(page.messages) for word in ('"ann"', "secret", "leans"))


def test_undo_brings_back_the_gold_that_an_answer_replaced():
    project = team(n=20).project
    project.set_gold(5, 1)
    project.start_audit(only=[5])
    page = Page.of(project, audit=True)
    first = page.answer(2)["seq"]
    second = page.request("answer", key=5, position=0)["seq"]
    for target, gold in (second, [2, "audit"]), (first, [1, "given"]):
        page.request("undo", target=target)
        assert project.gold().loc[5, ["label", "source"]].tolist() == gold
    page.answer(2)
    Page.of(project, audit=True).request("undo", target=None)
    assert project.quality()["n_pending"] == 1


def test_skips_widen_the_interval_and_can_be_tried_again():
    job = team(n=300)
    job.audit(60, answered=50)
    before, page = job.project.quality(), Page.of(job.project, audit=True)
    while page.queue:
        page.request("skip", key=page.queue[0])
    assert "complete but for 10 skipped items" in page.ending
    assert job.project.quality()["accuracy_low"] < before["accuracy_low"] - 0.02
    page.request("more")
    page.finish(lambda key: int(job.truth[key]))
    assert (
        f"complete {job.project.quality()['accuracy']:.0%} of the labels are right" in page.ending
    )


def test_several_questions_are_audited_together():
    project = several()
    sample = project.start_audit(3)
    project.record_audit(sample[0], label=ANSWER)
    project.record_audit(sample[1], label={"topic": "b"})
    page = Page.of(project, audit=True)
    assert page.queue == sample[1:]
    for key in sample[1:]:
        page.request("answer", key=key, choices=[1, 0, []])
    each = [project.question(name).quality() for name in QUESTIONS]
    quality = project.quality()
    assert quality[["basis", "n_audited"]].tolist() == ["audit", 3]
    assert quality["accuracy"] == pytest.approx(sum(q["accuracy"] for q in each) / 3)


def test_one_question_can_be_audited_alone():
    project = several()
    [item] = project.question("stars").start_audit(1)
    with pytest.raises(dsw.InputError, match="No audit of the question 'topic'"):
        project.record_audit(item, label=ANSWER)
    Page.of(project, audit=True).answer(2)
    assert project.question("stars").quality()["basis"] == "audit"
    assert project.quality()["basis"] == "none"
