"""Opening and closing a project, and what it holds."""

import os
from collections.abc import Iterable, Mapping
from operator import attrgetter
from pathlib import Path
from typing import Any, Self

import pandas as pd

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._base.policy import Policy
from ds_widget._base.records import Media
from ds_widget._estimators.online import OnlineDawidSkene
from ds_widget._operations.declaring import Declaration, check_policy, prepare_classes
from ds_widget._operations.editing import Changes
from ds_widget._operations.items import prepare_items
from ds_widget._operations.label_with import ModelWorker
from ds_widget._operations.results import Results
from ds_widget._state.content import unpack
from ds_widget._state.estimates import Live
from ds_widget._state.media import MediaFolders
from ds_widget._state.session import Session
from ds_widget._store import MemoryLog, copy_log, locate, open_log
from ds_widget._tables.items import content_table

Location = str | os.PathLike[str]
Classes = Iterable[Id] | Mapping[Any, str]


class ProjectBase(ModelWorker, Changes, Results):
    """A project without its widgets and its files."""

    live: Live

    def __init__(
        self,
        path: Location,
        *,
        items: Any = None,
        classes: Classes | None = None,
        policy: Policy | None = None,
        model: OnlineDawidSkene | None = None,
        media: Location | Iterable[Location] = (),
    ) -> None:
        if path is None:
            raise InputError("The path is None. Give a file's path or a PostgreSQL URL.")
        self._open(path, items, classes, policy, model, media)

    @classmethod
    def in_memory(
        cls,
        *,
        items: Any,
        classes: Classes,
        policy: Policy | None = None,
        model: OnlineDawidSkene | None = None,
        media: Location | Iterable[Location] = (),
    ) -> Self:
        """Return a project that is not saved. `backup(path)` writes it out."""
        project = cls.__new__(cls)
        project._open(None, items, classes, policy, model, media)
        return project

    def _open(
        self,
        path: Location | None,
        items: Any,
        classes: Classes | None,
        policy: Policy | None,
        model: OnlineDawidSkene | None,
        media: Location | Iterable[Location],
    ) -> None:
        # Everything is checked before the store is touched, so that a mistake leaves no file.
        if model is not None and not isinstance(model, OnlineDawidSkene):
            raise InputError(f"The model is {model!r}. Give an OnlineDawidSkene, or leave it out.")
        named = (
            list(media) if isinstance(media, Iterable) and not isinstance(media, str) else [media]
        )
        if not all(isinstance(each, str | os.PathLike) for each in named):
            raise InputError(f"media is {media!r}. Give a folder's path, or a list of them.")
        place = None if path is None else locate(path)
        folder = place.parent if isinstance(place, Path) else None
        self._folders = MediaFolders(folder, [Path(each).expanduser() for each in named])
        declaration = Declaration(
            None if classes is None else prepare_classes(classes),
            None if items is None else prepare_items(items, self._folders),
            None if policy is None else check_policy(policy),
        )
        log = MemoryLog() if path is None else open_log(path, create=classes is not None)
        self._saved = path is not None
        self._session = Session(log, model)
        self.live = Live(self._session)
        try:
            declaration.settle(self._session)
        except BaseException:
            self.close()
            raise

    @property
    def location(self) -> str | None:
        """The file, or the URL without its password. None for a project in memory."""
        return self._session.log.location if self._saved else None

    @property
    def classes(self) -> list[Id]:
        """The classes, in the order of their keys on the card."""
        with self._session.reading() as state:
            return list(state.classes.ids)

    @property
    def descriptions(self) -> dict[Id, str]:
        """The description of each class that has one."""
        with self._session.reading() as state:
            return dict(state.descriptions)

    @property
    def policy(self) -> Policy:
        """When items are done. `set_policy` changes it."""
        with self._session.reading() as state:
            return state.policy

    @property
    def guidelines(self) -> str:
        """The instructions for workers. `set_guidelines` changes them."""
        with self._session.reading() as state:
            return state.guidelines

    def items(self) -> pd.DataFrame:
        """Return the items' content by `item_id`. Media shows as its path, URL or digest."""
        with self._session.reading() as state:
            contents = [unpack(stored, attrgetter("location")) for stored in state.contents]
            return content_table(state.items.index("item_id"), contents)

    def backup(self, path: Location) -> None:
        """Copy the whole project to a new file or to PostgreSQL. Labelling can go on meanwhile."""
        with self._session.reading():
            copy_log(self._session.log, path)

    def close(self) -> None:
        """Let go of the file or the connection. Everything was saved already."""
        self._session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Project {self.location or 'in memory, not saved'}: {self._session.summary()}>"

    def _plain_content(self, item_id: Id) -> Any:
        """Return an item as users' functions get it, with media as a path, bytes or a URL."""
        with self._session.reading() as state:
            return unpack(state.contents[state.items.code(item_id)], self._locate)

    def _locate(self, media: Media) -> Path | bytes | str:
        if media.source == "path":
            return self._folders.find(media.location)
        if media.source == "url":
            return media.location
        with self._session.reading():
            blob = self._session.log.blob(media.location)
        if blob is None:
            raise InputError(f"The project has lost the {media.kind} {media.location[:12]}.")
        return blob
