import itertools

import krippendorff
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

import ds_widget as dsw
from tests.aggregate.crowds import crowd, frame


def sparse_crowd(seed):
    annotations, _ = crowd(80, n_workers=6, n_classes=2 + seed, per_item=3, seed=seed)
    return annotations.sample(frac=0.8, random_state=seed)


@pytest.mark.parametrize("seed", range(4))
def test_alpha_matches_the_krippendorff_package(seed):
    annotations = sparse_crowd(seed)
    wide = annotations.pivot(index="worker", columns="item_id", values="label")
    expected = krippendorff.alpha(wide.to_numpy(), level_of_measurement="nominal")
    assert dsw.krippendorff_alpha(annotations) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(4))
def test_pairs_match_scikit_learn(seed):
    annotations = sparse_crowd(seed)
    wide = annotations.pivot(index="item_id", columns="worker", values="label")
    pairs = dsw.pairwise_agreement(annotations).set_index(["worker_a", "worker_b"])
    assert list(pairs.index) == list(itertools.combinations(wide.columns, 2))
    for (a, b), row in pairs.iterrows():
        both = wide[[a, b]].dropna()
        expected = len(both), (both[a] == both[b]).mean(), cohen_kappa_score(both[a], both[b])
        assert tuple(row) == pytest.approx(expected)


def test_workers_who_only_ever_give_one_class_agree_fully():
    annotations = frame((1, "a", "x"), (1, "b", "x"), (2, "c", "y"))
    assert dsw.krippendorff_alpha(annotations) == 1
    assert dsw.pairwise_agreement(annotations).to_numpy().tolist() == [["a", "b", 1, 1, 1]]


@pytest.mark.parametrize("annotations", [frame(), frame((1, "a", "x"), (2, "b", "y"))])
def test_without_overlap_there_is_nothing_to_measure(annotations):
    assert dsw.pairwise_agreement(annotations).shape == (0, 5)
    with pytest.raises(dsw.InputError, match="No item has answers from two workers"):
        dsw.krippendorff_alpha(annotations)


WORDS = ["poor", "fair", "good", "fine", "superb"]


def ratings(seed, steps=range(5)):
    """Noisy ratings with gaps. An odd seed leaves the second step unused."""
    rng = np.random.default_rng(seed)
    places = (rng.integers(5, size=(60, 1)) + rng.normal(0, 1, (60, 4))).round().clip(0, 4)
    places[places == 1] -= seed % 2
    rows = [(i, w, list(steps)[int(place)]) for (i, w), place in np.ndenumerate(places)]
    return frame(*rows).sample(frac=0.6, random_state=seed)


def their_alpha(annotations, level):
    wide = annotations.pivot(index="worker", columns="item_id", values="label")
    return krippendorff.alpha(wide.to_numpy(float), level_of_measurement=level)


@pytest.mark.parametrize("steps", [range(5), [-2.5, 0, 1, 9, 10], range(10**9, 10**9 + 5)])
@pytest.mark.parametrize("level", ["ordinal", "interval"])
@pytest.mark.parametrize("seed", range(2))
def test_alpha_of_ratings_matches_the_krippendorff_package(seed, level, steps):
    annotations = ratings(seed, steps)
    expected = pytest.approx(their_alpha(annotations, level))
    assert dsw.krippendorff_alpha(annotations, level=level) == expected
    assert dsw.krippendorff_alpha(annotations.astype({"label": str}), level=level) == expected
    downward = dsw.Scale(list(steps)[::-1])
    assert dsw.krippendorff_alpha(annotations, level=level, classes=downward) == expected


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval"])
def test_worded_steps_take_their_order_from_a_scale_or_a_categorical(level):
    worded, expected = ratings(1, WORDS), pytest.approx(their_alpha(ratings(1), level))
    assert dsw.krippendorff_alpha(worded, level=level, classes=dsw.Scale(WORDS)) == expected
    categorical = worded.astype({"label": pd.CategoricalDtype(WORDS, ordered=True)})
    assert dsw.krippendorff_alpha(categorical, level=level) == expected


@pytest.mark.parametrize("weights", ["linear", "quadratic"])
@pytest.mark.parametrize("seed", range(2))
def test_weighted_kappa_matches_scikit_learn(seed, weights):
    wide = ratings(seed).pivot(index="item_id", columns="worker", values="label")
    pairs = dsw.pairwise_agreement(ratings(seed), weights=weights)
    for row in pairs.itertuples():
        both = wide[[row.worker_a, row.worker_b]].dropna().astype(int).to_numpy().T
        assert row.kappa == pytest.approx(cohen_kappa_score(*both))
        expected = cohen_kappa_score(*both, weights=weights, labels=range(5))
        assert row.weighted_kappa == pytest.approx(expected)
    worded = dsw.pairwise_agreement(ratings(seed, WORDS), weights=weights, classes=dsw.Scale(WORDS))
    pd.testing.assert_frame_equal(worded, pairs)


