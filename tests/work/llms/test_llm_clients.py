"""`label_with` with the clients of OpenAI and Anthropic, against a server on loopback."""

# ruff: noqa: F811

import asyncio
import email.utils
import json
import re
import time
from pathlib import Path

import anthropic
import openai
import pandas as pd
import pydantic
import pytest

import ds_widget as dsw
from ds_widget._work.llms import retrying
from tests.llm_server import api, completion, failure  # noqa: F401

pytestmark = pytest.mark.filterwarnings("ignore::ds_widget.Notice")

MANUAL = Path(__file__).parents[3] / "docs" / "llms.md"
ANSWER = {"rationale": "It crashes", "label": "bug"}
HELLO = [{"role": "user", "content": "Hello"}]


def message(*blocks, ending="end_turn"):
    content = [{"type": "text", "text": b} if isinstance(b, str) else b for b in blocks]
    return {"type": "message", "role": "assistant", "content": content, "stop_reason": ending}


def response(part, status="completed", **more):
    thought = {"type": "reasoning", "content": [{"type": "reasoning_text", "text": "billing"}]}
    said = {"type": "message", "role": "assistant", "status": status, "content": [part]}
    return {"object": "response", "status": status, "output": [thought, said], **more}


class Topic(pydantic.BaseModel):
    label: str


def chat(item):
    with openai.OpenAI(max_retries=0) as client:
        return client.chat.completions.create(model="m", messages=HELLO)


def needs_a_recent_client():
    if not hasattr(openai.resources.chat.Completions, "parse"):
        pytest.skip("this openai has neither parse nor responses")


def parse(item):
    with openai.OpenAI(max_retries=0) as client:
        return client.chat.completions.parse(model="m", messages=HELLO, response_format=Topic)


def respond(item):
    with openai.OpenAI(max_retries=0) as client:
        return client.responses.create(model="m", input="Hello")


def claude(item):
    with anthropic.Anthropic(max_retries=0) as client:
        return client.messages.create(model="m", max_tokens=99, messages=HELLO)


def tickets(n=1):
    return dsw.Project.in_memory(items=[f"text {i}" for i in range(n)], classes=["bug", "billing"])


@pytest.mark.parametrize(
    ("example", "reply"),
    [("dsw.LLM(", completion), ("OpenAI(", completion), ("Anthropic(", message)],
)
def test_the_manuals_examples_label_the_rows_of_a_table(api, example, reply):
    rows = {"subject": ["Help"], "body": ["It crashes"], "true_label": ["billing"]}
    project = dsw.Project.in_memory(items=pd.DataFrame(rows), classes=["bug", "billing"])
    api.replies = [reply(json.dumps(ANSWER))]
    code = re.findall(r"^```py\n(.*?)^```", MANUAL.read_text(), re.DOTALL | re.MULTILINE)
    [own] = (block for block in code if example in block)
    exec(own, {"dsw": dsw, "project": project})
    assert project.annotations()[["label", "note"]].values.tolist() == [["bug", "It crashes"]]
    assert api.requests[0]["messages"][-1]["content"] == "subject: Help\n\nbody: It crashes"


THOUGHT = {"type": "thinking", "thinking": "billing", "signature": "s"}
FUNCTION = {"name": "label", "arguments": json.dumps(ANSWER)}
CALL = {"id": "1", "type": "function", "function": FUNCTION}


