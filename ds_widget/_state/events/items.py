"""The events about items: their content, their removal and their place in the queues."""

from dataclasses import dataclass
from typing import Self

from ds_widget._base.ids import Id
from ds_widget._state.content import Stored
from ds_widget._state.events.base import EVERYTHING, Change, Event, QuestionEvent
from ds_widget._state.moved_labels import follow_edit
from ds_widget._state.project_state import ProjectState, QuestionState
from ds_widget._state.store.log import Columns, Entry, columns_of
from ds_widget._state.store.values import encode


@dataclass(frozen=True)
class AddItem(Event, event_type="item"):
    item: Id
    content: Stored  # the whole detail

    def apply(self, state: ProjectState, entry: Entry) -> Change | None:
        self.apply_run(state, columns_of([entry]))
        return None

    @staticmethod
    def apply_run(state: ProjectState, run: Columns) -> None:
        """Apply many at once."""
        _, _, _, items, _, _, contents = run
        state.items.extend(items)
        state.contents.texts += contents

    def to_entry(self, seq: int, time: float) -> Entry:
        return Entry(seq, time, self.event_type, self.item, detail=self.content)

    @classmethod
    def from_entry(cls, entry: Entry) -> Self:
        assert entry.item is not None and entry.detail is not None
        return cls(entry.item, entry.detail)


@dataclass(frozen=True)
class EditItem(AddItem, event_type="edit_item"):
    def apply(self, state: ProjectState, entry: Entry) -> Change | None:
        item = state.items.codes[self.item]
        before = [(q, q.content_for(item)) for q in state.questions if q.kind.reads_content]
        state.contents.replace(item, encode(self.content))
        moved = [follow_edit(q, item, old, q.content_for(item)) for q, old in before]
        if state.features.source == "function":  # its vector was made from the old content
            state.features.blob_of.pop(item, None)
        return EVERYTHING if any(moved) else None


@dataclass(frozen=True)
class ReadSource(Event, event_type="source"):
    """A file brought items or answers. Its path stays out, since projects are shared."""

    digest: str

    def apply(self, state: ProjectState, entry: Entry) -> None:
        state.sources.add(self.digest)


@dataclass(frozen=True)
class RemoveItems(Event, event_type="remove_items"):
    items: list[Id]

    def apply(self, state: ProjectState, entry: Entry) -> Change:
        items = _codes(state, self.items)
        state.items.removed.update(items)
        for question in state.questions:
            question.set_aside(question.answers.standing_on(items))
        return EVERYTHING


@dataclass(frozen=True)
class RestoreItems(Event, event_type="restore_items"):
    items: list[Id]

    def apply(self, state: ProjectState, entry: Entry) -> Change:
        items = _codes(state, self.items)
        state.items.removed.difference_update(items)
        for question in state.questions:
            question.answers.reinstate([id for i in items for id in question.aside.pop(i, ())])
        return EVERYTHING


@dataclass(frozen=True)
class Erase(Event, event_type="erase"):
    """The transaction that saves it overwrites the content and the notes of removed items."""

    items: list[Id]
    fingerprints: list[list[str]]  # for each item

    def apply(self, state: ProjectState, entry: Entry) -> None:
        items = _codes(state, self.items)
        for item, fingerprints in zip(items, self.fingerprints, strict=True):
            state.contents.erase(item, fingerprints)
        state.features.erase(items)
        erased = state.contents.erased
        for table in (question.answers for question in state.questions):
            table.notes = {
                r: note for r, note in table.notes.items() if table.item[r] not in erased
            }
        for id, (item, _) in state.skips.items():
            if item in erased:
                state.skip_notes.pop(id, None)


@dataclass(frozen=True)
class Prioritize(Event, event_type="prioritize"):
    items: list[Id]
    places: list[int | None]  # the lowest goes first, and None is an item like any other

    def apply(self, state: ProjectState, entry: Entry) -> None:
        for item, place in zip(_codes(state, self.items), self.places, strict=True):
            state.priority.pop(item, None)
            if place is not None:
                state.priority[item] = place


@dataclass(frozen=True)
class Assign(Event, event_type="assign"):
    items: list[Id]
    workers: list[Id]  # none is everybody

    def apply(self, state: ProjectState, entry: Entry) -> None:
        for item in _codes(state, self.items):
            state.assigned.pop(item, None)
            if self.workers:
                state.assigned[item] = tuple(self.workers)


@dataclass(frozen=True)
class Relabel(QuestionEvent, event_type="relabel"):
    items: list[Id]

    def apply_to(self, question: QuestionState, entry: Entry) -> Change:
        table, items = question.answers, _codes(question.project, self.items)
        question.relabelled[entry.seq] = table.withdraw(table.standing_on(items))
        if question.audits.is_started:
            question.audits.relabelled.update(items)
        return EVERYTHING


@dataclass(frozen=True)
class UndoRelabel(QuestionEvent, event_type="undo_relabel"):
    id: int

    def apply_to(self, question: QuestionState, entry: Entry) -> Change:
        question.set_aside_removed(question.answers.reinstate(question.relabelled.pop(self.id)))
        return EVERYTHING


def _codes(state: ProjectState, items: list[Id]) -> list[int]:
    return list(map(state.items.codes.__getitem__, items))
