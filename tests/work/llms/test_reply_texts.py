"""Replies as models write them: those that are answers, and those that only look like one."""

import dataclasses
import enum
import json
import re
from types import SimpleNamespace

import jsonschema
import pydantic
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ds_widget as dsw
from ds_widget._kinds.registry import as_kind
from ds_widget._work.llms.replies import read_reply
from ds_widget._work.llms.schema import ReplyForm

TOPICS = ["bug", "billing", "other", "feature_request"]
FIVE = dsw.Scale(range(1, 6))
WORDS = dsw.Scale({1: "very bad", 2: "bad", 3: "fair", 4: "good", 5: "very good"})
AREAS = dsw.Tags(["ui", "api", "docs"])
DRAFT = 'Perhaps {"label": "billing"}?\nLabel: billing\n'
THOUGHTS = [
    ("<think>", "</think>"),
    ("<THINKING>", "</THINKING>"),
    ("<reasoning>", "</reasoning>"),
    ("<seed:think>", "</seed:think>"),
    ("<scratchpad>", "</scratchpad>"),
    ("[THINK]", "[/THINK]"),
    ("\u25c1think\u25b7", "\u25c1/think\u25b7"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|channel>thought\n", "<channel|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("analysis", "assistantfinal"),
]


def form_of(questions):
    kinds = {name: as_kind(classes) for name, classes in questions.items()}
    return ReplyForm.of([kind.replies(kind, name) for name, kind in kinds.items()])


def votes(reply, **questions):
    try:
        return read_reply(reply, form_of(questions), list(questions)).labels
    except dsw.InputError:
        return {}


def vote(reply, classes=TOPICS):
    return votes(reply, label=classes).get("label")


def misread(expected, classes=TOPICS):
    """Return the replies that are not read as expected, with what they are read as."""
    read = ((reply, vote(reply, classes), label) for reply, label in expected)
    return [(reply, found) for reply, found, label in read if found != label]


def all_as(label, *replies):
    return [(reply, label) for reply in replies]


@pytest.mark.parametrize(("opening", "closing"), THOUGHTS)
def test_reasoning_is_passed_over_and_is_no_vote_if_it_has_no_end(opening, closing):
    quoting = json.dumps({"rationale": f"It says {opening} and {closing}.", "label": "bug"})
    for answer in ("bug", '```json\n{"label": "bug"}\n```', "bug<|im_end|>", quoting):
        for thoughts in (opening + DRAFT + closing, DRAFT + closing + "\n\n", ""):
            assert vote(thoughts + answer) == "bug", thoughts + answer
    assert vote(opening + DRAFT) is vote(opening + DRAFT + closing) is None
    assert vote(opening + "Hm. " * 50_000 + closing + "bug") == "bug"


def test_an_ordinary_answer_counts():
    replies = all_as(
        "bug",
        "Bug - the app crashes.",
        "**Bug** \u2014 it crashes",
        "Bug. It crashes on start.",
        "bug (confidence: 0.9)",
        "bug, because it crashes",
        "bug\nIt is not a billing problem, and no other class fits.",
        "This is a bug.",
        "Bug, not billing.",
        "<b>bug</b>",
        "Classification: Bug \U0001f41b",
        "It describes a crash, so the label is bug.",
        '{"label": "bug", "sure": true,}',
        "I would classify this ticket as **bug**.",
        "It crashes, and nobody was charged.\n\n**bug**",
        "Sure! Here is the label:\n\nbug",
        "It crashes on start. The answer is bug.",
        "Reasoning: not about billing.\nLabel: bug\nConfidence: high",
        "Label: bug\nReason: the billing page crashes.",
        "## Classification\n\nbug\n\n## Why\n\nIt crashes.",
        "**Final Answer:**\nbug",
        "Answer: billing\nWait, nobody paid.\nFinal answer: bug",
        "So the final answer is $\\boxed{\\text{bug}}$.",
        "<label>bug</label>\n<explanation>Not billing</explanation>",
        "```\nbug\n```",
        "```yaml\nlabel: bug\nrationale: It crashes\n```",
        'Here is the JSON:\n```JSON\n{"label": "bug"}\n```\nLet me know if you need more!',
        'Sure! {"label": "bug"}',
        'It quotes {"label": "billing"} in a log.\n\n{"label": "bug"}',
        'Draft:\n{"label": "billing"}\nFinal:\n{"label": "bug"}',
        '```python\nboom()\n```\nThat fails.\n```json\n{"label": "bug"}\n```',
        '{"rationale": "Line one\nline two", "label": "bug"}',
        "{'label': 'bug', 'rationale': \"It won't start\",}",
        '[{"label": "bug"}]',
        '{"result": {"label": "bug"}}',
        '{"category": "bug", "urgent": true}',
        '<tool_call>\n{"name": "label", "arguments": {"label": "bug"}}\n</tool_call>',
    )
    assert not misread([*replies, ("Feature request", "feature_request")])
    assert not misread(
        [("Yes, it is.", "yes"), ("yes\nThere is no doubt.", "yes"), ("No idea.", None)],
        ["yes", "no"],
    )
    assert vote("not spam\nA receipt, so it is not spam.", ["spam", "not spam"]) == "not spam"
    assert vote("spam\nWell, it is not spam.", ["spam", "not spam"]) is None


def test_a_draft_a_refusal_or_half_a_reply_is_no_vote():
    replies = all_as(
        None,
        'Perhaps {"label": "bug"}. But wait, the',
        'First try:\n```json\n{"label": "bug"}\n```\nThat is not',
        'It crashes.\n{"label": "bug"}\nWait, they were also charged.',
        "It crashes.\nLabel: bug\nThen again the customer",
        'The ticket is blank. Send its text, and I will reply like {"label": "bug"}.',
        'There is no ticket. My reply would look like this:\n```json\n{"label": "bug"}\n```',
        'I\'m sorry, but I cannot classify this.\n{"label": "other"}',
        '{"label": "bug"} is the format that I use.',
        'The ticket says: {"label": "bug"}',
        "I will answer with <answer>bug</answer> once I see it.",
        "The classes are:\n- bug",
        "other\nI can\u2019t assist with that request.",
        "bug\nFinal answer: unknown",
        "Label: bug\nLabel: billing",
        "Label: bug or billing",
        '{"label": "bug"}\nOr maybe billing.',
        "Bug: no",
        "Bug reports like this are hard to",
        '{"rationale": "It crashes", "label": "bug"',
        '{"result": {"label": "bug"}',
        '{\n"label": "bug",\n"rationale": "It cra',
        '[{"label": "bug"},',
        '{"label": "bug", "label": "billing"}',
        '{"label": null, "rationale": "bug"}',
        '{"error": "other"}',
        '{"label": "other", "refusal": "I will not."}',
    )
    assert not misread(replies)
    assert vote("No, I can't help with that.", ["yes", "no"]) is None


def test_a_rating_counts_and_a_number_in_a_sentence_does_not():
    ratings = all_as(
        4,
        *("4.", "4.0", "4 stars", "4 out of 5", "**4**/5", "★★★★☆", "Good (4)", "Score: 4/5"),
        "4 \u2014 The plot holds together.",
        "4/5 - it has 2 typos",
        "4\n\n1. It is accurate.\n2. It has 3 typos.",
        "Rating: [[4]]",
        "It is clear, so I give it a rating of [[4]].",
        "Feedback: It is clear. [RESULT] 4",
        "Accuracy: 5\nStyle: 3\nOverall: 4",
        "Rating (1-5): 4. It is clear.",
        "I would rate this a 4 out of 5.",
    )
    others = all_as(
        None,
        *("3-4", "3 - 4", "4, 5", "4/10", "4.5", ".5", "4+", "**", "1.\n2.", "4\nOr maybe 3."),
        "1. **Accuracy**: the summary is faultless and",
        "1) The plot is thin",
        "1 - **Accuracy**: it is",
        "[[4]]/10",
        "1 - Accuracy is fine\n2 - Style is",
        "2 small typos aside, it earns top marks",
        "5 of the claims are false.",
        'Use the format "Rating: [[5]]", for example.',
    )
    assert not misread(ratings + others, FIVE)
    assert not misread([("4. Good", 4), ("Very good", 5), ("1 - very good", None)], WORDS)
    assert vote("3 - high", dsw.Scale(["low", "middle", "high"])) == "high"


def test_a_list_of_tags_counts_only_if_it_is_whole():
    both = all_as(
        ("ui", "api"),
        *("ui and api", "1. ui\n2. api", "['ui', 'api']", "[ui, api]", "**ui**, **api**"),
        "Tags:\n* ui\n* api\n\nBoth are touched.",
        "These tags apply:\n- **ui**: a button moved\n- **api**: a call fails",
        'Here you are:\n```json\n[\n  "ui",\n  "api"\n]\n```',
        {"ui": True, "api": True, "docs": False},
        '{"tags": ["ui", "api"]}',
    )
    none = all_as((), "[]", "None.", "No tags apply.", "Tags: none")
    others = all_as(
        None,
        *('["ui", "api",', '["ui", "api"', '["ui"', "[", "ui, api,", "ui and", "ui, ap", "N/A"),
        *("- ui\n- api\n-", "- ui\n- ap", "- sound\n- ui", "ui\nsound", '[\n"ui",\n"api"'),
        "- ui: yes\n- docs: not applicable",
        '"ui", "api',
        "- ui\n- api (no mention of it)",
        "Tags: ui\nAlso the api is touched.",
        "These do not apply:\n- docs",
        "None, as I can't help with that.",
    )
    assert not misread(both + none + others, AREAS)


def test_several_questions_may_be_answered_a_line_each():
    asked = {"topic": TOPICS, "stars": FIVE, "areas": AREAS}
    reply = "**Topic:** bug\n**Stars:** 4/5\n**Areas:**\n- ui\n- api"
    assert votes(reply, **asked) == {"topic": "bug", "stars": 4, "areas": ("ui", "api")}
    assert votes("For example:\n" + reply, **asked) == votes(reply[:-2], **asked) == {}


def test_enums_and_objects_stand_for_what_they_hold():
    topic = enum.Enum("Topic", {"BROKEN": "bug", "BILLING": "billing"})
    reply = pydantic.create_model("Reply", label=(topic, ...))(label="bug")
    cut_off = {"finish_reason": "length"}
    replies = all_as(
        "bug",
        *(topic.BROKEN, enum.StrEnum("Topic", "BUG").BUG, enum.Enum("Topic", "BUG").BUG),
        *(reply, dataclasses.make_dataclass("Reply", ["label"])(topic.BROKEN), dsw.Answer(reply)),
        {topic.BROKEN: 0.9, topic.BILLING: 0.1},
        [{"label": "bug", "score": 0.9}, {"label": "billing", "score": 0.1}],
        {"message": {"role": "assistant", "content": "bug"}, "done_reason": "stop"},
        {"candidates": [{"content": {"parts": [{"text": "bug"}]}, "finishReason": "STOP"}]},
        SimpleNamespace(content="bug", response_metadata={"finish_reason": "stop"}),
        {"custom_id": "7", "response": {"body": {"choices": [{"message": {"content": "bug"}}]}}},
    )
    assert not misread(
        [*replies, (SimpleNamespace(content="bug", response_metadata=cut_off), None)]
    )
    area = enum.Enum("Area", {"A": "api", "U": "ui"})
    assert vote(list(area), AREAS) == ("ui", "api")
    assert vote(enum.IntEnum("Stars", "ONE TWO").TWO, FIVE) == 2


AWKWARD = st.sampled_from(
    ["rationale", "label", "Label", "none", "[]", '27" screen', "27\u201d screen", "a\nb", "a b"]
) | st.text('ab1 ,"\\{}`<>/\u00e9', min_size=1, max_size=5).filter(str.strip)
NAMES = st.lists(AWKWARD | st.integers(0, 2), min_size=2, max_size=5, unique=True)
FIELD_NAMES = AWKWARD | st.sampled_from(
    ["content", "error", "stop_reason", "\u8bdd\u9898", "x" * 70]
)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.dictionaries(FIELD_NAMES, NAMES | NAMES.map(dsw.Tags), min_size=1, max_size=3), st.data())
def test_any_reply_that_follows_the_schema_is_read(questions, data):
    form = form_of(questions)
    reply, expected = {form.reasons: data.draw(AWKWARD | st.just("```x``` </think>"))}, {}
    for field in form.fields:
        assert re.fullmatch(r"[a-zA-Z0-9_.-]{1,64}", field.key)
        assert not set("".join(map(str, field.question.spellings))) & set('"\\\n')
        kind = field.question.kind
        name = data.draw(st.sampled_from(kind.names))
        expected[field.question.name] = label = name if kind.one_class else (name,)
        reply[field.key] = field.question.written(label, None)
    assert jsonschema.Draft202012Validator(form.schema()).is_valid(reply)
    assert votes(json.dumps(reply), **questions) == expected


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(AREAS.names), min_size=1, unique=True), st.sampled_from([None, 2]))
def test_json_that_is_cut_off_anywhere_is_no_vote(tags, indent):
    for value in (tags, {"rationale": "Label: ui", "label": tags}):
        text = json.dumps(value, indent=indent)
        assert not misread([(text[:end], None) for end in range(len(text))], AREAS)


def test_the_schema_stays_within_openais_limits():
    long = [f"Home and garden / Kitchen and dining / Small appliance {n}" for n in range(300)]
    form = form_of({"long": long, "many": [f"c{n}" for n in range(800)], "stars": FIVE})
    fields = form.schema()["properties"]
    assert [part["enum"] for part in fields["long"]["anyOf"]] == [long[:250], long[250:]]
    assert fields["many"] == {"type": "string"} and fields["stars"]["enum"] == [1, 2, 3, 4, 5]
    huge = form_of({"label": [f"{n} {'x' * 1000}" for n in range(200)]})
    assert huge.schema()["properties"]["label"] == {"type": "string"}


@pytest.mark.parametrize("loop", ["Label: bug. ", "This is x. ", '{"a": 1}\n', "ui.\n"])
def test_a_model_that_is_caught_in_a_loop_casts_no_vote(loop):
    assert vote(loop * 5000) is vote(loop * 5000, AREAS) is None
