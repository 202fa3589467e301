"""Every kind, crossed with what a project does."""

import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget._state.mirroring import in_mirror, turned
from tests.kinds.job import DISPUTED, N_ANSWERED, N_ITEMS, same_tables
from tests.work.support import answers_of


def test_a_project_without_answers_has_every_table(job):
    project = job.new()
    assert project.consensus()["status"].tolist() == ["unlabelled"] * N_ITEMS
    assert project.consensus()["label"].isna().all()
    for table in ("annotations", "workers", "gold", "agreement", "worker_history"):
        assert getattr(project, table)().empty
    assert len(project.suggest(worker="ann", n=3)) == 3


def test_answers_give_a_consensus_and_ratings_that_survive_reopening(any_job):
    project = any_job.answered()
    assert any_job.has_the_truth(project.consensus())
    assert any_job.has_the_truth(project.live.consensus())
    accuracy = project.workers()["accuracy"]
    assert accuracy["ann"] > accuracy["cy"]
    pairs = project.agreement().set_index(["worker_a", "worker_b"])["kappa"]
    assert 1 > pairs["ann", "bob"] > pairs["ann", "cy"] > 0
    assert {N_ANSWERED, N_ITEMS - 1} <= set(project.suggest(worker="ann", n=5)["item_id"])
    same_tables(project, any_job.open())


def test_undo_brings_back_the_earlier_answer(any_job):
    project, (first, second, _) = any_job.answered(), any_job.labels
    project.record(N_ANSWERED, worker="ann", label=first)
    later = project.record(N_ANSWERED, worker="ann", label=second)
    assert later.label == project.live.consensus().loc[N_ANSWERED, "label"] == second
    project.retract(later.id)
    assert project.live.consensus().loc[N_ANSWERED, "label"] == first
    assert answers_of(any_job.open())[N_ANSWERED, "ann"] == first


def test_answers_to_several_questions_are_saved_and_undone_together(job):
    questions = {"topic": ["this", "that"], "own": job.kind}
    project = dsw.Project.in_memory(items=[job.sample.item(0)], questions=questions)
    saved = project.record(0, worker="ann", label={"topic": "that", "own": job.labels[1]})
    assert project.consensus().loc[0, ["topic", "own"]].tolist() == ["that", job.labels[1]]
    project.retract(saved.id)
    assert project.annotations().empty


@pytest.mark.parametrize("change", ["add", "rename", "merge", "remove"])
def test_answers_and_gold_follow_a_change_of_classes(job, change):
    project, sample, kind = job.answered(), job.sample, job.kind
    project.set_gold(1, job.labels[1])
    project.live.consensus()
    *_, before_last, last = kind.names
    new_name, act = {
        "add": (last, lambda: project.add_class(sample.new_class)),
        "rename": (sample.new_name, lambda: project.rename_class(last, sample.new_name)),
        "merge": (before_last, lambda: project.merge_classes(last, into=before_last)),
        "remove": (None, lambda: project.remove_class(last, withdraw=True)),
    }[change]
    if sample.new_class is None:
        with pytest.raises(dsw.InputError):
            act()
        return
    given = answers_of(project)
    act()

    def followed(label):
        moved = kind.map_classes(label, lambda name: new_name if name == last else name)
        if moved is None:
            return None
        coded = kind.check(moved, project.classes.index)
        return kind.map_classes(coded, project.classes.__getitem__)

    kept = {key: new for key, label in given.items() if (new := followed(label)) is not None}
    assert answers_of(project) == kept
    assert project.gold().loc[1, "label"] == followed(job.labels[1])
    assert project.live.consensus().loc[3, "label"] == followed(job.truth(3))
    project.record_many(job.answers())
    assert answers_of(project) == kept
    same_tables(project, job.open())


def test_gold_pins_an_item_until_it_is_cleared(any_job):
    project, other = any_job.answered(), any_job.truth(2)
    project.set_gold(1, other)
    assert project.consensus().loc[1, ["label", "status"]].tolist() == [other, "gold"]
    assert project.gold().loc[1, ["label", "crowd_label"]].tolist() == [other, any_job.truth(1)]
    project.clear_gold(1)
    assert any_job.has_the_truth(project.consensus())


def test_removed_items_and_excluded_workers_count_for_nothing(job):
    project = job.answered()
    project.exclude_worker("cy")
    project.remove_items([1])
    assert set(project.consensus()["n_annotations"]) == {0, 2}
    assert 1 not in project.consensus().index
    project.restore_items([1])
    assert job.has_the_truth(project.consensus())


def test_an_audit_of_every_label_counts_the_mistakes(any_job):
    project = any_job.answered()
    labels = project.consensus()["label"]
    drawn = list(project.start_audit(n=N_ANSWERED, seed=0))
    for item in drawn:
        own = any_job.truth(item + 1) if item in (1, 2) else labels[item]
        project.record_audit(item, label=own, worker="lead")
    quality = project.quality()
    assert (quality["basis"], quality["n_audited"]) == ("audit", N_ANSWERED)
    assert quality["accuracy_low"] > 0.6
    assert project.consensus().loc[1, "label"] == any_job.truth(2)


def test_an_audit_with_a_goal_mends_the_labels_until_it_is_shown(job):
    project = job.answered()
    truth = {item: job.truth(item + (item < 6)) for item in range(N_ITEMS)}
    project.start_audit(goal=0.8, seed=0)
    while asked := project.audit_queue(4):
        for item in asked:
            project.record_audit(item, label=truth[item])
    assert project.quality()["at_least"] >= 0.8
    labels = project.consensus()["label"]
    assert sum(labels[item] == truth[item] for item in range(N_ANSWERED)) >= 0.8 * N_ANSWERED
    assert project.class_shares()["basis"].eq("audit").all()


def test_a_models_replies_become_its_answers(job):
    project, replies = job.answered(), {}
    for item in range(N_ITEMS):
        shown = project._session.shown_content(item)
        for content, mirrored in ((in_mirror(shown, job.kind.mirror), True), (shown, False)):
            label = turned(job.kind, job.truth(item), mirrored)
            replies[str(content)] = job.sample.replies[job.labels.index(label)]

    def model(item):
        return replies[str(item)]

    assert str(job.kind.names[0]) in str(project.prompt())
    project.label_with(model, worker="rule", include_done=True)
    own = {item: label for (item, by), label in answers_of(project).items() if by == "rule"}
    assert own == {item: job.truth(item) for item in range(N_ITEMS)}
    assert job.has_the_truth(project.consensus())
    assert project.compare_models().index.tolist() == ["rule"]


def test_aggregate_gives_what_a_project_gives(job):
    project, answers = job.answered(), job.answers()
    alone = dsw.aggregate(answers, classes=job.kind)
    within = project.consensus()[:N_ANSWERED].assign(status=alone["status"])  # policies differ
    pd.testing.assert_frame_equal(alone, within, atol=1e-3, check_dtype=False)
    gold = {DISPUTED: job.labels[2]}
    for method in ("auto", "majority"):
        pinned = dsw.aggregate(answers, classes=job.kind, gold=gold, method=method)
        assert job.has_the_truth(pinned)
        assert pinned.loc[DISPUTED, "label"] == job.labels[2]
    assert 0.5 < dsw.krippendorff_alpha(answers, classes=job.kind) < 1
