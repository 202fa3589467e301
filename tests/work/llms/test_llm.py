"""`dsw.LLM`, with OpenAI's client against a server on loopback."""

# ruff: noqa: F811

import base64
import io
import json
import logging
import math

import pandas as pd
import pytest
from PIL import Image

import ds_widget as dsw
from ds_widget._work.llms import expected_tokens, label_with, preview
from tests.llm_server import api, completion, failure  # noqa: F401

pytestmark = pytest.mark.filterwarnings("ignore::ds_widget.Notice")

CLASSES = ["bug", "billing", "billing error"]
KEY = "sk-not-a-real-key"


def says(**fields):
    return completion(json.dumps({"rationale": "Because", **(fields or {"label": "bug"})}))


def tickets(n=3, **declared):
    items = [f"text {i}" for i in range(n)]
    return dsw.Project.in_memory(items=items, **(declared or {"classes": CLASSES}))


def test_it_answers_every_question_from_the_shown_columns_and_counts_tokens(api, path, caplog):
    caplog.set_level(logging.DEBUG)
    rows = pd.DataFrame({"text": ["It crashes"], "customer_email": ["ann@example.org"]})
    questions = {"topic": CLASSES, "stars": dsw.Scale([1, 2, 3]), "areas": dsw.Tags(["ui", "api"])}
    api.replies = [says(topic="bug", stars=2, areas=["api"])]
    llm = dsw.LLM("small", base_url=api.url, api_key=KEY, instructions="Be strict.", seed=1)
    with dsw.Project(path, items=rows, questions=questions) as project:
        project.set_guidelines("Money is billing.")
        assert 50 < expected_tokens(project._session, llm, 1) < 500
        run = project.label_with(llm, worker="llm")
        assert project.annotations()["label"].tolist() == ["bug", 2, ("api",)]
        [request], prompt = api.requests, project.prompt_history().iloc[-1]
        assert request["response_format"]["json_schema"]["schema"] == project.prompt().schema
    system, user = (message["content"] for message in request["messages"])
    assert "Money is billing." in system and "Be strict." in system and user == "text: It crashes"
    assert (prompt["worker"], prompt["model"], prompt["text"]) == ("llm", "small", system)
    assert (run.input_tokens, llm.output_tokens, request["seed"]) == (100, 7, 1)
    assert api.keys == [f"Bearer {KEY}"] and llm.models() == ["large", "small"]
    stored = b"".join(file.read_bytes() for file in path.parent.glob(path.name + "*"))
    assert KEY.encode() not in stored and b"127.0.0.1" not in stored
    assert KEY not in f"{caplog.text} {llm!r} {run!r}"


def test_pictures_are_sent_upright_and_small_without_their_names_or_places(api, tmp_path):
    camera = Image.Exif()
    camera[0x0112], camera[0x010E] = 6, "Taken at home"
    Image.new("RGB", (3000, 30)).save(tmp_path / "billing.jpg", exif=camera)
    (tmp_path / "broken.png").write_bytes(b"no picture")
    items = [{"photo": tmp_path / name, "title": "Look"} for name in ("billing.jpg", "broken.png")]
    project, api.replies = dsw.Project.in_memory(items=items, classes=CLASSES), [says()]
    run = project.label_with(dsw.LLM("small"), worker="llm")
    [request] = api.requests
    name, picture, title = request["messages"][-1]["content"]
    data = base64.b64decode(picture["image_url"]["url"].removeprefix("data:image/jpeg;base64,"))
    assert Image.open(io.BytesIO(data)).size == (20, 2048) and b"at home" not in data
    assert (name["text"], title["text"]) == ("photo:", "title: Look")
    assert run.labelled == 1 and "cannot be read" in run.failures["problem"][0]


def token(text, chance=1.0, **others):
    top = [{"token": t, "logprob": math.log(p)} for t, p in {text: chance, **others}.items()]
    return {**top[0], "top_logprobs": top}


@pytest.mark.parametrize(
    ("classes", "tokens", "expected"),
    [
        (
            CLASSES,
            [token(' "'), token("billing", 0.8, bug=0.2), token('"}', 0.75, **{" error": 0.25})],
            {0: 0.2, 1: 0.6, 2: 0.2},
        ),
        (
            dsw.Scale([1, 2, 10]),
            [token(" "), token("1", 0.5, **{"2": 0.5}), token("}", 0.8, **{"0": 0.2})],
            {0: 0.4, 1: 0.5, 2: 0.1},
        ),
    ],
)
def test_the_tokens_probabilities_become_the_classes(api, classes, tokens, expected):
    tokens = [token('{"rationale": "No \\"label\\": bug"', 0.1), token(', "label":'), *tokens]
    api.replies = [reply := completion("".join(each["token"] for each in tokens))]
    reply["choices"][0]["logprobs"] = {"content": tokens}
    project = tickets(1, classes=classes)
    project.label_with(dsw.LLM("small"), worker="llm")
    with project._session.reading_question() as question:
        assert question.answers.probabilities[0] == pytest.approx(expected)


