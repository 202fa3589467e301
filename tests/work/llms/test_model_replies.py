"""What a model may return, and the prompt that asks for it."""

import json

import jsonschema
import numpy as np
import pytest

import ds_widget as dsw
from tests.views.card.page import Page

CLASSES = ["billing", "bug", "C#", "not a bug"]
KINDS = {"classes": CLASSES, "scale": dsw.Scale(range(1, 6)), "tags": dsw.Tags(["ui", "api"])}


def asked(reply, **declared):
    project = dsw.Project.in_memory(items=["one"], **declared)
    project.label_with(lambda text: reply, worker="llm")
    return project


@pytest.mark.parametrize(
    ("kind", "reply", "label", "note"),
    [
        *(
            ("classes", reply, "billing", None)
            for reply in (
                "Billing.",
                " **Billing**\n",
                '"billing"',
                "`billing`!",
                "### Billing",
                "- billing",
                "(billing)",
                '["billing"]',
                ["billing"],
                "Label: billing",
                "**Category:** Billing.",
                "The answer is “billing”.",
                "<think>A bug? No.</think>\n<answer>billing</answer>",
                '{"label": "Billing"}',
                '{"category": "billing", "confidence": 0.9}',
                {"billing": 0.7, "bug": 0.3},
                {"billing": np.float32(0.6)},
                dsw.Answer(None, {"bug": 0.1, "Billing": 0.3, "C#": 0, "not a bug": 0}),
            )
        ),
        ("classes", "**C#**.", "C#", None),
        ("classes", "Not a bug.", "not a bug", None),
        ("classes", "Billing\n\nThey were charged twice.", "billing", "They were charged twice."),
        (
            "classes",
            'So:\n```json\n{"rationale": "No bug", "label": "billing"}\n```',
            "billing",
            "No bug",
        ),
        ("classes", dsw.Answer("bug", note="It crashes"), "bug", "It crashes"),
        ("scale", "**4**", 4, None),
        ("scale", "Rating: 4/5.", 4, None),
        ("scale", '{"label": 2}', 2, None),
        ("scale", {1: 0.1, 2: 0.6, 3: 0.3}, 2, None),
        ("tags", "Tags: **api**, `ui`.", ("ui", "api"), None),
        ("tags", "- ui\n- api", ("ui", "api"), None),
        ("tags", '{"label": [], "rationale": "Neither"}', (), "Neither"),
        ("tags", {"ui": 0.2, "api": 0.9}, ("api",), None),
    ],
)
def test_a_reply_around_one_label_is_that_label(kind, reply, label, note):
    table = asked(reply, classes=KINDS[kind]).annotations()
    assert table[["label", "note"]].values.tolist() == [[label, note]]


@pytest.mark.parametrize(
    ("kind", "reply"),
    [
        *(
            ("classes", reply)
            for reply in (
                "billing or bug",
                "Billing, bug.",
                "**billing**\n**bug**",
                "Billing\nOr else a bug.",
                "Not billing.",
                "billing?",
                "I cannot tell if this is billing.",
                '{"label": ["billing", "bug"]}',
                '{"label": "billing"} {"label": "bug"}',
                '{"error": "overloaded"}',
                "",
                "...",
                {},
                {"billing": 0.5, "bug": 0.5},
                {"billing": 0.9, "refund": 0.1},
                {"billing": float("nan"), "bug": 0.1},
                dsw.Answer("bug", {"bug": 7}),
            )
        ),
        ("scale", "3 or 4"),
        ("scale", "**6**"),
        ("scale", "-1"),
        ("tags", "ui, sound"),
        ("tags", "..."),
        ("tags", {}),
    ],
)
def test_a_reply_that_names_two_classes_or_none_is_no_vote(kind, reply):
    with pytest.warns(dsw.Notice, match="1 failed"):
        assert asked(reply, classes=KINDS[kind]).annotations().empty


def test_probabilities_are_kept_through_a_merge_and_review_shows_the_rationale(project, path):
    answer = dsw.Answer("x", {"x": 0.5, "y": 0.3, "z": 0.2}, "It says x")
    project.label_with(lambda text: answer, worker="llm", only=[0])
    project.merge_classes("z", into="x")
    with dsw.Project(path) as reopened, reopened._session.reading_question() as question:
        assert question.answers.probabilities == {0: {0: 0.7, 1: 0.3}}
    page = Page.of_widget(project.review(only=[0]))
    assert [each["note"] for each in page.items[0]["answers"]] == ["It says x"]


@pytest.mark.parametrize(
    ("declared", "reply"),
    [
        ({"classes": {"bug": "It is broken", 7: ""}}, {"label": "7"}),
        ({"classes": KINDS["tags"]}, {"label": ["api"]}),
        ({"questions": KINDS}, {"classes": "C#", "scale": 5, "tags": []}),
    ],
)
def test_a_reply_that_follows_the_prompts_schema_is_read(declared, reply):
    reply = {"rationale": "Because", **reply}
    project = asked(json.dumps(reply), **declared)
    project.set_guidelines("Money is *billing*.")
    prompt = project.prompt()
    jsonschema.validate(reply, prompt.schema)
    assert not jsonschema.Draft202012Validator(prompt.schema).is_valid(dict.fromkeys(reply, "x"))
    assert project.annotations()["note"].tolist() == ["Because"] * (len(reply) - 1)
    assert "Money is *billing*." in prompt.text
    assert all(str(name) in prompt.text for each in project.questions.values() for name in each)
