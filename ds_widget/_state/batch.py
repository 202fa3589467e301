"""Events that will be saved together, or not at all."""

import time
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple

from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import Id
from ds_widget._base.messages import fix
from ds_widget._base.questions import Label
from ds_widget._state.events import Answer, Event, QuestionEvent, Retract, Skip
from ds_widget._state.project_state import ProjectState, QuestionState
from ds_widget._state.store.log import Entry
from ds_widget._state.store.values import to_json


class Loaded(NamedTuple):
    """Answers that a batch adds in bulk."""

    question: QuestionState
    labels: Sequence[Label]
    n_new_workers: int


class Batch:
    """Collects events as the log's columns."""

    def __init__(self, state: ProjectState, position: int | None = None) -> None:
        self.state = state  # level with the log, and without this batch's events
        self.questions = state.questions if position is None else [state.questions[position]]
        self.columns: list[list[Any]] = [[], [], [], [], [], [], []]
        self.blobs: dict[str, bytes] = {}
        self.erased: list[Id] = []  # items whose earlier events are overwritten
        self.erased_blobs: list[str] = []
        self.new_items: set[Id] = set()  # what later events of the batch may refer to
        self.new_classes: set[Id] = set()
        self.loaded: list[Loaded] = []
        self.now = time.time()
        # Names a request from a colleague's page. Saved with it, it shows a repeat for what it is.
        self.request: str | None = None

    def __len__(self) -> int:
        return len(self.columns[0])

    @property
    def question(self) -> QuestionState:
        """The one question that this batch is about."""
        return only_question(self.questions)

    @property
    def question_name(self) -> str | None:
        """What events call that question: nothing, where the project has no other."""
        return self.question.name if len(self.state.questions) > 1 else None

    def about(self, question: QuestionState) -> "Batch":
        """Return a batch about one question, whose events go into this one."""
        narrowed = copy(self)
        narrowed.questions, narrowed.new_classes = [question], set()
        return narrowed

    def add(self, event: Event, time: float | None = None) -> Entry:
        """Add an event that happens now, or happened at `time`."""
        if isinstance(event, QuestionEvent) and event.question is None and self.question_name:
            event = replace(event, question=self.question_name)
        erased, items = self.state.contents.erased, self.state.items.codes
        if erased and isinstance(event, Answer | Skip) and items.get(event.item) in erased:
            event = replace(event, note=None)  # it was typed before the erasure
        if self.request and not self and isinstance(event, Answer | Skip | Retract):
            event = replace(event, request=self.request)
        entry = event.to_entry(self.state.seq + len(self) + 1, self.now if time is None else time)
        for column, value in zip(self.columns, (*entry[:-1], to_json(entry.detail)), strict=True):
            column.append(value)
        return entry

    def add_many(
        self,
        event: type[Event],
        items: Sequence[Id],
        workers: Sequence[Id] | None = None,
        labels: Sequence[Id] | None = None,
        details: Sequence[str | None] | None = None,
        times: Sequence[float] | None = None,
    ) -> None:
        """Add events of one kind by whole columns, with their details as JSON."""
        n, first = len(items), self.state.seq + len(self) + 1
        common = range(first, first + n), times or [self.now] * n, [event.event_type] * n
        for column, values in zip(
            self.columns, (*common, items, workers, labels, details), strict=True
        ):
            column += values or [None] * n


def only_question(questions: Sequence[QuestionState]) -> QuestionState:
    """Return the one question, or tell the user to choose."""
    if len(questions) > 1:
        raise InputError(
            "This is about one question, and the project has "
            f"{listing(q.name for q in questions)}."
            + fix(
                "Choose it first, as in {question}.",
                question=questions[0].name,
                screen="Choose one question first.",
            )
        )
    return questions[0]
