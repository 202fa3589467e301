"""Makes a project's file from all its parts at once, so that a mistake in any leaves no file."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ds_widget._base.display import Display
from ds_widget._base.errors import InputError
from ds_widget._base.policy import Policy
from ds_widget._kinds.kind import Kind
from ds_widget._state.session import Session
from ds_widget._state.store import copy_log
from ds_widget._work.items.display import set_display
from ds_widget._work.items.preparing import ItemSource
from ds_widget._work.setup.declaring import open_session
from ds_widget._work.setup.editing import set_guidelines, set_policy

ENDING = ".dsw"


@dataclass(frozen=True)
class NewProject:
    folder: Path  # that the file will lie in
    items: ItemSource
    questions: Mapping[str, Kind]
    display: Display = field(default_factory=Display)
    guidelines: str = ""
    policy: Policy = field(default_factory=Policy)

    @contextmanager
    def draft(self) -> Iterator[Session]:
        """Yield the project in memory."""
        session = open_session(None, self.items, media=self.folder, questions=self.questions)
        with closing(session):
            set_display(session, self.display.columns, self.display.markup)
            set_guidelines(session, self.guidelines)
            set_policy(session, self.policy)
            yield session

    def save(self, name: str, finish: Callable[[Session], object] = lambda _: None) -> Path:
        """Write the project as a new file, once `finish` has added to it."""
        path = new_file(self.folder, name)
        with self.draft() as session:
            finish(session)
            with session.reading():
                copy_log(session.log, path)
        return path


def new_file(folder: Path, typed: str) -> Path:
    """Return the path of a project that a user named, unless that is taken."""
    stem = typed.strip()
    stem = stem[: -len(ENDING)] if stem.lower().endswith(ENDING) else stem
    path = folder / f"{plain_name(stem)}{ENDING}"
    if os.path.lexists(path):
        raise InputError(f"There is a file {path.name} already. Choose another name.")
    return path


def plain_name(name: str) -> str:
    """Refuse a typed name that is no visible file in the folder itself, on any system."""
    if not name:
        raise InputError("Give the file a name.")
    if name.startswith(".") or not name.isprintable() or set(name) & set('/\\:*?"<>|'):
        raise InputError('A name cannot start with a dot, or hold any of / \\ : * ? " < > |.')
    if len(name.encode()) > 200:
        raise InputError("This name is too long for a file. Shorten it.")
    return name


def free_name(folder: Path, stem: str, ending: str) -> str:
    """Return a file name that is not taken, with a number if it needs one."""
    name, number = f"{stem}{ending}", 1
    while os.path.lexists(folder / name):
        number += 1
        name = f"{stem}-{number}{ending}"
    return name
