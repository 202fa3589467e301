"""Asks an LLM for any number of tags."""

import re
from collections.abc import Mapping
from typing import Any

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._base.questions import Label
from ds_widget._kinds.replies import BULLET, Opening, ReplyFormat, Schema
from ds_widget._kinds.reply_words import BRACKETS, MARKS, class_in, line_opening
from ds_widget._kinds.tags.cells import TagReader

_NO_TAGS = re.compile(
    r"(?:none|no tags?)(?: of (?:the|these)(?: tags)?)?(?: appl(?:y|ies))?", re.IGNORECASE
)


class TagReplies(ReplyFormat):
    """The answer is a list of tags, perhaps an empty one."""

    task = "List every one of these tags that applies, which may be none"
    lead_ins = ("tag", "tags", "labels", "categories", "classes", "topics")
    reads_prose = is_list = True
    cells: TagReader

    def schema(self, one_class: Schema) -> Schema:
        return {"type": "array", "items": one_class}

    def written(self, label: Label, content: Any) -> Any:
        return list(self.spelt(label))

    def read(self, value: Any, content: Any) -> Label:
        if not isinstance(value, list | tuple | set | frozenset):
            value = self.class_of(value)
            tag = self.cells.find(value) if isinstance(value, str) else None
            return self.cells.label(value) if tag is None else (tag,)
        tags = list(map(self.class_of, value))
        is_exact = all(tag in self.cells.classes for tag in tags)
        return self.cells.from_ticks(tags) if is_exact else self.cells.label(tags)

    def opening(self, text: str) -> Opening | None:
        return _tags_opening(text, self.cells)

    def likeliest(self, probabilities: Mapping[Id, float]) -> Label:
        return self.cells.from_ticks(tag for tag, value in probabilities.items() if value > 0.5)


def _tags_opening(text: str, cells: TagReader) -> Opening | None:
    """Read tags from a line, or from a list of lines. A list counts only if all of it is tags."""
    if (listed := re.match(r"\s*\[[^\[\]]*\]", text)) and "\n" in listed[0]:
        tags = _tags_in(" ".join(listed[0].split()), cells)
        return None if tags is None else Opening(tags, listed.end())
    found: list[Id] = []
    end = 0
    for line in re.finditer(r"\S.*", text):
        bullet = BULLET.match(line[0])
        start = bullet.end() if bullet else 0
        opening = line_opening(line[0][start:], lambda head: _tags_in(head, cells))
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
    return Opening(cells.from_ticks(found), end) if end else None


def _tags_in(text: str, cells: TagReader) -> tuple[Id, ...] | None:
    if _is_unfinished_list(text):
        return None
    if (one := class_in(text, cells)) is not None:
        return (one,)
    bare = text.strip(MARKS.replace("'", "").replace('"', ""))
    if _NO_TAGS.fullmatch(bare.strip(MARKS + BRACKETS)):
        return ()
    try:
        names = cells.tags(re.sub(r",? (?:and|&) ", ", ", bare) if "," in bare else bare)
        if names and any(class_in(str(name), cells) is None for name in names):
            names = cells.tags(re.sub(r"[*`]", "", bare))
    except InputError:
        return None
    tags = [class_in(str(name), cells) for name in names or ()]
    known = [tag for tag in tags if tag is not None]
    return None if names is None or len(known) < len(tags) else cells.from_ticks(known)


def _is_unfinished_list(text: str) -> bool:
    is_open = any(text.count(left) > text.count(right) for left, right in ("[]", "()", "{}"))
    is_open |= text.count('"') % 2 == 1 and text.lstrip().startswith('"')
    return is_open or bool(re.search(r"(?:[,;&+/|]|\band|\.\.\.|\u2026)\s*\Z", text))
