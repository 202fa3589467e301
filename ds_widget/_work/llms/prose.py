"""Reads an answer that is written in words. A class is never searched for within a sentence."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import chain
from typing import NamedTuple

from ds_widget._base.errors import InputError
from ds_widget._base.questions import Label
from ds_widget._kinds.replies import BULLET, ReplyFormat
from ds_widget._work.llms.context import (
    check_context,
    check_refusal,
    check_rivals,
    goes_on,
    introduction,
)
from ds_widget._work.llms.json_text import without_fences
from ds_widget._work.llms.no_answer import CutOff, Unclear

_ANSWER = (
    "answer|label|verdict|result|output|decision|prediction|conclusion|response|solution|assistant"
)
_SENTENCE_START = r"(?:^|(?<=[.!?] )|(?<=, )(?=so |therefore|thus|hence))[ \t#>*_`|-]{0,12}"
_CONCLUDING = r"(?:(?:so|therefore|thus|hence|overall|in short|based on [^,.\n]{1,40}),? )?"
_NAMED = (
    r"(?:the |my )?[*_]{{0,3}}(?:(?P<final>final|corrected|revised)[ _]|(?:correct|best|overall"
    r"|total|predicted|assigned|applicable|relevant|most (?:appropriate|likely|fitting)) )?"
    r"(?P<key>{keys})(?: for this \w+)?(?: \([^()\n]{{1,30}}\))?[*_`]{{0,3}}"
    r"(?: (?:is|are|would be)\b:?|[ \t]*[:=\uff1a]|[ \t]+[-\u2013\u2014] |[ \t]*$)[*_]{{0,3}}"
)
_JUDGED = (
    r"I(?: would|['\u2019]d| will)? (?:(?:classify|label|categori[sz]e|tag|rate|score|give)"
    r" (?:(?:this|the) [a-z]+|it|this)(?: as)?|say|choose|go with)"
    r"(?: an?)?(?: rating of| score of)? "
    r"|(?:this|it|this \w+|the \w+) (?:is|should be) (?:best )?"
    r"(?:classified|labell?ed|categori[sz]ed|tagged|rated)(?: as)?(?: an?)? "
)
_PLAINLY = r"(?:this|it|this \w+)(?: is|['\u2019]s)(?: an?)? "
_MARKED = (
    r"<(?P<tag>{keys})>(?P<a>[^<]*)</(?P=tag)>"
    r"|\$*\\boxed\{{(?:\\\w+\{{)?(?P<b>[^{{}}]*)\}}+\$*|\[\[(?P<c>[^\[\]]*)\]\]"
    r"|\[RESULT\](?P<d>.*)"
)
# A reply with more of these comes from a model that is caught in a loop.
_MOST_LINES, _MOST_STATEMENTS = 500, 50


class _Force(IntEnum):
    """How plainly a label is given as the answer."""

    BARE = 0
    NAMED = 1  # as in "Label: bug"
    FINAL = 2  # as in "Final answer: bug"


class _Statement(NamedTuple):
    start: int
    end: int
    label: Label | None  # None, if it announces an answer and gives none of the classes
    force: _Force


def read_prose(text: str, question: ReplyFormat) -> tuple[Label, str | None]:
    """Return the label that a text gives, and the rest of the text as its reasons."""
    text = without_fences(text).replace("\r\n", "\n").strip()
    if text.count("\n") > _MOST_LINES:
        raise InputError(f"The reply has over {_MOST_LINES:,} lines.")
    problem: InputError | None = None
    for statement in _decisive(_statements(text, question)):
        try:
            return _checked(statement, text, question)
        except InputError as error:
            problem = problem or error
    if problem:
        raise problem
    check_refusal(text)
    if text.count("[") > text.count("]"):
        raise CutOff("its list has no end")
    raise InputError(f"The answer {question.cells.lacks(text)}")


def sections_of(text: str, names: Sequence[str]) -> dict[str, str]:
    """Split a text such as "topic: bug", then "stars: 4", by the fields that it names."""
    text, keys = without_fences(text), "|".join(map(re.escape, names))
    pattern = rf"^[ \t#>*_\d.-]{{0,12}}({keys})[*_]*[ \t]*[:=][*_]*|<({keys})>"
    heads = list(re.finditer(pattern, text, re.IGNORECASE | re.MULTILINE))
    sections: dict[str, str] = {}
    for head, end in zip(heads, [*(h.start() for h in heads[1:]), len(text)], strict=False):
        name = (head[1] or head[2]).lower()
        section = text[head.end() : end].partition("</")[0].strip()
        if sections.setdefault(name, section) != section:
            raise Unclear(f"The reply answers {name!r} twice.")
    if heads:
        check_context(text[: heads[0].start()], "")
    return sections


def answer_keys(question: ReplyFormat) -> str:
    """Return a pattern for the words by which a model announces its answer."""
    return "|".join([f"(?:final_)?(?:{_ANSWER})", *question.lead_ins, re.escape(question.name)])


def check_sequel(text: str, label: Label, question: ReplyFormat) -> None:
    """Raise if the words that follow an answer give or offer another."""
    for other in _led_in(text, question):
        if other.label not in (label, None):
            raise Unclear(f"The reply gives both {label!r:.80} and {other.label!r:.80}.")
    check_rivals(text, label, question, any_mention=False)


def _statements(text: str, question: ReplyFormat) -> list[_Statement]:
    """Return each place where a text gives an answer. Of two that overlap, the plainer stays."""
    found: list[_Statement] = []
    for each in chain(_marked(text, question), _led_in(text, question), _bare(text, question)):
        if len(found) > _MOST_STATEMENTS:
            raise Unclear(f"The reply gives over {_MOST_STATEMENTS} answers.")
        overlapping = [old for old in found if old.start < each.end and each.start < old.end]
        if not overlapping:
            found.append(each)
        elif each.force is _Force.FINAL:
            found[found.index(overlapping[0])] = overlapping[0]._replace(force=each.force)
    return sorted(found, key=lambda statement: statement.start)


def _marked(text: str, question: ReplyFormat) -> Iterator[_Statement]:
    """Yield answers such as <answer>bug</answer>, [[4]] and \\boxed{4}."""
    for found in re.finditer(_MARKED.format(keys=answer_keys(question)), text, re.IGNORECASE):
        inside = next(found[part] for part in "abcd" if found[part] is not None).strip()
        end = found.end()
        if top := re.match(r"\s*(?:/|out of)\s*\d+", text[end : end + 20]):
            inside, end = inside + top[0], end + top.end()
        is_quoted = text.count('"', text.rfind("\n", 0, end) + 1, found.start()) % 2
        opening = question.opening(inside)
        if opening and opening.end == len(inside) and not (is_quoted or goes_on(text[end:])):
            yield _Statement(found.start(), end, opening.label, _Force.NAMED)


def _led_in(text: str, question: ReplyFormat) -> Iterator[_Statement]:
    """Yield answers after words such as "Label:" or "I would rate it", at a sentence's start."""
    named = _NAMED.format(keys=answer_keys(question))
    pattern = rf"{_SENTENCE_START}{_CONCLUDING}(?:{named}|{_JUDGED}|(?P<plain>{_PLAINLY}))\s*"
    for n, found in enumerate(re.finditer(pattern, text, re.IGNORECASE | re.MULTILINE)):
        if n == _MOST_STATEMENTS:
            raise Unclear(f"The reply gives over {_MOST_STATEMENTS} answers.")
        force = _Force.FINAL if found["final"] else _Force.BARE if found["plain"] else _Force.NAMED
        rest = text[found.end() :]
        if force is not _Force.BARE and not found[0].endswith("\n"):
            # After a lead-in, "4. The plot..." is no numbered list.
            rest = re.sub(r"\A([*_]*\d+[*_]*)\.(?= )", r"\1;", rest)
        if opening := question.opening(rest):
            yield _Statement(found.start(), found.end() + opening.end, opening.label, force)
        elif found["final"] or (found["key"] or "").lower() in ("answer", "label"):
            yield _Statement(found.start(), found.end(), None, force)


