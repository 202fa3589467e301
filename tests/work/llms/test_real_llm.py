"""`dsw.LLM` against a real server, which DSW_LLM_URL and DSW_LLM_MODEL name."""

import os

import pytest

import ds_widget as dsw
from ds_widget import demo


@pytest.mark.download
@pytest.mark.timeout(1200)
@pytest.mark.skipif("DSW_LLM_URL" not in os.environ, reason="DSW_LLM_URL names no server")
@pytest.mark.filterwarnings("ignore::ds_widget.Notice")
def test_a_real_model_is_tried_with_two_prompts_and_put_to_work():
    tickets = demo.tickets().head(16)
    project = dsw.Project.in_memory(items=tickets["text"], classes=demo.CLASSES)
    for item, label in tickets["model_label"].head(12).items():
        project.set_gold(item, label)
    server = {"base_url": os.environ["DSW_LLM_URL"], "max_tokens": 100}
    plain = dsw.LLM(os.environ["DSW_LLM_MODEL"], **server)
    taught = dsw.LLM(os.environ["DSW_LLM_MODEL"], examples=4, **server)
    project.try_model(plain, worker="plain")
    table = project.try_model(taught, worker="taught")
    run = project.label_with(taught, worker="taught")
    print(table.iloc[:, -9:].to_string(), run, run.failures, sep="\n")
    assert (table["n_gold"] > 0).all() and run.labelled and taught.output_tokens
    assert run.failures["problem"].str.contains("cut off").all()
    with project._session.reading_question() as question:
        assert len(question.answers.probabilities) == run.labelled
