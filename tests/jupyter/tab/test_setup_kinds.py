"""The set-up of the kinds of question that are about columns."""

import json

import pytest

from tests.jupyter.tab.test_setup import CLASSES, KIND, create

OUTPUTS = "question_id,question,model,response\n" + "".join(
    f"{n},Question {n},{model},Reply {n} of {length}\n"
    for n in range(2)
    for length, model in enumerate(["small", "medium", "large"])
)


def test_a_table_of_pairs_is_recognised_with_its_winners(set_up, project, settings):
    rows = "1,Hi,Hey,Yo,x,y,model_a\n2,Bye,Ciao,Later,y,x,tie\n"
    user = set_up(f"id,prompt,response_a,response_b,model_a,model_b,winner\n{rows}")
    assert user.shown(KIND) == "pair" and "Never shown: 'model_a', 'model_b'" in user.text
    create(user.fill({"import": True}))
    assert project().shown_columns == ["prompt", "response_a", "response_b"]
    assert project().annotations()["label"].tolist() == ["left", "tie"]
    assert "is saved" in settings("Display").fill({"show.prompt": False}).click("Save").text
    assert project().shown_columns == ["response_a", "response_b"]


def test_a_table_of_outputs_is_paired(set_up, project):
    user = set_up(OUTPUTS).fill({KIND: "pair"})
    assert "6 items" in user.text and not user.mistakes
    assert "three columns" in user.fill({"read.recipe.system": "question"}).mistakes["recipe"]
    create(user.fill({"read.recipe.system": "model"}))
    made = project()
    assert made.shown_columns == ["prompt", "a", "b"]
    assert set(made.items()["prompt"]) == {"Question 0", "Question 1"}
    assert set(made.ranking().index) == {"small", "medium", "large"}


PRODIGY = {"_input_hash": 1, "_task_hash": 2, "_annotator_id": "bo", "answer": "accept"}


@pytest.mark.parametrize(
    "record",
    [
        {"source": "news", "spans": [[0, 3, "PER"]]},
        {"id": 1, "label": [[0, 3, "PER"]], "Comments": []},  # doccano
        {**PRODIGY, "_view_id": "ner_manual", "spans": [{"start": 0, "end": 3, "label": "PER"}]},
    ],
)
def test_a_file_of_spans_is_recognised_and_imported(set_up, project, record):
    user = set_up(json.dumps({"text": "Ann met Bo", **record}), "data.jsonl")
    assert (user.shown(KIND), user.shown(CLASSES)) == ("spans", "PER")
    create(user.fill({"import": True}))
    assert project().annotations()["label"].tolist() == [((0, 3, "PER"),)]
