import numpy as np
import pytest

import ds_widget as dsw
from tests.aggregate.crowds import crowd, error, frame


@pytest.mark.parametrize(
    ("name", "dawid_skene", "kos", "spectral"),
    [("rte", 7.25, 39.75, 7.12), ("dog", 15.86, 31.72, 16.89), ("web", 16.02, 42.93, 15.86)],
)
def test_the_batch_columns_of_table_1_are_reproduced(data, name, dawid_skene, kos, spectral):
    real = dsw.datasets.load(name, folder=str(data))

    def score(model):
        return error(model.fit_predict(real.annotations), real.truth)

    assert round(score(dsw.DawidSkene(n_iter=10, tol=0)), 2) == dawid_skene
    assert round(score(dsw.KOS()), 2) == kos
    assert max(score(dsw.SpectralDawidSkene(seed=seed)) for seed in range(3)) < spectral + 0.6


def test_em_never_lowers_the_likelihood_and_stops_when_it_levels_off():
    annotations, _ = crowd()
    every = dsw.DawidSkene(n_iter=200, tol=0).fit(annotations).log_likelihoods_
    early = dsw.DawidSkene(n_iter=200, tol=1e-4).fit(annotations).log_likelihoods_
    assert len(every) == 200
    assert np.diff(every).min() > -1e-7
    assert early == every[: len(early)]
    assert np.diff(early)[-1] <= 1e-4 * len(annotations) < np.diff(early)[-2]


@pytest.mark.parametrize("make", [dsw.DawidSkene, dsw.SpectralDawidSkene, dsw.OnlineDawidSkene])
def test_a_confusion_matrix_has_the_true_class_in_rows(make):
    annotations, _ = crowd()
    stubborn = frame(*[(item, "stubborn", 2) for item in range(150)])
    model = make().fit(frame(*annotations.to_numpy(), *stubborn.to_numpy()))
    matrix = model.confusion_matrix("stubborn")
    assert (matrix.index.name, matrix.columns.name) == ("true", "answer")
    np.testing.assert_allclose(matrix, [[0, 0, 1]] * 3, atol=1e-4)
    with pytest.raises(dsw.InputError, match="Did you mean 'stubborn'"):
        model.confusion_matrix("stuborn")
    with pytest.raises(dsw.InputError, match="Fit it first"):
        make().confusion_matrix("stubborn")


@pytest.mark.parametrize("make", [dsw.MajorityVote, dsw.DawidSkene])
def test_a_tie_goes_to_the_first_class_in_either_order(make):
    rows = [(1, "a", "y"), (1, "b", "x")]
    assert make().fit_predict(frame(*rows))[1] == make().fit_predict(frame(*rows[::-1]))[1] == "x"


def test_the_moments_alone_come_close_to_the_truth():
    annotations, truth = crowd(n_items=2000, n_classes=4, per_item=12)
    assert error(dsw.SpectralDawidSkene(n_iter=1).fit_predict(annotations), truth) < 1


def test_the_spectral_start_says_when_it_falls_back_on_the_vote():
    annotations, _ = crowd(n_workers=2, per_item=2)
    with pytest.warns(dsw.Notice, match="majority vote"):
        probabilities = dsw.SpectralDawidSkene().fit_predict_proba(annotations)
    assert probabilities.equals(dsw.DawidSkene(n_iter=10).fit_predict_proba(annotations))


@pytest.mark.parametrize(
    "setting", [{"n_iter": 0}, {"n_iter": 2.5}, {"tol": -1}, {"tol": "small"}, {"seed": -1}]
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(dsw.InputError, match=next(iter(setting))):
        dsw.SpectralDawidSkene(**setting)
