"""The drop-in classes against crowd-kit itself."""

import inspect
import uuid

import crowdkit.aggregation as theirs
import numpy as np
import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget.compat import crowdkit as ours
from tests.aggregate.crowds import crowd

# crowd-kit uses keywords that pandas 3 deprecates.
pytestmark = pytest.mark.filterwarnings("ignore:The (copy|inplace) keyword")

EM = ("priors_", "errors_", "loss_history_")
RESULTS = {
    "DawidSkene": EM,
    "OneCoinDawidSkene": (*EM, "skills_"),
    "MajorityVote": (),
}


@pytest.fixture
def tasks():
    annotations, _ = crowd(60, n_workers=8)
    return annotations.rename(columns={"item_id": "task"}).sample(frac=0.9, random_state=0)


def assert_same(name, settings, *arguments, tasks_in_order=True, **keywords):
    mine, real = (
        getattr(library, name)(**settings).fit(*arguments, **keywords) for library in (ours, theirs)
    )
    # crowd-kit's order of classes, and so its choice in a tie, follows the order of the rows.
    for attribute in ("probas_", *RESULTS[name]):
        got, expected = getattr(mine, attribute), getattr(real, attribute)
        if isinstance(expected, pd.DataFrame):
            expected = expected.set_axis(expected.columns.infer_objects(), axis=1)
            pd.testing.assert_frame_equal(got, expected, atol=1e-6, check_like=True, obj=attribute)
        elif isinstance(expected, pd.Series):
            pd.testing.assert_series_equal(got.sort_index(), expected.sort_index(), atol=1e-6)
        else:
            np.testing.assert_allclose(got, expected, atol=1e-6)
    tied = real.probas_.ge(real.probas_.max(axis=1) - 1e-6, axis=0).sum(axis=1) > 1
    clear = tied.index[~tied]
    pd.testing.assert_series_equal(mine.labels_.loc[clear], real.labels_.loc[clear])
    if name != "MajorityVote":
        assert mine.labels_.index.equals(real.labels_.index) or not tasks_in_order
        assert list(mine.errors_.index) == list(real.errors_.index)
    elif not tied.any():
        pd.testing.assert_series_equal(mine.skills_, real.skills_)


def history(workers, right, wrong):
    index = pd.MultiIndex.from_product([workers, range(3)], names=["worker", "label"])
    return pd.DataFrame(np.tile(np.where(np.eye(3), right, wrong), (len(workers), 1)), index)


@pytest.mark.parametrize("name", RESULTS)
def test_the_signatures_are_crowd_kits(name):
    def shape(function):
        return [(p.name, p.default) for p in inspect.signature(function).parameters.values()]

    mine, real = getattr(dsw.compat.crowdkit, name), getattr(theirs, name)
    for method in ("__init__", "fit", "fit_predict", "fit_predict_proba"):
        assert shape(getattr(mine, method)) == shape(getattr(real, method))


@pytest.mark.parametrize("name", RESULTS)
@pytest.mark.parametrize("classes", [(0, 1, 2), ("y", "z", "x"), (True, False, True)])
def test_every_result_is_crowd_kits(tasks, name, classes):
    assert_same(name, {}, tasks.assign(label=tasks["label"].map(dict(enumerate(classes)))))


@pytest.mark.parametrize("name", RESULTS)
def test_real_data_gives_crowd_kits_results(data, name):
    annotations = dsw.datasets.load("dog", folder=str(data)).annotations
    assert_same(name, {}, annotations.rename(columns={"item_id": "task"}))


@pytest.mark.parametrize("name", RESULTS)
def test_the_predicting_methods_return_the_attributes(tasks, name):
    model = getattr(ours, name)()
    assert model.fit_predict(tasks) is model.labels_
    assert model.fit_predict_proba(tasks) is model.probas_
    assert model.fit_predict(tasks.iloc[:0]).empty
    assert set(model.fit_predict(tasks.assign(label="only"))) == {"only"}


