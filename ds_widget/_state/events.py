"""Every kind of event: its fields, its name in the log, and what it does to a project's state.

An event is checked before it is written, so nothing is checked here. docs/format.md lists them.
"""

from dataclasses import asdict, dataclass
from itertools import compress
from math import nan
from typing import Any, ClassVar, NamedTuple, Self

from ds_widget._base.ids import Id
from ds_widget._base.policy import Policy
from ds_widget._state.content import Stored
from ds_widget._state.project_state import ProjectState
from ds_widget._store.log import Columns, Entry, columns_of
from ds_widget._store.values import details_from, to_json

KINDS: dict[str, type["Event"]] = {}
_COLUMNS = ("item", "worker", "label")


class Change(NamedTuple):
    """What an event changed that the model must follow."""

    item: int | None = None  # its answers, if there is a `worker`, and otherwise its gold
    worker: int | None = None


EVERYTHING = Change()  # classes or workers have new codes, or votes count differently


@dataclass(frozen=True)
class Event:
    """In the log, `item`, `worker` and `label` are columns, and other fields are the detail."""

    kind: ClassVar[str]

    def __init_subclass__(cls, kind: str) -> None:
        cls.kind, KINDS[kind] = kind, cls

    def apply(self, state: ProjectState, entry: Entry) -> Change | None:
        """Change the state. `entry` gives the event's number and time."""
        raise NotImplementedError

    def to_entry(self, seq: int, time: float) -> Entry:
        fields = dict(vars(self))
        item, worker, label = (fields.pop(name, None) for name in _COLUMNS)
        detail = {name: value for name, value in fields.items() if value is not None}
        return Entry(seq, time, self.kind, item, worker, label, detail or None)

    @classmethod
    def from_entry(cls, entry: Entry) -> Self:
        names = {name: at for name in _COLUMNS if (at := getattr(entry, name)) is not None}
        return cls(**names, **entry.detail or {})


@dataclass(frozen=True)
class Create(Event, kind="create"):
    classes: list[Id]

    def apply(self, state: ProjectState, entry: Entry) -> None:
        state.created = entry.time
        state.first_classes = [state.classes.add(name) for name in self.classes]


@dataclass(frozen=True)
class AddItem(Event, kind="item"):
    item: Id
    content: Stored  # the whole detail

    def apply(self, state: ProjectState, entry: Entry) -> None:
        self.apply_run(state, columns_of([entry]))

    @staticmethod
    def apply_run(state: ProjectState, run: Columns) -> None:
        """Apply many at once."""
        _, _, _, items, _, _, contents = run
        state.items.extend(items)
        state.contents.texts += contents

    def to_entry(self, seq: int, time: float) -> Entry:
        return Entry(seq, time, self.kind, self.item, detail=self.content)

    @classmethod
    def from_entry(cls, entry: Entry) -> Self:
        assert entry.item is not None and entry.detail is not None
        return cls(entry.item, entry.detail)


@dataclass(frozen=True)
class Answer(Event, kind="label"):
    """It replaces the worker's earlier answer on the item."""

    item: Id
    worker: Id
    label: Id
    seconds: float | None = None
    note: str | None = None

    def apply(self, state: ProjectState, entry: Entry) -> Change:
        self._apply_all(state, [[field] for field in entry])
        return Change(state.items.codes[self.item], state.workers.codes[self.worker])

    @classmethod
    def apply_run(cls, state: ProjectState, run: Columns) -> None:
        """Apply many at once."""
        cls._apply_all(state, [*run[:-1], details_from(run[-1])])

    @classmethod
    def _apply_all(cls, state: ProjectState, decoded: Columns) -> None:
        ids, times, _, items, workers, labels, details = decoded
        table, known = state.answers, state.workers.codes
        seconds = [nan] * len(ids)
        for at in compress(range(len(ids)), details):
            seconds[at] = details[at].get("seconds", nan)
            if "note" in details[at]:
                table.notes[len(table.id) + at] = details[at]["note"]
        if not all(map(known.__contains__, workers)):
            for id, name in zip(ids, workers, strict=True):
                if name not in known:
                    state.first_answers.append(id)
                    state.enrol(name)
        table.extend(
            list(ids),
            list(map(state.items.codes.__getitem__, items)),
            list(map(known.__getitem__, workers)),
            list(map(state.classes.codes.__getitem__, labels)),
            list(times),
            seconds,
            [cls is ImportedAnswer] * len(ids),
        )


class ImportedAnswer(Answer, kind="imported_label"):
    """An answer from a frame or a file."""

    @staticmethod
    def detail(seconds: float | None, note: str | None) -> str | None:
        """Return the detail's JSON, for `Batch.add_many`."""
        if note is None:
            return None if seconds is None else f'{{"seconds":{seconds!r}}}'
        return to_json({"note": note} if seconds is None else {"seconds": seconds, "note": note})


@dataclass(frozen=True)
class Skip(Event, kind="skip"):
    item: Id
    worker: Id
    note: str | None = None

    def apply(self, state: ProjectState, entry: Entry) -> None:
        state.skips[entry.seq] = state.items.codes[self.item], state.enrol(self.worker)
        if self.note:
            state.skip_notes[entry.seq] = self.note


