"""The parts of a rating as people write it: `4`, `4 stars`, `4/5`, `4 - Good`, `Good (4)`."""

import re
import unicodedata
from typing import NamedTuple

from ds_widget._base import cells
from ds_widget._base.ids import Id

_NUMBER = r"(?P<number>[+-]?\d+(?:[.,]\d{1,2})?)(?:\s*(?:/|out of|of)\s*(?P<top>\d+))?"
_UNIT = (
    r"(?:[\s-]*(?:(?:stars?|points?|pts?|sterne?|sterren|punkte?|étoiles?|estrel+as?|stell[ae])\b"
    r"|[*★⭐星分点]+))?"
)
_NUMBER_FIRST = re.compile(
    rf"{_NUMBER}{_UNIT}(?:[.)]|(?P<mark>\s*[-\u2013\u2014:=.)(]?\s*)(?P<words>[^\W\d_].*))?",
    re.IGNORECASE,
)
_WORDS_FIRST = re.compile(rf"(?P<words>[^\W\d_][^()]*?)(?P<mark>\s*\(){_NUMBER}{_UNIT}\)")
_STARS = re.compile(r"([★⭐*]+)(☆*)")
# A spreadsheet turns 3-4 and 4/3 into a day and a month, in the language of its user.
_MONTH = re.compile(
    r"(?:jan|jän|ene|gen|feb|f[eé]vr?|mar|mars|mär|mrz|mrt|apr|avr|abr|ma[yig]|mei|jun|juin|giu|"
    r"jul|juil|lug|aug|août|ago|sept?|set|o[ck]t|ott|out|nov|d[eéi]c|dez|januar[y]?|februar[y]?|"
    r"march|märz|april|jun[ei]|jul[yi]|august|september|o[ck]tober|november|de[cz]ember|[ap]m)\.?",
    re.IGNORECASE,
)
_LABEL_WORDS = 5  # after `4.` or `4)`, more words than this are an entry in a numbered list


class Rating(NamedTuple):
    """A number, with the top of its scale and the words beside it where there are such."""

    number: float
    top: int | None = None
    words: str = ""
    is_captioned: bool = False  # whether the words stand apart, as a step's caption does


def parse(value: Id) -> Rating | None:
    """Take a rating apart. A range, a bound or a percentage is none.

    >>> [parse(text).is_captioned for text in ("4 - Good", "1 picture is missing", "3-Apr")]
    [True, False, False]
    """
    plain = cells.number(value, "rating")
    text = unicodedata.normalize("NFKC", str(value if plain is None else plain)[:200]).strip()
    text = text.replace("\ufe0f", "").replace("\u2212", "-")
    if stars := _STARS.fullmatch(text.replace(" ", "")):
        return Rating(len(stars[1]), len(stars[0]) if stars[2] else None)
    if not (found := _NUMBER_FIRST.fullmatch(text) or _WORDS_FIRST.fullmatch(text)):
        return None
    words, mark = found["words"] or "", found["mark"] or ""
    words = words.removesuffix(")") if "(" in mark else words
    number, top = float(found["number"].replace(",", ".")), found["top"]
    return Rating(number, int(top) if top else None, words, _is_caption(mark, words))


def opening(words: object) -> str:
    """Return the key of the words before any explanation, as `good` of `Good: a few slips`."""
    return cells.name_key(re.split(r"[,:;(.!]| [-\u2013\u2014] ", str(words), maxsplit=1)[0])


def _is_caption(mark: str, words: str) -> bool:
    if not mark.strip() or _MONTH.fullmatch(words) or re.search(r"[\d?]", words):
        return False
    if mark.strip() in ".)":
        return len(words.split()) <= _LABEL_WORDS and ":" not in words
    return mark != "-" or not words[0].islower()  # not 4-ish
