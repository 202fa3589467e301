"""The events that make a project and set its rules."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

from ds_widget._base.display import Markup, Verdict
from ds_widget._base.ids import Id
from ds_widget._base.policy import Policy
from ds_widget._base.questions import LONE_QUESTION, Classes
from ds_widget._state.column_samples import column_samples
from ds_widget._state.events.base import Event
from ds_widget._state.project_state import ProjectState, QuestionState
from ds_widget._store.log import Entry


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
class SetDisplay(Event, kind="display"):
    columns: list[str] | None = None
    markup: Markup = "text"

    def apply(self, state: ProjectState, entry: Entry) -> None:
        if self.columns is not None:
            state.columns.chosen = self.columns
        elif state.columns.chosen and self.markup == state.markup:
            # In format 2 this was the choice to show all. Beside a new markup it was a mishap.
            state.columns.chosen = list(column_samples(state.contents.texts))
        state.markup = self.markup


@dataclass(frozen=True)
class JudgeColumns(Event, kind="columns"):
    verdicts: dict[str, Verdict]

    def apply(self, state: ProjectState, entry: Entry) -> None:
        state.columns.verdicts = state.columns.verdicts | self.verdicts
