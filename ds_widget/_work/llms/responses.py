"""Takes the model's own words out of a client's response, unless it says that they are no answer.

Responses are known by their fields, as objects or as mappings, so that no client is imported.
"""

import dataclasses
from collections.abc import Mapping
from enum import Enum
from typing import Any

from ds_widget._base.errors import InputError
from ds_widget._work.llms.no_answer import CutOff, Refusal, Unclear

_ENDINGS = ("finish_reason", "finishReason", "stop_reason", "stopReason", "done_reason")
_CUT_OFF = {
    *("length", "max_tokens", "max_output_tokens", "model_length", "incomplete", "pause_turn"),
    *("model_context_window_exceeded", "in_progress", "queued"),
}
_REFUSED = {
    *("refusal", "content_filter", "content_filtered", "guardrail_intervened", "safety"),
    *("recitation", "blocklist", "prohibited_content", "spii"),
}
_FAILED = {"error", "failed", "cancelled", "abort", "schema_enforcement_failed"}
_THOUGHTS = ("thinking", "redacted_thinking", "reasoning")
_BLOCKS = (*_THOUGHTS, "text", "output_text", "refusal", "message", "tool_use", "function_call")
# Where a response keeps what is inside it, in the order of preference.
_INSIDE = (
    *("choices", "candidates", "message", "tool_calls", "function_call", "function", "toolUse"),
    *("arguments", "args", "input", "content", "parts", "output", "text", "response"),
    *("body", "generated_text", "parsed"),
)


def said_in(value: Any) -> Any:
    """Return the text or the data inside a response. Anything else comes back as it is."""
    if _is_response(value):
        return _opened(value)
    if isinstance(value, list) and value and all(map(_is_response, value)):
        return _opened(value)
    return value


def plain(value: Any) -> Any:
    """Return a pydantic object, a dataclass or a named tuple as a mapping."""
    if isinstance(value, type):
        return value
    if hasattr(value, "model_dump"):
        return plain(value.model_dump())
    if hasattr(value, "__fields__") and hasattr(value, "dict"):  # pydantic 1
        return plain(value.dict())
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return value._asdict() if hasattr(value, "_asdict") else value


def _field(value: Any, name: str) -> Any:
    return value.get(name) if isinstance(value, Mapping) else getattr(value, name, None)


def _word(value: Any) -> str:
    word = value.name if isinstance(value, Enum) else value
    return word.lower() if isinstance(word, str) else ""


def _is_response(value: Any) -> bool:
    if isinstance(value, str | int | float | Enum) or hasattr(value, "shape"):
        return False
    if _field(value, "label") is not None:
        return False
    lists = (_field(value, name) for name in ("choices", "candidates", "output", "content"))
    if any(isinstance(each, list) and each and _is_response(each[0]) for each in lists):
        return True
    marks = (*_ENDINGS, "response_metadata", "prompt_feedback", "promptFeedback", "generated_text")
    return (
        any(_field(value, name) is not None for name in marks)
        or _word(_field(value, "object")) in ("chat.completion", "response")
        or _field(value, "custom_id") is not None  # a line of the results of OpenAI's batch API
        or _word(_field(value, "type")) in _BLOCKS
        or "assistant" in (_word(_field(v, "role")) for v in (value, _field(value, "message")))
        or _field(_field(value, "message"), "content") is not None
    )


def _opened(value: Any) -> Any:
    if isinstance(value, str) or value is None:
        return value
    if isinstance(value, list):
        return _joined(value)
    _check_ending(value)
    for name in _INSIDE:
        if not (inside := _field(value, name)):
            continue
        if name in ("arguments", "args", "input", "parsed"):
            return inside
        if name in ("choices", "candidates"):  # alternatives, of which clients take the first
            return _opened(inside[0])
        if name == "generated_text" and isinstance(inside, list):  # the whole chat
            return _opened(inside[-1])
        return _opened(inside)
    return None


def _joined(blocks: list[Any]) -> Any:
    """Return the arguments of the one call of a tool among some blocks, or else their text."""
    parts = [_opened(block) for block in blocks if not _is_thought(block)]
    calls = [_opened(block) for block in blocks if _is_call(block)]
    if any(call != calls[0] for call in calls):
        raise Unclear("The model called a tool several times, with different answers.")
    return calls[0] if calls else "".join(part for part in parts if isinstance(part, str))


def _is_thought(block: Any) -> bool:
    return (
        _word(_field(block, "type")) in _THOUGHTS
        or _field(block, "thought") is True
        or _field(block, "phase") == "commentary"
    )


def _is_call(block: Any) -> bool:
    named = _word(_field(block, "type")) in ("tool_use", "tool_call", "function_call")
    return named or any(_field(block, name) for name in ("function", "function_call", "toolUse"))


def _check_ending(response: Any) -> None:
    """Raise if a response, or this part of one, says that it was refused, cut off or failed."""
    metadata = _field(response, "response_metadata")
    if words := _field(response, "refusal") or _field(
        _field(response, "additional_kwargs"), "refusal"
    ):
        raise Refusal(f"The model refused: {words!s:.200}")
    feedback = _field(response, "prompt_feedback") or _field(response, "promptFeedback")
    if reason := _field(feedback, "block_reason") or _field(feedback, "blockReason"):
        raise Refusal(f"The server refused the item ({_word(reason)}).")
    endings = [_field(_field(response, "incomplete_details"), "reason")]
    endings += [
        _field(part, name) for part in (response, metadata) for name in (*_ENDINGS, "status")
    ]
    for ending in map(_word, endings):
        if ending in _REFUSED:
            raise Refusal(f"The model refused ({ending}).")
        if ending in _CUT_OFF:
            raise CutOff(f"the server says {ending!r}")
        if ending in _FAILED:
            raise InputError(f"The server did not finish the reply ({ending}).")
    if error := _field(response, "error"):
        raise InputError(f"The server reports an error: {error!s:.200}")
