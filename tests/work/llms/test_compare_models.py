"""Whether a model is as good as a person, and what its own probabilities add. All are simulated."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

import ds_widget as dsw
from ds_widget._aggregate.model_comparison import AS_GOOD, TOO_EARLY, WORSE, compare


def noisy(rng, truth, accuracy, k):
    wrong = (truth + rng.integers(1, k, len(truth))) % k
    return np.where(rng.random(len(truth)) < accuracy, truth, wrong)


def verdicts(people, model, shares, n, runs=200):
    rng, k, found = np.random.default_rng(0), len(shares), []
    for _ in range(runs):
        truth, item = rng.choice(k, n, p=shares), np.arange(n).repeat(2)
        said, given = noisy(rng, truth, model, k), noisy(rng, truth[item], people, k)
        found.append(compare(said, item, given, lambda a, b: (a == b) * 1.0, np.eye(k) > 0).verdict)
    return pd.Series(found).value_counts(normalize=True)


@pytest.mark.parametrize("n", [30, 50, 300])
@pytest.mark.parametrize("shares", [[0.5, 0.5], [0.9, 0.1], [0.2] * 5])
@pytest.mark.parametrize("people", [0.75, 0.95])
def test_a_model_ten_points_worse_is_seldom_called_as_good(people, shares, n):
    assert verdicts(people, people - 0.1, shares, n).get(AS_GOOD, 0) <= 0.05


def test_enough_items_give_the_right_verdict():
    assert verdicts(0.9, 0.9, [0.25] * 4, 200)[AS_GOOD] > 0.8
    assert verdicts(0.9, 0.9, [0.25] * 4, 50).get(WORSE, 0) <= 0.05
    assert verdicts(0.9, 0.75, [0.25] * 4, 200)[WORSE] > 0.9


def work(project, answers):
    def take_turn(worker):
        items = project.suggest(10, worker=worker)["item_id"]
        return [project.record(item, worker=worker, label=answers[worker][item]) for item in items]

    while any([*map(take_turn, answers)]):
        pass


def test_only_randomly_served_items_count_and_the_policy_buys_more():
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=500)
    project = dsw.Project.in_memory(items=list(range(500)), classes=[0, 1, 2])
    assert project.compare_models().empty
    for name, said in {"good": noisy(rng, truth, 0.92, 3), "blind": truth % 2}.items():
        project.label_with(lambda items: said[items], worker=name, batch_size=500)  # noqa: B023
    assert project.compare_models()["verdict"].tolist() == [TOO_EARLY] * 2
    people = {name: noisy(rng, truth, 0.9, 3) for name in "abc"}
    work(project, people)
    found = project.compare_models()
    n_paired = (project.consensus()["n_annotations"] >= 4).sum()
    assert 50 <= found.loc["good", "n_compared"] < 60 < n_paired

    project.set_policy(dsw.Policy(model_checks=200))
    work(project, people)
    good, blind = (project.compare_models().loc[name] for name in ("good", "blind"))
    assert (blind["verdict"], blind["weak_classes"]) == (WORSE, (2,))
    assert good["n_compared"] >= 200 and (good["verdict"], good["more_answers"]) == (AS_GOOD, 0)
    assert good["agreement_low"] < 0.92 * 0.9 < good["agreement_high"]


def test_imported_answers_are_compared_for_every_kind_of_question():
    questions = {"c": ["x", "y"], "s": dsw.Scale([1, 2, 3, 4, 5]), "t": dsw.Tags(["p", "q"])}
    project = dsw.Project.in_memory(items=list(range(80)), questions=questions)
    rows = []
    for item in range(40):
        right = {"c": "xy"[item % 2], "s": 1 + item % 4, "t": ["p", "q"]}
        off = {"c": "x", "s": right["s"] + 1, "t": ["p"]}
        given = {"a": right, "b": right, "c": right, "llm": off}
        rows += [(item, by, q, label) for by in given for q, label in given[by].items()]
    project.record_many(pd.DataFrame(rows, columns=["item_id", "worker", "question", "label"]))
    project.mark_as_model("llm")
    found = project.compare_models().set_index("question")
    assert found["agreement"].tolist() == pytest.approx([0.5, 0.75, 2 / 3])
    assert set(found["people_agreement"]) == {1} and set(found["verdict"]) == {WORSE}
    assert found.loc[["c", "t"], "weak_classes"].tolist() == [("y",), ("q",)]


def test_one_person_gives_no_verdict(project):
    project.label_with(lambda text: "x", worker="llm")
    work(project, {"ann": ["x"] * 20})
    found = project.compare_models().loc["llm"]
    assert (found["n_compared"], found["verdict"]) == (0, TOO_EARLY) and found["more_answers"] > 0


@pytest.mark.parametrize("kind", [list, dsw.Scale, dsw.Tags])
def test_a_models_probabilities_count_as_far_as_people_bear_them_out(kind):
    rng, n = np.random.default_rng(1), 600
    odds = softmax(2.5 * rng.normal(size=(n, 3)), axis=1)
    truth = (odds.cumsum(axis=1) < rng.random((n, 1))).sum(axis=1)
    as_label = (lambda code: [code]) if kind is dsw.Tags else int
    said = [(i, w, noisy(rng, truth[[i]], 0.9, 3)[0]) for i in range(150) for w in "ab"]
    people = pd.DataFrame(said, columns=["item_id", "worker", "label"])

    def log_loss(stated):
        def ask(items):
            given = [None if stated is None else dict(enumerate(stated[i])) for i in items]
            return [
                dsw.Answer(as_label(odds[i].argmax()), p) for i, p in zip(items, given, strict=True)
            ]

        project = dsw.Project.in_memory(items=list(range(n)), classes=kind([0, 1, 2]))
        project.label_with(ask, worker="llm", batch_size=n)
        project.record_many(people.assign(label=people["label"].map(as_label)))
        found = project.probabilities().to_numpy()
        np.testing.assert_allclose(project.live.probabilities(), found)
        return -np.log(found[np.arange(n), truth][150:]).mean()

    plain = log_loss(None)
    assert log_loss(odds) < 0.9 * plain
    assert log_loss(rng.permutation(odds)) < 1.08 * plain