def test_a_scales_project_has_the_quadratic_kappa():
    scale = dsw.Scale(WORDS)
    project = dsw.Project.in_memory(items=["text"] * 60, classes=scale)
    project.record_many(ratings(1, WORDS))
    kappas = project.agreement()["weighted_kappa"]
    expected = dsw.pairwise_agreement(ratings(1), weights="quadratic")["weighted_kappa"]
    assert sorted(kappas) == pytest.approx(sorted(expected))


def test_each_class_is_measured_against_all_the_others():
    annotations = ratings(1)
    table = dsw.class_agreement(annotations, classes=range(5))
    assert table.loc[1].tolist() == pytest.approx([0, np.nan, np.nan], nan_ok=True)
    met = annotations.merge(annotations, on="item_id").query("worker_x != worker_y")
    met = met.assign(same=met["label_x"] == met["label_y"])
    chance = met.groupby(["label_x", "item_id", "worker_x"])["same"].mean()
    for name, row in table.drop(1).iterrows():
        gave = annotations["label"] == name
        alpha = their_alpha(annotations.assign(label=gave), "nominal")
        assert tuple(row) == pytest.approx((gave.sum(), chance[name].mean(), alpha))


@pytest.mark.parametrize("level", ["ordinal", "interval"])
def test_one_rating_throughout_is_full_agreement(level):
    annotations = frame(*((i, w, 0.7) for i in range(7) for w in "abc"), (9, "a", 0.1))
    assert dsw.krippendorff_alpha(annotations, level=level) == 1
    assert set(dsw.pairwise_agreement(annotations, weights="quadratic")["weighted_kappa"]) == {1}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"level": "ordinal"}, r"are not numbers.*classes=dsw.Scale"),
        ({"level": "interval", "classes": WORDS}, "their order is unknown"),
        ({"level": "ordinl"}, "Did you mean 'ordinal'"),
        ({"level": ["ordinal"]}, "Choose from"),
        ({"classes": dsw.Scale(WORDS[:4])}, "'superb', which is not on the scale"),
    ],
)
def test_an_order_is_never_guessed(options, message):
    with pytest.raises(dsw.InputError, match=message):
        dsw.krippendorff_alpha(ratings(0, WORDS), **options)


def tagged():
    """Answers on the tags 1, 2 and 4, so that a label's sum names its set."""
    rng = np.random.default_rng(0)
    ticks = (rng.random((50, 1, 3)) < [0.1, 0.3, 0.6]) ^ (rng.random((50, 3, 3)) < 0.1)
    rows = [(i, w, np.compress(ticks[i, w], [1, 2, 4]).tolist()) for i, w in np.ndindex(50, 3)]
    return frame(*rows).sample(frac=0.8, random_state=0)


def test_tags_disagree_by_the_number_that_differ_and_each_has_its_own_alpha():
    annotations = tagged()
    sums = annotations.assign(label=annotations["label"].map(sum))
    differ = np.vectorize(lambda a, b: (int(a) ^ int(b)).bit_count())
    expected = their_alpha(sums, lambda v1, v2, **_: differ(v1, v2).astype(float))
    assert dsw.krippendorff_alpha(annotations) == pytest.approx(expected)
    table = dsw.class_agreement(annotations, classes=dsw.Tags([4, 2, 1]))
    each = [their_alpha(sums.assign(label=sums["label"] & tag), "nominal") for tag in (4, 2, 1)]
    assert table["alpha"].tolist() == pytest.approx(each)
    with pytest.raises(dsw.InputError, match="Tags have no order"):
        dsw.krippendorff_alpha(annotations, level="ordinal")


def test_kappa_pools_the_tags():
    project = dsw.Project.in_memory(items=["text"] * 50, classes=dsw.Tags([1, 2, 4]))
    project.record_many(tagged().sort_values("worker"))
    pairs = project.agreement()
    pd.testing.assert_frame_equal(pairs, dsw.pairwise_agreement(tagged()))
    wide = tagged().pivot(index="item_id", columns="worker", values="label")
    for row in pairs.itertuples():
        a, b = wide[[row.worker_a, row.worker_b]].dropna().map(sum).to_numpy().T
        observed = np.array([np.mean((a ^ b) & tag > 0) for tag in (1, 2, 4)])
        kappas = np.array([cohen_kappa_score(a & tag, b & tag) for tag in (1, 2, 4)])
        assert row.kappa == pytest.approx(1 - observed.sum() / (observed / (1 - kappas)).sum())
        assert row.agreement == pytest.approx(np.mean(a == b))


@pytest.mark.parametrize("measure", [dsw.krippendorff_alpha, dsw.aggregate, dsw.replay])
def test_answers_to_several_questions_are_not_mixed(measure):
    both = pd.concat([ratings(0).assign(question="food"), ratings(1).assign(question="service")])
    with pytest.raises(dsw.InputError, match="several questions: 'food', 'service'"):
        measure(both)


def test_a_column_of_the_items_own_questions_is_only_content():
    asked = ratings(0).assign(question=lambda table: "Why " + table["item_id"].astype(str))
    assert dsw.krippendorff_alpha(asked) == dsw.krippendorff_alpha(ratings(0))
