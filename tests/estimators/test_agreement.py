import itertools

import krippendorff
import pytest
from sklearn.metrics import cohen_kappa_score

import ds_widget as dsw
from tests.estimators.crowds import crowd, frame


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
