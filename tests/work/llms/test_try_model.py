"""Versions of a model on trial, side by side on the gold."""

import numpy as np
import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget._aggregate.paired_scores import mean_interval, paired_difference

pytestmark = pytest.mark.filterwarnings("ignore::ds_widget.Notice")


@pytest.fixture
def project(path):
    with dsw.Project(path, items=list(range(60)), classes=["x", "y", "z"]) as made:
        for item in range(40):
            made.set_gold(item, "x")
        yield made


def wrong_below(n, asked=None):
    def model(item):
        if asked is not None:
            asked.append(item)
        return dsw.Answer("y" if item < n else "x", {"x": 0.25, "y": 0.75}, f"About {item}")

    return model


def test_versions_are_compared_on_the_gold_and_cast_no_vote(project, path):
    before = project.consensus()
    for name, n_wrong in {"best": 4, "close": 5, "poor": 20}.items():
        table = project.try_model(wrong_below(n_wrong), worker=name)
    assert table["accuracy"].tolist() == [0.9, 0.875, 0.5] and set(table["n_gold"]) == {40}
    assert table["difference"].tolist() == pytest.approx([0, -0.025, -0.4])
    assert (table["difference_high"] < 0).tolist() == [False, False, True]
    assert set(table["fair_sample"]) == {"unknown"} and not table["at_work"].any()
    assert project.workers().empty and project.annotations().empty
    pd.testing.assert_frame_equal(project.consensus(), before)
    assert project.model_mistakes("best").loc[3].tolist() == ["x", "y", "About 3"]
    differing = project.model_mistakes("best", "close")
    assert differing.to_csv(header=False).strip() == "4,x,x,About 4,y,About 4"
    with dsw.Project(path) as reopened:
        pd.testing.assert_frame_equal(reopened.compare_models(), table)
    with pytest.raises(dsw.InputError, match="Did you mean 'best'"):
        project.model_mistakes("bets")


def test_a_version_is_put_to_work_without_paying_twice(project):
    asked = []
    project.try_model(wrong_below(4, asked), worker="v1", limit=10)
    tried = project.try_model(wrong_below(4, asked), worker="v1")
    assert project.label_with(wrong_below(4, asked), worker="v1").labelled == 60
    assert sorted(asked) == list(range(60))
    at_work = project.compare_models()
    assert at_work.loc["v1", "at_work"] and at_work["accuracy"].equals(tried["accuracy"])
    assert project.annotations().set_index("item_id").loc[3, "note"] == "About 3"
    with project._session.reading_question() as question:
        assert len(question.answers.probabilities) == 60


def test_trials_follow_changes_of_classes_gold_and_items(project, path):
    project.try_model(wrong_below(4), worker="v1")
    project.merge_classes("y", into="z")
    project.set_gold(0, "z")
    project.remove_items([1], erase=True)
    project.edit_items({2: 99})
    assert project.model_mistakes("v1").to_csv(header=False).strip() == "3,x,z,About 3"
    assert project.compare_models().loc["v1", "n_gold"] == 38
    assert b'"About 1"' not in path.read_bytes()


def test_it_says_whether_the_settled_items_are_a_fair_sample():
    project = dsw.Project.in_memory(items=list(range(30)), classes=dsw.Tags(["ui", "api"]))
    with pytest.raises(dsw.InputError, match="No item is settled"):
        project.try_model(pytest.fail, worker="v1")
    project.label_with(lambda _: ["ui"], worker="first")
    for item in (drawn := project.start_audit(10, seed=0)):
        project.record_audit(item, label=["ui", "api"])
    row = project.try_model(lambda _: ["api"], worker="v1").loc["v1"]
    assert (row["fair_sample"], row["accuracy"]) == ("yes", pytest.approx(2 / 3))
    with project._session.writing() as batch:
        disputed = min(set(range(30)) - set(drawn))
        batch.add(dsw._state.events.SetGold(disputed, ("ui",), reviewed=True))
    assert project.compare_models()["fair_sample"].to_dict() == {"first": "no", "v1": "yes"}


@pytest.mark.parametrize("n", [20, 200])
def test_the_intervals_hold_the_truth_in_simulated_trials(n):
    rng, held = np.random.default_rng(0), []
    for _ in range(500):
        hardness = rng.random(n)
        one, other = ((hardness + rng.normal(0, 0.1, n) < level) * 1.0 for level in (0.7, 0.6))
        own, gap = mean_interval(one), paired_difference(one - other)
        held.append((own.low <= 0.7 <= own.high, gap.low <= 0.1 <= gap.high))
    assert np.mean(held, axis=0).min() > 0.92
