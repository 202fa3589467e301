"""What each kind of question asks of a model, and how a model writes its answer."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._base.questions import Label
from ds_widget._io.question import Question
from ds_widget._operations.label_with.json_text import whole_json

BULLET = re.compile(r"\A\s*(?:[-*+\u2022]|\d{1,2}[.)])(?:\s+|\Z)")
_MARKS = " \t\r\n*_`#>$\"'\u201c\u201d\u2018\u2019\u00ab\u00bb\u300c\u300d\u2705.!,;:\u3002\uff01"
_DECORATION = re.compile(r"</?\w+>|(?<=\w) ?[\U0001f300-\U0001faff]")  # markup, and an emoji
_BRACKETS = "()[]"
_MOST_MARKS = 9  # at either end of a name
_LONGEST_LINE = 5000  # characters in a label
_LONGEST_HEAD = 300  # and in one that a reason follows on its line
# What may part a label from a reason on the same line.
_BREAK = re.compile(
    r"\s+[-\u2013]+\s+|\s*\u2014\s*|[.!:;,][*_`\"']*\s+|[\u3002\uff0c\uff1a]"
    r"|\s+(?=\(|(?:because|since)\b)"
)
_AFTER_COMMA = re.compile(r"(?:because|since|as|it|the|this|there|they|that|given|which)\b", re.I)
_DENIAL = re.compile(
    r"\W*(?:no|false|none|n/a|absent|unlikely|[\d.%]+|(?:\w+ )?(?:not|\w+n't)(?: \w+){0,2}"
    r"|no (?:mention|sign|evidence)(?: \w+){0,2})\W*",
    re.IGNORECASE,
)
_NUMBER = r"[+\u2212-]?\d+(?:[.,]\d{1,2})?"
_RATING = re.compile(
    rf"(?P<number>{_NUMBER})[*_\]]*(?:[ -]?(?:stars?|points?))?"
    r"(?:\s*(?:/|out of|of)\s*(?P<top>\d+)(?: stars| points)?)?",
    re.IGNORECASE,
)
_NUMBER_AND_WORDS = re.compile(rf"({_NUMBER})\s*[-\u2013\u2014:=.)(]\s*(\D+)|(\D+)\(({_NUMBER})\)")
# An entry of a numbered list, such as "1. It is clear" or "1 - Accuracy: good".
_NUMBERED = re.compile(r"[\s#*_]{0,9}\d+(?:[.)][*_]*\s+\S|\W{1,6}\w+[*_]*:)")
_NO_TAGS = re.compile(
    r"(?:none|no tags?)(?: of (?:the|these)(?: tags)?)?(?: appl(?:y|ies))?", re.IGNORECASE
)


class Opening(NamedTuple):
    """A label at the start of a text."""

    label: Label
    end: int


@dataclass(frozen=True)
class ReplyKind:
    """All that prompts and replies need to know of a kind of question."""

    task: str
    lead_ins: str  # a pattern for what a model calls the answer
    schema: Callable[[dict[str, Any]], dict[str, Any]]  # of the answer, from that of one class
    opening: Callable[[str, Question], Opening | None]
    takes_many: bool = False
    # Whether the classes' names turn up in ordinary reasons, as numbers and "good" do.
    has_common_names: bool = False


def kind_of(question: Question) -> ReplyKind:
    return _KINDS[question.kind]


# Classes


def _class_opening(text: str, question: Question) -> Opening | None:
    return _line_opening(text, lambda head: _class_in(head, question))


def _class_in(text: str, question: Question) -> Id | None:
    """Read a class's name in Markdown, in quotes, after a bullet, or with a space for a `_`."""
    if isinstance(listed := whole_json(text), list) and len(listed) == 1:
        text = str(listed[0])
    bare = re.sub(r"\A\s*[-*\u2022]\s+", "", text).replace("\\_", "_")
    for spelling in (text, bare, bare.strip().replace(" ", "_"), bare.strip().replace("_", " ")):
        if (found := _within_marks(spelling, question.find)) is not None:
            return found
    return None


def _within_marks(text: str, read: Callable[[str], Id | None]) -> Id | None:
    """Strip marks from both ends, as few as will do: a class may end in one, as C# does."""
    text, marks = text.strip(), _MARKS + _BRACKETS
    if (found := read(text) if text else None) is not None:
        return found
    text = _DECORATION.sub("", text).strip()
    head, tail = len(text) - len(text.lstrip(marks)), len(text) - len(text.rstrip(marks))
    starts, ends = range(min(head, _MOST_MARKS) + 1), range(min(tail, _MOST_MARKS) + 1)
    for start, end in sorted(((start, end) for start in starts for end in ends), key=sum):
        if (part := text[start : len(text) - end]) and (found := read(part)) is not None:
            return found
    return None


