"""`aggregate` on a scale."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ds_widget as dsw
from tests.kinds.scale.raters import FAIR, GUESSER, HARSH, LENIENT, Job, Rater

STARS = dsw.Scale([1, 2, 3, 4, 5])
HABITS = {"ann": FAIR, "bo": FAIR, "harsh": HARSH, "lenient": LENIENT}


def frame(*items):
    rows = [(i, f"w{w}", label) for i, labels in enumerate(items) for w, label in enumerate(labels)]
    return pd.DataFrame(rows, columns=["item_id", "worker", "label"])


@pytest.mark.parametrize("n_steps", [5, 7, 11])
def test_habits_are_taken_out_of_the_label(n_steps):
    job = Job(HABITS, n_steps=n_steps, per_item=2)
    assert job.steps_off(job.consensus()["label"]) < 0.7 * job.steps_off(job.mean())


@pytest.mark.parametrize(
    ("n_steps", "noise", "most"), [(5, 0.6, 1.05), (5, 0.9, 1.05), (5, 1.3, 1.05), (11, 4.0, 1.21)]
)
def test_raters_who_are_alike_give_about_the_mean(n_steps, noise, most):
    job = Job(dict.fromkeys("abcde", Rater(noise=noise)), n_steps=n_steps, n_items=2000, per_item=3)
    assert job.steps_off(job.consensus()["label"]) < most * job.steps_off(job.mean())


def test_the_probability_and_the_range_hold_what_they_say():
    job = Job(HABITS | {"guesser": GUESSER}, n_steps=7, n_items=1000, per_item=3)
    result = job.consensus()
    assert result["probability"].mean() == pytest.approx(
        (result["label"] == job.truth).mean(), abs=0.08
    )
    assert job.truth.between(result["low"], result["high"]).mean() > 0.95
    assert (result["high"] - result["low"]).mean() < 2


def test_a_label_can_lie_between_its_answers():
    result = dsw.aggregate(frame([2, 4], [5, 5], [1, 1]), classes=STARS)
    assert result["label"].tolist() == [3, 5, 1]
    assert result.loc[0, "expected"] == pytest.approx(3, abs=0.05)


def test_lone_answers_stand():
    job = Job(HABITS, per_item=1)
    assert job.consensus()["label"].tolist() == job.answers["label"].tolist()


def test_the_steps_names_do_not_change_the_model():
    job, words = Job(HABITS, n_items=60), ["never", "seldom", "sometimes", "often", "always"]
    plain = job.consensus()
    for steps, expected in [
        (words, plain["expected"]),
        (range(0, 50, 10), plain["expected"] * 10 - 10),
    ]:
        names = dict(enumerate(steps, 1))
        renamed = job.answers.assign(label=job.answers["label"].map(names))
        result = dsw.aggregate(renamed.sample(frac=1, random_state=0), classes=dsw.Scale(steps))
        for column in ("label", "low", "high"):
            assert result[column].tolist() == plain[column].map(names).tolist()
        np.testing.assert_allclose(result["expected"], expected)


def test_a_scale_declared_downward_gives_the_same_consensus():
    job = Job(HABITS, n_items=60)
    result = dsw.aggregate(job.answers, classes=dsw.Scale([5, 4, 3, 2, 1]))
    pd.testing.assert_frame_equal(result, job.consensus(), atol=1e-3)


def test_gold_corrects_a_team_that_leans_together():
    job = Job(dict.fromkeys("abc", Rater(1.0, 0.4)), n_steps=7)
    result = job.consensus(gold=job.truth[:60])
    assert job.steps_off(result["label"]) < 0.4 * job.steps_off(job.consensus()["label"])
    assert (result.loc[:59, ["low", "high", "expected"]].eq(job.truth[:60], axis=0)).all(axis=None)


def test_a_group_counts_once():
    answers = frame([1, 1, 1, 1, 3], [3, 3, 3, 3, 3], [5, 5, 5, 5, 5], [2, 2, 2, 2, 2])
    assert dsw.aggregate(answers, classes=STARS).loc[0, "label"] == 1
    grouped = dsw.aggregate(answers, classes=STARS, groups=[["w0", "w1", "w2", "w3"]])
    assert grouped.loc[0, "label"] == 2


def test_lenient_models_are_corrected_by_people_where_only_they_have_rated():
    off = []
    for seed in range(3):
        job = Job(dict.fromkeys("abc", FAIR), n_steps=7, n_items=400, per_item=2, seed=seed)
        models = [job.ratings(name, Rater(1.0, 0.4)) for name in ("m1", "m2")]
        job.answers = pd.concat([job.answers[job.answers["item_id"] < 100], *models])
        labels = job.consensus(models=["m1", "m2"])["label"][100:]
        off.append(job.steps_off(labels) / job.steps_off(job.mean()[100:]))
    assert np.mean(off) < 0.5


def test_other_methods_get_the_same_columns():
    result = dsw.aggregate(frame([2, 2, 5]), classes=STARS, method="majority")
    assert result.loc[0, ["label", "expected", "low", "high"]].tolist() == [2, 3, 2, 5]


@settings(max_examples=15)
@given(st.data(), st.sampled_from([2, 3, 5, 11, 101]))
def test_any_answers_give_a_label_inside_its_range(draws, n_steps):
    step = st.integers(1, n_steps)
    answers = frame(*draws.draw(st.lists(st.lists(step, min_size=1, max_size=4), max_size=8)))
    gold = draws.draw(st.dictionaries(st.integers(0, 9), step, max_size=2))
    models = ["w0"] if len(answers) and draws.draw(st.booleans()) else []
    result = dsw.aggregate(
        answers, classes=dsw.Scale(range(1, n_steps + 1)), gold=gold, models=models
    )
    assert result["label"].between(result["low"], result["high"]).all()
    assert result["expected"].between(1, n_steps).all()


@pytest.mark.parametrize(("name", "most"), [("crowd/web", 0.3), ("teams/lend-an-ear", 1.0)])
def test_real_crowds_come_nearer_the_truth_than_their_mean(data, name, most):
    answers = pd.read_csv(data / name / "label.csv", dtype={"worker": str})
    answers = answers[~answers["worker"].str.startswith("m_")]
    truth = pd.read_csv(data / name / "truth.csv", index_col="item")["truth"]
    ours = dsw.aggregate(answers, classes=dsw.Scale(range(5)))["label"]
    mean = answers.groupby("item")["label"].mean().round()
    assert (ours - truth).abs().mean() < most * (mean - truth).abs().mean()
