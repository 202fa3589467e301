import numpy as np
import pandas as pd
import pytest

from benchmarks.accuracy import calibration_error
from ds_widget import aggregate


def load(data, name):
    answers = pd.read_csv(data / "crowd" / name / "label.csv")
    return answers, pd.read_csv(data / "crowd" / name / "truth.csv", index_col="item")["truth"]


@pytest.fixture(scope="module")
def scores(data):
    rows = {}
    for folder in (data / "crowd").iterdir():
        answers, truth = load(data, folder.name)
        result = aggregate(answers).loc[truth.index]
        error = 100 * (result["label"] != truth).mean()
        rows[folder.name] = {"error": error, "calibration": calibration_error(result, truth)}
    return pd.DataFrame(rows).T


def test_real_crowds_come_out_accurate_and_calibrated(scores):
    assert scores["error"].mean() < 14
    assert scores["calibration"].mean() < 5.5
    # Each of these is far worse with hard items wrongly assumed or wrongly left out.
    assert scores["error"]["web"] < 17
    assert scores["error"]["zencrowd"] < 10


@pytest.mark.parametrize("seed", range(3))
def test_a_camp_of_workers_is_seen_through_with_a_fifth_of_the_answers_gone(data, seed):
    answers, truth = load(data, "zencrowd")
    labels = aggregate(answers.sample(frac=0.8, random_state=seed))["label"]
    assert (labels != truth[labels.index]).mean() < 0.135  # 17% without hard items


def test_a_crowd_that_hardly_agrees_is_not_believed_as_one_that_does(scores):
    assert scores["calibration"]["trec"] < 7  # 11 without that doubt


def test_95_percent_holds_on_three_answers_an_item(data):
    answers, truth = load(data, "rte")
    thin = (answers.sample(frac=1, random_state=s).groupby("item").head(3) for s in range(5))
    results = pd.concat(aggregate(frame).assign(truth=truth) for frame in thin)
    sure = results[results["probability"] >= 0.95]
    assert len(sure) >= 0.15 * len(results)
    assert np.mean(sure["label"] == sure["truth"]) >= 0.94


def test_gold_corrects_an_overconfident_fit(data):
    answers, truth = load(data, "dog")

    def overconfidence(gold):
        result = aggregate(answers, gold=gold).drop(gold.index)
        return result["probability"].mean() - (result["label"] == truth[result.index]).mean()

    with_gold = np.mean([overconfidence(truth.sample(150, random_state=s)) for s in range(5)])
    assert abs(with_gold) < overconfidence(truth[:0]) - 0.02


@pytest.mark.parametrize("n_items", [300, 1500])
def test_workers_who_always_give_one_class_do_not_sway_the_choice_of_fit(data, n_items):
    answers, truth = load(data, "trec")
    truth = truth.sample(n_items, random_state=0)
    labels = aggregate(answers[answers["item"].isin(truth.index)])["label"]
    assert (labels[truth.index] != truth).mean() < 0.35
