"""What a card asks, and what a choice on it means if the classes have changed since."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._base.questions import Label
from ds_widget._kinds.kind import Kind
from ds_widget._state import events
from ds_widget._state.project_state import ProjectState, QuestionState
from ds_widget._state.session import Session
from ds_widget._state.store.log import entries_from

_CLASS_EVENTS = (
    events.Create,
    events.AddClass,
    events.RenameClass,
    events.MergeClasses,
    events.RemoveClass,
)


@dataclass(frozen=True)
class QuestionSchema:
    name: str
    kind: Kind = field(compare=False)  # with these classes
    classes: tuple[Id, ...]
    descriptions: Mapping[Id, str]
    former: Mapping[Id, int]  # the position that each name of the past now stands for


@dataclass(frozen=True)
class LabelSchema:
    """The questions and the guidelines, as they were after event `seq`."""

    questions: tuple[QuestionSchema, ...]
    guidelines: str
    seq: int = field(compare=False)


def schema_of(session: Session) -> LabelSchema:
    with session.reading() as state:
        return _schema(session.question_states(), state.guidelines, state.seq)


def schema_at(session: Session, seq: int) -> LabelSchema:
    """Return the questions' classes as they were after event `seq`. It reads the whole log."""
    state = ProjectState()
    with session.reading() as now:
        for chunk in session.log.chunks_at(range(1, min(seq, now.seq) + 1)):
            for entry in entries_from(chunk):
                if issubclass(events.EVENT_TYPES[entry.event_type], _CLASS_EVENTS):
                    events.event_of(entry).apply(state, entry)
        asked = [state.questions[question.position] for question in session.question_states()]
    return _schema(asked, "", seq)


def _schema(questions: list[QuestionState], guidelines: str, seq: int) -> LabelSchema:
    asked = tuple(
        QuestionSchema(
            q.name, q.kind, tuple(q.classes.ids), dict(q.descriptions), dict(q.classes.former)
        )
        for q in questions
    )
    return LabelSchema(asked, guidelines, seq)


class Choice:
    """For each question, a coded label among the classes that were on screen."""

    def __init__(self, schema: LabelSchema, values: Sequence[object]) -> None:
        questions = schema.questions
        if len(values) != len(questions):
            raise InputError(
                f"The card takes one answer for each question, {len(questions)} in all, and got "
                f"{len(values)}."
            )
        self._schema = schema
        self._named = [
            _named(question, value, several=len(questions) > 1)
            for question, value in zip(questions, values, strict=True)
        ]

    def labels(self, session: Session, item: int | None = None) -> dict[QuestionState, Label]:
        """Return what was meant, through any renaming or merging. Only while the lock is held."""
        labels = {}
        for asked, named in zip(self._schema.questions, self._named, strict=True):
            question = session.project.state.question(asked.name)
            label: Label | None = named
            if tuple(question.classes.ids) != asked.classes:
                # Two classes may have swapped names, so only the events can tell.
                for event in map(events.event_of, session.log.read(self._schema.seq)):
                    label = asked.kind.map_classes(label, partial(_name_after, event, asked.name))
            labels[question] = question.checked(label, item)
        return labels


def _named(question: QuestionSchema, value: object, *, several: bool) -> Label:
    """Return the label that a page's value stands for, or say why it stands for none."""
    asker = f"The question {question.name!r}" if several else "The card"

    def position(given: object) -> int:
        if type(given) is not int or not 0 <= given < len(question.classes):
            raise InputError(f"{asker} has no {question.kind.terms.one} at position {given!r:.40}.")
        return given

    return question.kind.named(question.kind.check(value, position))


def _name_after(event: events.Event, question: str, name: Id) -> Id:
    match event:
        case events.RenameClass(label=old, to=new) | events.MergeClasses(label=old, into=new):
            return new if old == name and event.question in (None, question) else name
    return name
