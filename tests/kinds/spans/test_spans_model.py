import random
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

import ds_widget as dsw
from tests.kinds.spans import markers
from tests.kinds.spans.markers import CAREFUL, FORGETFUL, GUESSER, SLOPPY, characters, f1

TEXT = "Ann Lee left New York"


def project_of(crowd):
    project = dsw.Project.in_memory(items=crowd.texts, classes=dsw.Spans(crowd.classes))
    project.record_many(crowd.answers)
    return project


def small(**answers):
    project = dsw.Project.in_memory(items={"a": TEXT}, classes=dsw.Spans(["PER", "LOC"]))
    for worker, label in answers.items():
        project.record("a", worker=worker, label=label)
    return project


def test_real_names_come_out_better_than_by_a_majority(data):
    crowd = markers.real_crowd(data / "spans" / "news")
    consensus = project_of(crowd).consensus()
    assert f1(consensus["label"], crowd.truth) > 0.76
    pairs = [
        (span in crowd.truth[item], probability)
        for item, row in consensus.iterrows()
        for span, probability in zip(row["label"], row["span_probabilities"], strict=True)
    ]
    assert abs(np.diff(np.mean(pairs, axis=0))[0]) < 0.04


@pytest.mark.parametrize("longest", [3, 20])
def test_a_mixed_team_is_rated_rightly_and_beats_its_majority(longest):
    team = {"careful": CAREFUL, "forgetful": FORGETFUL, "sloppy": SLOPPY, "guesser": GUESSER}
    crowd = markers.simulated(team | {"second": FORGETFUL}, 80, longest)
    project, truth = project_of(crowd), {i: characters(s) for i, s in crowd.truth.items()}
    ours = f1(project.consensus()["label"], crowd.truth, characters)
    assert ours > f1(markers.majority(crowd.answers, characters), truth) + 0.05
    workers = project.workers()
    assert (workers["f1"].idxmax(), workers["f1"].idxmin()) == ("careful", "guesser")
    assert workers["precision"]["forgetful"] > 0.75 > 0.65 > workers["recall"]["forgetful"]


def test_the_consensus_takes_the_usual_ends_and_a_span_that_one_missed():
    name, city = (0, 7, "PER"), (13, 21, "LOC")
    project = small(ann=[name, city], bob=[(0, 3, "PER"), city], cy=[name])
    assert project.consensus()["label"]["a"] == (name, city)


def test_one_persons_answer_stands_against_models_and_gold_against_all():
    project = small(ann=[(0, 3, "PER")])
    for model in ("m1", "m2", "m3"):
        project.label_with(
            lambda _: [{"text": "York", "label": "LOC"}], worker=model, include_done=True
        )
    assert project.consensus()["label"]["a"] == ((0, 3, "PER"),)
    project.set_gold("a", [(4, 7, "LOC")])
    row = project.consensus().loc["a"]
    assert (row["label"], row["span_probabilities"]) == (((4, 7, "LOC"),), (1,))


def test_an_item_with_a_span_in_doubt_is_served_again_and_an_agreed_one_is_done():
    crowd = markers.simulated(dict.fromkeys("xyz", markers.Marker(0.97, 0, 0)), 40, 3)
    project = project_of(crowd)
    project.add_items({"agreed": TEXT, "disputed": TEXT})
    for worker, disputed in (("x", [(0, 7, "mark")]), ("y", [(4, 7, "mark")])):
        project.record("agreed", worker=worker, label=[(0, 7, "mark")])
        project.record("disputed", worker=worker, label=disputed)
    assert project.consensus()["status"]["agreed"] == "done"
    assert project.suggest(5, worker="z")["item_id"].tolist() == ["disputed"]


@pytest.mark.parametrize("seed", range(5))
def test_any_answers_give_well_formed_spans_whatever_their_order(seed):
    rng, rows = random.Random(seed), []
    for item in range(12):
        for worker in rng.sample("abcde", rng.randint(1, 5)):
            ends = sorted(rng.sample(range(len(TEXT) + 1), rng.randint(0, 7)))
            spans = [(a, b, rng.choice("xy")) for a, b in pairwise(ends) if rng.random() < 0.6]
            rows.append((item, worker, spans))
    answers = pd.DataFrame(rows, columns=["item_id", "worker", "label"])
    texts = dict.fromkeys(range(12), TEXT)
    one, other = (
        project_of(markers.Crowd(texts, each, {})).consensus() for each in (answers, answers[::-1])
    )
    assert one["label"].equals(other["label"])
    for item, label in one["label"].items():
        given = answers["label"][answers["item_id"] == item]
        marked = {at for spans in given for at, _ in characters(spans)}
        assert all(a[1] <= b[0] for a, b in pairwise(label))
        assert all(start < end and marked >= {*range(start, end)} for start, end, _ in label)
        assert all(0 <= p <= 1 for p in one["span_probabilities"][item])


