"""Finds JSON in a reply, also as Python prints it."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from ds_widget._work.llms.no_answer import CutOff, Unclear

_FENCE = re.compile(
    r"(?:`{3,}|~{3,})(?:(?:json[5c]?|text|txt|plaintext|markdown|md|python|ya?ml|xml)\b)?", re.I
)
_START = re.compile(r"""(?:\[\s*)?\{\s*["']""")
_TOKEN = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|["\[\]{}]""", re.DOTALL)


class Found(NamedTuple):
    value: Any
    start: int
    end: int


def without_fences(text: str) -> str:
    """Remove the marks around blocks of code, and keep what they hold."""
    return _FENCE.sub("", text)


def whole_json(text: str) -> Any:
    """Return the object or the list that is all of a text but for a fence, or else None."""
    text = text.strip()
    if fence := _FENCE.match(text):
        text = text[fence.end() :].rstrip("`~").strip()
    return _decoded(text) if text[:1] + text[-1:] in ("{}", "[]") else None


def objects_in(text: str) -> Iterator[Found]:
    """Yield the outermost objects in a text, each with the list around it if it has one."""
    at = 0
    while start := _START.search(text, at):
        depth = 0
        for token in _TOKEN.finditer(text, start.start()):
            depth += (token[0] in "[{") - (token[0] in "]}")
            if not depth or token[0] == '"':
                break
        if depth:
            raise CutOff("its JSON has no end")
        at = token.end()
        yield Found(_decoded(text[start.start() : at]), start.start(), at)


def _decoded(text: str) -> Any:
    for each in (text, re.sub(r",\s*(?=\}\Z)", "", text)):  # a last comma is a common slip
        with suppress(json.JSONDecodeError, RecursionError):
            return json.loads(each, strict=False, object_pairs_hook=_without_rivals)
    errors = ValueError, SyntaxError, TypeError, RecursionError, MemoryError
    with suppress(*errors), warnings.catch_warnings(action="ignore"):
        tree = ast.parse(text, mode="eval")
        # Three dots stand for something that was left out.
        if not any(getattr(node, "value", None) is ... for node in ast.walk(tree)):
            return value if isinstance(value := ast.literal_eval(tree), dict | list) else None
    return None


def _without_rivals(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    for name, value in pairs:
        if fields[name] is not value and fields[name] != value:
            raise Unclear(f"The reply gives {name!r:.80} twice, as {value!r:.80} and otherwise.")
    return fields
