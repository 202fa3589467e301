"""Builds the states that a page is sent, leaving out what it already has."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import asdict, astuple, replace

from ds_widget._base.ids import Id
from ds_widget._card.content import from_markdown, parts_of, summary_of
from ds_widget._card.keys import keys_for
from ds_widget._card.options import CardOptions
from ds_widget._card.protocol import Class, Item, Question, Setup, State
from ds_widget._serving.backend import CardBackend, QueueState
from ds_widget._serving.schema import LabelSchema, QuestionSchema, schema_of

MOST_CHARACTERS = 2_000_000  # of text in the queue; long documents are fetched less far ahead


class SchemaVersion(NamedTuple):
    """Who was at the card and what its classes were. A key counts for the version that it saw."""

    backend: CardBackend
    schema: LabelSchema


class StateSync:
    def __init__(self, options: CardOptions, *, may_rename: bool) -> None:
        self.versions: dict[str | None, SchemaVersion] = {}  # by the id of their setup
        self.offered = defaultdict[Id | None, set[int]](set)  # the keys sent for each worker
        self._options = options
        self._may_rename = may_rename
        self._setup_id = ""
        self._count = 0
        self._sent: dict[int, Item] = {}
        self._last: QueueState | None = None

    def forget(self) -> None:
        """Make the next state a complete one."""
        self._last = None

    def version_named(self, name: str | None, backend: CardBackend) -> SchemaVersion | None:
        """Return the version that a setup's id stands for, if it is known."""
        if name and name not in self.versions and (schema := backend.earlier_schema(name)):
            self.versions[name] = SchemaVersion(backend, schema)
        return self.versions.get(name)

    def state(self, backend: CardBackend, queue: QueueState) -> State | None:
        """Return the next state, or None if the page has it already."""
        items = self._items(backend, queue.keys)
        version = SchemaVersion(backend, schema_of(backend.session))
        if version != self.versions.get(self._setup_id):
            self._setup_id, self._last = backend.name_schema(version.schema), None
            self.versions[self._setup_id] = version
        sent = self._sent if self._last else {}
        new = [item for key, item in items.items() if item != sent.get(key)]
        queue = replace(queue, keys=list(items))
        if queue == self._last and not new:
            return None
        setup = None if self._last else self._setup(version)
        self._sent, self._last = items, queue
        self._count += 1
        return State(self._count, setup, queue, new)

    def item(self, backend: CardBackend, key: int) -> Item:
        """Return an item for going back to it: with its row, if it is in the list."""
        item, row = self._items(backend, [key])[key], backend.list_row(key)
        [content] = backend.contents([key])
        # Nothing tells which columns of a row `render` hides.
        hidden = self._options.render is not None and isinstance(content, dict)
        shown = summary_of(content, self._options.columns, file_names=self._options.file_names)
        summary = f"Item {key + 1:,}" if hidden else shown
        return replace(item, summary=summary, **asdict(row)) if row else item

    def _items(self, backend: CardBackend, keys: Sequence[int]) -> dict[int, Item]:
        items: dict[int, Item] = {}
        characters = 0
        with backend.session.reading():
            editions, contents = backend.editions(keys), backend.contents(keys)
        for key, edition, content in zip(keys, editions, contents, strict=True):
            sent = self._sent.get(key)
            parts = (
                sent.parts if sent and sent.edition == edition else parts_of(content, self._options)
            )
            items[key] = Item(key, parts, edition)
            characters += sum(len(part.get("text") or part.get("html", "")) for part in parts)
            if characters > MOST_CHARACTERS and len(items) > 2:
                break
        self.offered[backend.worker].update(items)
        if self._options.show_answers and items:
            for item, known in zip(items.values(), backend.evidence(list(items)), strict=True):
                item.explanation, item.answers, item.given = astuple(known)
        for key, row in backend.begun(list(items)).items():
            items[key].given, items[key].note = row.given, row.note
        return items

    def _setup(self, version: SchemaVersion) -> Setup:
        backend, schema = version
        with backend.session.reading() as state:
            asked = [question.name for question in schema.questions]
            role = "audit" if backend.is_audit else backend.is_review
            whose = ascii((state.created, backend.worker, role, asked)).encode()
        return Setup(
            id=self._setup_id,
            review=backend.is_review,
            audit=backend.is_audit,
            worker=None if backend.worker is None else str(backend.worker),
            may_rename=self._may_rename,
            questions=[self._question(question) for question in schema.questions],
            guidelines=from_markdown(schema.guidelines),
            in_memory=backend.session.location is None,
            drafts_name=hashlib.sha256(whose).hexdigest()[:16],
            advice=backend.session.advice,
        )

    def _question(self, question: QuestionSchema) -> Question:
        keys = keys_for(question, self._options.keys.get(question.name, {}))
        classes = [
            Class(str(name), question.descriptions.get(name, ""), key)
            for name, key in zip(question.classes, keys, strict=True)
        ]
        for name, position in question.former.items():
            classes[position].formerly.append(str(name))
        return Question(question.name, question.kind, classes)
