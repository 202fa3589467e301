"""Settings, Models, with OpenAI's client against a server on loopback."""

import json
import threading

import pytest

from tests.browser.harness import until
from tests.llm_server import api, completion, failure  # noqa: F401 (a fixture)

KEY = "sk-secret-4711"
BUG = completion(json.dumps({"rationale": "It crashes", "label": "bug"}))


@pytest.fixture
def tickets(project):
    return project(items=[f"Ticket {n}" for n in range(30)], classes=["bug", "billing"])


@pytest.fixture
def user(tickets, settings, api):  # noqa: F811
    return settings("Models").fill(server="other").fill(address=api.url, model="small")


def shows(user, text):
    until(lambda: user.form.redraw() or text in user.text, repr(text))


def test_a_typed_key_goes_to_its_own_server_alone(user, api):  # noqa: F811
    api.replies.append(failure(401, message=f"Wrong key {KEY}"))
    assert f"to {api.url}" in user.text and api.requests == []
    shows(user.click("Try it on 3 items"), "wants a key")
    shows(user.fill(key=KEY).click("Try it on 3 items"), "refused the key")
    assert KEY not in json.dumps(user.form.get_state(), default=str)
    shows(user.fill(address=f"{api.url}/other").click("Try it on 3 items"), "wants a key")
    assert [KEY in key for key in api.keys] == [False, True, False]
    assert "Bearer key" not in api.keys  # the environment's, which is for OpenAI


def test_a_run_can_be_stopped_and_carried_on_under_its_name(user, api, tickets):  # noqa: F811
    go_on = threading.Event()
    api.replies += [BUG] * 5 + [lambda _: go_on.wait(30) and BUG]
    shows(user.click("Label the items"), "Labelling: 5 of 30")
    assert "still at work" in user.click("Try it on 3 items").text
    shows(user.click("Stop"), "It answered 5 items")
    go_on.set()
    assert user.shown("name") == "small"
    shows(user.click("Label the items"), "It answered 25 items")
    assert tickets.workers()["kind"].to_dict() == {"small": "model"}
    assert user.fill(instructions="Be strict").shown("name") == "small v2"


def test_the_models_are_listed_and_examples_need_settled_items(user):
    shows(user.click("List the models"), "Choose… large small")
    assert "too few" in user.fill(model="large", examples=2).mistakes["examples.count"]
