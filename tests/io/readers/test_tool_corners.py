"""What the labelling tools write in their less usual set-ups."""

import json

import pandas as pd
import pytest

import ds_widget as dsw
from tests.io.readers.samples import as_file, choice, lines, noticed, read, votes, zipped


def imported(content):
    project = dsw.Project.in_memory(items={}, classes=["bug", "billing"])
    noticed(project.import_annotations, as_file(content))
    return project


def task(*annotations):
    done = [{"completed_by": n} | own for n, own in enumerate(annotations, 1)]
    return [{"id": 1, "data": {"text": "It crashes"}, "annotations": done}]


@pytest.mark.parametrize("uploaded", ["user", "annotator", "comment", "notes"])
def test_doccanos_uploaded_columns_are_neither_workers_nor_notes(uploaded):
    row = {"id": 1, "text": "a", uploaded: "theirs", "label": ["bug"], "Comments": ["Hard one"]}
    for names in (["ann"], ["ann", "bob"]):
        held = imported(zipped({f"{name}.jsonl": lines([row]) for name in names})).annotations()
        assert (held["worker"].tolist(), set(held["note"])) == (names, {"Hard one"})


def test_doccanos_files_that_were_joined_are_a_long_table():
    rows = [{"id": 1, "text": "a", "user": n, "label": ["bug"], "Comments": []} for n in "xy"]
    assert votes(zipped({"both.jsonl": lines(rows)})) == [(1, "x", "bug"), (1, "y", "bug")]


def test_label_studios_nested_choices_are_paths():
    paths = [["Animal", "Cat"], ["Plant"]]
    assert votes(task({"result": [choice("kind", paths[0])]})) == [(1, 1, "Animal / Cat")]
    flat = pd.DataFrame({"id": [1, 2], "annotator": 1, "annotation_id": [1, 2]})
    flat["kind"] = [json.dumps(paths[0]), json.dumps({"choices": paths})]
    found = votes(flat.to_csv(index=False), classes=dsw.Tags(["Animal / Cat", "Plant"]))
    assert [label for _, _, label in found] == [("Animal / Cat",), ("Animal / Cat", "Plant")]


@pytest.mark.parametrize(
    "state",
    [
        {"last_action": "rejected", "ground_truth": True},
        {"last_action": "skipped"},
        {"last_action": "prediction"},
        {
            "reviews": [
                {"accepted": True, "created_at": "1"},
                {"accepted": False, "created_at": "2"},
            ]
        },
    ],
)
def test_label_studios_work_that_does_not_stand_is_no_vote(state):
    content = task({"result": [choice("q", "bug")]} | state, {"result": [choice("q", "billing")]})
    assert votes(content) == [(1, 2, "billing")]
    assert imported(content).consensus()["label"].tolist() == ["billing"]


def test_a_reviewers_correction_is_the_reviewers_answer():
    fixed = {"result": [choice("q", "bug")], "last_action": "fixed_and_accepted"}
    assert votes(task(fixed | {"last_created_by": 9})) == [(1, 9, "bug")]


def test_label_studios_choices_for_each_picture_are_refused():
    result = [choice("q", name) | {"item_index": n} for n, name in enumerate(["cat", "dog"])]
    with pytest.raises(dsw.InputError, match="perItem"):
        read(task({"result": result}), classes=dsw.Tags(["cat", "dog"]))


def test_label_studios_csv_has_no_answers_in_uploaded_columns_or_rejected_rows():
    history = json.dumps([{"action": "rejected", "created_at": "2"}])
    flat = {"id": [1, 2], "annotator": 1, "annotation_id": [1, 2], "history": [None, history]}
    flat |= {"_data_label": ["billing", "bug"], "label": "bug"}
    assert votes(pd.DataFrame(flat).to_csv(index=False)) == [(1, 1, "bug")]


def test_argillas_vectors_are_no_content():
    record = {"id": "r1", "text": "a", "pages": [1, 2], "embedding": [0.0, 0.5]}
    record |= {"q.responses": ["bug"], "q.responses.users": ["u1"]}
    assert list(imported([record]).items()) == ["text", "pages"]


def test_mturks_multi_select_is_a_question_and_may_say_none():
    forms = [[{"areas": {"labels": picks}}] for picks in (["ui", "api"], ["None of the above"])]
    frame = pd.DataFrame({"HITId": "h", "WorkerId": ["a", "b"]})
    frame["Answer.taskAnswers"] = list(map(json.dumps, forms))
    found = votes(frame, classes=dsw.Tags(["ui", "api"]), label="areas")
    assert found == [("h", "a", ("ui", "api")), ("h", "b", ())]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"id": "b1", "response": {"status_code": 200, "body": {}}, "error": None}, "replies"),
        ({"result": {"type": "succeeded", "message": {}}}, "replies"),
        ({"method": "POST", "url": "/v1/responses", "body": {"model": "m"}}, "requests"),
    ],
)
def test_a_batch_apis_file_is_refused_as_what_it_is(record, cause):
    with pytest.raises(dsw.InputError, match=f"{cause} of an LLM's batch API"):
        read(lines([record | {"custom_id": n} for n in "ab"]), workers={None: "gpt"})
