import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget._model.content.ngrams import count_ngrams
from tests.work.content.tickets import CLASSES, answers, project_of, right, tickets, vectors

TEXTS, TRUTH = tickets(450)
GIVEN = answers(TRUTH, {"ann": 0.85, "bob": 0.75, "cy": 0.6})
VECTORS = vectors(TRUTH)


@pytest.mark.parametrize("features", [TEXTS, TEXTS.to_dict(), VECTORS, VECTORS.apply(list, axis=1)])
def test_content_mends_labels_and_leaves_those_items_open(features):
    plain, taught = dsw.aggregate(GIVEN), dsw.aggregate(GIVEN, features=features)
    assert right(taught["label"], TRUTH) > right(plain["label"], TRUTH) + 0.08
    assert set(taught["status"][taught["label"] != plain["label"]]) == {"open"}


@pytest.mark.parametrize("features", [TEXTS, VECTORS, TEXTS.map(lambda _: "same"), VECTORS * 0])
def test_content_that_says_nothing_changes_nothing(features):
    noise = features.sample(frac=1, random_state=0).set_axis(features.index)
    pd.testing.assert_frame_equal(dsw.aggregate(GIVEN, features=noise), dsw.aggregate(GIVEN))


def test_a_boundary_that_no_line_draws_is_learnt():
    points = pd.DataFrame(np.random.default_rng(0).normal(size=(450, 2)) * [1, 1e6] + 1e3)
    truth = (points[0] > 1e3) ^ (points[1] > 1e3)
    given = answers(truth, {"ann": 0.85, "bob": 0.7})
    project = project_of(points, given[:350], classes=[False, True])
    assert right(project.predictions()["label"], truth[350:]) > 0.75


@pytest.mark.parametrize("features", [TEXTS, VECTORS])
def test_the_order_of_rows_and_further_rows_do_not_matter(features):
    given = GIVEN[:300]
    first = dsw.aggregate(given, features=features[:300])
    second = dsw.aggregate(given[::-1], features=features[::-1], classes=CLASSES)
    pd.testing.assert_frame_equal(first, second.loc[first.index], rtol=1e-9)


def test_a_lone_person_is_never_overruled_even_beside_gold():
    given = answers(TRUTH, {"ann": 0.8})
    pd.testing.assert_frame_equal(dsw.aggregate(given, features=TEXTS), dsw.aggregate(given))
    taught = dsw.aggregate(given, features=TEXTS, gold=TRUTH[:60])
    assert right(taught["label"], given.set_index("item_id")["label"][60:]) == 1


def test_ratings_gain_too():
    rng = np.random.default_rng(0)
    size = pd.Series(rng.uniform(0.5, 5.5, 400))
    twice = size.repeat(2)
    stars = (twice + rng.normal(0, 1, 800)).round().clip(1, 5).astype(int).to_numpy()
    given = pd.DataFrame({"item_id": twice.index, "worker": np.arange(800) % 5, "label": stars})
    plain, taught = (
        (dsw.aggregate(given, classes=dsw.Scale([1, 2, 3, 4, 5]), features=each)["label"] - size)
        .abs()
        .mean()
        for each in (None, size.to_frame() + rng.normal(0, 0.4, (400, 1)))
    )
    assert taught < 0.85 * plain


def test_content_does_no_harm_beside_a_model():
    given = pd.concat([answers(TRUTH, {"llm": 0.9}, seed=1), GIVEN[:200]])
    plain, taught = (dsw.aggregate(given, models=["llm"], features=f) for f in (None, TEXTS))
    assert right(taught["label"], TRUTH) >= right(plain["label"], TRUTH)


@pytest.mark.parametrize(
    ("features", "message"),
    [
        (TEXTS[2:], "no row for 2 items of 450: 't0'"),
        (VECTORS.reset_index(drop=True), "no row for 450 items.*index holds 0"),
        (pd.concat([TEXTS, TEXTS[:1]]), "more than one row for 't0'"),
        (TEXTS.where(TEXTS.index != "t3"), "'t3' are missing"),
        (VECTORS.drop("t3").reindex(VECTORS.index), "'t3' hold NaN"),
        (VECTORS.replace(VECTORS.iloc[4, 0], np.inf), "'t4' hold NaN, or .* infinite"),
        (VECTORS.assign(text=TEXTS), "column 'text' is not numeric"),
        (VECTORS[[]], "shape"),
        ({**VECTORS.T.to_dict("list"), "t5": [1.0]}, "differ in length.*'t5' has 1"),
        (VECTORS.to_numpy(), "ndarray, which names no items"),
        (len, "names no items"),
    ],
)
def test_bad_features_are_refused_by_name(features, message):
    with pytest.raises(dsw.InputError, match=message):
        dsw.aggregate(GIVEN, features=features)


def test_tags_and_other_methods_refuse_features():
    with pytest.raises(dsw.InputError, match="not for tags"):
        dsw.aggregate(GIVEN, classes=dsw.Tags(CLASSES), features=TEXTS)
    with pytest.raises(dsw.InputError, match='Only method="auto"'):
        dsw.aggregate(GIVEN, method="majority", features=TEXTS)


def test_grams_are_those_of_each_text_alone():
    texts = ["Red fish, red FISH", "", "!", "魚が赤い \ud83d", "ab", "red fish red fish"]
    words, characters = count_ngrams(texts, lambda: None)
    assert np.diff(words.indptr).tolist() == [4, 0, 0, 1, 1, 4]
    assert (words[[0]] != words[[5]]).nnz == 0
    assert characters[[4]].nnz == len([" ab", "ab ", " ab "])
    for at, text in enumerate(texts):
        for alone, together in zip(
            count_ngrams([text], lambda: None), (words, characters), strict=True
        ):
            assert (alone != together[[at]]).nnz == 0


def test_another_process_gets_the_same_result_without_scikit_learn():
    code = (
        "import sys, ds_widget as dsw; from tests.work.content.tickets import *;"
        "t, truth = tickets(450); a = answers(truth, {'ann': .85, 'bob': .75, 'cy': .6});"
        "print(dsw.aggregate(a, features=t).probability.sum(), 'sklearn' in sys.modules)"
    )
    total, loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert float(total) == dsw.aggregate(GIVEN, features=TEXTS)["probability"].sum()
    assert loaded == "False"
