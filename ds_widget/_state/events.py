"""Every kind of event: its fields, its name in the log, and what it does to a project's state.

An event is checked before it is written, so nothing is checked here. docs/format.md lists them.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from itertools import compress
from math import nan
from typing import Any, ClassVar, NamedTuple, Self

from ds_widget._base.ids import Id
from ds_widget._base.policy import Policy
from ds_widget._base.questions import LONE_QUESTION, Classes, Label
from ds_widget._state.content import Stored
from ds_widget._state.project_state import ProjectState, QuestionState
from ds_widget._store.log import Columns, Entry, columns_of
from ds_widget._store.values import details_from, to_json

KINDS: dict[str, type["Event"]] = {}
_COLUMNS = ("item", "worker", "label")


class Change(NamedTuple):
    """What an event changed that the model must follow."""

    item: int | None = None  # its answers, if there is a `worker`, and otherwise its gold
    worker: int | None = None
    question: int | None = None  # its position; None is all of them

    @property
    def is_everything(self) -> bool:
        return self.item is None


EVERYTHING = Change()  # classes or workers have new codes, or votes count differently


@dataclass(frozen=True)
class Event:
    """In the log, `item`, `worker` and `label` are columns, and other fields are the detail."""

    kind: ClassVar[str]

    def __init_subclass__(cls, kind: str | None) -> None:
        if kind is not None:
            cls.kind, KINDS[kind] = kind, cls

    def apply(self, state: ProjectState, entry: Entry) -> Change | None:
        """Change the state. `entry` gives the event's number and time."""
        raise NotImplementedError

    def to_entry(self, seq: int, time: float) -> Entry:
        fields = dict(vars(self))
        item, worker, label = (fields.pop(name, None) for name in _COLUMNS)
        if isinstance(label, tuple):
            fields["tags"], label = list(label), None
        detail = {name: value for name, value in fields.items() if value is not None}
        return Entry(seq, time, self.kind, item, worker, label, detail or None)

    @classmethod
    def from_entry(cls, entry: Entry) -> Self:
        names = {name: at for name in _COLUMNS if (at := getattr(entry, name)) is not None}
        detail = dict(entry.detail or {})
        if "tags" in detail:
            names["label"] = tuple(detail.pop("tags"))
        return cls(**names, **detail)


@dataclass(frozen=True)
class QuestionEvent(Event, kind=None):
    """An event about one question, which it names if the project has several."""

    question: str | None = field(default=None, kw_only=True)

    def apply(self, state: ProjectState, entry: Entry) -> Change | None:
        question = _question(state, self.question)
        change = self.apply_to(question, entry)
        return change and change._replace(question=question.position)

    def apply_to(self, question: QuestionState, entry: Entry) -> Change | None:
        """Change the question's state."""
        raise NotImplementedError


def _question(state: ProjectState, name: str | None) -> QuestionState:
    [question] = (each for each in state.questions if name in (None, each.name))
    return question


