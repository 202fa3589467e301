"""The events about workers."""

from dataclasses import dataclass

from ds_widget._base.ids import Id
from ds_widget._state.events.base import EVERYTHING, Change, Event
from ds_widget._state.project_state import ProjectState
from ds_widget._state.store.log import Entry


@dataclass(frozen=True)
class MergeWorkers(Event, event_type="merge_workers"):
    worker: Id
    into: Id

    def apply(self, state: ProjectState, entry: Entry) -> Change:
        gone = state.workers.codes[self.worker]
        new_code = state.workers.merge(self.worker, self.into)
        for question in state.questions:
            question.answers.recode_workers(new_code)
        state.skips = {id: (item, new_code[by]) for id, (item, by) in state.skips.items()}
        state.undone_skips = {(item, new_code[by]) for item, by in state.undone_skips}
        state.excluded = {new_code[worker] for worker in state.excluded - {gone}}
        state.models = {new_code[worker] for worker in state.models}
        state.people = {new_code[worker] for worker in state.people} - state.models
        state.groups = {new_code[w]: group for w, group in state.groups.items() if w != gone}
        return EVERYTHING


@dataclass(frozen=True)
class MarkAsModel(Event, event_type="model"):
    worker: Id

    def apply(self, state: ProjectState, entry: Entry) -> Change | None:
        known = state.workers.find(self.worker) is not None
        state.models.add(worker := state.enrol(self.worker))
        state.people.discard(worker)
        return EVERYTHING if known else None


@dataclass(frozen=True)
class MarkAsPerson(Event, event_type="person"):
    worker: Id

    def apply(self, state: ProjectState, entry: Entry) -> Change | None:
        state.people.add(worker := state.enrol(self.worker))
        was_model = worker in state.models
        state.models.discard(worker)
        return EVERYTHING if was_model else None


@dataclass(frozen=True)
class NoAnswer(Event, event_type="no_answer"):
    """A function was asked and gave no answer. It is no vote, and makes nobody a worker."""

    item: Id
    worker: Id

    def apply(self, state: ProjectState, entry: Entry) -> None:
        state.unanswered.setdefault(self.worker, {})[state.items.codes[self.item]] = entry.seq


@dataclass(frozen=True)
class ExcludeWorker(Event, event_type="exclude"):
    worker: Id

    def apply(self, state: ProjectState, entry: Entry) -> Change:
        state.excluded.add(state.workers.codes[self.worker])
        return EVERYTHING


@dataclass(frozen=True)
class RestoreWorker(Event, event_type="restore"):
    worker: Id

    def apply(self, state: ProjectState, entry: Entry) -> Change:
        state.excluded.remove(state.workers.codes[self.worker])
        return EVERYTHING


@dataclass(frozen=True)
class GroupWorkers(Event, event_type="group"):
    workers: list[Id]

    def apply(self, state: ProjectState, entry: Entry) -> Change:
        state.groups |= {state.enrol(name): entry.seq for name in self.workers}
        return EVERYTHING


@dataclass(frozen=True)
class UngroupWorker(Event, event_type="ungroup"):
    worker: Id

    def apply(self, state: ProjectState, entry: Entry) -> Change:
        del state.groups[state.workers.codes[self.worker]]
        return EVERYTHING
