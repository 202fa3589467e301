import pandas as pd
import pytest

import ds_widget as dsw
from tests.work.support import frame, in_memory, simulated

METHODS = ["auto", "dawid_skene", "online", "majority", "spectral", "kos", dsw.DawidSkene(n_iter=3)]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_gives_the_consensus_table_and_pins_gold(method):
    answers, truth = simulated(200, classes="xy")
    result = dsw.aggregate(answers, method=method, gold={0: "y", 500: "x"})
    assert list(result.columns) == ["label", "probability", "n_annotations", "status", "tie"]
    assert result.loc[[0, 500], "label"].tolist() == ["y", "x"]
    assert result.loc[[0, 500], "status"].tolist() == ["gold", "gold"]
    assert (result["label"].head(200) == truth).mean() > 0.85


@pytest.mark.parametrize(
    "rows",
    [
        [],
        [(1, "a", "x"), (2, "b", "x")],
        [(1, "a", "x"), (2, "a", "y")],
        [(i, w, "xy"[i % 2]) for i in range(10) for w in "abc"],
        [(1, f"w{w}", "xxy"[w % 3]) for w in range(5000)],
    ],
    ids=["empty", "one class", "one worker", "unanimous", "5,000 answers"],
)
def test_degenerate_input_gives_the_majority_and_no_nan(rows):
    result = dsw.aggregate(frame(*rows))
    assert result["label"].to_dict() == dsw.MajorityVote().fit_predict(frame(*rows)).to_dict()
    assert result["probability"].between(0, 1).all()


def test_a_repeated_row_is_one_vote():
    result = dsw.aggregate(frame(*[(1, "a", "x")] * 3, (1, "b", "y"), (1, "c", "y")))
    assert result.loc[1, ["label", "n_annotations"]].tolist() == ["y", 3]


@pytest.mark.parametrize("others", [[], [(2, "a", "x")]])
def test_an_item_whose_only_label_is_missing_is_unlabelled(others):
    result = dsw.aggregate(frame((1, "a", None), *others))
    assert result.loc[1, "status"] == "unlabelled" and pd.isna(result.loc[1, "label"])


def test_a_categorical_frame_with_awkward_classes_works():
    rows = [(i, "a", name) for i, name in enumerate(["task", "worker", "label", "None", "NA"])]
    answers = frame(*rows).astype("category").rename(columns={"item_id": "task"})
    assert dsw.aggregate(answers)["label"].tolist() == [label for *_, label in rows]


def test_counts_from_an_earlier_project_settle_a_tie():
    earlier = in_memory()
    earlier.record_many(simulated(skills=(0.95, 0.9, 0.9, 0.1))[0])
    prior = {w: earlier.confusion_matrix(w, counts=True) for w in earlier.workers().index}
    assert dsw.aggregate(frame((1, "w0", "y"), (1, "w3", "x")), prior=prior).loc[1, "label"] == "y"


def test_a_group_counts_as_one_voice():
    answers = frame(*[(1, w, "x") for w in "abc"], *[(1, w, "y") for w in "de"])
    assert dsw.aggregate(answers, groups=[["a", "b"], ["b", "c"]]).loc[1, "label"] == "y"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": "best"}, "no method 'best'"),
        ({"gold": ["x"]}, "mapping"),
        ({"gold": {"1": "x"}}, "different types"),
        ({"groups": ["a", "b"]}, "no list"),
        ({"groups": [["a", "q"]]}, "no worker 'q'"),
        ({"groups": [["a", "b"]], "method": "majority"}, "auto"),
        ({"prior": {"a": [[1, 0], [0, 1]]}}, "frame of counts"),
    ],
)
def test_a_wrong_option_names_its_cause(options, cause):
    with pytest.raises(dsw.Error, match=cause):
        dsw.aggregate(frame((1, "a", "x"), (1, "b", "y")), **options)


def test_named_models_do_not_outvote_a_person():
    frame = pd.DataFrame({"item_id": 1, "worker": ["ann", "a", "b"], "label": [*"xyy"]})
    assert dsw.aggregate(frame).loc[1, "label"] == "y"
    assert dsw.aggregate(frame, models=pd.Series(["a", "b"])).loc[1, "label"] == "x"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"models": "llm"}, r"models=\['llm'\]"),
        ({"models": 3}, "Give a list"),
        ({"models": ["lm"]}, "no worker 'lm'"),
        ({"models": ["llm"], "method": "majority"}, 'Only method="auto"'),
    ],
)
def test_models_that_cannot_be_used_are_refused(options, message):
    frame = pd.DataFrame({"item_id": 1, "worker": ["ann", "llm"], "label": [*"xy"]})
    with pytest.raises(dsw.InputError, match=message):
        dsw.aggregate(frame, **options)


@pytest.mark.parametrize("method", ["auto", "majority", "dawid_skene"])
def test_declared_classes_may_be_unused_and_in_any_order(method):
    answers = pd.DataFrame({"item_id": [1, 1, 2, 2], "worker": [*"abab"], "label": [*"xxyy"]})
    result = dsw.aggregate(answers, classes=["z", "y", "x"], gold={3: "z"}, method=method)
    assert result["label"].tolist() == ["x", "y", "z"]


def test_a_label_outside_the_declared_classes_is_refused():
    answers = pd.DataFrame({"item_id": [1, 2], "worker": "a", "label": [3, 6]})
    with pytest.raises(dsw.InputError, match="annotations hold 6, which is not on the scale: 1, 2"):
        dsw.aggregate(answers, classes=dsw.Scale(range(1, 6)))
    with pytest.raises(dsw.InputError, match="gold holds 7, which is not among the classes"):
        dsw.aggregate(answers, classes=[3, 6], gold={1: 7})


@pytest.mark.parametrize("method", ["auto", "majority"])
def test_repeated_ratings_are_counted_in_a_notice(method):
    rows = [(1, "a", 3), (1, "a", 3), (1, "a", 2), (1, "b", 2), (1, "b", None), (2, "a", 1)]
    frame = pd.DataFrame(rows, columns=["item_id", "worker", "label"])
    with pytest.warns(dsw.Notice, match="Left out 2 answers"):
        assert dsw.aggregate(frame, method=method)["n_annotations"].tolist() == [2, 1]
