"""The accuracy that an audit states, and what its answers do to the estimates."""

import numpy as np
import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget._model.audit.prediction import predict_right
from tests.kinds.tags import taggers
from tests.work.audit.jobs import SCENES, Job, team


def covers(quality, real, name="accuracy"):
    return quality[f"{name}_low"] <= real <= quality[f"{name}_high"]


@pytest.mark.parametrize("scene", SCENES, ids=lambda scene: scene.__name__)
def test_the_interval_holds_the_real_accuracy(scene):
    hits = 0
    for seed in range(3):
        scene(job := Job(seed, n=400))
        quality = job.project.quality()
        assert quality["basis"] == "audit"
        assert quality["accuracy_high"] - quality["accuracy_low"] < 0.35
        hits += covers(quality, job.right().mean())
    assert hits >= 2


@pytest.mark.parametrize("offset", [-2.5, -1, 0, 1.5])
def test_the_interval_covers_however_far_off_the_probabilities_are(offset):
    rng, hits = np.random.default_rng(0), []
    for _ in range(40):
        odds = np.exp(rng.normal(2.5, 1.5, 1000))
        right = rng.random(1000) < 1 / (1 + np.exp(-offset) / odds)
        chance = odds / (1 + odds)
        draws = predict_right(chance[:100], right[:100], chance[100:], rng)
        low, high = np.quantile(draws, [0.025, 0.975])
        hits.append(low <= right[100:].sum() <= high)
    assert np.mean(hits) >= 0.85


def test_without_an_audit_the_basis_is_named_and_the_accuracy_is_a_range():
    job = Job(n=100)
    assert job.project.quality()[["basis", "n_audited"]].tolist() == ["none", 0]
    job.answer("ann", "bob").project.start_audit(20)
    quality = job.project.quality()
    assert quality[["basis", "n_audited", "n_pending"]].tolist() == ["agreement", 0, 20]
    stated = job.project.progress()["expected_accuracy"]
    assert quality["accuracy_low"] < quality["accuracy"] < stated < quality["accuracy_high"]


def test_an_audit_of_everything_leaves_no_doubt():
    job = team(n=30)
    assert sorted(job.audit(100)) == list(range(30))
    assert job.project.quality().iloc[:4].tolist() == [1, 1, 1, 30]
    with pytest.raises(dsw.InputError, match="have been audited"):
        job.project.start_audit()


def test_later_items_are_outside_until_a_second_audit_reaches_them():
    job = Job(n=300).answer("ann", "bob", items=range(200))
    first = job.audit(50)
    job.project.add_items(["new"])
    job.answer("ann", items=range(200, 300))
    assert job.project.quality()[["n_items", "n_outside"]].tolist() == [200, 101]
    job.audit(50, answered=0, seed=1)
    assert job.project.quality()[["n_items", "n_pending"]].tolist() == [200, 50]
    assert not set(first) & set(job.audit(50, seed=1))
    assert job.project.quality()[["n_audited", "n_items", "n_outside"]].tolist() == [100, 300, 1]


def test_removed_items_leave_the_audit_and_come_back():
    job = team(n=200)
    sample, before = job.audit(50), job.project.quality()
    job.project.remove_items(range(100))
    kept = sum(item >= 100 for item in sample)
    assert job.project.quality()[["n_audited", "n_items", "n_outside"]].tolist() == [kept, 100, 0]
    job.project.restore_items(range(100))
    assert job.project.quality().equals(before)


def test_only_the_removal_of_found_mistakes_widens_the_interval():
    job = team()
    job.audit()
    before, gold = job.project.quality(), job.project.gold()
    confirmed = gold.index[gold["agrees"] & (gold["crowd_probability"] > 0.9)][:10]
    job.project.remove_items(confirmed, erase=True)
    assert job.project.quality()["accuracy_low"] == pytest.approx(before["accuracy_low"], abs=0.03)
    job.project.remove_items(gold.index[~gold["agrees"]])
    assert covers(job.project.quality(), job.right().mean())


def test_a_relabelled_item_is_served_and_audited_afresh():
    job = team(n=100)
    item = job.audit(20)[0]
    job.project.relabel(item)
    assert job.project.consensus().loc[item, "status"] == "unlabelled"
    assert job.project.quality()[["n_audited", "n_pending"]].tolist() == [19, 1]


def test_shared_mistakes_lower_the_probabilities_done_and_the_ratings():
    job = team(skill=0.97, shared=0.25, n=1000)
    project = job.project
    assert project.live.progress()["done"] > 800
    job.audit()
    rest = job.not_gold()
    for tables in (project.live, project):
        stated = tables.consensus().loc[rest, "probability"].mean()
        assert stated == pytest.approx(job.right()[rest].mean(), abs=0.09)
        assert tables.progress()["done"] == 0
        assert tables.workers()["accuracy"].between(0.66, 0.81).all()
    pd.testing.assert_frame_equal(project.live.consensus(), project.consensus())
    project.record(rest[0], worker="new", label=project.consensus().loc[rest[0], "label"])
    assert project.live.consensus().loc[rest[0], "probability"] < 0.95


def test_audit_answers_do_not_vouch_for_the_weights_that_they_gave_the_models():
    job = Job(n=300, skill=0.36, shared=0)
    models = [f"model {n}" for n in range(30)]
    job.answer(*models)
    for model in models:
        job.project.mark_as_model(model)
    job.audit(40)
    assert covers(job.project.quality(), job.right().mean())


def test_a_careful_person_alone_is_found_to_be_so():
    job = Job(skill=0.98, shared=0).answer("ann")
    job.audit()
    assert job.project.consensus().loc[job.not_gold(), "probability"].mean() > 0.92


def test_a_few_answers_recalibrate_nothing():
    audited, pinned = team(n=100), team(n=100)
    for item in audited.audit(answered=5)[:5]:
        pinned.project.set_gold(item, pinned.truth[item])
    pd.testing.assert_frame_equal(audited.project.consensus(), pinned.project.consensus())


def test_a_scale_is_also_judged_within_one_step():
    job = team(k=5, classes=dsw.Scale(range(5)), shared=0.2, n=400)
    job.audit()
    quality, off = job.project.quality(), job.project.consensus()["label"] - job.truth
    assert covers(quality, (off == 0).mean())
    assert covers(quality, (off.abs() <= 1).mean(), "within_one")
    assert quality["within_one"] > quality["accuracy"] + 0.05


def test_tags_are_right_when_all_of_them_are():
    job = taggers.Job(dict.fromkeys("abc", taggers.FORGETFUL), n_items=400, n_tags=5, seed=0)
    project = dsw.Project.in_memory(items=list(map(str, range(400))), classes=job.tags)
    project.record_many(job.frame())
    for item in project.start_audit(seed=0):
        project.record_audit(item, label=job.truth[item])
    real = (project.consensus()["label"] == job.truth).mean()
    assert covers(project.quality(), real)
    assert project.progress()["expected_accuracy"] == pytest.approx(real, abs=0.07)
    project.record(0, worker="new", label=job.tags.names)
    assert project.live.workers()["recall"][list("abc")].between(0.4, 0.7).all()
