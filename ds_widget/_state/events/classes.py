"""The events that change a question's classes."""

from dataclasses import dataclass

from ds_widget._base.ids import Id
from ds_widget._state.events.base import EVERYTHING, Change, QuestionEvent
from ds_widget._state.project_state import QuestionState
from ds_widget._state.store.log import Entry


@dataclass(frozen=True)
class AddClass(QuestionEvent, event_type="add_class"):
    label: Id
    position: int | None = None  # of a scale's step, unless it is the last

    def apply_to(self, question: QuestionState, entry: Entry) -> Change:
        if self.position is None:
            position = question.classes.add(self.label)
            question.follow_names()
            if question.kind.one_class:
                question.book.enter(position)
        else:
            question.recode_classes(question.classes.insert(self.label, position := self.position))
        question.added_classes[position] = entry.seq
        return EVERYTHING


@dataclass(frozen=True)
class DescribeClass(QuestionEvent, event_type="describe_class"):
    label: Id
    text: str

    def apply_to(self, question: QuestionState, entry: Entry) -> None:
        question.descriptions[self.label] = self.text
        question.follow_names()


@dataclass(frozen=True)
class RenameClass(QuestionEvent, event_type="rename_class"):
    label: Id
    to: Id

    def apply_to(self, question: QuestionState, entry: Entry) -> None:
        question.classes.rename(self.label, self.to)
        if self.label in question.descriptions:
            question.descriptions[self.to] = question.descriptions.pop(self.label)
        question.follow_names()


@dataclass(frozen=True)
class MergeClasses(QuestionEvent, event_type="merge_classes"):
    label: Id
    into: Id

    def apply_to(self, question: QuestionState, entry: Entry) -> Change:
        question.recode_classes(question.classes.merge(self.label, self.into))
        question.descriptions.pop(self.label, None)
        return EVERYTHING


@dataclass(frozen=True)
class RemoveClass(QuestionEvent, event_type="remove_class"):
    """Answers and gold of that class are withdrawn. A tag is only taken out of them."""

    label: Id

    def apply_to(self, question: QuestionState, entry: Entry) -> Change:
        question.recode_classes(question.classes.drop(self.label))
        question.descriptions.pop(self.label, None)
        return EVERYTHING
