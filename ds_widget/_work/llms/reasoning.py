"""Separates what a model says from what it thought on the way there."""

import re

from ds_widget._work.llms.json_text import whole_json
from ds_widget._work.llms.no_answer import CutOff

_NAMES = (
    r"(?:\w+:)?(?:think|thinking|thoughts?|reason|reasoning|reflection|scratch_?pad|analysis"
    r"|inner_monologue|chain_of_thought|rationale|explanation)"
)
_OPENING = (
    rf"<{_NAMES}(?: [^<>]{{0,80}})?>|\[(?:think|thinking|thought)\]|\u25c1think\u25b7"
    r"|<\|(?:begin_of_thought|start_thinking|think|thinking)\|>"
    r"|<\|channel\|?>\s*(?:analysis|commentary|thought)|^```(?:think|thinking|thought|reasoning)$"
    r"|\A(?-i:analysis(?=[A-Z]))|\AThinking\.\.\.$|\AHere is my thought process:"
)
_CLOSING = (
    rf"</{_NAMES}\s*>|\[/(?:think|thinking|thought)\]|\u25c1/think\u25b7"
    r"|<\|(?:end_of_thought|end_thinking|/think|/thinking)\|>|<channel\|>"
    # A server that drops special tokens leaves "assistantfinal" of the second of these.
    r"|<\|channel\|>\s*final.{0,40}?<\|message\|>|assistantfinal|\[BEGIN FINAL RESPONSE\]"
    r"|^\.\.\.done thinking\.|Here is my response:"
)
_MARK = re.compile(rf"(?P<opening>{_OPENING})|{_CLOSING}", re.IGNORECASE | re.MULTILINE)
_FENCED = re.compile(r"\A```(?:think|thinking|thought|reasoning)\n.*?\n```$", re.S | re.M | re.I)
_TOKENS = re.compile(
    r"<\|start\|>assistant|<[|\uff5c][\w\u2581]{1,30}[|\uff5c]>|</s>|<end_of_turn>|<eos>|<turn\|>"
    r"|\[END FINAL RESPONSE\]|<\|end\|>|[\ufeff\u200b]"
)
_MOST_TRIES = 20  # at finding JSON after a mark, each of which reads all that is left


def without_reasoning(reply: str) -> str:
    """Return a reply without its thoughts, and without the tokens of a chat template.

    >>> without_reasoning('Perhaps {"label": "bug"}? No.</think> billing<|im_end|>')
    'billing'
    """
    reply = _FENCED.sub("", reply.strip())
    said, start, is_thinking = "", 0, False
    for n, mark in enumerate(_MARK.finditer(reply)):
        if not is_thinking and n < _MOST_TRIES and whole_json(reply[start:]) is not None:
            break  # the marks that are left are quoted in its strings
        if not mark["opening"]:
            # With no opening mark, that was in the chat template, and all so far was thought.
            said = said if is_thinking else ""
        elif not is_thinking:
            said += reply[start : mark.start()] + "\n"
        start, is_thinking = mark.end(), bool(mark["opening"])
    if is_thinking:
        raise CutOff("its reasoning has no end")
    return _TOKENS.sub("", said + reply[start:]).strip()
