"""The consensus of tags, from a frame."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import ds_widget as dsw
from tests.kinds.tags.taggers import CAREFUL, EAGER, FORGETFUL, Habit, Job, f1, real_crowd

TAGS = dsw.Tags(["ui", "api", "docs"])
TRIO = dict.fromkeys("abc", CAREFUL)


def frame(rows):
    return pd.DataFrame(rows, columns=["item_id", "worker", "label"])


def test_any_collection_goes_in_and_a_tuple_in_the_tags_order_comes_out():
    labels = [["docs", "ui"], {"ui", "docs"}, ("docs", "ui", "ui"), np.array(["docs", "ui"]), "api"]
    labels += [[], set(), None, float("nan")]
    table = dsw.aggregate(frame([(n, "ann", each) for n, each in enumerate(labels)]), classes=TAGS)
    assert table["label"].tolist() == [("ui", "docs")] * 4 + [("api",), (), (), None, None]
    assert table["n_annotations"].tolist() == [1] * 7 + [0, 0]
    assert table["status"].tolist() == ["open"] * 7 + ["unlabelled"] * 2


@pytest.mark.parametrize(
    "convert",
    [pl.DataFrame, pa.table, lambda data: pa.table(data).to_pandas(types_mapper=pd.ArrowDtype)],
)
def test_list_columns_of_other_libraries_are_read(convert):
    data = {"item_id": [1, 2, 3], "worker": [*"aaa"], "label": [["api", "ui"], [], None]}
    assert dsw.aggregate(convert(data), classes=TAGS)["label"].tolist() == [("ui", "api"), (), None]


def test_an_empty_answer_is_a_vote_and_a_missing_one_is_not():
    rows = [(1, "a", ["ui"]), (1, "b", []), (1, "c", []), (2, "a", ["ui"]), (2, "b", None)]
    rows += [(n, worker, ["ui"] * (n % 2)) for n in range(3, 30) for worker in "abc"]
    assert dsw.aggregate(frame(rows), classes=TAGS)["label"][[1, 2]].tolist() == [(), ("ui",)]


@pytest.mark.parametrize(
    ("label", "options", "message"),
    [
        (["ui", "apii"], {}, "annotations hold 'apii', which is not among the tags.*'api'"),
        (["ui"], {"gold": {1: ["web"]}}, "gold holds 'web'"),
        (["ui", None], {}, "tag is empty"),
        ([["ui"]], {}, "is a list"),
        ({"ui": True}, {}, "Give a list of tags"),
        (["ui"], {"prior": {"a": pd.DataFrame()}}, "prior is for classes"),
        (["ui"], {"method": "majority", "models": ["a"]}, "Only method"),
    ],
)
def test_what_cannot_be_read_is_refused(label, options, message):
    with pytest.raises(dsw.InputError, match=message):
        dsw.aggregate(frame([(1, "a", label)]), classes=TAGS, **options)


def test_no_answers_one_tag_and_more_sets_than_there_may_be_classes():
    assert dsw.aggregate(frame([]), classes=TAGS).empty
    one = dsw.aggregate(frame([(1, "a", [0]), (2, "a", [])]), classes=dsw.Tags([0]))
    assert one["label"].tolist() == [(0,), ()]
    sets = [tuple(bit for bit in range(11) if n >> bit & 1) for n in range(1500)]
    rows = [(n, worker, tags) for n, tags in enumerate(sets) for worker in "ab"]
    many = dsw.aggregate(frame(rows), classes=dsw.Tags(range(11)), gold={0: []})
    assert many["label"].tolist() == sets


def test_the_order_of_the_rows_does_not_matter():
    job = Job({"a": CAREFUL, "b": FORGETFUL, "c": EAGER}, n_items=100)
    shuffled = dsw.aggregate(job.frame().sample(frac=1, random_state=0), classes=job.tags)
    pd.testing.assert_frame_equal(shuffled, job.consensus(), check_exact=True)


@pytest.mark.parametrize("method", ["majority", "dawid_skene", "online", "spectral", "kos"])
def test_other_methods_take_each_tag_alone(method):
    job = Job(TRIO, n_items=80, n_tags=3)
    table = dsw.aggregate(
        job.frame(), classes=dsw.Tags([*job.names, "unused"]), method=method, gold={0: ["unused"]}
    )
    assert table.loc[0, ["label", "status"]].tolist() == [("unused",), "gold"]
    assert job.f1(table["label"]) > 0.85


@pytest.mark.parametrize("n_tags", [3, 40])
def test_what_one_person_said_stands(n_tags):
    job = Job({"a": EAGER}, n_tags=n_tags)
    assert job.consensus()["label"].tolist() == job.given["a"].tolist()


def test_a_known_person_keeps_a_rare_tag_that_nobody_else_has_seen():
    job = Job(TRIO, n_tags=20)
    job.given["b"], job.given["c"] = job.given["b"][:100], job.given["c"][:100]
    assert job.consensus()["label"][100:].tolist() == job.given["a"][100:].tolist()


@pytest.mark.parametrize("n_tags", [3, 8, 40])
@pytest.mark.parametrize(
    ("habits", "lead"),
    [
        ([CAREFUL] * 2, 0.01),
        ([CAREFUL] * 3, -0.01),
        ([FORGETFUL] * 3, 0.08),
        ([EAGER] * 3, -0.01),
        ([CAREFUL, CAREFUL, FORGETFUL, FORGETFUL, EAGER], 0),
    ],
)
def test_small_teams_get_at_least_their_majority_and_done_items_are_right(habits, lead, n_tags):
    job = Job(dict(enumerate(habits)), n_items=600, n_tags=n_tags)
    table = job.consensus()
    assert job.f1(table["label"]) >= job.f1(job.consensus(method="majority")["label"]) + lead
    done = table["status"] == "done"
    wrong = [len(set(a) ^ set(b)) for a, b in zip(table["label"], job.truth, strict=True)]
    assert np.array(wrong)[done].sum() <= (0.2 if habits[0] == FORGETFUL else 0.05) * done.sum()
    assert done.mean() > 0.5 or habits[-1] != CAREFUL


def test_rare_tags_are_not_overcalled():
    job = Job({"a": CAREFUL, "b": EAGER, "c": EAGER}, n_items=1000, n_tags=30)
    rare = set(job.names[10:])
    called, present, ticked = (
        sum(len(rare.intersection(label)) for label in labels)
        for labels in (job.consensus()["label"], job.truth, job.given["b"])
    )
    assert ticked > 1.5 * present
    assert 0.85 * present < called < 1.15 * present


def test_what_a_person_does_on_common_tags_counts_on_one_that_was_never_ticked():
    job = Job({"a": CAREFUL, "b": CAREFUL, "shy": FORGETFUL, "eager": EAGER})
    rows = [(900, "shy", ["new"]), (900, "a", []), (901, "eager", ["new"]), (901, "a", [])]
    project = dsw.Project.in_memory(
        items=dict.fromkeys([*range(300), 900, 901], ""), classes=dsw.Tags([*job.names, "new"])
    )
    project.record_many(pd.concat([job.frame(), frame(rows)], ignore_index=True))
    by_shy, by_eager = project.probabilities().loc[[900, 901], "new"]
    assert by_shy > 2 * by_eager


def test_a_group_shares_one_vote():
    job = Job({"a": CAREFUL, "b": CAREFUL, "x": EAGER}, n_items=25)
    job.given["y"] = job.given["z"] = job.given["x"]
    grouped = job.consensus(groups=[["x", "y", "z"]])
    assert job.f1(grouped["label"]) > job.f1(job.consensus()["label"]) + 0.05


def test_models_that_share_their_mistakes_do_not_outvote_people():
    job = Job({"a": CAREFUL, "b": CAREFUL})
    people_alone, llms = job.f1(job.consensus()["label"]), [f"llm{n}" for n in range(4)]
    job.given |= dict.fromkeys(llms, job.answers(Habit(0.6, 0.6)))
    assert job.f1(job.consensus(models=llms)["label"]) > people_alone - 0.01


def test_models_alone_give_their_majority_and_finish_nothing():
    job = Job(dict.fromkeys("xyz", EAGER), n_tags=20)
    table = job.consensus(models=[*"xyz"])
    assert table["label"].tolist() == job.consensus(method="majority")["label"].tolist()
    assert set(table["status"]) == {"open"}


def test_a_model_that_people_bear_out_finishes_items():
    job = Job({"a": CAREFUL, "b": CAREFUL, "llm": Habit(0.99, 0.01)}, n_items=600, n_tags=4)
    job.given["a"], job.given["b"] = job.given["a"][:300], job.given["b"][:300]
    rest = job.consensus(models=["llm"])[300:]
    done = rest.index[rest["status"] == "done"]
    assert len(done) > 150
    assert (rest["label"][done] == job.truth[done]).mean() > 0.95


@pytest.mark.parametrize(("name", "lead"), [("sonyc", 0.1), ("dbpedia-errors", 0)])
def test_real_crowds(data, name, lead):
    answers, truth, tags = real_crowd(data / "tags" / name)
    ours, majority = (dsw.aggregate(answers, classes=tags, method=m) for m in ("auto", "majority"))
    assert f1(ours["label"], truth) > f1(majority["label"], truth) + lead
