"""Opens a project, and reconciles what `Project(...)` was given with what it holds."""

import json
import os
import warnings
from collections.abc import Iterable, Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ds_widget._aggregate.online import OnlineDawidSkene
from ds_widget._base.errors import InputError, NoProjectError, Notice, StoreError, listing
from ds_widget._base.files import PathLike
from ds_widget._base.frames import is_frame
from ds_widget._base.messages import fix
from ds_widget._base.policy import Policy
from ds_widget._base.questions import LONE_QUESTION, Names
from ds_widget._kinds.kind import Kind
from ds_widget._kinds.registry import as_kind, as_questions
from ds_widget._state import events
from ds_widget._state.batch import Batch
from ds_widget._state.media import MediaFolders
from ds_widget._state.open_project import OpenProject
from ds_widget._state.project_state import ProjectState, QuestionState
from ds_widget._state.session import Session
from ds_widget._state.store import MemoryLog, locate, open_log
from ds_widget._work.items.hiding import telling_of_hidden_columns
from ds_widget._work.items.preparing import Items, ItemSource, prepare_items


def open_session(
    path: PathLike | None,
    items: ItemSource | None = None,
    classes: Names | None = None,
    policy: Policy | None = None,
    model: OnlineDawidSkene | None = None,
    media: PathLike | Iterable[PathLike] = (),
    questions: Mapping[str, Names] | None = None,
) -> Session:
    """Open or create the project at `path`, or with None one in memory."""
    # Everything is checked before the store is touched, so that a mistake leaves no file.
    if model is not None and not isinstance(model, OnlineDawidSkene):
        raise InputError(f"The model is {model!r}. Give an OnlineDawidSkene, or leave it out.")
    named = list(media) if isinstance(media, Iterable) and not isinstance(media, str) else [media]
    if not all(isinstance(each, str | os.PathLike) for each in named):
        raise InputError(f"media is {media!r}. Give a folder's path, or a list of them.")
    if classes is not None and questions is not None:
        raise InputError("Give classes= for one question or questions= for several, not both.")
    asked = None if questions is None else as_questions(questions)
    asked = asked if classes is None else {LONE_QUESTION: as_kind(classes)}
    if model is not None and asked:
        _check_paper_model(asked.values())
    place = None if path is None else locate(path)
    home = place.parent if isinstance(place, Path) else None
    folders = MediaFolders(home, [Path(each).expanduser() for each in named])
    declaration = Declaration(
        asked,
        None if items is None else prepare_items(items, folders),
        None if policy is None else check_policy(policy),
    )
    log = MemoryLog() if path is None else open_log(path, create=asked is not None)
    session = Session(OpenProject(log, model), folders)
    try:
        with session.reading() as state:
            columns = list(state.column_verdicts)
        if items is not None and is_frame(items) and declaration.lacks(columns):
            # The project holds as content a column that was just taken for the ids.
            declaration = replace(declaration, items=prepare_items(items, folders, columns))
        with telling_of_hidden_columns(session):
            declaration.save(session)
        if model is not None:
            with session.reading() as state:
                _check_paper_model(question.kind for question in state.questions)
    except BaseException:
        session.close()
        raise
    return session


@dataclass(frozen=True)
class Declaration:
    """Running the same cell again declares the same things, and so changes nothing."""

    questions: dict[str, Kind] | None
    items: Items | None
    policy: Policy | None

    def lacks(self, columns: list[str]) -> bool:
        """Whether the items are without one of a project's columns."""
        first = next(iter(self.items.contents.values()), "{}") if self.items else "{}"
        return not set(columns) <= set(json.loads(first).get("row", ()))

    def save(self, session: Session) -> None:
        # A trial first, so that a project that needs no change opens even if it is read-only.
        with session.reading() as state:
            trial = session.batch()
            self._stage(trial, session.log.location)
        # That the items' file was read is worth keeping, but no reason to refuse a reader.
        needed = len(trial) > trial.columns[2].count(events.ReadSource.event_type)
        if trial:
            with nullcontext() if needed else suppress(StoreError), session.writing() as batch:
                self._stage(batch, session.log.location)
        if not needed and self.policy not in (None, state.policy):
            message = f"The policy was changed after this one was given, and stays {state.policy}."
            warnings.warn(message, Notice, stacklevel=4)

    def _stage(self, batch: Batch, location: str) -> None:
        state, questions = batch.state, self.questions or {}
        if state.seq:
            self._check_against(state, location)
        elif not questions:
            raise NoProjectError(
                f"There is no project at {location}."
                + fix("To make one, give {classes}.", command="`ds-widget import` makes one.")
            )
        else:
            batch.add(events.Create.asking(questions))
        for asked, classes in questions.items():
            held = self._held(state, asked) if state.seq else None
            for name, text in classes.descriptions.items():
                if not held or (name in held.classes.codes and text != held.descriptions.get(name)):
                    named = asked if len(questions) > 1 else None
                    batch.add(events.DescribeClass(name, text, question=named))
        if self.policy is not None and self.policy != state.declared_policy:
            batch.add(events.SetPolicy.to(self.policy, declared=True))
        if self.items is not None:
            self.items.stage(batch, None if state.seq else questions)

    def _held(self, state: ProjectState, name: str) -> QuestionState:
        return state.questions[0] if len(state.questions) == 1 else state.question(name)

    def _check_against(self, state: ProjectState, location: str) -> None:
        names = [question.name for question in state.questions]
        unnamed = len(names) == 1 and list(self.questions or ()) == [LONE_QUESTION]
        if self.questions and set(self.questions) != set(names) and not unnamed:
            raise InputError(
                f"The project at {location} asks the questions {listing(names, 20)}, not "
                f"{listing(self.questions, 20)}. Open it without classes= or questions=, or use "
                "another path."
            )
        for name, classes in (self.questions or {}).items():
            _check_classes(self._held(state, name), classes, location)
        ids = self.items.contents if self.items else {}
        if ids and state.items and state.items.codes.keys().isdisjoint(ids):
            raise InputError(
                f"The project at {location} has the items {listing(state.items.ids, 3)} and none "
                f"of those given ({listing(ids, 3)}). Use add_items to add them, or another path."
            )


def _check_classes(held: QuestionState, classes: Kind, location: str) -> None:
    """Former names still fit, and so do removed ones. Later ones need not be listed."""
    whose = f"The project at {location}"
    if len(held.project.questions) > 1:
        whose = f"The question {held.name!r} of the project at {location}"
    if (held.kind.name, held.kind.settings) != (classes.name, classes.settings):
        raise InputError(
            f"{whose} has {held.kind!r:.200}, not {classes!r:.200}. Declare it as it was "
            "made; or use another path, and bring the answers with record_many."
        )
    given = [held.classes.find(name) for name in classes if name not in held.classes.dropped]
    codes = [code for code in given if code is not None]
    reordered = classes.ordered and codes != sorted(codes)
    if None in given or not set(codes).issuperset(held.first_classes) or reordered:
        raise InputError(
            f"{whose} has the classes {listing(held.classes.ids, 20)}, "
            f"not {listing(classes, 20)}. Open it without classes= and use add_class, "
            "rename_class or merge_classes; or use another path."
        )


def _check_paper_model(kinds: Iterable[Kind]) -> None:
    if not all(kind.one_class and not kind.ordered for kind in kinds):
        raise InputError("The paper's scheme is for plain classes alone. Leave model= out.")


def check_policy(policy: object) -> Policy:
    if not isinstance(policy, Policy):
        raise InputError(f"The policy is {policy!r}. Give a Policy, such as Policy(target=0.9).")
    return policy
