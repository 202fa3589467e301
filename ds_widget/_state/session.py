"""What operations and widgets are given of an open project."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from copy import copy
from pathlib import Path
from typing import NamedTuple

from ds_widget._base.advice import NOTEBOOK, Advice
from ds_widget._base.errors import InputError
from ds_widget._base.records import Media
from ds_widget._model.live import LiveModel
from ds_widget._state.batch import Batch, only_question
from ds_widget._state.content import Content, unpack
from ds_widget._state.estimates import FullFit
from ds_widget._state.media import MediaFolders
from ds_widget._state.open_project import OpenProject
from ds_widget._state.project_state import ProjectState, QuestionState
from ds_widget._state.watcher import Gate, Watcher


class Selection(NamedTuple):
    """The items that a card was opened on."""

    items: list[int]
    # From the table, the others' answers were in view, and items that the worker has answered
    # before come again: only what is saved after the event `since` counts as seen.
    from_table: bool = False
    since: int = 0


class Session:
    """An open project with all of its questions, or narrowed to one.

    Whatever needs exactly one question raises an `InputError` where there are several.
    """

    def __init__(self, project: OpenProject, folders: MediaFolders) -> None:
        self.project, self.folders = project, folders
        self.log, self.location = project.log, project.location
        self.watcher: Watcher | Gate = project.watcher
        self.selection: Selection | None = None
        self.advice = NOTEBOOK
        self._position: int | None = None

    def reading(self) -> AbstractContextManager[ProjectState]:
        """Hold the lock, with everyone's events applied."""
        return self.project.reading()

    @contextmanager
    def reading_question(self) -> Iterator[QuestionState]:
        """Do the same, for the one question."""
        with self.reading():
            yield only_question(self.question_states())

    def writing(self) -> AbstractContextManager[Batch]:
        """Check against the state and add events while nobody else can write. Leaving saves."""
        return self.project.writing(self._position)

    def batch(self) -> Batch:
        """Return a batch that is never saved, for a trial. Only while the lock is held."""
        return Batch(self.project.state, self._position)

    def question_states(self) -> list[QuestionState]:
        """Return the state of each question. Only while the lock is held."""
        questions = self.project.state.questions
        return questions if self._position is None else [questions[self._position]]

    def questions(self) -> "dict[str, Session]":
        """Return a session for each question, by its name."""
        with self.reading():
            return {q.name: self._with(_position=q.position) for q in self.question_states()}

    def whole(self) -> "Session":
        """Return a session with all the project's questions."""
        return self._with(_position=None)

    def on_items(self, items: list[int], *, from_table: bool = False) -> "Session":
        """Return a session whose cards serve just these items."""
        selection = Selection(items, from_table, self.version() if from_table else 0)
        return self._with(selection=selection)

    def hosted(self, advice: Advice) -> "Session":
        """Return a session whose widgets give the advice that suits another host."""
        return self._with(advice=advice)

    def gated(self, gate: Gate) -> "Session":
        """Return a session whose widgets hear of changes only while `gate` is open."""
        return self._with(watcher=gate)

    def _with(self, **changes: object) -> "Session":
        changed = copy(self)
        vars(changed).update(changes)
        return changed

    def live(self, question: QuestionState | None = None) -> LiveModel:
        """Return the live model of a question, or of the one. Only while the lock is held."""
        question = question or only_question(self.question_states())
        return self.project.keeper(question).live(question)

    def live_models(self) -> list[LiveModel]:
        """Return the live model of each question. Only while the lock is held."""
        return [self.live(question) for question in self.question_states()]

    def full_fit(self) -> FullFit:
        """Return the full fit of the one question's answers as they are now."""
        with self.reading_question() as question:
            return self.project.keeper(question).full_fit(question)

    def version(self) -> int:
        """Return the number of the last event, whichever kernel saved it."""
        with self.reading() as state:
            return state.seq

    def revision(self) -> int:
        """Return a number that grows whenever the live figures may change: by an event or a fit."""
        return self.project.revision()

    def updating(self) -> bool:
        """Whether the live figures are waiting for a fit, and so may differ from the export's."""
        with self.reading():
            return any(model.behind for model in self.live_models())

    def plain_content(self, item: int) -> Content:
        """Return an item as users' functions get it, with media as a path, bytes or a URL."""
        with self.reading() as state:
            return unpack(state.contents[item], self.locate)

    def shown_content(self, item: int) -> Content:
        """Return the same without the hidden columns."""
        with self.reading() as state:
            return unpack(state.shown_content(item), self.locate)

    def locate(self, media: Media) -> Path | bytes | str:
        """Return a piece of media as a file's path, its bytes or a URL."""
        if media.source == "path":
            return self.folders.find(media.location, self.advice)
        if media.source == "url":
            return media.location
        with self.reading():
            blob = self.log.blob(media.location)
        if blob is None:
            raise InputError(f"The project has lost the {media.kind} {media.location[:12]}.")
        return blob

    def summary(self) -> str:
        """Describe the last known state. It never fails, as a repr must not."""
        state, at = self.project.state, self._position
        questions = state.questions if at is None else state.questions[at : at + 1]
        if self.project.closed:
            return "closed"
        asked = f"{len(questions)} questions"
        if len(questions) == 1:
            named = f"question {questions[0].name!r}, " * (len(state.questions) > 1)
            asked = f"{named}{len(questions[0].classes)} classes"
        n_answers = sum(question.answers.count for question in questions)
        return f"{len(state.items.kept()):,} items, {asked}, {n_answers:,} annotations"

    def close(self) -> None:
        self.project.close()
