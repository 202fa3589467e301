"""Reads which side won from a cell."""

import re

from ds_widget._base.ids import Id
from ds_widget._kinds.classes.cells import ClassReader

_SUBJECT = r"(?:(?:the|model|response|answer|output|system|assistant|option|candidate) ?)*"
_VERDICT = r"(?: (?:is better|better|wins))?"
# Digits are left out: 1 is the first side to some, and the second to those who count from 0.
_SPELLINGS = {
    "left": re.compile(rf"{_SUBJECT}(?:left|a|first){_VERDICT}"),
    "right": re.compile(rf"{_SUBJECT}(?:right|b|second){_VERDICT}"),
    "tie": re.compile(
        r"tied?(?: \w+){0,2}|draw|equal|same|neither|both(?: ?(?:are )?(?:good|bad))?"
    ),
}


class PairReader(ClassReader):
    """A side may also go by its column's name, or by a word such as `A`, `model_b` or `draw`."""

    columns = ("winner", "preference", "preferred", "better")
    is_closed = True

    def one(self, value: Id) -> Id | None:
        if (found := self.find(value)) is not None or not isinstance(value, str):
            return found
        for side in ("left", "right"):
            if value.strip().casefold() == str(self.kind.settings.get(side)).casefold():
                return side
        words = " ".join(re.findall(r"[^\W_]+", value[:60].casefold()))
        return next((side for side in self.classes if _SPELLINGS[str(side)].fullmatch(words)), None)
