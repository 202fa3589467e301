"""Reads any number of tags from a cell."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Any

from ds_widget._base import cells
from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id, is_missing
from ds_widget._base.questions import Label
from ds_widget._kinds.cells import CellReader

_SEPARATORS = r"[;|,\n\uff0c\uff1b、]"
_LOOSE_SEPARATORS = re.compile(r"\s+and\s+|[\s/+&#]+")  # these may be part of a tag, too
_QUOTED = re.compile(r"""'([^'\\]*)'|"([^"\\]*)\"""")
_NO_TAGS = ("none", "(none)", "no tags", "no tag", "none of the above", "set()")


class TagReader(CellReader):
    """A cell is a list of tags, or has them between separators."""

    columns = ("tags tag", "topics categories classes choices")
    empty = ()
    takes_ticks = True

    def parse(self, cell: Any, joiner: str | None = None) -> Label | None:
        tags = self.tags(cell, joiner)
        return None if tags is None else tuple(tags)

    def label(self, answer: Any) -> Label:
        if is_missing(answer):
            raise InputError(f"The answer is {answer!r}. Give a list of tags, or [] for none.")
        return super().label(answer)

    def respelt(self, label: Any, new: Callable[[Any], Id | None]) -> Label:
        return self.from_ticks(tag for tag in map(new, label) if tag is not None)

    def from_ticks(self, ticked: Iterable[Id]) -> tuple[Id, ...]:
        """Return each tag once: the question's in their order, then the others."""
        own = dict.fromkeys(ticked)
        known = [tag for tag in self.classes if tag in own]
        return (*known, *sorted(own.keys() - known, key=str))

    def tags(self, cell: Any, joiner: str | None = None) -> list[Id] | None:
        """Return the tags in a cell as it spells them, or None if it is empty.

        >>> from ds_widget import Tags
        >>> areas = TagReader(Tags(["ui", "api", "docs, help"]))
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
            raise InputError(f"The label {cell!r:.80} is no choice of tags." + cells.ONLY_CLASSES)
        return [tag for each in values if (tag := cells.plain(each, "tag")) is not None]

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
