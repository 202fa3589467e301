"""Finds words in text whatever their case and accents, and shows where they are."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, compress, pairwise

import numpy as np

from ds_widget._model.answers import Mask

# Accents, Hebrew and Arabic points, and invisible marks. Other scripts' signs tell words apart.
_MARKS = re.compile("[\u00ad\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u0655\u200b-\u200f]+")
# Letters that Unicode does not take apart, and the quotation marks that word processors put in.
_PLAIN = dict(zip("øłđ\u0131æœ\u2018\u2019“”", [*"oldi", "ae", "oe", *"''\"\""], strict=True))
_LEAD_IN = 30  # characters that an excerpt keeps before its first match


def fold(text: str) -> str:
    """Return the form in which texts are compared.

    >>> fold("Crème BRÛLÉE in Łódź, Straße")
    'creme brulee in lodz, strasse'
    """
    if text.isascii():
        return text.lower()
    text = _MARKS.sub("", unicodedata.normalize("NFKD", text).casefold())
    for letter, plain in _PLAIN.items():
        text = text.replace(letter, plain)
    return text


def searchable(text: str) -> bytes:
    """Return a text folded, as UTF-8. As a `str`, one emoji would quadruple its size."""
    return fold(text).encode(errors="surrogatepass")


def one_line(text: str) -> str:
    return " ".join(text.split())


def terms_of(search: str) -> list[str]:
    """Return what a text must hold to match: each word, and each phrase in quotation marks.

    >>> terms_of('Refund "not  working')
    ['refund', 'not working']
    """
    found = re.findall(r'"([^"]*)"?|(\S+)', fold(search))
    return list(dict.fromkeys(filter(None, (one_line(phrase) or word for phrase, word in found))))


def matching(folded: Sequence[bytes], terms: Sequence[str]) -> Mask:
    """Return whether each `searchable` text holds all the terms."""
    found = np.ones(len(folded), bool)
    for term in sorted(map(searchable, terms), key=len, reverse=True):
        holds = [term in text for text in folded]
        found[found] = holds
        folded = list(compress(folded, holds))
    return found


def excerpt(text: str, terms: Sequence[str], limit: int) -> list[str]:
    """Return about `limit` characters around the first match. Every second piece is a match.

    >>> excerpt("Un café, deux CAFÉS", ["cafe"], 100)
    ['Un ', 'café', ', deux ', 'CAFÉ', 'S']
    """
    first = _first_match(text, terms)
    start = first - _LEAD_IN if first > limit // 4 + _LEAD_IN else 0
    start = max(start, text.find(" ", start, first) + 1) if start else 0
    shown = text[start : start + limit]
    shown = "…" * (start > 0) + shown + "…" * (start + limit < len(text))
    if not terms:
        return [shown]
    letters = list(map(fold, shown))
    ends, folded = list(accumulate(map(len, letters))), "".join(letters)
    cuts: list[int] = []
    for low, high in sorted(m.span() for t in terms for m in re.finditer(re.escape(t), folded)):
        low, high = bisect_right(ends, low), bisect_right(ends, ends[bisect_left(ends, high)])
        if cuts and low <= cuts[-1]:
            cuts[-1] = max(cuts[-1], high)
        else:
            cuts += low, high
    return [shown[low:high] for low, high in pairwise([0, *cuts, len(shown)])]


def _first_match(text: str, terms: Sequence[str]) -> int:
    """Return where in the text the first match starts, or 0."""
    folded = fold(text) if terms else ""
    place = min((at for term in terms if (at := folded.find(term)) >= 0), default=0)
    if text.isascii() or not place:
        return place
    return bisect_left(range(len(text)), place, key=lambda n: len(fold(text[:n])))
