import sqlite3
import time

import numpy as np
import pandas as pd
import pytest

import ds_widget as dsw
from ds_widget._work.review.backend import open_review
from tests.work.content.tickets import CLASSES, answers, project_of, right, tickets, vectors

TEXTS, TRUTH = tickets(600)
SEEN, UNSEEN = TRUTH[:360], TRUTH[360:]
TEAM = answers(SEEN, {"ann": 0.95, "bob": 0.8, "cy": 0.55})
ALONE = answers(SEEN, {"ann": 0.93})
VECTORS = vectors(TRUTH)
BY_TEXT = dict(zip(TEXTS, VECTORS.to_numpy(), strict=True))


def embed(texts):
    return np.array([BY_TEXT.get(text, np.ones(8)) for text in texts])


@pytest.mark.parametrize(
    ("given", "same"), [(None, TEXTS), (TEXTS, TEXTS), (VECTORS, VECTORS), (embed, VECTORS)]
)
def test_a_colleague_the_live_model_and_aggregate_agree(tmp_path, given, same):
    with project_of(TEXTS, TEAM, given, path=tmp_path / "p.db") as project:
        live, full = project.live.consensus(), project.consensus()
        n_events = len(project.events())
        project.learn_from_content(given)
        assert len(project.events()) == n_events
    with dsw.Project(tmp_path / "p.db") as colleague:
        pd.testing.assert_frame_equal(colleague.consensus(), full, check_exact=True)
    pd.testing.assert_frame_equal(live, full)
    assert full["label"][UNSEEN.index].isna().all()
    expected = dsw.aggregate(TEAM, features=same).loc[SEEN.index]
    pd.testing.assert_frame_equal(full.loc[SEEN.index], expected, check_names=False, atol=1e-4)


def test_turning_it_on_and_off_reaches_the_live_model():
    project = project_of(TEXTS, TEAM, False)
    plain = project.live.consensus()
    project.learn_from_content()
    assert right(project.live.consensus()["label"], SEEN) > right(plain["label"], SEEN) + 0.05
    project.learn_from_content(False)
    pd.testing.assert_frame_equal(project.live.consensus(), plain)
    with pytest.raises(dsw.InputError, match="learn_from_content"):
        project.predictions()


def test_a_label_changed_against_its_one_answer_stays_open():
    project = project_of(TEXTS, TEAM, policy=dsw.Policy(min_labels=1, target=0.5))
    labels = project.consensus().loc[SEEN.index]
    changed = labels["label"] != TEAM.set_index("item_id")["label"]
    assert changed.sum() > 20
    assert set(labels["status"][changed]) == {"open"}


@pytest.mark.parametrize("given", [TEAM, ALONE])
def test_predictions_cover_every_item_and_are_calibrated(given):
    project = project_of(TEXTS, given)
    predicted = project.predictions()
    assert predicted.index.tolist() == TEXTS.index.tolist()
    assert predicted["label"][SEEN.index].equals(project.consensus()["label"][SEEN.index])
    for truth in (SEEN, UNSEEN):
        accuracy = right(predicted["label"], truth)
        assert accuracy > 0.75
        assert predicted["probability"][truth.index].mean() == pytest.approx(accuracy, abs=0.07)


@pytest.mark.parametrize("n_answers", [0, 1, 25])
def test_few_labels_still_give_tables(n_answers):
    project = project_of(TEXTS, ALONE[:n_answers])
    assert project.predictions().notna().all(axis=None)
    assert project.predictions()["probability"][UNSEEN.index].mean() < 0.75
    assert list(project.likely_mistakes()) == ["item_id", "worker", "label", "suggested", "score"]
    assert len(project.suggest(5)) == 5


def test_a_lone_persons_slips_are_listed_and_reviewed_but_stand():
    project = project_of(TEXTS, ALONE, policy=dsw.Policy.solo())
    labels = project.consensus().loc[SEEN.index]
    assert labels["label"].tolist() == ALONE["label"].tolist()
    assert set(labels["status"]) == {"done"}
    found = project.likely_mistakes(10)
    assert found["score"].is_monotonic_decreasing
    assert (found["suggested"].to_numpy() == TRUTH[found["item_id"]]).sum() >= 8

    review = open_review(project._session)
    assert "likely mistakes" in review.queue(None, 5).ending.offer
    review.offer_more()
    keys = review.queue(None, 5).keys
    assert TEXTS.index[keys].tolist() == found["item_id"][:5].tolist()
    assert f"mostly “{found['suggested'][0]}”" in review.evidence(keys)[0].explanation
    project.set_gold(found["item_id"][0], found["suggested"][0])
    assert keys[0] not in review.queue(None, 5).keys
    assert found["item_id"][0] not in project.likely_mistakes()["item_id"].tolist()


