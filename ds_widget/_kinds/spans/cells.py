"""Reads spans from files: as offsets, as a tag for each word, or as a labelling tool has them."""

import re
from collections.abc import Mapping
from typing import Any

from ds_widget._base import cells
from ds_widget._base.errors import InputError
from ds_widget._kinds.cells import CellReader, ItemFields, ToolReader
from ds_widget._kinds.spans.text import from_utf16, text_of

_TAG = re.compile(r"O|[BIESLU]-\S+")
_NONE = ("none", "no spans")


class SpanReader(CellReader):
    """A cell lists `[start, end, class]`, or objects with those, or the words' BIO tags."""

    columns = ("spans entities", "ents ner ner_tags tags")
    empty = ()
    part_columns = (("start", "end"), ("start_offset", "end_offset"))

    def in_item(self, cell: Any, content: ItemFields) -> Any:
        value = cells.nested(cell)
        tags = value.split() if isinstance(value, str) else value
        if isinstance(tags, list) and tags and all(_TAG.fullmatch(str(tag)) for tag in tags):
            return _from_tags(self._text(content), tags)
        if isinstance(value, list) and any(isinstance(span, Mapping) for span in value):
            return [self._as_quoted(span, content) for span in value]
        return [] if cells.word(value) in _NONE else value

    def of_tool(self, tool: str) -> ToolReader | None:
        readers: dict[str, ToolReader] = {
            "label-studio": self._label_studio,
            "doccano": self._doccano,
            "prodigy": self._prodigy,
            "argilla": self._from_browser,
        }
        return readers.get(tool)

    def _label_studio(self, values: list[dict[str, Any]], content: ItemFields) -> Any:
        if any("hypertextlabels" in value or "startOffset" in value for value in values):
            raise InputError("Its spans lie in HTML or in paragraphs, and not in one plain text.")
        spans = [value for value in values if "labels" in value and "start" in value]
        return [self._as_quoted(span, content) for span in spans] or None

    def _doccano(self, record: ItemFields, content: ItemFields) -> Any:
        spans = cells.nested(record["entities"] if "entities" in record else record.get("label"))
        return self._from_browser(spans, content)

    def _prodigy(self, record: ItemFields, content: ItemFields) -> Any:
        """Prodigy snaps to spaCy's tokens, and leaves the field out where there is no span."""
        if cells.word(record.get("_view_id")) == "ner":
            raise InputError("It says yes or no to one span, and not which spans the text has.")
        spans = cells.nested(record.get("spans"))
        return [self._as_quoted(span, content) for span in spans] if isinstance(spans, list) else []

    def _from_browser(self, spans: Any, content: ItemFields) -> Any:
        """doccano and Argilla keep the browser's offsets, which count UTF-16 units."""
        spans = cells.nested(spans)
        is_astral = any(
            max(c, default="") > "\uffff" for c in content.values() if isinstance(c, str)
        )
        if not (is_astral and isinstance(spans, list)):
            return spans
        text = self._text(content)
        return [
            (from_utf16(text, a), from_utf16(text, b), name) for a, b, name in map(parts, spans)
        ]

    def _as_quoted(self, span: Any, content: ItemFields) -> tuple[Any, Any, Any]:
        """Where a span has its words too, take the way of counting under which they fit.

        Label Studio has counted code points, UTF-16 units, and a Windows line end as one.
        """
        start, end, name = parts(span)
        words = span.get("text") if isinstance(span, Mapping) else None
        if not (isinstance(words, str) and type(start) is type(end) is int and content):
            return start, end, name
        text = self._text(content)
        for count in (lambda _, n: n, from_utf16, _with_returns):
            place = count(text, start), count(text, end)
            # Label Studio writes a line's end in `text` as a backslash and an n.
            if text[slice(*place)].split() in (words.split(), words.replace("\\n", " ").split()):
                return *place, name
        raise InputError(
            f"The span from {start} to {end} says {words!r:.60}, and the text has "
            f"{text[start:end]!r:.60} there."
        )

    def _text(self, content: ItemFields) -> str:
        column = self.kind.settings.get("column")
        return text_of(content, column if column in content else None)


def parts(span: Any) -> tuple[Any, Any, Any]:
    """Return the start, the end and the class of a span, as a user or a tool wrote it."""
    if isinstance(span, Mapping):
        start, end = (span.get(key, span.get(f"{key}_offset")) for key in ("start", "end"))
        name = cells.nested(span.get("label", span.get("labels")))
        span = start, end, name[0] if isinstance(name, list) and len(name) == 1 else name
    values = cells.nested(span) if not isinstance(span, str) else None
    if not isinstance(values, list) or len(values) != 3:
        raise InputError(f"A span is {span!r:.80}. Give its start, its end and its class.")
    return values[0], values[1], values[2]


def _with_returns(text: str, offset: int) -> int:
    for line_end in re.finditer("\r\n", text):
        offset += line_end.start() < offset
    return offset


def _from_tags(text: str, tags: list[str]) -> list[list[Any]]:
    """Read IOB1, IOB2 and BILOU alike: an I goes on with an open span of its class, or begins."""
    words, spans, is_open = list(re.finditer(r"\S+", text)), list[list[Any]](), False
    if len(words) != len(tags):
        raise InputError(f"It has {len(tags)} tags, and its text has {len(words)} words.")
    for word, tag in zip(words, tags, strict=True):
        if is_open and tag[0] in "IEL" and spans[-1][2] == tag[2:]:
            spans[-1][1] = word.end()
        elif tag != "O":
            spans.append([word.start(), word.end(), tag[2:]])
        is_open = tag[0] in "BI"
    return spans