@pytest.mark.parametrize("name", ["DawidSkene", "OneCoinDawidSkene"])
def test_an_empty_frame_gives_crowd_kits_empty_results(name):
    empty = pd.DataFrame([], columns=["task", "worker", "label"])
    own, other = (getattr(library, name)().fit(empty) for library in (ours, theirs))
    for frame in ("probas_", "errors_"):
        pd.testing.assert_frame_equal(getattr(own, frame), getattr(other, frame))
    for series in ("priors_", "labels_"):
        pd.testing.assert_series_equal(getattr(own, series), getattr(other, series))


def test_any_hashable_names_a_task_and_other_columns_are_ignored(tasks):
    named = tasks.assign(task=[uuid.UUID(int=task) for task in tasks["task"]], item_id=0)
    assert_same("DawidSkene", {"n_iter": 3}, named)


def test_true_labels_pin_tasks(tasks):
    assert_same("DawidSkene", {"n_iter": 8}, tasks, pd.Series({3: 0, 4: 0, 5: 1, 999: 2}))


def test_a_true_label_may_be_a_class_that_nobody_gave(tasks):
    model = ours.DawidSkene().fit(tasks, pd.Series({3: 7}))
    assert model.labels_[3] == 7
    np.testing.assert_allclose(model.probas_.sum(axis=1), 1)


@pytest.mark.parametrize(
    ("strategy", "initial"),
    [
        ("addition", history(["w1", "w2", "gone"], 9, 1)),
        ("addition", history(["w1"], 30, 2).iloc[:2, :2]),
        ("assign", history([f"w{n}" for n in range(9)], 9, 1)),
        ("assign", history([f"w{n}" for n in range(8)], 0.6, 0.2)),
        (None, history(["w1"], 1, 50)),
    ],
)
def test_initial_errors_start_em_as_in_crowd_kit(tasks, strategy, initial):
    tasks = tasks[(tasks["worker"] != "w1") | (tasks["label"] != 0)]
    settings = {"n_iter": 2, "initial_error_strategy": strategy}
    assert_same("DawidSkene", settings, tasks, initial_error=initial)


@pytest.mark.parametrize("strategy", ["addition", "assign"])
def test_with_no_round_the_errors_are_the_initial_ones_in_crowd_kits_order(tasks, strategy):
    initial = history([f"w{n}" for n in reversed(range(9))], 9, 1)
    settings = {"n_iter": 0, "initial_error_strategy": strategy}
    in_order = not pd.__version__.startswith("2.")  # there crowd-kit sorts the tasks
    assert_same("DawidSkene", settings, tasks, tasks_in_order=in_order, initial_error=initial)


@pytest.mark.parametrize(
    "settings",
    [{"on_missing_skill": "ignore"}, {"on_missing_skill": "value", "default_skill": 0.4}],
)
def test_skills_weigh_the_votes(tasks, settings):
    skills = pd.Series({f"w{n}": 0.1 + n**0.5 for n in range(1, 10)})
    assert_same("MajorityVote", settings, tasks, skills)


@pytest.mark.parametrize(
    ("name", "settings", "keywords"),
    [
        *[
            ("DawidSkene", {"initial_error_strategy": strategy}, {"initial_error": initial})
            for strategy, initial in [
                ("assign", history(["w1"], 9, 1)),
                ("assign", history([f"w{n}" for n in range(8)], 0.9, 0.2)),
                ("addition", history(["w1"], 9, 1).rename_axis(["a", "b"])),
                ("multiply", history(["w1"], 9, 1)),
            ]
        ],
        *[
            ("MajorityVote", settings, {"skills": pd.Series({"w1": 1.0})})
            for settings in [
                {},
                {"default_skill": 1},
                {"on_missing_skill": "ignore"},
                {"on_missing_skill": "value"},
                {"on_missing_skill": "guess"},
            ]
        ],
    ],
)
def test_what_crowd_kit_refuses_is_refused(tasks, name, settings, keywords):
    for library, error in ((theirs, ValueError), (ours, dsw.InputError)):
        with pytest.raises(error):
            getattr(library, name)(**settings).fit(tasks, **keywords)


def test_a_repeated_row_is_one_vote_with_a_notice():
    rows = pd.DataFrame({"task": 1, "worker": list("aaabc"), "label": list("xxxyy")})
    with pytest.warns(dsw.Notice, match="2 rows repeat"):
        assert ours.MajorityVote().fit_predict(rows)[1] == "y"
