"""What a card asks, and what a choice on it means if the classes have changed since."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._base.questions import Label
from ds_widget._base.wording import label_text
from ds_widget._state import events
from ds_widget._state.project_state import ProjectState, QuestionState
from ds_widget._state.session import Session
from ds_widget._store.log import entries_from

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
    kind: str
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
                if issubclass(events.KINDS[entry.kind], _CLASS_EVENTS):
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


@dataclass(frozen=True)
class Choice:
    """For each question, the positions of the chosen classes in the schema that was on screen."""

    schema: LabelSchema
    positions: list[list[int]]

    def __post_init__(self) -> None:
        questions = self.schema.questions
        if len(self.positions) != len(questions):
            raise InputError(
                f"The card takes one answer for each question, {len(questions)} in all, and got "
                f"{len(self.positions)}."
            )
        for question, chosen in zip(questions, self.positions, strict=True):
            asker = f"The question {question.name!r}" if len(questions) > 1 else "The card"
            if question.kind != "tags" and len(chosen) != 1:
                raise InputError(f"{asker} takes one class, and got {len(chosen)}.")
            if len(set(chosen)) < len(chosen):
                raise InputError(f"{asker} got a tag twice.")
            if max(chosen, default=0) >= len(question.classes):
                raise InputError(f"{asker} has no class at position {max(chosen)}.")

    def labels(self, session: Session) -> dict[QuestionState, Label]:
        """Return what was meant, through any renaming or merging. Only while the lock is held."""
        labels = {}
        for asked, chosen in zip(self.schema.questions, self.positions, strict=True):
            question = session.project.state.question(asked.name)
            names = [asked.classes[position] for position in chosen]
            if tuple(question.classes.ids) != asked.classes:
                # Two classes may have swapped names, so only the events can tell.
                for event in map(events.event_of, session.log.read(self.schema.seq)):
                    names = [_name_after(event, asked.name, name) for name in names]
            labels[question] = question.checked(names if question.is_tags else names[0])
        return labels


def _name_after(event: events.Event, question: str, name: Id) -> Id:
    match event:
        case events.RenameClass(label=old, to=new) | events.MergeClasses(label=old, into=new):
            return new if old == name and event.question in (None, question) else name
    return name


def positions_in(question: QuestionState, label: int) -> list[int]:
    """Return the positions of the classes that a label's code stands for."""
    return question.asks.classes_in(question.book.coded[label])


def names_in(question: QuestionState, label: int) -> list[str]:
    return [str(question.classes.ids[position]) for position in positions_in(question, label)]


def label_in_words(question: QuestionState, label: int) -> str:
    return label_text(question.label_of(label))