@dataclass(frozen=True)
class Create(Event, kind="create"):
    classes: list[Id] | None = None  # of one question that has plain classes and no name
    questions: list[dict[str, Any]] | None = None  # otherwise: name, kind, classes

    @classmethod
    def asking(cls, questions: Mapping[str, Classes]) -> Self:
        lone = questions.get(LONE_QUESTION)
        if lone is not None and lone.kind == "classes" and len(questions) == 1:
            return cls(lone.names)
        each = questions.items()
        return cls(None, [{"name": name, "kind": c.kind, "classes": c.names} for name, c in each])

    def apply(self, state: ProjectState, entry: Entry) -> None:
        state.created = entry.time
        lone = {"name": LONE_QUESTION, "kind": "classes", "classes": self.classes}
        for position, asked in enumerate(self.questions or [lone]):
            question = QuestionState(state, position, asked["name"], asked["kind"])
            question.first_classes = [question.classes.add(name) for name in asked["classes"]]
            state.questions.append(question)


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
class Answer(QuestionEvent, kind="label"):
    """It replaces the worker's earlier answer to that question on the item."""

    item: Id
    worker: Id
    label: Label
    seconds: float | None = None
    note: str | None = None
    saved_with: int | None = None  # the id of the first of several that were given together

    def apply_to(self, question: QuestionState, entry: Entry) -> Change:
        state = question.project
        if self.saved_with is not None:
            together = state.saved_together.setdefault(self.saved_with, [self.saved_with])
            together.append(entry.seq)
            state.saved_together[entry.seq] = together
        self._append(question, [[part] for part in entry], [question.enter(self.label)])
        return Change(state.items.codes[self.item], state.workers.codes[self.worker])

    @classmethod
    def apply_run(cls, state: ProjectState, run: Columns) -> None:
        """Apply many at once, in a project that `is_plain`."""
        [question] = state.questions
        labels = list(map(question.classes.codes.__getitem__, run[5]))
        cls._append(question, [*run[:-1], details_from(run[-1])], labels)

    @classmethod
    def _append(cls, question: QuestionState, decoded: Columns, labels: list[int]) -> None:
        ids, times, _, items, workers, _, details = decoded
        state, table, known = question.project, question.answers, question.workers.codes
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
            labels,
            list(times),
            seconds,
            [cls is ImportedAnswer] * len(ids),
        )


class ImportedAnswer(Answer, kind="imported_label"):
    """An answer from a frame or a file."""

    @staticmethod
    def detail(
        seconds: float | None, note: str | None, question: str | None, tags: Label | None
    ) -> str | None:
        """Return the detail's JSON, for `Batch.add_many`."""
        if note is None and question is None and tags is None:
            return None if seconds is None else f'{{"seconds":{seconds!r}}}'
        parts = {"question": question, "seconds": seconds, "note": note, "tags": tags}
        return to_json({name: part for name, part in parts.items() if part is not None})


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
        found = state.find_answer(self.id)
        if found is None:
            state.undone_skips.add(state.skips.pop(self.id))
            return None
        question, row = found
        question.answers.retract(row)
        return Change(question.answers.item[row], question.answers.worker[row], question.position)


@dataclass(frozen=True)
class SetGold(QuestionEvent, kind="gold"):
    item: Id
    label: Label
    reviewed: bool | None = None

    def apply_to(self, question: QuestionState, entry: Entry) -> Change:
        item = question.items.codes[self.item]
        question.gold[item] = question.enter(self.label)
        question.had_gold.add(item)
        question.reviewed.pop(item, None)
        if self.reviewed:
            question.reviewed[item] = None
        return Change(item)


@dataclass(frozen=True)
class ClearGold(QuestionEvent, kind="clear_gold"):
    item: Id

    def apply_to(self, question: QuestionState, entry: Entry) -> Change:
        item = question.items.codes[self.item]
        del question.gold[item]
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
class AddClass(QuestionEvent, kind="add_class"):
    label: Id
    position: int | None = None  # of a scale's step, unless it is the last

    def apply_to(self, question: QuestionState, entry: Entry) -> Change:
        if self.position is None:
            question.classes.add(self.label)
        else:
            question.recode_classes(question.classes.insert(self.label, self.position))
        return EVERYTHING


@dataclass(frozen=True)
class DescribeClass(QuestionEvent, kind="describe_class"):
    label: Id
    text: str

    def apply_to(self, question: QuestionState, entry: Entry) -> None:
        question.descriptions[self.label] = self.text


@dataclass(frozen=True)
class RenameClass(QuestionEvent, kind="rename_class"):
    label: Id
    to: Id

    def apply_to(self, question: QuestionState, entry: Entry) -> None:
        question.classes.rename(self.label, self.to)
        if self.label in question.descriptions:
            question.descriptions[self.to] = question.descriptions.pop(self.label)


@dataclass(frozen=True)
class MergeClasses(QuestionEvent, kind="merge_classes"):
    label: Id
    into: Id

    def apply_to(self, question: QuestionState, entry: Entry) -> Change:
        question.recode_classes(question.classes.merge(self.label, self.into))
        question.descriptions.pop(self.label, None)
        return EVERYTHING


@dataclass(frozen=True)
class MergeWorkers(Event, kind="merge_workers"):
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
