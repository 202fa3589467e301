"""An open project: its log, its state and its models, behind one lock."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from ds_widget._base.errors import InputError, StoreError
from ds_widget._base.records import Media
from ds_widget._estimators.online import OnlineDawidSkene
from ds_widget._model.live import LiveModel
from ds_widget._state.content import Content, unpack
from ds_widget._state.estimates import FullFit
from ds_widget._state.events import Event
from ds_widget._state.loading import apply_chunks, apply_entry
from ds_widget._state.media import MediaFolders
from ds_widget._state.models import ModelKeeper
from ds_widget._state.project_state import ProjectState
from ds_widget._state.watcher import Watcher
from ds_widget._store import MemoryLog
from ds_widget._store.log import Columns, Entry, Log, chunks_of, entries_from


class Batch:
    """Events that will be saved together, or not at all."""

    def __init__(self, state: ProjectState) -> None:
        self.state = state  # level with the log, and without this batch's events
        self.entries: list[Entry] = []
        self.blobs: dict[str, bytes] = {}
        self._now = time.time()

    def add(self, event: Event, time: float | None = None) -> Entry:
        """Add an event that happens now, or happened at `time`."""
        seq = self.state.seq + len(self.entries) + 1
        self.entries.append(event.to_entry(seq, self._now if time is None else time))
        return self.entries[-1]


class Session:
    """One process's hold on a project. State changes only by events that are already saved."""

    def __init__(self, log: Log, folders: MediaFolders, model: OnlineDawidSkene | None) -> None:
        self.log = log
        self.folders = folders
        self.location = None if isinstance(log, MemoryLog) else log.location
        self.lock = threading.RLock()
        self.watcher = Watcher(self.version)
        self._state = ProjectState()
        self._models = ModelKeeper(model)
        self._closed = False

    @contextmanager
    def reading(self) -> Iterator[ProjectState]:
        """Hold the lock, with everyone's events applied."""
        with self.lock:
            if self._closed:
                raise StoreError(f"The project {self.log.location} is closed. Open it again.")
            self._apply(self.log.chunks(self._state.seq))
            self._models.catch_up()
            yield self._state

    @contextmanager
    def writing(self) -> Iterator[Batch]:
        """Check against the state and add events while nobody else can write. Leaving saves."""
        # Most of the catching up comes before the write lock, where it holds up nobody,
        # and the model's steps for the rest come after it.
        with self.reading():
            with self.log.writing():
                self._apply(self.log.chunks(self._state.seq))
                batch = Batch(self._state)
                yield batch
                if batch.blobs:
                    self.log.put_blobs(batch.blobs)
                if batch.entries:
                    self.log.append(batch.entries)
            self._apply(chunks_of(batch.entries))
            self._models.catch_up()

    def version(self) -> int:
        """Return the number of the last event, whichever kernel saved it."""
        with self.reading() as state:
            return state.seq

    def live(self) -> LiveModel:
        """Return the live model. Only while the lock is held."""
        return self._models.live(self._state)

    def full_fit(self) -> FullFit:
        """Return the full fit of the answers as they are now."""
        with self.reading() as state:
            return self._models.full_fit(state)

    def plain_content(self, item: int) -> Content:
        """Return an item as users' functions get it, with media as a path, bytes or a URL."""
        with self.reading() as state:
            return unpack(state.contents[item], self.locate)

    def locate(self, media: Media) -> Path | bytes | str:
        """Return a piece of media as a file's path, its bytes or a URL."""
        if media.source == "path":
            return self.folders.find(media.location)
        if media.source == "url":
            return media.location
        with self.reading():
            blob = self.log.blob(media.location)
        if blob is None:
            raise InputError(f"The project has lost the {media.kind} {media.location[:12]}.")
        return blob

    def summary(self) -> str:
        """Describe the last known state. It never fails, as a repr must not."""
        state = self._state
        sizes = f"{len(state.items):,} items, {len(state.classes)} classes"
        return "closed" if self._closed else f"{sizes}, {state.answers.count:,} annotations"

    def close(self) -> None:
        self.watcher.stop()
        with self.lock:
            self._closed = True
            self.log.close()

    def _apply(self, chunks: Iterator[Columns]) -> None:
        first = next(chunks, None)
        if first is None:
            return
        chunks, state = chain([first], chunks), self._state
        try:
            if not self._models.will_follow(state, len(first[0])):
                apply_chunks(state, chunks)
                return
            for entry in chain.from_iterable(map(entries_from, chunks)):
                self._models.follow(state, apply_entry(state, entry))
        except BaseException:
            # An interrupt can fall between two halves of an update. The log is whole, so the
            # next call starts again from there.
            self._state = ProjectState()
            self._models.forget()
            raise