def test_workers_who_never_overlap_are_compared():
    assert project_of(TEXTS, TEAM, False).workers()["accuracy"].isna().all()
    workers = project_of(TEXTS, TEAM).workers()
    real = (TEAM["label"] == SEEN.to_numpy()).groupby(TEAM["worker"]).mean()
    assert workers["accuracy"].is_monotonic_decreasing
    assert real.between(workers["accuracy_low"], workers["accuracy_high"]).all()


def test_routing_finds_a_rare_class_and_keeps_a_random_share():
    texts, truth = tickets(1000, shares=(0.6, 0.34, 0.06), telling=0.5)
    project = project_of(texts, answers(truth[:200], {"ann": 1}), policy=dsw.Policy.solo())
    queue = project.suggest(80, worker="ann")
    assert (truth[queue["item_id"]] == "other").mean() > 0.2
    assert 12 <= queue["reason"].str.contains("at random").sum() <= 24


def test_silent_content_leaves_the_queue_in_order():
    noise = pd.Series(TEXTS.to_numpy()[::-1], TEXTS.index)
    queue = project_of(noise, ALONE, policy=dsw.Policy.solo()).suggest(20, worker="ann")
    assert queue["item_id"].tolist() == UNSEEN.index[:20].tolist()


@pytest.mark.parametrize("features", [None, embed])
def test_items_may_be_added_edited_and_removed_later(features):
    project = project_of(TEXTS[:500], TEAM, features)
    project.suggest()
    project.add_items(TEXTS[500:])
    project.remove_items(["t0", "t400"])
    donor = TRUTH.index[TRUTH["t401"] != TRUTH][-1]
    project.edit_items({"t401": TEXTS[donor]})
    predicted = project.predictions()
    assert len(predicted) == 598
    assert right(predicted["label"], TRUTH[500:]) > 0.7
    assert predicted.loc["t401"].tolist() == pytest.approx(predicted.loc[donor].tolist())
    assert len(project.suggest(400, worker="dee")) == 400


def test_items_without_a_vector_are_named_and_then_embedded_alone(tmp_path):
    project_of(TEXTS[:500], TEAM, embed, path=tmp_path / "p.db").close()
    with dsw.Project(tmp_path / "p.db", items=TEXTS) as project:
        with pytest.warns(dsw.Notice, match="100 items without features"):
            project.predictions()
        sizes = []
        project.learn_from_content(lambda texts: sizes.append(len(texts)) or embed(texts))
        assert sizes == [8, 100]
        project.learn_from_content(lambda texts: -embed(texts)[:, :4])
        assert right(project.predictions()["label"], UNSEEN) > 0.8


@pytest.mark.parametrize("kind", ["vectors", "texts"])
def test_erasing_destroys_present_and_earlier_features(tmp_path, kind):
    path = tmp_path / "p.db"
    old = VECTORS * 2 if kind == "vectors" else TEXTS + " old " + TEXTS.index
    new = VECTORS if kind == "vectors" else TEXTS + " new " + TEXTS.index
    secrets = [
        each.encode() if kind == "texts" else each.to_numpy("<f4").tobytes()
        for each in (old.loc["t7"], new.loc["t7"])
    ]
    with project_of(TEXTS, TEAM, old, path=path) as project:
        project.learn_from_content(new)
        with sqlite3.connect(path) as db:
            held = b"".join(data for (data,) in db.execute("SELECT data FROM blobs"))
        db.close()
        assert all(secret in held for secret in secrets)
        project.remove_items("t7", erase=True)
    left = b"".join(file.read_bytes() for file in tmp_path.glob("p.db*"))
    assert not any(secret in left for secret in secrets)
    with dsw.Project(path) as project:
        expected = dsw.aggregate(TEAM[TEAM["item_id"] != "t7"], features=new)["label"]
        assert project.consensus()["label"].dropna().to_dict() == expected.to_dict()


def test_each_question_learns_but_tags():
    questions = {"topic": CLASSES, "urgency": dsw.Scale([1, 2, 3]), "areas": dsw.Tags(["ui"])}
    project = dsw.Project.in_memory(items=TEXTS, questions=questions)
    project.learn_from_content()
    steps = dict(zip(CLASSES, [3, 2, 1], strict=True))
    project.question("topic").record_many(TEAM)
    project.question("urgency").record_many(TEAM.assign(label=TEAM["label"].map(steps)))
    predicted = project.predictions()
    assert list(predicted) == ["topic", "urgency", "topic_probability", "urgency_probability"]
    assert right(predicted["urgency"], UNSEEN.map(steps)) > 0.7
    assert len(project.likely_mistakes(7)["question"]) == len(project.suggest(7)) == 7
    for refused in (
        project.question("areas").predictions,
        project.question("areas").learn_from_content,
    ):
        with pytest.raises(dsw.InputError, match="not for tags"):
            refused()


def test_numeric_columns_count_alone_or_by_name():
    table = VECTORS.add_prefix("x")
    assert right(project_of(table, TEAM).predictions()["label"], UNSEEN) > 0.8
    mixed = table.assign(note="nothing")
    assert right(project_of(mixed, TEAM).predictions()["label"], UNSEEN) < 0.5
    named = project_of(mixed, TEAM, ["note", "x0", "x1", "x2"])
    assert right(named.predictions()["label"], UNSEEN) > 0.8


