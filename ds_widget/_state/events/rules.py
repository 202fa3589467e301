"""The events that make a project and set its rules."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

from ds_widget._base.display import Markup, Verdict
from ds_widget._base.ids import Id
from ds_widget._base.policy import Policy
from ds_widget._base.questions import LONE_QUESTION
from ds_widget._kinds.kind import Kind
from ds_widget._kinds.registry import KINDS, as_kind
from ds_widget._state.column_samples import column_samples
from ds_widget._state.events.base import Event
from ds_widget._state.project_state import ProjectState, QuestionState
from ds_widget._state.store.log import Entry
from ds_widget._state.trials import Instructions


@dataclass(frozen=True)
class Create(Event, event_type="create"):
    classes: list[Id] | None = None  # as formats 1 and 2 stored one question of plain classes
    questions: list[dict[str, Any]] | None = None  # name, kind, classes, and any settings

    @classmethod
    def asking(cls, questions: Mapping[str, Kind]) -> Self:
        asked = [
            {"name": name, "kind": kind.name, "classes": kind.names}
            | ({"settings": kind.settings} if kind.settings else {})
            for name, kind in questions.items()
        ]
        return cls(questions=asked)

    def apply(self, state: ProjectState, entry: Entry) -> None:
        state.created = entry.time
        if self.questions is None:
            kinds = {LONE_QUESTION: as_kind(self.classes or ())}
        else:
            kinds = {
                each["name"]: KINDS[each["kind"]].restore(
                    dict.fromkeys(each["classes"], ""), each.get("settings", {})
                )
                for each in self.questions
            }
        for position, (name, kind) in enumerate(kinds.items()):
            state.questions.append(QuestionState(state, position, name, kind))


@dataclass(frozen=True)
class SetPolicy(Event, event_type="policy"):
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
class SetGuidelines(Event, event_type="guidelines"):
    text: str

    def apply(self, state: ProjectState, entry: Entry) -> None:
        state.guidelines = self.text
        state.instructions.append(Instructions(entry.seq, entry.time, self.text))


@dataclass(frozen=True)
class SetDisplay(Event, event_type="display"):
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
class JudgeColumns(Event, event_type="columns"):
    verdicts: dict[str, Verdict]

    def apply(self, state: ProjectState, entry: Entry) -> None:
        state.columns.verdicts = state.columns.verdicts | self.verdicts