@pytest.mark.parametrize(
    ("ask", "reply", "outcome"),
    [
        (chat, completion("bug", reasoning_content="billing"), "bug"),
        (chat, completion(None, "tool_calls", tool_calls=[CALL]), "bug"),
        (parse, completion('{"label": "bug"}'), "bug"),
        (respond, response({"type": "output_text", "text": "bug"}), "bug"),
        (claude, message(THOUGHT, "b", "ug"), "bug"),
        (claude, message("billing?", {"type": "tool_use", "input": ANSWER}), "bug"),
        (chat, completion("bug", "length"), "cut off"),
        (chat, completion("bug", "content_filter"), "refused"),
        (chat, completion(None, refusal="Not this one."), "refused: Not this one"),
        (chat, completion(None), "empty"),
        (respond, response({"type": "refusal", "refusal": "No."}), "refused"),
        (respond, response({"type": "output_text", "text": "bug"}, "incomplete"), "cut off"),
        (claude, message("bug", ending="max_tokens"), "cut off"),
        (claude, message("bug", ending="refusal"), "refused"),
        (claude, message(THOUGHT), "empty"),
    ],
)
def test_a_whole_response_counts_only_if_the_model_finished_its_answer(api, ask, reply, outcome):
    if ask in (parse, respond):
        needs_a_recent_client()
    api.replies = [reply]
    whole = ask("")
    for value in (whole, reply, *getattr(whole, "choices", ())):
        project = tickets()
        run = project.label_with(lambda _, value=value: value, worker="llm")
        if outcome == "bug":
            assert project.annotations()["label"].tolist() == ["bug"], run
        else:
            assert outcome in run.failures["problem"][0] and not run.labelled


@pytest.mark.parametrize(
    ("ask", "reply", "n_requests"),
    [
        (chat, failure(400, "context_length_exceeded"), 1),
        (chat, failure(401), 1),
        (chat, failure(429, "insufficient_quota"), 1),
        (chat, failure(503, x_should_retry="false"), 1),
        (chat, failure(429, retry_after="3600"), 1),
        (parse, completion('{"label": "b', "length"), 1),
        (claude, failure(404), 1),
        (claude, failure(413), 1),
        (chat, failure(400, x_should_retry="true"), 3),
        (chat, failure(408), 3),
        (chat, failure(409), 3),
        (chat, failure(429), 3),
        (chat, None, 3),
        (claude, failure(529), 3),
        (claude, None, 3),
    ],
)
def test_only_an_error_that_may_pass_is_tried_again(api, ask, reply, n_requests):
    if ask is parse:
        needs_a_recent_client()
    api.replies = [reply]
    for retries in (None, 2):
        api.requests.clear()
        assert len(tickets().label_with(ask, worker="llm", retries=retries).failures) == 1
        assert len(api.requests) == n_requests


def test_every_form_of_retry_after_is_read(api):
    date = email.utils.formatdate(time.time() + 100, usegmt=True)
    for headers, pause in [
        ({"retry_after_ms": "90000", "retry_after": "1"}, 90),
        ({"retry_after": "90.5"}, 90),
        ({"retry_after": date}, 90),
        ({"retry_after": "soon"}, 0),
    ]:
        api.replies = [failure(429, **headers)]
        with pytest.raises(anthropic.RateLimitError) as raised:
            claude("")
        assert pause <= retrying.Fault.of(raised.value).pause(1) <= pause + 10


@pytest.mark.parametrize(
    ("reply", "n_requests", "cause"),
    [(None, 15, "Connection error"), (failure(429, retry_after="3600"), 1, "60 minutes")],
)
def test_a_server_that_is_away_stops_the_run(api, reply, n_requests, cause):
    api.replies, client = [reply], openai.OpenAI(max_retries=0)
    run = tickets(50).label_with(
        lambda _: client.chat.completions.create(model="m", messages=HELLO), worker="m", retries=2
    )
    assert run.stopped and cause in repr(run) and len(api.requests) == n_requests


def test_an_async_client_that_was_tried_on_the_notebooks_loop_works(api):
    api.replies, client = [completion("bug")], openai.AsyncOpenAI(max_retries=0, timeout=20)

    async def ask(item):
        return await client.chat.completions.create(model="m", messages=HELLO)

    async def cells():
        await ask("A first try")
        return tickets(3).label_with(ask, worker="llm", retries=0)

    assert asyncio.run(cells()).labelled == 3
