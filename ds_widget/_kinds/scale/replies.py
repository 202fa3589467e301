"""Asks an LLM for a step of a scale."""

import re

from ds_widget._base.ids import Id
from ds_widget._kinds.cells import CellReader
from ds_widget._kinds.classes.replies import ClassReplies
from ds_widget._kinds.replies import Opening
from ds_widget._kinds.reply_words import BRACKETS, LONGEST_HEAD, MARKS, line_opening, within_marks

_NUMBER = r"[+\u2212-]?\d+(?:[.,]\d{1,2})?"
_RATING = re.compile(
    rf"(?P<number>{_NUMBER})[*_\]]*(?:[ -]?(?:stars?|points?))?"
    r"(?:\s*(?:/|out of|of)\s*(?P<top>\d+)(?: stars| points)?)?",
    re.IGNORECASE,
)
_NUMBER_AND_WORDS = re.compile(rf"({_NUMBER})\s*[-\u2013\u2014:=.)(]\s*(\D+)|(\D+)\(({_NUMBER})\)")
# An entry of a numbered list, such as "1. It is clear" or "1 - Accuracy: good".
_NUMBERED = re.compile(r"[\s#*_]{0,9}\d+(?:[.)][*_]*\s+\S|\W{1,6}\w+[*_]*:)")


class StepReplies(ClassReplies):
    """The answer is a step: its number, its words, or both."""

    task = "Choose one step of this scale, which is in order"
    lead_ins = ("rating", "score", "grade", "stars", "overall")
    has_common_names = True

    def opening(self, text: str) -> Opening | None:
        line = text.partition("\n")[0]
        if _NUMBERED.match(line) and _rating_in(line[:LONGEST_HEAD], self.cells) is None:
            return None
        return line_opening(text, lambda head: _rating_in(head, self.cells))


def _rating_in(text: str, cells: CellReader) -> Id | None:
    """Read 4, 4/5, 4 stars, a step's words, or both if they agree. A count is no rating."""

    def read(part: str) -> Id | None:
        if (found := cells.find(part)) is not None:
            return found
        if rating := _RATING.fullmatch(part):
            top = f"/{rating['top']}" if rating["top"] else ""
            return cells.one(rating["number"] + top)
        if both := _NUMBER_AND_WORDS.fullmatch(part):
            step = cells.find((both[2] or both[3]).strip(MARKS + BRACKETS))
            number = float((both[1] or both[4]).replace(",", ".").replace("\u2212", "-"))
            if step is None:
                return cells.one(both[4]) if both[4] and not cells.aliases else None
            place = cells.classes.index(step) + 1
            return step if number == (place if isinstance(step, str) else step) else None
        return cells.one(part) if re.fullmatch(r"[★⭐☆\ufe0f ]+", part) else None

    # A full stop before a digit is a decimal point, and no mark.
    return None if re.match(r"\W*\.\d", text) else within_marks(text, read)
