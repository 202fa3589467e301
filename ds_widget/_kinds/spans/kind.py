"""Stretches of a text, each with a class, such as names or highlighted evidence."""

from collections.abc import Callable, Hashable, Iterable
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._base.questions import Label, Names
from ds_widget._kinds.kind import CodeOf, Kind
from ds_widget._kinds.spans.cells import SpanReader, parts
from ds_widget._kinds.spans.form import SpansForm
from ds_widget._kinds.spans.modelling import SpanModelling
from ds_widget._kinds.spans.replies import SpanReplies
from ds_widget._kinds.spans.results import SpanResults
from ds_widget._kinds.spans.text import cell_of, edit_of, text_of, to_bio
from ds_widget._kinds.terms import Terms

MAX_SPANS = 10_000  # in one answer
_LONGEST = 2**31  # where the text is not at hand
_SHOWN = 60  # characters of a span, in words


class Spans(Kind):
    """Stretches of each item's text, each with one of some classes. They do not overlap.

    An answer goes in as a list of `(start, end, class)`, counted as Python slices the text, and
    comes out as a sorted tuple. `[]` says that the text has none.

    Args:
        classes: The classes, or a mapping from class to description.
        column: The items' column that holds the text, if they have several.

    >>> Spans(["PER", "ORG"], column="body")
    Spans(['PER', 'ORG'], column='body')
    """

    name = "spans"
    terms = Terms(
        title="Spans",
        rating="F1",
        alpha="alpha on whole spans",
        expected="expected right on all spans",
        audited="right on all spans by audit",
    )
    cells = SpanReader
    form = SpansForm
    replies = SpanReplies
    modelling = SpanModelling
    results = SpanResults
    least = 1
    most = 50
    reads_content = True

    def __init__(self, classes: Names, column: str | None = None) -> None:
        if not isinstance(column, str | None):
            raise InputError(f"column is {column!r}. Give the name of the column of texts.")
        super().__init__(classes, column=column)

    @staticmethod
    def to_bio(text: str, label: Iterable[tuple[int, int, Id]]) -> tuple[list[str], list[str]]:
        """Return the words of a text, and the BIO tag of each.

        >>> Spans.to_bio("Ann Lee left.", [(0, 7, "PER")])
        (['Ann', 'Lee', 'left', '.'], ['B-PER', 'I-PER', 'O', 'O'])
        """
        return to_bio(text, label)

    @property
    def columns(self) -> list[str]:
        return [column] if (column := self.settings.get("column")) else []

    def text_of(self, content: Any) -> str:
        """Return the text of an item."""
        return text_of(content, self.settings.get("column"))

    def marked_cell(self, content: Any) -> tuple[str | None, str]:
        return cell_of(content, self.settings.get("column"))

    def check(self, given: Any, code_of: CodeOf, content: Any = None) -> Label:
        if not isinstance(given, list | tuple | set | frozenset | np.ndarray):
            raise InputError(
                f"The label is {given!r:.80}. Give a list of (start, end, class), or [] for none."
            )
        if len(given) > MAX_SPANS:
            raise InputError(f"There are {len(given):,} spans, and the limit is {MAX_SPANS:,}.")
        length = _LONGEST if content is None else len(self.text_of(content))
        spans = sorted({(*_place(a, b, length), code_of(name)) for a, b, name in map(parts, given)})
        for one, other in pairwise(spans):
            if other[0] < one[1]:
                raise InputError(
                    f"The spans from {one[0]} to {one[1]} and from {other[0]} to {other[1]} "
                    "overlap. Keep one, or mark them under two questions."
                )
        return tuple(spans)

    def map_classes(self, label: Any, new: Callable[[Any], Id | None]) -> Label:
        return tuple((a, b, own) for a, b, name in label if (own := new(name)) is not None)

    def after_edit(self, label: Any, old: Any, new: Any) -> Label | None:
        """Spans move with their words. An answer goes if any of those, or most others, changed."""
        try:
            before, after = self.text_of(old), self.text_of(new)
        except InputError:
            return label if old == new else None
        if before == after:
            return tuple(label)
        edit = edit_of(before, after)
        moved = [(*place, name) for a, b, name in label if (place := edit.moved(a, b))]
        return None if edit.is_rewrite or len(moved) < len(label) else tuple(moved)

    def describe(self, label: Any, content: Any = None) -> str:
        try:
            whole = self.text_of(content)
            words = [f"“{_shortened(whole[start:end])}”" for start, end, _ in label]
        except InputError:
            words = [f"{start} to {end}" for start, end, _ in label]
        pairs = zip(words, label, strict=True)
        return ", ".join(f"{own} ({span[2]})" for own, span in pairs) or "no spans"

    def similarity(self, one: Any, other: Any) -> float:
        """The F1 score of the characters that either marks, with their class."""
        size = sum(end - start for start, end, _ in (*one, *other))
        shared, at, other_at = 0, 0, 0
        while at < len(one) and other_at < len(other):
            a, b = one[at], other[other_at]
            shared += max(min(a[1], b[1]) - max(a[0], b[0]), 0) * (a[2] == b[2])
            at, other_at = at + (a[1] <= b[1]), other_at + (b[1] <= a[1])
        return 2 * shared / size if size else 1.0

    def parts_of(self, coded: Any) -> Iterable[Hashable]:
        return tuple(coded)


def _place(start: Any, end: Any, length: int) -> tuple[int, int]:
    if not all(isinstance(n, Integral) and not isinstance(n, bool) for n in (start, end)):
        raise InputError(f"A span runs from {start!r:.40} to {end!r:.40}. Give whole numbers.")
    if start >= end:
        raise InputError(
            f"The span from {start} to {end} is reversed or empty. The end is excluded."
        )
    if start < 0 or end > length:
        size = "" if length == _LONGEST else f", which has {length:,} characters"
        raise InputError(f"The span from {start} to {end} lies outside its text{size}.")
    return int(start), int(end)


def _shortened(words: str) -> str:
    words = " ".join(words.split())
    return words if len(words) <= _SHOWN else f"{words[: _SHOWN // 2]}…{words[-_SHOWN // 2 :]}"
