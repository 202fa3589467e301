"""Saves a run's answers: as votes, as a trial, or not at all."""

from abc import ABC, abstractmethod

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id, spelling
from ds_widget._base.messages import fix
from ds_widget._state import events
from ds_widget._state.batch import Batch
from ds_widget._state.project_state import ProjectState
from ds_widget._work.labelling.recording import save_together
from ds_widget._work.llms.asker import Version
from ds_widget._work.llms.replies import Reply
from ds_widget._work.llms.versions import prompts_of


class Saver(ABC):
    """Adds one worker's answers and failures to batches."""

    def __init__(self, worker: Id, version: Version | None) -> None:
        self.worker, self._version = worker, version
        self._has_begun = False

    def answer(self, batch: Batch, item: int, reply: Reply, seconds: float | None) -> None:
        if not self._has_begun:
            self._begin(batch)
            self._has_begun = True
        self._add(batch, item, reply, seconds)

    def failure(self, batch: Batch, item: int) -> None:
        batch.add(events.NoAnswer(batch.state.items.ids[item], self.worker))

    def both_ways(self, batch: Batch, item: int, plain: Reply, mirrored: Reply) -> None:  # noqa: B027
        """Hear of the two replies about an item that was also shown mirrored."""

    def _begin(self, batch: Batch) -> None:
        """Add what goes with the first answer, so that a run that fails leaves none of it."""
        if self._version and is_new_version(batch.state, self.worker, self._version):
            model, text, items, question = self._version
            examples = [batch.state.items.ids[item] for item in items]
            batch.add(events.SetPrompt(self.worker, model, text, examples or None, question))

    @abstractmethod
    def _add(self, batch: Batch, item: int, reply: Reply, seconds: float | None) -> None: ...


class ModelAnswers(Saver):
    def both_ways(self, batch: Batch, item: int, plain: Reply, mirrored: Reply) -> None:
        for question in (each for each in batch.questions if each.kind.mirror):
            labels = plain.labels[question.name], mirrored.labels[question.name]
            asked = events.AskedBothWays(batch.state.items.ids[item], self.worker, *labels)
            batch.about(question).add(asked)

    def _begin(self, batch: Batch) -> None:
        if batch.state.workers.find(self.worker) not in batch.state.models:
            check_not_a_person(batch.state, self.worker)
            batch.add(events.MarkAsModel(self.worker))
        super()._begin(batch)

    def _add(self, batch: Batch, item: int, reply: Reply, seconds: float | None) -> None:
        labels = {question: reply.labels[question.name] for question in batch.questions}
        name, odds = batch.state.items.ids[item], reply.probabilities
        save_together(batch, name, self.worker, labels, reply.note, seconds, odds=odds)


class TrialAnswers(Saver):
    def _add(self, batch: Batch, item: int, reply: Reply, seconds: float | None) -> None:
        if item in batch.state.items.removed:  # its note may quote what was erased meanwhile
            return
        for question in batch.questions:
            odds = list(reply.probabilities.get(question.name, {}).items()) or None
            name, label = batch.state.items.ids[item], reply.labels[question.name]
            answer = events.TrialAnswer(name, self.worker, label, reply.note, odds)
            batch.about(question).add(answer)


class Unsaved(Saver):
    """Keeps the replies in memory."""

    def __init__(self) -> None:
        super().__init__("preview", None)
        self.replies: dict[int, Reply] = {}

    def failure(self, batch: Batch, item: int) -> None:
        pass

    def _add(self, batch: Batch, item: int, reply: Reply, seconds: float | None) -> None:
        self.replies[item] = reply


def is_new_version(state: ProjectState, worker: Id, version: Version) -> bool:
    """Whether a worker's latest prompt for the same questions is another, or there is none."""
    earlier = [each for each in prompts_of(state, worker) if each.question == version.question]
    return not earlier or not version.is_same_as(earlier[-1])


def check_not_a_person(state: ProjectState, worker: Id) -> None:
    """Refuse a name under which a function's answers would be mixed with a person's."""
    if state.workers.find(worker) in state.models:
        return
    people = (name for code, name in enumerate(state.workers.ids) if code not in state.models)
    for name in (*people, *state.invited):
        if spelling(name) == spelling(worker) and not _is_only_grouped(state, name):
            raise InputError(
                f"{name!r} is a person in this project. Give the model a name of its own."
                + fix("If it is a model, call project.mark_as_model({!r}) first.", name)
            )


def _is_only_grouped(state: ProjectState, name: Id) -> bool:
    """Whether a name was only put in a group, as several prompts may be before they answer."""
    code = state.workers.find(name)
    if code is None or code not in state.groups or code in state.people or name in state.invited:
        return False
    return not any(question.answers.current[code] for question in state.questions)
