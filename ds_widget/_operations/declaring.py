"""Opens a project, and reconciles what `Project(...)` was given with what it holds."""

import os
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ds_widget._base.errors import InputError, NoProjectError, Notice, listing
from ds_widget._base.files import PathLike
from ds_widget._base.ids import Id, as_id, check_class_count
from ds_widget._base.policy import Policy
from ds_widget._estimators.online import OnlineDawidSkene
from ds_widget._operations.items import Items, ItemSource, prepare_items
from ds_widget._state import events
from ds_widget._state.batch import Batch
from ds_widget._state.media import MediaFolders
from ds_widget._state.project_state import ProjectState
from ds_widget._state.session import Session
from ds_widget._store import MemoryLog, locate, open_log

Classes = Iterable[Id] | Mapping[Any, str]


def open_session(
    path: PathLike | None,
    items: ItemSource | None = None,
    classes: Classes | None = None,
    policy: Policy | None = None,
    model: OnlineDawidSkene | None = None,
    media: PathLike | Iterable[PathLike] = (),
) -> Session:
    """Open or create the project at `path`, or with None one in memory."""
    # Everything is checked before the store is touched, so that a mistake leaves no file.
    if model is not None and not isinstance(model, OnlineDawidSkene):
        raise InputError(f"The model is {model!r}. Give an OnlineDawidSkene, or leave it out.")
    named = list(media) if isinstance(media, Iterable) and not isinstance(media, str) else [media]
    if not all(isinstance(each, str | os.PathLike) for each in named):
        raise InputError(f"media is {media!r}. Give a folder's path, or a list of them.")
    place = None if path is None else locate(path)
    home = place.parent if isinstance(place, Path) else None
    folders = MediaFolders(home, [Path(each).expanduser() for each in named])
    declaration = Declaration(
        None if classes is None else prepare_classes(classes),
        None if items is None else prepare_items(items, folders),
        None if policy is None else check_policy(policy),
    )
    log = MemoryLog() if path is None else open_log(path, create=classes is not None)
    session = Session(log, folders, model)
    try:
        declaration.save(session)
    except BaseException:
        session.close()
        raise
    return session


@dataclass(frozen=True)
class Declaration:
    """Running the same cell again declares the same things, and so changes nothing."""

    classes: dict[Id, str] | None  # with their descriptions
    items: Items | None
    policy: Policy | None

    def save(self, session: Session) -> None:
        # A trial first, so that a project that needs no change opens even if it is read-only.
        with session.reading() as state:
            trial = Batch(state)
            self._stage(trial, session.log.location)
        if trial:
            with session.writing() as batch:
                self._stage(batch, session.log.location)
        elif self.policy not in (None, state.policy):
            message = f"The policy was changed after this one was given, and stays {state.policy}."
            warnings.warn(message, Notice, stacklevel=4)

    def _stage(self, batch: Batch, location: str) -> None:
        state = batch.state
        if state.seq:
            self._check_against(state, location)
        elif self.classes is None:
            raise NoProjectError(f"There is no project at {location}. To make one, give classes=.")
        else:
            batch.add(events.Create(list(self.classes)))
        for name, text in (self.classes or {}).items():
            renamed = name in state.classes.former
            if text and not renamed and text != state.descriptions.get(name):
                batch.add(events.DescribeClass(name, text))
        if self.policy is not None and self.policy != state.declared_policy:
            batch.add(events.SetPolicy.to(self.policy, declared=True))
        if self.items is not None:
            self.items.stage(batch)

    def _check_against(self, state: ProjectState, location: str) -> None:
        if self.classes is not None:
            # Former names still fit, and classes that were added later need not be listed.
            given = {state.classes.find(name) for name in self.classes}
            if None in given or not given.issuperset(state.first_classes):
                raise InputError(
                    f"The project at {location} has the classes {listing(state.classes.ids, 20)}, "
                    f"not {listing(self.classes, 20)}. Open it without classes= and use add_class, "
                    "rename_class or merge_classes; or use another path."
                )
        ids = self.items.contents if self.items else {}
        if ids and state.items and state.items.codes.keys().isdisjoint(ids):
            raise InputError(
                f"The project at {location} has the items {listing(state.items.ids, 3)} and none "
                f"of those given ({listing(ids, 3)}). Use add_items to add them, or another path."
            )


def prepare_classes(classes: Classes) -> dict[Id, str]:
    """Read a list of classes, or a mapping from each class to its description."""
    if isinstance(classes, str | bytes) or not isinstance(classes, Iterable):
        raise InputError(f"classes is {classes!r}. Give a list, such as ['bug', 'other'].")
    names = [as_id(name, "class") for name in classes]
    if isinstance(classes, set | frozenset):
        names.sort(key=str)
    repeated = [name for name, count in Counter(names).items() if count > 1]
    if repeated:
        raise InputError(f"These classes are duplicates: {listing(repeated)}. List each once.")
    if len(names) < 2:
        raise InputError(f"A project needs at least two classes, and got {names}.")
    check_class_count(len(names))
    texts = classes.values() if isinstance(classes, Mapping) else [""] * len(names)
    for name, text in zip(names, texts, strict=True):
        if isinstance(text, Iterable) and not isinstance(text, str):
            raise InputError(
                f"classes maps {name!r} to a {type(text).__name__}, where its description belongs. "
                "A project asks one question: give that question's classes, as in ['bug', 'other']."
            )
    return {name: str(text or "") for name, text in zip(names, texts, strict=True)}


def check_policy(policy: object) -> Policy:
    if not isinstance(policy, Policy):
        raise InputError(f"The policy is {policy!r}. Give a Policy, such as Policy(target=0.9).")
    return policy
