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
    assert scores["error"]["web"] < 18
    assert scores["error"]["zencrowd"] < 10


@pytest.mark.parametrize("seed", range(3))
def test_a_camp_of_workers_is_seen_through_with_a_fifth_of_the_answers_gone(data, seed):
    answers, truth = load(data, "zencrowd")
    labels = aggregate(answers.sample(frac=0.8, random_state=seed))["label"]
    assert (labels != truth[labels.index]).mean() < 0.135  # 17% without hard items


@pytest.mark.parametrize("seed", range(3))
def test_a_camp_of_workers_is_seen_through_on_a_part_of_the_items(data, seed):
    answers, truth = load(data, "zencrowd")
    truth = truth.sample(1500, random_state=seed)
    labels = aggregate(answers[answers["item"].isin(truth.index)])["label"]
    assert (labels != truth[labels.index]).mean() < 0.11


def test_a_crowd_without_hard_items_finishes_most_with_five_answers(data):
    answers, truth = load(data, "rte")
    result = aggregate(answers.sample(frac=1, random_state=0).groupby("item").head(5))
    done = result[result["status"] == "done"]
    assert len(done) > 0.6 * len(result)
    assert np.mean(done["label"] == truth[done.index]) > 0.94


def test_done_labels_are_borne_out_by_the_answers_that_were_not_bought(data):
    borne_out = []
    for name in ("dog", "rte", "weather"):
        answers = load(data, name)[0].sample(frac=1, random_state=0)
        done = aggregate(answers.groupby("item").head(3)).query("status == 'done'")["label"]
        borne_out.append(np.mean(done == aggregate(answers)["label"][done.index]))
    assert np.mean(borne_out) >= 0.95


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
    answers, truth = load(data, "music")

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
