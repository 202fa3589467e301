"""What every event has in common."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Self

from ds_widget._base.ids import Id
from ds_widget._base.questions import frozen
from ds_widget._state.project_state import ProjectState, QuestionState
from ds_widget._state.store.log import Entry

EVENT_TYPES: dict[str, type["Event"]] = {}
LABEL_KEYS = frozenset({"label", "tags"})  # in a detail; format 2 wrote the second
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

    event_type: ClassVar[str]

    def __init_subclass__(cls, event_type: str | None) -> None:
        if event_type is not None:
            cls.event_type, EVENT_TYPES[event_type] = event_type, cls

    def apply(self, state: ProjectState, entry: Entry) -> Change | None:
        """Change the state. `entry` gives the event's number and time."""
        raise NotImplementedError

    def to_entry(self, seq: int, time: float) -> Entry:
        fields = dict(vars(self))
        item, worker, label = (fields.pop(name, None) for name in _COLUMNS)
        if isinstance(label, tuple):
            fields["label"], label = label, None
        detail = {name: value for name, value in fields.items() if value is not None}
        return Entry(seq, time, self.event_type, item, worker, label, detail or None)

    @classmethod
    def from_entry(cls, entry: Entry) -> Self:
        names = {name: at for name in _COLUMNS if (at := getattr(entry, name)) is not None}
        detail = dict(entry.detail or {})
        if not LABEL_KEYS.isdisjoint(detail):
            names["label"] = label_in(detail, None)
            detail = {key: value for key, value in detail.items() if key not in LABEL_KEYS}
        return cls(**names, **detail)


@dataclass(frozen=True)
class QuestionEvent(Event, event_type=None):
    """An event about one question, which it names if the project has several."""

    question: str | None = field(default=None, kw_only=True)

    def apply(self, state: ProjectState, entry: Entry) -> Change | None:
        question = _question(state, self.question)
        change = self.apply_to(question, entry)
        return change and change._replace(question=question.position)

    def apply_to(self, question: QuestionState, entry: Entry) -> Change | None:
        """Change the question's state."""
        raise NotImplementedError


def label_in(detail: Mapping[str, Any] | None, column: Id | None) -> Any:
    """Return an event's label: that of its column, or else the one in its detail."""
    return frozen(detail.get("label", detail.get("tags"))) if column is None and detail else column


def _question(state: ProjectState, name: str | None) -> QuestionState:
    [question] = (each for each in state.questions if name in (None, each.name))
    return question


def event_of(entry: Entry) -> Event:
    """Return the event that an entry of the log holds."""
    return EVENT_TYPES[entry.event_type].from_entry(entry)
