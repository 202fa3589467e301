"""Finds the place of the words that an LLM quotes. It never chooses among several."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ds_widget._base.errors import InputError
from ds_widget._kinds.spans.text import WORD

Place = tuple[int, int]


class Quotation(NamedTuple):
    text: str
    before: str = ""  # the words that lead up to it, where it is not the only one


def locate(text: str, quotations: Sequence[Quotation]) -> list[Place]:
    """Return the place of each quotation. Words that are quoted as often as they occur go in order.

    >>> locate("Ann met Anna and Ann", [Quotation("Anna"), Quotation("Ann", before="and")])
    [(8, 12), (17, 20)]
    """
    within_words = {
        at for word in WORD.finditer(text) for at in range(word.start() + 1, word.end())
    }
    found: dict[Quotation, list[Place]] = {}
    asked = defaultdict(list)
    for at, quotation in enumerate(quotations):
        asked[quotation].append(at)
    for quotation in asked:
        every = _places(text, quotation.text)
        if not every:
            raise InputError(f"The quotation {quotation.text!r:.80} is not in the text.")
        whole = [place for place in every if within_words.isdisjoint(place)] or every
        found[quotation] = _after(text, whole, quotation.before) or whole

    placed: dict[int, Place] = {}
    while asked:
        # A place that another quotation has taken is no longer open to this one.
        free = {q: [p for p in found[q] if not _overlaps(p, placed.values())] for q in asked}
        settled = [q for q in asked if len(free[q]) == len(asked[q])]
        if not settled:
            quotation = next(iter(asked))
            n_free, n_asked = len(free[quotation]), len(asked[quotation])
            problem = (
                f"fits {n_free} places in the text, and does not say which it means"
                if n_free > n_asked
                else "overlaps another, or is given more often than the text has it"
            )
            raise InputError(f"The quotation {quotation.text!r:.80} {problem}.")
        for quotation in settled:
            placed |= dict(zip(asked.pop(quotation), free[quotation], strict=True))
    return [placed[at] for at in range(len(quotations))]


def _places(text: str, words: str) -> list[Place]:
    """A model may write a line's end as a space."""
    pattern = r"\s+".join(map(re.escape, words.split()))
    return [match.span(1) for match in re.finditer(f"(?=({pattern}))", text)] if pattern else []


def _after(text: str, places: list[Place], before: str) -> list[Place]:
    ends = [end for _, end in _places(text, before)]
    return [p for p in places if any(end <= p[0] and not text[end : p[0]].strip() for end in ends)]


def _overlaps(place: Place, others: Iterable[Place]) -> bool:
    return any(start < place[1] and place[0] < end for start, end in others)
