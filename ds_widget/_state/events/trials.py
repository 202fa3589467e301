"""The events about a model's prompt, and the answers of a model that is only being tried."""

from dataclasses import dataclass

from ds_widget._base.ids import Id
from ds_widget._base.questions import Label
from ds_widget._state.events.base import Event, QuestionEvent
from ds_widget._state.project_state import ProjectState, QuestionState
from ds_widget._state.store.log import Entry
from ds_widget._state.trials import Instructions, Trial


@dataclass(frozen=True)
class SetPrompt(Event, event_type="prompt"):
    """The worker's later answers were given to this prompt."""

    worker: Id
    model: str
    text: str
    examples: list[Id] | None = None
    question: str | None = None

    def apply(self, state: ProjectState, entry: Entry) -> None:
        examples = tuple(state.items.codes[item] for item in self.examples or ())
        own = self.worker, self.model, examples, self.question
        state.instructions.append(Instructions(entry.seq, entry.time, self.text, *own))


@dataclass(frozen=True)
class TrialAnswer(QuestionEvent, event_type="trial"):
    """It is no vote, and makes nobody a worker."""

    item: Id
    worker: Id
    label: Label
    note: str | None = None
    probabilities: list[tuple[Id, float]] | None = None

    def apply_to(self, question: QuestionState, entry: Entry) -> None:
        item = question.items.codes[self.item]
        coded = question.kind.check(self.label, question.classes.codes.__getitem__)
        trial = Trial(entry.seq, coded, question.project.contents.edition(item))
        question.trials.by_worker.setdefault(self.worker, {})[item] = trial
