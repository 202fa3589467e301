"""Finds a class in a model's words, among Markdown, punctuation and reasons."""

import re
from collections.abc import Callable

from ds_widget._base.cells import nested
from ds_widget._base.ids import Id
from ds_widget._base.questions import Label
from ds_widget._kinds.cells import CellReader
from ds_widget._kinds.replies import Opening

MARKS = " \t\r\n*_`#>$\"'\u201c\u201d\u2018\u2019\u00ab\u00bb\u300c\u300d\u2705.!,;:\u3002\uff01"
_DECORATION = re.compile(r"</?\w+>|(?<=\w) ?[\U0001f300-\U0001faff]")  # markup, and an emoji
BRACKETS = "()[]"
_MOST_MARKS = 9  # at either end of a name
_LONGEST_LINE = 5000  # characters in a label
LONGEST_HEAD = 300  # and in one that a reason follows on its line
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


def class_in(text: str, cells: CellReader) -> Id | None:
    """Read a class's name in Markdown, in quotes, after a bullet, or with a space for a `_`."""
    if isinstance(listed := nested(text), list) and len(listed) == 1:
        text = str(listed[0])
    bare = re.sub(r"\A\s*[-*\u2022]\s+", "", text).replace("\\_", "_")
    for spelling in (text, bare, bare.strip().replace(" ", "_"), bare.strip().replace("_", " ")):
        if (found := within_marks(spelling, cells.find)) is not None:
            return found
    return None


def within_marks(text: str, read: Callable[[str], Id | None]) -> Id | None:
    """Strip marks from both ends, as few as will do: a class may end in one, as C# does."""
    text, marks = text.strip(), MARKS + BRACKETS
    if (found := read(text) if text else None) is not None:
        return found
    text = _DECORATION.sub("", text).strip()
    head, tail = len(text) - len(text.lstrip(marks)), len(text) - len(text.rstrip(marks))
    starts, ends = range(min(head, _MOST_MARKS) + 1), range(min(tail, _MOST_MARKS) + 1)
    for start, end in sorted(((start, end) for start in starts for end in ends), key=sum):
        if (part := text[start : len(text) - end]) and (found := read(part)) is not None:
            return found
    return None


def line_opening(text: str, read: Callable[[str], Label | None]) -> Opening | None:
    """Read a label that is all of the first line, or is set off from a reason on it."""
    line = text.partition("\n")[0]
    if len(line) <= _LONGEST_LINE and (label := read(line)) is not None:
        return Opening(label, len(line))
    for gap in reversed(list(_BREAK.finditer(line[:LONGEST_HEAD]))):
        reason = line[gap.end() : gap.end() + LONGEST_HEAD]
        contrast = re.fullmatch(r"\(?not (?:an? )?(.*)", reason, re.IGNORECASE)
        is_contrast = contrast is not None and read(contrast[1]) is not None  # "bug, not billing"
        if gap[0].startswith(",") and not (is_contrast or _AFTER_COMMA.match(reason)):
            continue
        is_denied = not (is_contrast or reason.startswith("(0.")) and _DENIAL.fullmatch(reason)
        if not is_denied and (label := read(line[: gap.start()])) is not None:
            return Opening(label, gap.end())
    return None
