"""Asks an LLM for spans. It quotes their words, since models cannot count characters."""

from collections.abc import Mapping
from typing import Any

from ds_widget._base.cells import nested
from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._base.questions import Label
from ds_widget._kinds.replies import ReplyFormat, Schema
from ds_widget._kinds.spans.quotations import Quotation, locate
from ds_widget._kinds.spans.text import text_of

_LEAD_UP = 3  # words


class SpanReplies(ReplyFormat):
    """The answer lists `{"text": ..., "label": ...}`. A function may give offsets instead."""

    task = (
        "List every span of the text that has one of these classes, in the order of the text, or "
        'none. Copy its words exactly as "text", and give its class as "label". If the same '
        'words also stand elsewhere, copy the few words just in front of it as "before"; '
        "otherwise leave that empty. Spans must not overlap. Give the list"
    )
    lead_ins = ("spans", "entities", "labels")

    def instruction(self, key: str) -> str:
        column = self.kind.settings.get("column")
        return (f"The text is the item's {column!r}. " if column else "") + super().instruction(key)

    def schema(self, one_class: Schema) -> Schema:
        fields = {"before": {"type": "string"}, "text": {"type": "string"}, "label": one_class}
        span = {"type": "object", "properties": fields, "required": list(fields)}
        return {"type": "array", "items": span | {"additionalProperties": False}}

    def written(self, label: Label, content: Any) -> Any:
        text = self._text(content)
        return [
            {
                "before": " ".join(text[:start].split()[-_LEAD_UP:])
                * (text.count(text[start:end]) > 1),
                "text": text[start:end],
                "label": name,
            }
            for start, end, name in self.spelt(label)
        ]

    def read(self, value: Any, content: Any) -> Label:
        spans = nested(value)
        if isinstance(spans, list) and any(isinstance(s, Mapping) and "text" in s for s in spans):
            places = locate(self._text(content), list(map(_quotation, spans)))
            spans = [(*place, span.get("label")) for place, span in zip(places, spans, strict=True)]
        return super().read(spans, content)

    def probabilities(self, given: object) -> dict[Id, float]:
        raise InputError("Spans take no probabilities by class. Give only the label.")

    def _text(self, content: Any) -> str:
        """An item that shows one column comes to a model as that column's text."""
        return text_of(content, self.kind.settings.get("column"))


def _quotation(span: Any) -> Quotation:
    if not isinstance(span, Mapping) or not isinstance(span.get("text"), str):
        raise InputError(f"A span is {span!r:.80}. Give its words as text, and its class as label.")
    return Quotation(span["text"], str(span.get("before") or ""))
