"""What must hold on any data, for every kind whose labels are made of classes."""

import numpy as np
import pandas as pd
import pytest

import ds_widget as dsw
from tests.model.teams import Team

KINDS = {"classes": list, "scale": dsw.Scale, "tags": dsw.Tags}
every_kind = pytest.mark.parametrize("kind", KINDS)
seeds = pytest.mark.parametrize("seed", [1, 2])


def job(kind, seed, n=240, workers=("ann", "bob", "cy", "rule"), hard=0.2):
    """Return answers on the classes 0 to 2, of which some are coin flips, and the truth."""
    team = Team(seed, n, (3, 2, 2))
    accuracy = np.where(team.rng.random(n) < hard, 0.4, 0.93)
    wide = pd.DataFrame({worker: team.column(accuracy) for worker in workers})
    answers = wide.rename_axis(index="item_id", columns="worker").stack().rename("label")
    truth = pd.Series(team.truth)
    if kind == "tags":
        answers, truth = (each.map(lambda label: (label,)) for each in (answers, truth))
    return answers.reset_index(), truth


def consensus(kind, answers, classes=(0, 1, 2), **options):
    models = ["rule"] if "rule" in set(answers["worker"]) else []
    return dsw.aggregate(answers, classes=KINDS[kind](classes), models=models, **options)


def project_of(kind, answers, **options):
    items = ["text"] * (answers["item_id"].max() + 1)
    project = dsw.Project.in_memory(items=items, classes=KINDS[kind]([0, 1, 2]), **options)
    project.record_many(answers)
    if "rule" in set(answers["worker"]):
        project.mark_as_model("rule")
    return project


def held(label):
    return set(label) if isinstance(label, tuple) else {label}


@seeds
@every_kind
def test_a_class_that_is_given_once_or_never_changes_next_to_nothing(kind, seed):
    answers, _ = job(kind, seed)
    once = answers.assign(label=[(3,) if kind == "tags" else 3, *answers["label"][1:]])
    before = consensus(kind, answers)
    for given in (answers, once):
        after = consensus(kind, given, classes=(0, 1, 2, 3))
        assert not any(3 in held(label) for label in after["label"][1:])
        assert (after["label"] != before["label"]).mean() <= 0.02
        assert (after["probability"] - before["probability"]).abs().mean() < 0.02


@every_kind
def test_names_and_orders_change_nothing(kind):
    answers, _ = job(kind, 1)
    other = answers.replace({"worker": {"ann": "zoe"}}).sample(frac=1, random_state=0)
    before, after = consensus(kind, answers), consensus(kind, other, classes=(2, 1, 0))
    clear = ~before["tie"]
    assert list(map(held, after["label"][clear])) == list(map(held, before["label"][clear]))
    assert after["probability"].to_numpy() == pytest.approx(before["probability"], abs=1e-3)


@seeds
@every_kind
def test_one_more_answer_moves_the_other_items_little(kind, seed):
    answers, _ = job(kind, seed)
    before, after = consensus(kind, answers[1:])[1:], consensus(kind, answers)[1:]
    assert (after["label"] != before["label"]).mean() <= 0.02
    assert (after["probability"] - before["probability"]).abs().mean() < 0.01


@seeds
@pytest.mark.parametrize("kind", ["classes", "tags"])
def test_a_label_holds_only_what_somebody_gave(kind, seed):
    answers, truth = job(kind, seed, hard=0.6)
    answers = answers.sample(frac=0.5, random_state=seed)
    gold = truth[truth.map(held) == {0}][:60]  # so that class 0 seems to be everywhere
    labels = consensus(kind, answers, gold=gold)["label"].drop(gold.index)
    given = answers.groupby("item_id")["label"].agg(lambda own: set().union(*map(held, own)))
    assert all(held(label) <= given[item] for item, label in labels.items())


@every_kind
def test_true_answers_do_not_spoil_other_labels_where_all_share_mistakes(kind):
    spoilt = []
    for seed in range(1, 5):
        answers, truth = job(kind, seed, workers=("ann", "bob", "rule"), hard=0)
        trapped = answers["item_id"] % 7 == 0
        answers.loc[trapped, "label"] = answers["item_id"].map(truth.shift(-1).ffill())
        gold = truth[:50]
        before, after = (consensus(kind, answers, gold=g)["label"] == truth for g in (None, gold))
        spoilt.append(before[50:].sum() - after[50:].sum())
    assert np.mean(spoilt) <= 1


@every_kind
def test_a_person_alone_is_taken_at_their_word(kind):
    answers, _ = job(kind, 1, n=30, workers=["ann"])
    result = project_of(kind, answers, policy=dsw.Policy.solo()).consensus()
    assert result["label"].tolist() == answers["label"].tolist()
    assert result["probability"].min() > 0.95


@every_kind
def test_twice_finishes_what_two_people_agree_on_and_leaves_the_rest_for_review(kind):
    answers, _ = job(kind, 1, n=60, workers=("ann", "bob", "rule"))
    project = project_of(kind, answers, policy=dsw.Policy.twice())
    agree = answers.query("worker != 'rule'").groupby("item_id")["label"].nunique() == 1
    assert project.consensus()["status"].tolist() == np.where(agree, "done", "contested").tolist()
    assert project.progress()["labels_needed"] == 0


@every_kind
def test_nothing_is_needed_once_nobody_can_be_offered_anything(kind):
    answers, _ = job(kind, 1, n=60, workers=("ann", "bob", "cy"), hard=0.5)
    project = project_of(kind, answers[:-1])
    project.skip(59, worker="cy")
    progress = project.progress()
    assert progress["open"] > 0 == progress["labels_needed"]


def test_an_unlabelled_item_has_no_probability():
    project = dsw.Project.in_memory(items=["text"] * 2, classes=[0, 1, 2])
    project.record(0, worker="ann", label=2)
    assert project.consensus()["probability"].isna().tolist() == [False, True]


@pytest.mark.parametrize("n_checked", [0, 15, 100])
def test_a_label_on_many_chosen_items_is_no_guess(n_checked):
    answers, _ = job("classes", 1, n=200, workers=("ann", "bob", "lead"), hard=0)
    answers = answers.query("worker != 'lead' or item_id < @n_checked")
    bulk = pd.DataFrame({"item_id": range(200, 400), "worker": "lead", "label": 2})
    lone = pd.DataFrame({"item_id": [400], "worker": "ann", "label": 2})
    probability = consensus("classes", pd.concat([answers, bulk, lone]))["probability"]
    assert probability[200] > max(0.9, probability[400] - 0.05)


def test_without_an_audit_accuracy_is_a_range_that_allows_for_shared_mistakes():
    answers, truth = job("classes", 1, workers=("ann", "bob", "cy"), hard=0)
    project = project_of("classes", answers)
    truth[::20] = -1  # nobody could know
    real, quality = (project.consensus()["label"] == truth).mean(), project.quality()
    assert quality["basis"] == "agreement"
    assert quality["accuracy_low"] < real < quality["accuracy_high"]
    assert quality["accuracy"] < project.progress()["expected_accuracy"]