@pytest.mark.parametrize("seed", range(3))
def test_unused_classes_and_other_names_change_nothing(seed):
    crowd = markers.simulated({"a": CAREFUL, "b": SLOPPY, "c": FORGETFUL}, 20, 3 + 9 * seed, seed)
    wider = dsw.Project.in_memory(items=crowd.texts, classes=dsw.Spans(["x", "mark", "y"]))
    wider.record_many(crowd.answers.assign(worker="other " + crowd.answers["worker"]))
    one, other = project_of(crowd).consensus(), wider.consensus()
    pd.testing.assert_frame_equal(one.iloc[:, :5], other.iloc[:, :5], atol=1e-6)
    wider.rename_class("mark", "new")
    renamed = [tuple((a, b, "new") for a, b, _ in label) for label in one["label"]]
    assert wider.consensus()["label"].tolist() == renamed


@pytest.mark.parametrize("seed", range(3))
def test_a_worker_alone_is_taken_at_their_word(seed):
    crowd = markers.simulated({"ann": SLOPPY}, 20, 3 + 9 * seed, seed)
    kind, policy = dsw.Spans(["mark", "other"]), dsw.Policy.solo()
    project = dsw.Project.in_memory(items=crowd.texts, classes=kind, policy=policy)
    project.record_many(crowd.answers)
    found = project.consensus()
    assert found["label"].tolist() == crowd.answers["label"].tolist()
    assert set(found["status"]) == {"done"}
    assert min(*found["probability"], *found["span_probabilities"].sum()) >= 0.9


@pytest.mark.parametrize("seed", range(3))
def test_true_answers_and_gold_do_no_harm(seed):
    crowd = markers.simulated({"a": SLOPPY, "b": FORGETFUL, "c": GUESSER}, 40, 3 + 9 * seed, seed)
    project = project_of(crowd)
    scores = [f1(project.consensus()["label"], crowd.truth, characters)]
    for item in range(10):
        project.set_gold(item, crowd.truth[item])
    scores.append(f1(project.consensus()["label"], crowd.truth, characters))
    true = {"item_id": list(crowd.truth), "worker": "true", "label": list(crowd.truth.values())}
    project.record_many(pd.DataFrame(true))
    scores.append(f1(project.consensus()["label"], crowd.truth, characters))
    assert scores == sorted(scores)


@pytest.mark.parametrize("longest", [3, 30])
def test_workers_who_mark_everything_or_nothing_do_little_harm(longest):
    crowd = markers.simulated({"a": CAREFUL, "b": FORGETFUL, "c": CAREFUL}, 40, longest)
    odd = {"all": ((0, len(crowd.texts[0]), "mark"),), "none": (), "nothing": ()}
    rows = [(item, *each) for item in crowd.texts for each in odd.items()]
    answers = pd.concat([crowd.answers, pd.DataFrame(rows, columns=crowd.answers.columns)])
    before, after = (
        f1(project_of(each).consensus()["label"], crowd.truth, characters)
        for each in (crowd, crowd._replace(answers=answers))
    )
    assert after > before - 0.03


@pytest.mark.parametrize("length", [8, 300])
def test_older_answers_say_nothing_of_a_new_class(length):
    name, place = (0, 7, "PER"), (13, 13 + length, "LOC")
    project = dsw.Project.in_memory(items=[TEXT * 20] * 10, classes=dsw.Spans(["PER"]))
    for worker in ("ann", "bob", "cy"):
        project.record_many(
            pd.DataFrame({"item_id": range(10), "worker": worker, "label": [[name]] * 10})
        )
    assert set(project.consensus()["status"]) == {"done"}
    project.add_class("LOC")
    assert set(project.consensus()["status"]) == {"open"}
    assert len(project.suggest(10, worker="ann")) == 10
    project.record(0, worker="dee", label=[name, place])
    assert project.consensus()["label"][0] == (name, place)
    assert project.workers()["recall"]["ann"] > 0.99
    for worker in ("ann", "bob", "cy"):
        project.record(1, worker=worker, label=[name])
    assert project.progress()["done"] == 1
