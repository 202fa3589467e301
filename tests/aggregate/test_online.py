import pickle

import numpy as np
import pandas as pd
import pytest

import ds_widget as dsw
from tests.aggregate.crowds import by_item, crowd, error, frame


def streamed(annotations):
    model = dsw.OnlineDawidSkene()
    for answers in by_item(annotations).values():
        model.learn_one(answers)
    return model


@pytest.mark.parametrize(
    ("name", "published"), [("rte", (7.0, 6.88)), ("dog", (15.86, 15.99)), ("web", (14.21, 14.59))]
)
def test_the_online_columns_of_table_1_are_reproduced(data, name, published):
    real = dsw.datasets.load(name, folder=str(data))
    for schedule, target in zip((dsw.Online1(), dsw.Online2()), published, strict=True):
        models = [dsw.OnlineDawidSkene(schedule=schedule, seed=seed) for seed in range(3)]
        errors = [error(model.fit_predict(real.annotations), real.truth) for model in models]
        assert np.mean(errors) <= target + 0.8  # three seeds stray further than ten


@pytest.mark.parametrize(
    ("schedule", "a", "b"),
    [
        *[(dsw.Online1, a, b) for a, b in [(0, 2), (-1, 5), (0.5, 0.5), (np.inf, 1), ("2", 1)]],
        *[
            (dsw.Online2, a, b)
            for a, b in [(0.5, 0.4), (1.1, 0.4), (0.9, 1), (0.9, 0), (np.nan, 0.4)]
        ],
    ],
)
def test_a_schedule_that_breaks_condition_8_is_refused(schedule, a, b):
    with pytest.raises(dsw.InputError, match="condition 8"):
        schedule(a, b)


@pytest.mark.parametrize("setting", [{"schedule": 0.1}, {"n_epochs": -1}, {"seed": "x"}])
def test_a_bad_setting_is_named(setting):
    with pytest.raises(dsw.InputError, match=next(iter(setting))):
        dsw.OnlineDawidSkene(**setting)


def test_stages_are_the_fits_of_fewer_epochs():
    annotations, _ = crowd(60)
    model = dsw.OnlineDawidSkene(n_epochs=3)
    for epochs, labels in enumerate(model.staged_fit_predict(annotations)):
        shorter = dsw.OnlineDawidSkene(n_epochs=epochs).fit(annotations)
        assert labels.equals(shorter.labels_)
        assert model.probabilities_.equals(shorter.probabilities_)
    assert (model.n_steps_, model.n_resets_) == (180, 0)


def test_the_seed_decides_the_draws_and_epochs_raise_the_likelihood():
    annotations, _ = crowd()
    start, first, second = (
        dsw.OnlineDawidSkene(n_epochs=epochs, seed=seed)
        .fit(annotations)
        .log_likelihood(annotations)
        for epochs, seed in [(0, 0), (30, 0), (30, 1)]
    )
    assert start < min(first, second)
    assert first != second


def test_a_cold_stream_beats_the_vote():
    annotations, truth = crowd(1500, n_classes=4)
    labels = streamed(annotations).predict_proba(annotations).idxmax(axis=1)
    assert error(labels, truth) < error(dsw.MajorityVote().fit_predict(annotations), truth) - 2


@pytest.mark.parametrize("seed", range(5))
def test_a_cold_stream_that_opens_with_one_class_does_not_flip(data, seed):
    real = dsw.datasets.load("rte", folder=str(data))
    rows = real.annotations.sample(frac=1, random_state=seed)
    opening = rows["item_id"].isin(real.truth[real.truth == seed % 2].index[:50])
    model = streamed(pd.concat([rows[opening], rows[~opening]]))
    assert error(model.predict_proba(rows).idxmax(axis=1), real.truth) < 10


def test_a_late_worker_and_a_late_class_are_learnt():
    model = streamed(crowd(1000, n_classes=2)[0])
    for truth in [0, 1, "new"] * 40:
        model.learn_one({"w10": truth, "w11": truth, "good": truth, "lazy": 0})
    assert np.diag(model.confusion_matrix("good")).min() > 0.9
    assert model.confusion_matrix("lazy")[0].min() > 0.9
    assert model.predict_proba_one({"good": "new", "lazy": 0})["new"] > 0.9


def test_memory_does_not_grow_with_the_items():
    annotations, _ = crowd(300)
    model = streamed(annotations)
    size = len(pickle.dumps(model))
    for _ in range(10):
        model.partial_fit(annotations)
    assert len(pickle.dumps(model)) == size


@pytest.mark.parametrize("n_chunks", [1, 7])
def test_chunks_teach_exactly_what_single_items_do(n_chunks):
    annotations, _ = crowd(70, n_workers=40, n_classes=9)
    annotations["item_id"] = annotations["item_id"] * 17 % 70
    annotations.loc[::11, "label"] = None
    model = dsw.OnlineDawidSkene()
    for rows in np.split(annotations.index.to_numpy(), n_chunks):
        model.partial_fit(annotations.loc[rows]).partial_fit(frame())
    expected = streamed(annotations).predict_proba(annotations)
    pd.testing.assert_frame_equal(model.predict_proba(annotations), expected, rtol=1e-12)


def test_prediction_takes_strangers_and_changes_nothing():
    model = streamed(crowd(50)[0])
    before = pickle.dumps(model)
    for answers in ({"w1": 2, "w2": 0}, {"stranger": 1, "w3": 1}, {"w1": "odd"}, {"w1": None}):
        row = model.predict_proba(frame(*[(0, *answer) for answer in answers.items()])).loc[0]
        assert model.predict_proba_one(answers) == pytest.approx(row.to_dict())
        assert row.sum() == pytest.approx(1)
    assert pickle.dumps(model) == before


def test_a_model_that_knows_nothing_follows_the_votes():
    model = dsw.OnlineDawidSkene()
    model.learn_one({})
    assert model.predict_proba_one({}) == {}
    belief = model.predict_proba_one({"a": "x", "b": "y", "c": "y"})
    assert 0 < belief["x"] < belief["y"]


def test_a_stream_goes_on_from_a_fit():
    model = dsw.OnlineDawidSkene(n_epochs=2).fit(crowd(50)[0])
    model.learn_one({"w11": 0, "late": 0})
    assert model.n_steps_ == 101
    assert model.predict_proba_one({"w11": 1})[1] > 0.8


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"new": "x", "b": ["x", "y"]}, "one class an item"),
        ({"new": "x", "": "x"}, "worker is empty"),
        ([("a", "x")], "worker: label"),
        ({n: n for n in range(1001)}, "label column may be the wrong one"),
        ({n: n % 900 for n in range(1000)}, "more than 4 GB"),
    ],
)
def test_a_bad_item_is_refused_and_teaches_nothing(answers, message):
    model = streamed(crowd(10)[0])
    before = pickle.dumps(model)
    with pytest.raises(dsw.InputError, match=message):
        model.learn_one(answers)
    assert pickle.dumps(model) == before