@dataclass(frozen=True)
class Retract(Event, kind="retract"):
    item: Id
    worker: Id
    id: int  # of an answer or a skip

    def apply(self, state: ProjectState, entry: Entry) -> Change | None:
        row = state.answers.row_of(self.id)
        if row is None:
            state.undone_skips.add(state.skips.pop(self.id))
            return None
        state.answers.retract(row)
        return Change(state.answers.item[row], state.answers.worker[row])


@dataclass(frozen=True)
class SetGold(Event, kind="gold"):
    item: Id
    label: Id
    reviewed: bool | None = None

    def apply(self, state: ProjectState, entry: Entry) -> Change:
        item = state.items.codes[self.item]
        state.gold[item] = state.classes.codes[self.label]
        state.had_gold.add(item)
        state.reviewed.pop(item, None)
        if self.reviewed:
            state.reviewed[item] = None
        return Change(item)


@dataclass(frozen=True)
class ClearGold(Event, kind="clear_gold"):
    item: Id

    def apply(self, state: ProjectState, entry: Entry) -> Change:
        item = state.items.codes[self.item]
        del state.gold[item]
        return Change(item)


@dataclass(frozen=True)
class SetPolicy(Event, kind="policy"):
    policy: dict[str, Any]
    declared: bool | None = None  # it was given to `Project(...)`

    @classmethod
    def to(cls, policy: Policy, *, declared: bool | None = None) -> Self:
        return cls(asdict(policy), declared)

    def apply(self, state: ProjectState, entry: Entry) -> None:
        state.policy = Policy(**self.policy)
        if not state.policy.is_solo:
            state.earlier_policy = state.policy
        if self.declared:
            state.declared_policy = state.policy


@dataclass(frozen=True)
class SetGuidelines(Event, kind="guidelines"):
    text: str

    def apply(self, state: ProjectState, entry: Entry) -> None:
        state.guidelines = self.text


@dataclass(frozen=True)
class AddClass(Event, kind="add_class"):
    label: Id

    def apply(self, state: ProjectState, entry: Entry) -> Change:
        state.classes.add(self.label)
        return EVERYTHING


@dataclass(frozen=True)
class DescribeClass(Event, kind="describe_class"):
    label: Id
    text: str

    def apply(self, state: ProjectState, entry: Entry) -> None:
        state.descriptions[self.label] = self.text


@dataclass(frozen=True)
class RenameClass(Event, kind="rename_class"):
    label: Id
    to: Id

    def apply(self, state: ProjectState, entry: Entry) -> None:
        state.classes.rename(self.label, self.to)
        if self.label in state.descriptions:
            state.descriptions[self.to] = state.descriptions.pop(self.label)


@dataclass(frozen=True)
class MergeClasses(Event, kind="merge_classes"):
    label: Id
    into: Id

    def apply(self, state: ProjectState, entry: Entry) -> Change:
        new_code = state.classes.merge(self.label, self.into)
        state.answers.recode_labels(new_code)
        state.gold = {item: new_code[label] for item, label in state.gold.items()}
        state.first_classes = [new_code[code] for code in state.first_classes]
        state.descriptions.pop(self.label, None)
        return EVERYTHING


@dataclass(frozen=True)
class MergeWorkers(Event, kind="merge_workers"):
    worker: Id
    into: Id

    def apply(self, state: ProjectState, entry: Entry) -> Change:
        gone = state.workers.codes[self.worker]
        new_code = state.workers.merge(self.worker, self.into)
        state.answers.recode_workers(new_code)
        state.skips = {id: (item, new_code[by]) for id, (item, by) in state.skips.items()}
        state.undone_skips = {(item, new_code[by]) for item, by in state.undone_skips}
        state.excluded = {new_code[worker] for worker in state.excluded - {gone}}
        state.models = {new_code[worker] for worker in state.models}
        state.groups = {new_code[w]: group for w, group in state.groups.items() if w != gone}
        return EVERYTHING


@dataclass(frozen=True)
class MarkAsModel(Event, kind="model"):
    worker: Id

    def apply(self, state: ProjectState, entry: Entry) -> Change | None:
        known = state.workers.find(self.worker) is not None
        state.models.add(state.enrol(self.worker))
        return EVERYTHING if known else None


@dataclass(frozen=True)
class ExcludeWorker(Event, kind="exclude"):
    worker: Id

    def apply(self, state: ProjectState, entry: Entry) -> Change:
        state.excluded.add(state.workers.codes[self.worker])
        return EVERYTHING


@dataclass(frozen=True)
class RestoreWorker(Event, kind="restore"):
    worker: Id

    def apply(self, state: ProjectState, entry: Entry) -> Change:
        state.excluded.remove(state.workers.codes[self.worker])
        return EVERYTHING


@dataclass(frozen=True)
class GroupWorkers(Event, kind="group"):
    workers: list[Id]

    def apply(self, state: ProjectState, entry: Entry) -> Change:
        state.groups |= {state.enrol(name): entry.seq for name in self.workers}
        return EVERYTHING


@dataclass(frozen=True)
class UngroupWorker(Event, kind="ungroup"):
    worker: Id

    def apply(self, state: ProjectState, entry: Entry) -> Change:
        del state.groups[state.workers.codes[self.worker]]
        return EVERYTHING


def event_of(entry: Entry) -> Event:
    """Return the event that an entry of the log holds."""
    return KINDS[entry.kind].from_entry(entry)
