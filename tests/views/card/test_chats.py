"""Chats and other nested values, as a card and the table are sent them."""

import json
import random
import re

import pandas as pd
import pytest

from ds_widget._base.chats import plain_text
from ds_widget._views.card.nested import nested_html
from tests.views.table.table import Table

CALL = {"name": "weather", "arguments": '{"city": "Oslo"}'}
OPENAI = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": [{"type": "text", "text": "Rain in <b>Oslo</b>?"}]},
    {"role": "assistant", "content": None, "tool_calls": [{"id": "c1", "function": CALL}]},
    {"role": "tool", "tool_call_id": "c1", "content": '{"mm": 4}'},
    {"role": "assistant", "content": "**Yes**.\n```py\nprint(4)\n```", "rating": "best"},
]
SHAREGPT = [
    {"from": "system", "value": "Be brief."},
    {"from": "human", "value": "Rain in <b>Oslo</b>?"},
    {"from": "function_call", "value": json.dumps(CALL)},
    {"from": "observation", "name": "weather", "value": '{"mm": 4}'},
    {"from": "gpt", "value": "**Yes**.\n```py\nprint(4)\n```"},
]


def test_a_chat_shows_the_same_turns_however_it_was_saved(make, sit):
    shapes = [OPENAI, SHAREGPT, {"messages": OPENAI}, json.dumps(OPENAI, indent=1), repr(SHAREGPT)]
    items = sit(make(pd.DataFrame({"chat": shapes})), "ann").items
    [html] = {item["parts"][0]["html"] for item in items.values()}
    assert len(items) == len(shapes)
    speakers = re.findall(r'dswc-speaker">([^<]*)', html)
    assert speakers == ["system", "user", "assistant", "tool · weather", "assistant"]
    for piece in ("<strong>Yes</strong>", "<code>print(4)", "<code>weather</code>", "&lt;b&gt;"):
        assert piece in html
    assert "best" not in html


def test_the_table_shows_a_chat_from_its_first_question_and_searches_all_of_it(make):
    table = Table(make([{"chat": OPENAI}, {"chat": "no chat"}]).browse("lead"))
    assert table.rows[0]["chat"].startswith("user: Rain in <b>Oslo</b>? assistant: weather(")
    assert table.find("brief") == ["0"] and table.find("content") == []
    table.widget.close()


@pytest.mark.parametrize("text", ['{"role": "admin"}', '[{"role": "user", "content": "cut', "[1]"])
def test_text_that_is_no_whole_chat_stays_as_typed(make, sit, text):
    assert sit(make([text]), "ann").items[0]["parts"] == [{"kind": "text", "text": text}]


def test_any_nested_value_is_shown_and_its_text_never_becomes_html():
    rng, attack = random.Random(0), '"><script>x</script><img src=x onerror=x>'
    words = [
        attack,
        "user",
        "tool",
        "text",
        "tool_use",
        "tool_result",
        "function_call",
        "",
        None,
        1,
    ]
    keys = "role content from value tool_calls function name type text image_url url id arguments"

    def value(depth):
        if depth == 0 or rng.random() < 0.25:
            return rng.choice(words)
        if rng.random() < 0.4:
            return [value(depth - 1) for _ in range(rng.randrange(3))]
        return {key: value(depth - 1) for key in rng.sample([*keys.split(), attack], 4)}

    for _ in range(400):
        message = {"role": rng.choice(words), "content": value(3), "tool_calls": value(2)}
        for each in value(4), [message]:
            html = nested_html(each, rng.choice(["text", "markdown"]))
            tags = re.sub(r' (?!alt=)[a-z]+="[^"]*"', "", html)  # a quoted value may hold a "<"
            assert "<script" not in tags and not re.search(r'<img(?! alt="A picture)', tags)
            assert isinstance(plain_text(each), str)
