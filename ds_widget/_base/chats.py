"""Reads a list of messages as the turns of a chat, and any nested value as plain text.

The shapes are those of OpenAI's chat API, of ShareGPT, and of Anthropic's blocks of content.
"""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Literal, NamedTuple

_ROLES = {
    "human": "user",
    "gpt": "assistant",
    "chatgpt": "assistant",
    "bot": "assistant",
    "model": "assistant",
    "developer": "system",
    "function": "tool",
    "observation": "tool",
}
_CALLING_ROLES = ("function_call", "tool_call")  # ShareGPT gives a call a turn of its own
_WRAPPERS = ("messages", "conversations", "conversation")
# A table's cell holds a chat as JSON or, where pandas wrote it, as Python spells it.
_SPELT_OUT = re.compile(r"""\s*(\[\s*)?\{\s*(?=["']).*?["'](role|from)["']\s*:""", re.DOTALL)
_LONGEST_SPELT_OUT = 2_000_000  # characters


class Block(NamedTuple):
    """A piece of a turn. A picture's `text` is its URL, and a call's is its arguments."""

    type: Literal["text", "reasoning", "picture", "call", "data"]
    text: str
    name: str = ""  # of the tool that is called


class Turn(NamedTuple):
    role: str  # "system", "user", "assistant" or "tool", unless the chat has another word
    name: str  # of the speaker or the tool, if the message gives one
    blocks: list[Block]

    @property
    def text(self) -> str:
        return " ".join(map(_block_text, self.blocks))


def turns_of(value: object) -> list[Turn] | None:
    """Return a chat's turns, or None if the value is no chat.

    >>> turns_of('[{"from": "human", "value": "Hi"}]')
    [Turn(role='user', name='', blocks=[Block(type='text', text='Hi', name='')])]
    """
    if isinstance(value, str):
        value = _parsed(value)
    if isinstance(value, dict):
        wrapped = len(value) == 1 and next(iter(value)) in _WRAPPERS
        value = next(iter(value.values())) if wrapped else [value]
    if not isinstance(value, list) or not value or not all(map(_is_message, value)):
        return None
    tools: dict[str, str] = {}  # each call's tool, by the id that its result names
    return [_turn(message, tools) for message in value]


def plain_text(value: object, *, system_last: bool = False) -> str:
    """Return a chat as a transcript, and another nested value without JSON's punctuation.

    `system_last` is for lists that show the start alone, where one prompt would fill every row.

    >>> plain_text({"tags": ["a", "b"], "chat": [{"role": "user", "content": "Hi"}]})
    'tags: a, b\\nchat: user: Hi'
    """
    if turns := turns_of(value):
        turns.sort(key=lambda turn: system_last and turn.role == "system")
        return "\n".join(f"{t.role}: {t.text}" for t in turns)
    if isinstance(value, dict):
        entries = ((key, plain_text(own, system_last=system_last)) for key, own in value.items())
        return "\n".join(f"{key}: {text}" for key, text in entries)
    if isinstance(value, list):
        nested = any(isinstance(own, list | dict) for own in value)
        return ("\n" if nested else ", ").join(
            plain_text(v, system_last=system_last) for v in value
        )
    return "" if value is None else str(value)


def _block_text(block: Block) -> str:
    if block.type == "picture":
        return "(image)"
    return f"{block.name}({block.text})" if block.type == "call" else block.text


def _parsed(text: str) -> object:
    if len(text) > _LONGEST_SPELT_OUT or not _SPELT_OUT.match(text):
        return None
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return ast.literal_eval(text.strip())
    return None


def _is_message(value: object) -> bool:
    if not isinstance(value, dict):
        return False
    if isinstance(value.get("role"), str):
        return not value.keys().isdisjoint(("content", "tool_calls", "function_call"))
    return (
        isinstance(value.get("from"), str)
        and isinstance(value.get("value"), str)
        and "to" not in value
    )


def _turn(message: dict[str, Any], tools: dict[str, str]) -> Turn:
    said = message["role" if isinstance(message.get("role"), str) else "from"]
    role = _ROLES.get(said.lower(), said.lower() if said.lower() in _ROLES.values() else said)
    content = message.get("content", message.get("value"))
    if role in _CALLING_ROLES:
        call = _json(content)
        return Turn(
            "assistant", "", [_call(call if isinstance(call, dict) else {"input": call}, tools)]
        )
    reasoning = message.get("reasoning_content") or message.get("reasoning")
    blocks = [Block("reasoning", reasoning)] if isinstance(reasoning, str) else []
    blocks += _blocks(content, tools, is_data=role == "tool")
    blocks += _blocks(message.get("refusal"), tools)
    calls = message.get("tool_calls") or []
    for call in [*(calls if isinstance(calls, list) else [calls]), message.get("function_call")]:
        if call:
            blocks.append(
                _call(call, tools) if isinstance(call, dict) else Block("data", _tidy(call))
            )
    name = message.get("name") or tools.get(str(message.get("tool_call_id")), "")
    return Turn(role, str(name), blocks)


def _blocks(content: Any, tools: dict[str, str], *, is_data: bool = False) -> Iterator[Block]:
    match content:
        case None | "":
            pass
        case str():
            yield Block("data", _tidy(content)) if is_data else Block("text", content)
        case [*parts] if all(
            isinstance(p, str) or (isinstance(p, dict) and "type" in p) for p in parts
        ):
            for part in parts:
                yield from _blocks(part, tools, is_data=is_data)
        case {"type": str(), "text": str(text)} | {"type": "refusal", "refusal": str(text)}:
            yield from _blocks(text, tools, is_data=is_data)
        case {"type": "thinking", "thinking": str(text)}:
            yield Block("reasoning", text)
        case {"image_url": {"url": str(url)} | str(url)} | {
            "type": "image",
            "source": {"url": str(url)},
        }:
            yield Block("picture", url)
        case {"type": "image", "source": {"media_type": str(mime), "data": str(data)}}:
            yield Block("picture", f"data:{mime};base64,{data}")
        case {"type": "tool_use"}:
            yield _call(content, tools)
        case {"type": "tool_result"}:
            yield from _blocks(content.get("content"), tools, is_data=True)
        case _:
            yield Block("data", _tidy(content))


def _call(call: dict[str, Any], tools: dict[str, str]) -> Block:
    inner = call.get("function") or call.get("custom")
    own = inner if isinstance(inner, dict) else call
    name = str(own.get("name") or "")
    if call.get("id"):
        tools[str(call["id"])] = name
    return Block("call", _tidy(own.get("arguments", own.get("input", own))), name)


def _json(value: Any) -> Any:
    """Return the list or the mapping that a text spells, or else the value itself."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def _tidy(value: Any) -> str:
    """Return JSON on one line if it is short, and else indented."""
    if isinstance(value := _json(value), str):
        return value
    line = json.dumps(value, ensure_ascii=False, default=str)
    return line if len(line) <= 80 else json.dumps(value, ensure_ascii=False, default=str, indent=2)
