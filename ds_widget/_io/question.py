"""A question that answers are read for, and the ways in which people write its answers."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

from ds_widget._base.errors import InputError, did_you_mean, listing
from ds_widget._base.ids import Id, as_id, is_missing
from ds_widget._base.questions import LONE_QUESTION, Label
from ds_widget._io import cells, ratings
from ds_widget._kinds.kind import Kind

_SEPARATORS = r"[;|,\n\uff0c\uff1b、]"
_LOOSE_SEPARATORS = re.compile(r"\s+and\s+|[\s/+&#]+")  # these may be part of a tag, too
_QUOTED = re.compile(r"""'([^'\\]*)'|"([^"\\]*)\"""")
_SAMPLE = 200
_NO_TAGS = ("none", "(none)", "no tags", "no tag", "none of the above", "set()")


@dataclass(frozen=True)
class Question:
    """What is known of a question before a file is read. With no `classes`, any label will do."""

    name: str = LONE_QUESTION
    kind: str = "classes"
    classes: tuple[Id, ...] = ()
    aliases: Mapping[Id, Id] = field(default_factory=dict)  # former names and descriptions

    @classmethod
    def declared(cls, name: str, classes: Kind, former: Mapping[Id, Id] = {}) -> "Question":
        """Describe a declared question. `former` maps names that were renamed or merged away."""
        texts = list(classes.descriptions.values()) if classes.kind == "scale" else []
        described: dict[Id, Id] = {
            t: step for step, t in classes.descriptions.items() if texts.count(t) == 1
        }
        return cls(name, classes.kind, tuple(classes.names), {**described, **former})

    def find(self, value: Id) -> Id | None:
        """Return the one class that a value names, whatever its case and spaces."""
        if value in self._by_name:
            return self._by_name[value]
        fits = self._by_key.get(cells.name_key(value), [])
        return fits[0] if len(fits) == 1 else None

    def one(self, value: Id) -> Id | None:
        """Return the one class, step or tag that a value stands for."""
        return self.step(value) if self.kind == "scale" else self.find(value)

    def step(self, value: Id) -> Id | None:
        """Return the step of a scale that a value stands for, if there is one.

        >>> stars = Question("stars", "scale", (1, 2, 3, 4, 5))
        >>> [stars.step(text) for text in ("4.0", "4 stars", "4/5", "★★★★☆", "4/10", "3-4")]
        [4, 4, 4, 4, None, None]
        """
        if isinstance(value, bool) and not any(value is step for step in self.classes):
            return None
        if (found := self.find(value)) is not None:
            return found
        if (rating := ratings.parse(value)) is None or rating.top not in (None, self._top):
            return None
        numbered = self._by_number.get(rating.number)
        if named := self.named_by(rating.words):
            if self._by_number:
                return numbered if numbered in named else None
            # Steps that are only words are numbered from 1.
            return next((s for s in named if self.classes.index(s) + 1 == rating.number), None)
        return numbered if rating.is_captioned or not rating.words else None

    def named_by(self, words: str) -> list[Id]:
        """Return the steps whose name or description is these words, or opens as they do."""
        if not words:
            return []
        found = self.find(words)
        return [found] if found is not None else self._by_opening.get(ratings.opening(words), [])

    def tags(self, cell: Any, joiner: str | None = None) -> list[Id] | None:
        """Return the tags in a cell as it spells them, or None if it is empty.

        >>> areas = Question("areas", "tags", ("ui", "api", "docs, help"))
        >>> [areas.tags(cell) for cell in ("ui; API", "docs, help, ui", '["ui"]', "none")]
        [['ui', 'API'], ['docs, help', 'ui'], ['ui'], []]
        """
        if is_missing(cell):
            return None
        if isinstance(cell, str) and self.find(cell) is not None and cell != "[]":
            return [cell.strip()]
        value = _listed(cell)
        if isinstance(value, str):
            return [] if cells.word(value) in _NO_TAGS else self._split(value, joiner)
        values = value if isinstance(value, list) else [value]
        # MTurk lists the box that says that no tag fits as if it were a tag.
        if list(map(cells.word, values)) == ["none of the above"] and self.find(values[0]) is None:
            return []
        if any(isinstance(cells.nested(v), dict | list) for v in values if not isinstance(v, str)):
            raise InputError(f"The label {cell!r:.80} is no choice of tags. {cells.ONLY_CLASSES}")
        return [tag for each in values if (tag := cells.plain(each, "tag")) is not None]

    def label(self, answer: Any) -> Label:
        """Return the label that one answer stands for, or say why it stands for none."""
        if self.kind == "tags":
            names = self.tags(answer)
            if names is None:
                raise InputError(f"The answer is {answer!r}. Give a list of tags, or [] for none.")
        else:
            names = [as_id(answer, "class")]
        labels = []
        for name in names:
            if (found := self.one(name)) is None:
                raise InputError(f"The answer {self.lacks(name)}")
            labels.append(found)
        return self.in_order(labels) if self.kind == "tags" else labels[0]

    def in_order(self, tags: Iterable[Id]) -> tuple[Id, ...]:
        """Return each tag once: the question's in their order, then the others."""
        own = dict.fromkeys(tags)
        known = [tag for tag in self.classes if tag in own]
        return (*known, *sorted(own.keys() - known, key=str))

    def share_in(self, column: Iterable[Any]) -> float:
        """Return the share of a column's first filled cells that answer this question."""
        filled = list(islice((cell for cell in column if not is_missing(cell)), _SAMPLE))
        return sum(map(self._fits, filled)) / max(len(filled), 1)

    def _fits(self, cell: Any) -> bool:
        try:
            if self.kind == "tags":
                tags = self.tags(cell)
                return tags == [] or any(self.find(tag) is not None for tag in tags or ())
            value = cells.plain(cell, "class")
        except InputError:
            return False
        return value is not None and self.one(value) is not None

    def lacks(self, value: Id) -> str:
        """Say that a value is none of the classes."""
        what = {"classes": "is none of", "scale": "is off the scale", "tags": "is none of the tags"}
        asked = "" if self.name == LONE_QUESTION else f" of {self.name!r}"
        hint = did_you_mean(value, self.classes) if isinstance(value, str) else ""
        rating = ratings.parse(value) if self.kind == "scale" else None
        if rating and (named := self.named_by(rating.words)):
            hint = f" Its words name the step {named[0]!r}, and its number does not."
        return f"{value!r:.80} {what[self.kind]} {listing(self.classes, 20)}{asked}.{hint}"

    @cached_property
    def _by_name(self) -> dict[Id, Id]:
        return {**self.aliases, **{name: name for name in self.classes}}

    @cached_property
    def _by_key(self) -> dict[str, list[Id]]:
        found: dict[str, list[Id]] = {}
        for name in self.classes:
            found.setdefault(cells.name_key(name), []).append(name)
        for alias, name in self.aliases.items():
            found.setdefault(cells.name_key(alias), [name])
        return found

    @cached_property
    def _by_number(self) -> dict[float, Id]:
        """The steps that are numbers or start with one, unless two have the same."""
        pairs = [(r.number, step) for step in self.classes if (r := ratings.parse(step))]
        uses = Counter(number for number, _ in pairs)
        return {number: step for number, step in pairs if uses[number] == 1}

    @cached_property
    def _top(self) -> float:
        return max(self._by_number, default=len(self.classes))

    @cached_property
    def _by_opening(self) -> dict[str, list[Id]]:
        found: dict[str, list[Id]] = {}
        for name, step in self._by_name.items():
            rating = ratings.parse(name)
            if words := rating.words if rating else name:
                found.setdefault(ratings.opening(words), []).append(step)
        return found

    def _split(self, text: str, joiner: str | None) -> list[Id]:
        """Split at the separators, but not at those that are part of a known tag."""
        marks = _SEPARATORS + (f"|{re.escape(joiner)}" if joiner else "")
        pieces, tags, start = re.split(f"({marks})", text), list[str](), 0
        most = 2 * max(
            (len(re.findall(marks, str(n))) for n in (*self.classes, *self.aliases)), default=0
        )
        while start < len(pieces):
            ends = range(min(start + most + 1, len(pieces)), start, -2)
            known = (end for end in ends if self.find("".join(pieces[start:end])) is not None)
            end = next(known, start + 1)
            tag, start = "".join(pieces[start:end]).strip(), end + 1
            words = list(filter(None, _LOOSE_SEPARATORS.split(tag)))
            apart = self.find(tag) is None and all(self.find(word) is not None for word in words)
            tags += words if apart else [tag]
        return [unicodedata.normalize("NFC", tag) for tag in tags]


def _listed(cell: Any) -> Any:
    """Return the list that a cell holds or spells, or else the cell without brackets."""
    if isinstance(cell, set | frozenset):
        return list(cell)
    text = cell.strip() if isinstance(cell, str) else ""
    is_bracketed = text[:1] + text[-1:] in ("[]", "()", "{}") and cells.word(text) not in _NO_TAGS
    # As Python prints a tuple or a set, and numpy an array, which has no commas.
    if is_bracketed and "\\" not in text and not _QUOTED.sub("", text[1:-1]).strip(", \n"):
        return [single or double for single, double in _QUOTED.findall(text)]
    value = cells.nested(cell)
    if isinstance(value, dict) and value.keys() == {"choices"}:
        return cells.nested(value["choices"])
    if isinstance(value, dict) and None not in map(cells.ticked, value.values()):
        return [tag for tag, mark in value.items() if cells.ticked(mark)]
    return text[1:-1] if is_bracketed and isinstance(value, str) else value
