"""The text that spans point into: its words, other tools' offsets, and what an edit moves."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import pairwise
from typing import Any

from ds_widget._base.errors import InputError, listing

# Chinese, Japanese and Thai put no space between words, so there each character stands alone.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"  # \w lacks vowel signs
WORD = re.compile(rf"(?:[^\W{_UNSPACED}]|[{_MARKS}])+|\S")
_USUAL_COLUMNS = ("text", "content")
_KEPT = 0.5  # the share of its words that a text keeps in an edit, or else it is another text


def text_of(content: Any, column: str | None) -> str:
    """Return the text in an item's content, or say why it has none."""
    return cell_of(content, column)[1]


def cell_of(content: Any, column: str | None) -> tuple[str | None, str]:
    """Return that text after its column, which a plain text lacks."""
    if isinstance(content, Mapping):
        texts = [name for name, cell in content.items() if isinstance(cell, str)]
        usual = [name for name in _USUAL_COLUMNS if name in content]
        names = [column] if column is not None else usual[:1] or texts
        if len(names) > 1:
            raise InputError(
                f"The item has the texts {listing(names)}. Say in which the spans are marked, as "
                f"in dsw.Spans([...], column={names[0]!r})."
            )
        if not names or names[0] not in texts:
            where = f" in column {names[0]!r}" if names else ""
            raise InputError(f"The item has no text{where} to mark spans in.")
        return names[0], content[names[0]]
    if not isinstance(content, str):
        raise InputError("The item is no text, so no spans can be marked in it.")
    return None, content


def from_utf16(text: str, offset: Any) -> Any:
    """Count in code points an offset that a browser counted, for which an emoji is two."""
    if type(offset) is not int or offset < 0:
        return offset
    before = text.encode("utf-16-le", "surrogatepass")[: 2 * offset]
    return len(before.decode("utf-16-le", "surrogatepass")) + offset - len(before) // 2


def to_bio(text: str, spans: Iterable[tuple[int, int, Any]]) -> tuple[list[str], list[str]]:
    """Return the words of a text and the tag of each. A word is cut where a span ends in it."""
    tokens, tags, classes = [], [], {(start, end): name for start, end, name in spans}
    for start, end in pairwise(sorted({0, len(text)}.union(*classes))):
        words = WORD.findall(text[start:end])
        tokens += words
        for at in range(len(words)):
            name = classes.get((start, end))
            tags.append("O" if name is None else f"{'I' if at else 'B'}-{name}")
    return tokens, tags


class Edit:
    """Where the words of a text are after an edit."""

    def __init__(self, old: str, new: str) -> None:
        self._old, self._new = old, new
        before, after = list(WORD.finditer(old)), list(WORD.finditer(new))
        self._starts = [word.start() for word in before]
        pairs = _kept_words([w[0] for w in before], [w[0] for w in after])
        self._shift = {a: after[b].start() - before[a].start() for a, b in pairs}
        self.is_rewrite = len(pairs) < _KEPT * max(len(before), len(after))

    def moved(self, start: int, end: int) -> tuple[int, int] | None:
        """Return a span's new place, without spaces at its ends. None if its words have changed."""
        marked = self._old[start:end]
        start, end = end - len(marked.lstrip()), start + len(marked.rstrip())
        first, last = (self._shift.get(bisect_right(self._starts, n) - 1) for n in (start, end - 1))
        if first is None or last is None or start >= end:
            return None
        place = start + first, end + last
        return place if self._new[slice(*place)].split() == marked.split() else None


edit_of = lru_cache(maxsize=1)(Edit)  # each answer on the item asks for the same


def _kept_words(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """Pair the words that stay. Most edits are short, so only the middle is compared."""
    head = _n_shared(old, new)
    tail = _n_shared(old[head:][::-1], new[head:][::-1])
    middle = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail], False)
    blocks = [(head + a, head + b, n) for a, b, n in middle.get_matching_blocks()]
    blocks += [(0, 0, head), (len(old) - tail, len(new) - tail, tail)]
    return [(a + at, b + at) for a, b, n in blocks for at in range(n)]


def _n_shared(one: list[str], other: list[str]) -> int:
    """Count the words with which both start."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))