@pytest.mark.parametrize(
    ("features", "message"),
    [
        (VECTORS[1:], "no row for 1 item"),
        (VECTORS.to_numpy()[1:], "599 rows for 600 items"),
        (lambda texts: embed(texts)[1:], "599 rows for 600 items"),
        (lambda texts: embed(texts) * np.nan, "NaN"),
        (lambda texts: texts, "cannot be read as numbers"),
        (lambda texts: None, "NoneType"),
        (TEXTS.tolist(), "as a Series"),
        ("body", "no column 'body'"),
        (3, "names no items"),
    ],
)
def test_bad_features_save_nothing(features, message):
    project = dsw.Project.in_memory(items=TEXTS, classes=CLASSES)
    with pytest.raises(dsw.InputError, match=message):
        project.learn_from_content(features)
    assert set(project.events()["kind"]) <= {"create", "item", "policy"}


def test_pictures_need_vectors():
    project = dsw.Project.in_memory(items=[np.zeros((2, 2))], classes=CLASSES)
    with pytest.raises(dsw.InputError, match="no text or numbers"):
        project.learn_from_content()


def test_an_open_dashboard_retrains_in_the_background_and_says_what_it_found():
    project = project_of(TEXTS, TEAM[:10])
    dashboard = project.dashboard()
    panel = dashboard.panels["learning"]

    def wait_for(words):
        while words not in str([panel.text.cover, panel.text.foot]):
            time.sleep(0.05)

    assert panel in dashboard.children
    wait_for("starts once 20 items")
    project.record_many(TEAM)
    wait_for("The content helps")
    while len(TEAM) not in panel.points.x:  # the points follow the words
        time.sleep(0.05)
    assert panel.points.y[-1] > panel.points.y[0] + 0.1
    assert np.isfinite(dashboard.panels["confusion"].heat.cells.color).all()
    project.learn_from_content(pd.Series(TEXTS.to_numpy()[::-1], TEXTS.index))
    wait_for("tells nothing")
    dashboard.close()


def test_a_rare_class_is_not_overcalled_for_a_person_alone():
    texts, truth = tickets(800, shares=(0.7, 0.26, 0.04))
    predicted = project_of(texts, answers(truth[:400], {"ann": 1})).predictions()[400:]
    assert (predicted["label"] == "other").mean() < 0.06
    accuracy = right(predicted["label"], truth[400:])
    assert predicted["probability"].mean() == pytest.approx(accuracy, abs=0.05)


def test_a_column_of_labels_or_of_ids_is_not_learnt_from_unasked():
    table = pd.DataFrame({"text": TEXTS.astype(object), "old_label": TRUTH, "number": range(600)})
    table.loc["t599", "text"] = 404  # as a spreadsheet reads it
    expected = project_of(TEXTS, TEAM).predictions()[:-1]
    with pytest.warns(dsw.Notice, match="1 item without features"):
        pd.testing.assert_frame_equal(project_of(table, TEAM).predictions()[:-1], expected)


@pytest.mark.parametrize("people", [{"ann": 0.7}, {"ann": 0.8, "bob": 0.7, "cy": 0.6}])
def test_an_audit_recalibrates_what_content_and_a_model_have_said(people):
    given = pd.concat([answers(SEEN, people), answers(SEEN[:120], {"llm": 0.7}, seed=1)])
    project = project_of(TEXTS, given)
    project.mark_as_model("llm")
    for item in (audited := project.start_audit(100, seed=0)):
        project.record_audit(item, label=TRUTH[item])
    rest, predicted = SEEN.drop(audited), project.predictions()
    accuracy, quality = right(predicted["label"], rest), project.quality()
    assert (accuracy > 0.8) == (len(people) > 1)
    assert predicted["probability"][rest.index].mean() == pytest.approx(accuracy, abs=0.1)
    assert quality["accuracy"] == pytest.approx(right(predicted["label"], SEEN), abs=0.07)
    pd.testing.assert_frame_equal(project.live.consensus(), project.consensus())


def test_mending_likely_mistakes_does_not_turn_the_model_against_a_person_alone():
    texts, truth = tickets(500, shares=(0.75, 0.2, 0.05))
    given = answers(truth, {"ann": 0.93})
    project = project_of(texts, given[:-5], policy=dsw.Policy.solo())
    for item in (mended := project.likely_mistakes(30)["item_id"]):
        project.set_gold(item, truth[item])
    project.record_many(given[-5:])
    for consensus in (project.live.consensus(), project.consensus()):
        assert right(consensus["label"], given.set_index("item_id")["label"].drop(mended)) == 1
        assert set(consensus["status"]) == {"done", "gold"}
    assert project.workers().loc["ann", "accuracy"] > 0.8
