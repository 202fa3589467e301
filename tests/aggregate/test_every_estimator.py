"""One suite of checks for all the estimators."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ds_widget as dsw
from tests.aggregate.crowds import crowd, error, frame

pytestmark = pytest.mark.filterwarnings("ignore:EM started from a majority vote")


@pytest.fixture(
    scope="module",
    params=[
        dsw.MajorityVote,
        dsw.DawidSkene,
        dsw.SpectralDawidSkene,
        dsw.KOS,
        dsw.OnlineDawidSkene,
        pytest.param(lambda: dsw.OnlineDawidSkene(schedule=dsw.Online2()), id="Online2"),
    ],
)
def make(request):
    return request.param


def test_it_recovers_the_truth(make):
    annotations, truth = crowd(n_classes=2, per_item=9)
    assert error(make().fit_predict(annotations), truth) < 6


def test_the_three_ways_to_fit_agree(make):
    annotations, _ = crowd(40)
    model = make()
    assert model.fit(annotations) is model
    probabilities = make().fit_predict_proba(annotations)
    pd.testing.assert_frame_equal(probabilities, model.probabilities_)
    pd.testing.assert_series_equal(make().fit_predict(annotations), model.labels_)
    assert probabilities.index.name == "item_id"
    assert probabilities.idxmax(axis=1).tolist() == model.labels_.tolist()
    assert dsw.aggregate(annotations, method=make())["label"].equals(model.labels_)


def test_row_order_and_earlier_fits_leave_no_trace(make):
    annotations, _ = crowd(40)
    used = make().fit(crowd(20, n_classes=4, seed=1)[0])
    again = used.fit_predict_proba(annotations.sample(frac=1, random_state=0))
    assert again.equals(make().fit_predict_proba(annotations))


def test_it_changes_neither_the_frame_nor_numpys_generator(make):
    annotations, _ = crowd(20)
    before, state = annotations.copy(), pickle.dumps(np.random.get_state())  # noqa: NPY002
    make().fit(annotations)
    assert annotations.equals(before)
    assert pickle.dumps(np.random.get_state()) == state  # noqa: NPY002


def test_a_fitted_estimator_can_be_pickled(make):
    model = make().fit(crowd(20)[0])
    assert pickle.loads(pickle.dumps(model)).labels_.equals(model.labels_)


@pytest.mark.parametrize(
    "convert",
    [
        pytest.param(pl.from_pandas, id="polars"),
        pytest.param(pa.Table.from_pandas, id="arrow"),
        pytest.param(lambda f: f.astype("category"), id="categorical"),
        pytest.param(lambda f: f.convert_dtypes(), id="nullable"),
        pytest.param(lambda f: f.rename(columns={"item_id": "task"}), id="task"),
    ],
)
def test_any_kind_of_frame_gives_the_same(make, convert):
    annotations, _ = crowd(20)
    expected = make().fit_predict_proba(annotations)
    assert make().fit_predict_proba(convert(annotations)).equals(expected)


@pytest.mark.parametrize("classes", [("None", "NA"), ("task", "label"), (False, True), (1, "x")])
def test_ids_and_labels_come_back_as_they_went_in(make, classes):
    truth = dict(zip(["007", 7, "7", 2**53 + 1], classes * 2, strict=True))
    rows = [(item, worker, label) for item, label in truth.items() for worker in "abc"]
    labels = make().fit_predict(frame(*rows)).to_dict()
    assert labels == truth
    assert all(type(labels[item]) is type(label) for item, label in truth.items())


def test_a_repeated_row_is_one_vote_and_the_last_counts(make):
    annotations, _ = crowd(20)
    earlier = annotations.assign(label=(annotations["label"] + 1) % 3)
    repeated = pd.concat([earlier, earlier, annotations])
    assert make().fit_predict_proba(repeated).equals(make().fit_predict_proba(annotations))


def test_no_rows_give_no_labels(make):
    model = make().fit(frame())
    assert model.labels_.empty
    assert model.probabilities_.empty


def test_an_item_whose_only_label_is_missing_is_unlabelled(make):
    model = make().fit(frame((1, "a", "x"), (2, "a", "y"), (3, "b", None)))
    assert model.labels_.isna().tolist() == [False, False, True]
    assert model.probabilities_.loc[3].tolist() == [0.5, 0.5]
    assert make().fit_predict(frame((1, "a", None))).isna().tolist() == [True]


@pytest.mark.parametrize(
    ("workers", "labels"),
    [("abc", "xxxx"), ("a", "xyzx"), ("abcd", "xyzxyz"), ("abc", "y")],
    ids=["one class", "one worker", "unanimous", "one item"],
)
def test_undisputed_answers_stand(make, workers, labels):
    rows = [(item, worker, label) for item, label in enumerate(labels) for worker in workers]
    model = make().fit(frame(*rows))
    assert model.labels_.tolist() == list(labels)
    assert (model.probabilities_.max(axis=1) > 0.99).all()


def test_an_item_with_5000_answers_does_not_underflow(make):
    annotations, truth = crowd(n_items=12, n_workers=5000, n_classes=2, per_item=5000)
    model = make().fit(annotations)
    assert model.labels_.tolist() == truth.tolist()
    np.testing.assert_allclose(model.probabilities_.sum(axis=1), 1)


@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 4), st.sampled_from([*"xyz", None]))))
def test_any_small_crowd_gives_probabilities(make, rows):
    probabilities = make().fit_predict_proba(frame(*rows)).to_numpy()
    assert (probabilities >= 0).all()
    np.testing.assert_allclose(probabilities.sum(axis=1), min(probabilities.shape[1], 1))


@pytest.mark.parametrize(
    ("annotations", "message"),
    [
        (frame(*[(1, f"w{n}", n) for n in range(1001)]), "label column may be the wrong one"),
        (frame((1, "a", ["bug", "billing"])), "one class an item"),
        (frame((1, None, "x")), "Row 0 has no worker"),
        (frame((1, "a", "x")).drop(columns="worker"), "no 'worker' column"),
        ("labels.csv", "read_annotations"),
    ],
)
def test_bad_annotations_are_refused(make, annotations, message):
    with pytest.raises(dsw.InputError, match=message):
        make().fit(annotations)


@pytest.mark.parametrize("model", [dsw.DawidSkene(n_iter=2), dsw.OnlineDawidSkene(n_epochs=1)])
def test_200_classes_and_1000_workers_fit_in_under_a_gigabyte(model):
    # Every worker gives every class, which is the worst case.
    worker, label = np.divmod(np.arange(200_000), 200)
    annotations = pd.DataFrame(
        {"item": worker // 100 * 200 + label, "worker": worker, "label": label}
    )
    tracemalloc.start()
    try:
        labels = model.fit_predict(annotations)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (labels == labels.index % 200).all()
    assert peak < 800e6  # the rest is for Python and its libraries