def test_it_does_without_what_the_server_refuses(api):
    def fussy(request):
        for name in ("logprobs", "temperature", "response_format"):
            if name in request:
                return failure(400, message=f"Unsupported parameter: {name!r}.")
        return completion("**Bug**")

    api.replies = [fussy]
    assert tickets().label_with(dsw.LLM("small"), worker="llm").labelled == 3
    assert len(api.requests) == 4 + 3


@pytest.mark.parametrize(
    ("reply", "message", "n_requests"),
    [
        (failure(401, message=f"Incorrect key: {KEY}"), "refused the key", 1),
        (failure(404, "model_not_found"), "has no model 'small'", 1),
        (failure(429, "insufficient_quota"), "no credit left", 1),
        (failure(404, message="Not Found"), "does not answer in OpenAI's protocol", 1),
        ({"hello": "world"}, "does not answer in OpenAI's protocol", 1),
        (failure(400, message=f"{KEY} sent too much"), "400: ... sent too much", 10),
        (failure(503), "answered 503", 15),
        (None, "does not answer. Is it running", 15),
    ],
)
def test_a_fault_in_the_set_up_gets_one_plain_message(api, reply, message, n_requests):
    project, api.replies = tickets(30), [reply]
    with pytest.warns(dsw.Notice, match=message) as told:
        run = project.label_with(dsw.LLM("small", api_key=KEY), worker="llm")
    assert run.stopped and len(told) == 1 and len(api.requests) == n_requests
    assert KEY not in run.failures.to_csv() and project.workers().empty
    assert project.prompt_history().empty


def test_the_environments_key_is_kept_from_other_servers(api):
    assert dsw.LLM("small", base_url="https://llm.example/v1")._server._client.api_key != "key"
    api.replies = [failure(401)]
    run = tickets().label_with(dsw.LLM("small", api_key=""), worker="llm")
    assert "wants a key" in repr(run) and api.keys != ["Bearer key"]


def test_bad_arguments_are_refused_before_any_call(api, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    assert dsw.LLM("small").address == api.url
    monkeypatch.delenv("OPENAI_BASE_URL")
    for options, cause in [
        ({}, "no key"),
        ({"base_url": "localhost:11434"}, "must be like"),
        ({"api_key": KEY, "baseurl": api.url}, "Did you mean 'base_url'"),
    ]:
        with pytest.raises(dsw.InputError, match=cause):
            dsw.LLM("small", **options)
    for examples, cause in [([0], "must be settled"), (2, "too few")]:
        with pytest.raises(dsw.InputError, match=cause):
            tickets().label_with(dsw.LLM("m", base_url=api.url, examples=examples), worker="llm")
    assert not api.requests


def test_examples_are_shown_and_are_neither_asked_nor_scored(api):
    project, api.replies = tickets(12), [says()]
    for item in range(8):
        project.set_gold(item, "billing" if item == 3 else "bug")
    llm = dsw.LLM("small", examples=2)
    assert project.try_model(llm, worker="v1").loc["v1", "n_gold"] == 6
    assert (
        'text 3\n\nThe right answer: {"label": "billing"}'
        in api.requests[0]["messages"][1]["content"]
    )
    project.set_gold(8, "billing error")
    project.label_with(llm, worker="v1")
    [examples] = project.prompt_history()["examples"]
    asked = [request["messages"][-1]["content"] for request in api.requests]
    assert sorted(asked) == sorted(f"text {n}" for n in range(12) if n not in examples)
    assert set(project.annotations()["item_id"]) == set(range(12)) - set(examples)


def test_a_changed_prompt_needs_a_new_name_on_trial_and_is_remembered_at_work(api):
    project, llm, api.replies = tickets(), dsw.LLM("small"), [says()]
    project.set_gold(0, "bug")
    project.try_model(llm, worker="v1")
    project.set_guidelines("Money is billing.")
    with pytest.raises(dsw.InputError, match="new name"):
        project.try_model(llm, worker="v1")
    project.label_with(llm, worker="v1")
    prompts = project.prompt_history().dropna(subset="worker")
    assert ["Money" in text for text in prompts["text"]] == [False, True]
    assert len(api.requests) == 1 + 3 and project.annotations()["id"].min() > prompts["id"].max()


def test_a_preview_saves_nothing_and_a_watch_can_stop_a_run(api):
    project, llm, api.replies = tickets(9), dsw.LLM("small"), [completion(None), says()]
    before = len(project.events())
    table = preview(project._session, llm, 2).set_index("item_id")
    assert "empty" in table.loc[0, "problem"] and table.loc[1, "label"] == "bug"
    assert len(project.events()) == before
    run = label_with(project._session, llm, "llm", watch=lambda done, expected: done < 4)
    assert run.stopped and len(project.annotations()) == 4


def test_a_chat_is_sent_without_the_fields_that_the_card_leaves_out(api):
    chat = [{"from": "human", "value": "Hi"}, {"from": "gpt", "value": "Hello", "rating": 5}]
    project, api.replies = dsw.Project.in_memory(items=[chat], classes=CLASSES), [says()]
    project.label_with(dsw.LLM("small"), worker="llm")
    assert json.loads(api.requests[0]["messages"][-1]["content"]) == [
        {"role": "user", "content": "Hi"},
        {"role": "assistant", "content": "Hello"},
    ]
