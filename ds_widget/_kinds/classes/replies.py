"""Asks an LLM for one class."""

from collections.abc import Mapping
from typing import Any, ClassVar

from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import Id
from ds_widget._base.questions import Label
from ds_widget._kinds.replies import Opening, ReplyFormat, Schema
from ds_widget._kinds.reply_words import class_in, line_opening


class ClassReplies(ReplyFormat):
    """The answer is one of the classes."""

    task: ClassVar[str] = "Choose exactly one of these classes"
    lead_ins: ClassVar[tuple[str, ...]] = (
        *("class", "classification", "category", "choice"),
        *("sentiment", "topic", "intent", "type"),
    )
    reads_prose = True

    def schema(self, one_class: Schema) -> Schema:
        return one_class

    def written(self, label: Label, content: Any) -> Any:
        return self.spelt(label)

    def read(self, value: Any, content: Any) -> Label:
        return self.cells.label(self.class_of(value))

    def opening(self, text: str) -> Opening | None:
        return line_opening(text, lambda head: class_in(head, self.cells))

    def probabilities(self, given: object) -> dict[Id, float]:
        """They are made to sum to 1. Classes that are not given share what is left."""
        found = super().probabilities(given)
        rest = [name for name in self.cells.classes if name not in found]
        found |= dict.fromkeys(rest, max(1 - sum(found.values()), 0) / max(len(rest), 1))
        if not (total := sum(found.values())):
            raise InputError("The probabilities are all 0.")
        return {name: value / total for name, value in found.items()}

    def likeliest(self, probabilities: Mapping[Id, float]) -> Label:
        highest = max(probabilities.values())
        best = [name for name, value in probabilities.items() if value == highest]
        if len(best) > 1:
            raise InputError(f"The probabilities are tied between {listing(best)}.")
        return best[0]
