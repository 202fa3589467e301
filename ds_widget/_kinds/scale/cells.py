"""Reads a step of a scale from a cell, in the many ways that people write ratings."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from ds_widget._base.errors import listing
from ds_widget._base.ids import Id
from ds_widget._base.lazy import lazy
from ds_widget._base.messages import fix
from ds_widget._base.questions import LONE_QUESTION
from ds_widget._kinds.classes.cells import ClassReader
from ds_widget._kinds.scale import ratings

if TYPE_CHECKING:
    from ds_widget._kinds.kind import Kind

_RANGE = re.compile(r"(-?\d{1,9})\s*(?:\.\.+|[-\u2013]|to)\s*(-?\d{1,9})")


class StepReader(ClassReader):
    """A cell is a step's name, its number, its description, or several of these that agree."""

    columns = ("stars score grade",)
    is_closed = True
    pooled_as = "-0.0"  # a number, which no cell is read as

    def __init__(
        self, kind: "Kind", name: str = LONE_QUESTION, former: Mapping[Id, Id] = {}
    ) -> None:
        uses = Counter(kind.descriptions.values())
        described: dict[Id, Id] = {t: step for step, t in kind.descriptions.items() if uses[t] == 1}
        super().__init__(kind, name, {**described, **former})

    @classmethod
    def shorthand(cls, text: str) -> range | None:
        """Read a range, such as 1..5 or 5 to 1."""
        if not (ends := _RANGE.fullmatch(text.strip())):
            return None
        first, last = int(ends[1]), int(ends[2])
        return range(first, last + 1) if first < last else range(first, last - 1, -1)

    def one(self, value: Id) -> Id | None:
        """Return the step that a value stands for, if there is one.

        >>> from ds_widget import Scale
        >>> stars = StepReader(Scale(range(1, 6)))
        >>> [stars.one(text) for text in ("4.0", "4 stars", "4/5", "★★★★☆", "4/10", "3-4")]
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

    def lacks(self, value: Id) -> str:
        rating = ratings.parse(value)
        named = self.named_by(rating.words) if rating else []
        hint = f" Its words name the step {named[0]!r}, and its number does not." if named else ""
        return self._lacks(value, "is off the scale", hint)

    def doubts(self, values: Iterable[Id], file: str) -> list[str]:
        worded = {v: r.words for v in values if self.find(v) is None and (r := ratings.parse(v))}
        if not (
            unchecked := [v for v, words in worded.items() if words and not self.named_by(words)]
        ):
            return []
        return [
            f"Only the number was read of {listing(unchecked)} in {file}, since the scale has "
            "no such words."
            + fix(
                "Describe its steps to have them checked, or map them with {classes}.",
                screen="Describe its steps to have them checked.",
            )
        ]

    @lazy
    def _by_number(self) -> dict[float, Id]:
        """The steps that are numbers or start with one, unless two have the same."""
        pairs = [(r.number, step) for step in self.classes if (r := ratings.parse(step))]
        uses = Counter(number for number, _ in pairs)
        return {number: step for number, step in pairs if uses[number] == 1}

    @lazy
    def _top(self) -> float:
        return max(self._by_number, default=len(self.classes))

    @lazy
    def _by_opening(self) -> dict[str, list[Id]]:
        found: dict[str, list[Id]] = {}
        for name, step in self._by_name.items():
            rating = ratings.parse(name)
            if words := rating.words if rating else name:
                found.setdefault(ratings.opening(words), []).append(step)
        return found