def _bare(text: str, question: ReplyFormat) -> Iterator[_Statement]:
    """Yield a label that opens the text, and those on lines of their own."""
    end = 0
    for line in re.finditer(r"\S.*", text):
        start = line.start()
        if start < end or (start and question.is_list and not _may_precede_label(text[:start])):
            continue
        opening = question.opening(text[start:])
        if opening and (not start or start + opening.end >= line.end()):
            end = start + opening.end
            yield _Statement(start, end, opening.label, _Force.BARE)


def _decisive(statements: list[_Statement]) -> list[_Statement]:
    """Return the statements of the one label. A last, plainer one overrules those before it."""
    given = [statement for statement in statements if statement.label is not None]
    if not given or statements[-1].label is None:
        return []
    last = given[-1]
    rivals = [statement for statement in given if statement.label != last.label]
    if not rivals:
        return [given[0], last] if given[1:] else given
    if all(rival.force < last.force for rival in rivals):
        return [last]
    raise Unclear(f"The reply gives both {rivals[0].label!r:.80} and {last.label!r:.80}.")


def _checked(statement: _Statement, text: str, question: ReplyFormat) -> tuple[Label, str | None]:
    """Return a statement's label and the reasons around it, unless they undo it."""
    assert statement.label is not None
    before, after = text[: statement.start], text[statement.end :]
    is_bare = statement.force is _Force.BARE
    check_context("" if statement.force is _Force.FINAL and not after else before, after)
    if is_bare and before and not _may_precede_label(before):
        raise Unclear(f"The reply's {statement.label!r:.80} is part of a list or a sentence.")
    if is_bare and question.is_list and len(after.split()) == 1:
        raise Unclear(f"The reply's list goes on with {after.strip()!r:.80}.")
    any_mention = question.is_list or (is_bare and not question.has_common_names)
    check_rivals(after, statement.label, question, any_mention=any_mention)
    parts = (before.removesuffix(introduction(before) + " "), after.lstrip(" .,;"))
    reasons = "\n".join(part.strip() for part in parts if re.search(r"\w", part))
    return statement.label, reasons or None


def _may_precede_label(before: str) -> bool:
    """Whether a text ends as a sentence or a heading does, and not as an entry of a list."""
    line = before.rstrip().rpartition("\n")[2]
    is_entry = BULLET.match(line) and not before.endswith("\n\n")
    return not is_entry and bool(re.search(r"[.!:\u3002][*_\"')]*\Z|\A#|\A---", line))