def _line_opening(text: str, read: Callable[[str], Label | None]) -> Opening | None:
    """Read a label that is all of the first line, or is set off from a reason on it."""
    line = text.partition("\n")[0]
    if len(line) <= _LONGEST_LINE and (label := read(line)) is not None:
        return Opening(label, len(line))
    for gap in reversed(list(_BREAK.finditer(line[:_LONGEST_HEAD]))):
        reason = line[gap.end() : gap.end() + _LONGEST_HEAD]
        contrast = re.fullmatch(r"\(?not (?:an? )?(.*)", reason, re.IGNORECASE)
        is_contrast = contrast is not None and read(contrast[1]) is not None  # "bug, not billing"
        if gap[0].startswith(",") and not (is_contrast or _AFTER_COMMA.match(reason)):
            continue
        is_denied = not (is_contrast or reason.startswith("(0.")) and _DENIAL.fullmatch(reason)
        if not is_denied and (label := read(line[: gap.start()])) is not None:
            return Opening(label, gap.end())
    return None


# Scales


def _rating_opening(text: str, question: Question) -> Opening | None:
    line = text.partition("\n")[0]
    if _NUMBERED.match(line) and _rating_in(line[:_LONGEST_HEAD], question) is None:
        return None
    return _line_opening(text, lambda head: _rating_in(head, question))


def _rating_in(text: str, question: Question) -> Id | None:
    """Read 4, 4/5, 4 stars, a step's words, or both if they agree. A count is no rating."""

    def read(part: str) -> Id | None:
        if (found := question.find(part)) is not None:
            return found
        if rating := _RATING.fullmatch(part):
            top = f"/{rating['top']}" if rating["top"] else ""
            return question.step(rating["number"] + top)
        if both := _NUMBER_AND_WORDS.fullmatch(part):
            step = question.find((both[2] or both[3]).strip(_MARKS + _BRACKETS))
            number = float((both[1] or both[4]).replace(",", ".").replace("\u2212", "-"))
            if step is None:
                return question.step(both[4]) if both[4] and not question.aliases else None
            place = question.classes.index(step) + 1
            return step if number == (place if isinstance(step, str) else step) else None
        return question.step(part) if re.fullmatch(r"[★⭐☆\ufe0f ]+", part) else None

    # A full stop before a digit is a decimal point, and no mark.
    return None if re.match(r"\W*\.\d", text) else _within_marks(text, read)


# Tags


def _tags_schema(one: dict[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": one}


def _tags_opening(text: str, question: Question) -> Opening | None:
    """Read tags from a line, or from a list of lines. A list counts only if all of it is tags."""
    if (listed := re.match(r"\s*\[[^\[\]]*\]", text)) and "\n" in listed[0]:
        tags = _tags_in(" ".join(listed[0].split()), question)
        return None if tags is None else Opening(tags, listed.end())
    found: list[Id] = []
    end = 0
    for line in re.finditer(r"\S.*", text):
        bullet = BULLET.match(line[0])
        start = bullet.end() if bullet else 0
        opening = _line_opening(line[0][start:], lambda head: _tags_in(head, question))
        is_whole = opening is not None and start + opening.end == len(line[0])
        if opening is None or not (is_whole or bullet or not end):
            # A bullet or a lone word is an entry that is unknown or cut off.
            if bullet or len(line[0].split()) == 1:
                return None
            break
        assert isinstance(opening.label, tuple)
        if end and bool(found) != bool(opening.label):
            return None  # both "none" and a tag
        found += opening.label
        end = line.end() if bullet else line.start() + opening.end
        if not (is_whole or bullet):
            break
    return Opening(question.in_order(found), end) if end else None


def _tags_in(text: str, question: Question) -> tuple[Id, ...] | None:
    if _is_unfinished_list(text):
        return None
    if (one := _class_in(text, question)) is not None:
        return (one,)
    bare = text.strip(_MARKS.replace("'", "").replace('"', ""))
    if _NO_TAGS.fullmatch(bare.strip(_MARKS + _BRACKETS)):
        return ()
    try:
        names = question.tags(re.sub(r",? (?:and|&) ", ", ", bare) if "," in bare else bare)
        if names and any(_class_in(str(name), question) is None for name in names):
            names = question.tags(re.sub(r"[*`]", "", bare))
    except InputError:
        return None
    tags = [_class_in(str(name), question) for name in names or ()]
    known = [tag for tag in tags if tag is not None]
    return None if names is None or len(known) < len(tags) else question.in_order(known)


def _is_unfinished_list(text: str) -> bool:
    is_open = any(text.count(left) > text.count(right) for left, right in ("[]", "()", "{}"))
    is_open |= text.count('"') % 2 == 1 and text.lstrip().startswith('"')
    return is_open or bool(re.search(r"(?:[,;&+/|]|\band|\.\.\.|\u2026)\s*\Z", text))


_KINDS: dict[str, ReplyKind] = {
    "classes": ReplyKind(
        "Choose exactly one of these classes",
        "class|classification|category|sentiment|topic|intent|type|choice",
        lambda one: one,
        _class_opening,
    ),
    "scale": ReplyKind(
        "Choose one step of this scale, which is in order",
        "rating|score|grade|stars|overall",
        lambda one: one,
        _rating_opening,
        has_common_names=True,
    ),
    "tags": ReplyKind(
        "List every one of these tags that applies, which may be none",
        "tags?|labels|categories|classes|topics",
        _tags_schema,
        _tags_opening,
        takes_many=True,
    ),
}
