"""Builds the states that a page is sent, leaving out what it already has."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import asdict, astuple, replace

from ds_widget._base.display import Display
from ds_widget._base.ids import Id
from ds_widget._views.card.content import summary_of
from ds_widget._views.card.editions import edition_of
from ds_widget._views.card.guidelines import guidelines_html
from ds_widget._views.card.marking import marked_parts
from ds_widget._views.card.options import CardOptions
from ds_widget._views.card.protocol import Item, Setup, State
from ds_widget._views.card.questions import describe_question
from ds_widget._work.labelling.card_backend import CardBackend, QueueState
from ds_widget._work.labelling.schema import LabelSchema, schema_of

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
        self._display = Display()
        self._contents = ""
        self._edits: dict[int, int] = {}  # how often each sent item had been edited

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
        backend.shows_answers = self._options.show_answers
        backend.is_rendered = self._options.render is not None
        with backend.session.reading() as project:
            version = SchemaVersion(backend, schema_of(backend.session))
            display = Display(self._options.columns, self._options.markup)
            if (version, display) != (self.versions.get(self._setup_id), self._display):
                self._setup_id, self._last = backend.name_schema(version.schema), None
                self.versions[self._setup_id] = version
                self._display, self._edits = display, {}
            items = self._items(backend, queue.keys, reuse=True)
            self._edits = dict(zip(items, backend.editions(list(items)), strict=True))
            contents = f"{project.contents.revision}.{len(project.items.removed)}"
            gone = queue.answered_elsewhere
            removed = gone is not None and backend.is_removed(gone)
        sent = self._sent if self._last else {}
        new = [item for key, item in items.items() if item != sent.get(key)]
        queue = replace(queue, keys=list(items))
        if (queue, contents) == (self._last, self._contents) and not new:
            return None
        setup = None if self._last else self._setup(version)
        self._sent, self._last, self._contents = items, queue, contents
        self._count += 1
        return State(self._count, setup, queue, new, contents, removed)

    def item(self, backend: CardBackend, key: int) -> Item:
        """Return an item for going back to it: with its row, if it is in the list."""
        with backend.session.reading():
            item, row = self._items(backend, [key])[key], backend.list_row(key)
            known = self.versions[self._setup_id].schema if self._setup_id else None
            if known is None or known.questions != schema_of(backend.session).questions:
                # The page would read these positions among the old classes. It will ask again.
                item.given, row = None, row and replace(row, given=None)
        return replace(item, summary=self.summary(backend, key), **asdict(row)) if row else item

    def summary(self, backend: CardBackend, key: int) -> str:
        """Return a line that tells an item from others."""
        [content] = backend.contents([key])
        # Nothing tells which columns of a row `render` hides.
        hidden = self._options.render is not None and isinstance(content, dict)
        shown = summary_of(content, self._options.columns, file_names=self._options.file_names)
        return f"Item {key + 1:,}" if hidden else shown

    def _items(
        self, backend: CardBackend, keys: Sequence[int], *, reuse: bool = False
    ) -> dict[int, Item]:
        items: dict[int, Item] = {}
        characters = 0
        with backend.session.reading():
            edits, contents = backend.editions(keys), backend.contents(keys)
        for key, n_edits, content in zip(keys, edits, contents, strict=True):
            if reuse and self._edits.get(key) == n_edits and key in self._sent:
                sent = self._sent[key]
                parts, edition, marked = sent.parts, sent.edition, sent.marked
            else:
                parts, marked = marked_parts(backend, content, self._options)
                edition = edition_of(backend, key, content, self._options)
            items[key] = Item(key, parts, edition, marked)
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
        return Setup(
            id=self._setup_id,
            review=backend.is_review,
            audit=backend.is_audit,
            worker=None if backend.worker is None else str(backend.worker),
            may_rename=self._may_rename,
            questions=[
                describe_question(q, self._options.keys.get(q.name, {})) for q in schema.questions
            ],
            guidelines=guidelines_html(backend.session, schema.guidelines),
            columns=self._display.columns,
            selection=backend.session.selection is not None,
            in_memory=backend.session.location is None,
            drafts_name=backend.sign("drafts"),
            advice=backend.session.advice,
        )
