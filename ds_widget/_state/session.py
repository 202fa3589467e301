"""An open project: its log, its state and its models, behind one lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from ds_widget._base.errors import InputError, StoreError
from ds_widget._base.progress import Progress
from ds_widget._base.records import Media
from ds_widget._estimators.online import OnlineDawidSkene
from ds_widget._model.live import LiveModel
from ds_widget._state import cache
from ds_widget._state.batch import Batch
from ds_widget._state.content import Content, unpack
from ds_widget._state.estimates import FullFit
from ds_widget._state.events import ImportedAnswer, Skip
from ds_widget._state.loading import apply_chunks, apply_entry, cache_answers, cached_state
from ds_widget._state.lock import SessionLock
from ds_widget._state.media import MediaFolders
from ds_widget._state.models import ModelKeeper
from ds_widget._state.project_state import ProjectState
from ds_widget._state.watcher import Watcher
from ds_widget._store import MemoryLog
from ds_widget._store.log import CHUNK, Columns, Log, entries_from, in_chunks


class Session:
    """One process's hold on a project. State changes only by events that are already saved."""

    def __init__(self, log: Log, folders: MediaFolders, model: OnlineDawidSkene | None) -> None:
        self.log = log
        self.folders = folders
        self.location = None if isinstance(log, MemoryLog) else log.location
        self.lock = SessionLock()
        self.watcher = Watcher(self._poll)
        self._state = ProjectState()
        self._models = ModelKeeper(model, lambda: self.watcher.running)
        self._closed = ""  # or the message that says so
        self._cached_at = 0  # the last event that the cache of answers covers
        self._written_at = 0.0  # the time of this session's last batch

    @contextmanager
    def reading(self) -> Iterator[ProjectState]:
        """Hold the lock, with everyone's events applied."""
        with self.lock:
            if self._closed:
                raise StoreError(self._closed)
            if not self._state.seq:
                self._state = cached_state(self.log) if self.location else self._state
                self._cached_at = self._state.seq
            if self._read_log():
                self._cache_if_due()
            self._models.catch_up()
            yield self._state

    @contextmanager
    def writing(self) -> Iterator[Batch]:
        """Check against the state and add events while nobody else can write. Leaving saves."""
        # Most of the catching up comes before the write lock, where it holds up nobody,
        # and the model's steps for the rest come after it.
        with self.reading():
            with self.log.writing():
                self._read_log()
                batch = Batch(self._state)
                yield batch
                self._save(batch)
            if batch:
                self._written_at = batch.now
                self._apply(in_chunks(batch.columns), len(batch))
                self._cache_if_due()
            self._models.catch_up()

    def anchor(self) -> cache.Anchor | None:
        """Return the last event as a cache's anchor, if the project is large and it can be one.

        An imported event may have its file's time, and so be the same in another history.
        """
        if self.location is None or self._state.seq < cache.LARGE:
            return None
        [last] = entries_from(next(self.log.chunks_at([self._state.seq])))
        if last.kind in (ImportedAnswer.kind, Skip.kind) and last.time != self._written_at:
            return None
        return cache.Anchor(last.seq, last.time, self._state.created)

    def version(self) -> int:
        """Return the number of the last event, whichever kernel saved it."""
        with self.reading() as state:
            return state.seq

    def revision(self) -> int:
        """Return a number that grows whenever the live figures may change: by an event or a fit."""
        return self.version() + self._models.revision

    def updating(self) -> bool:
        """Whether the live figures are waiting for a fit, and so may differ from the export's."""
        with self.reading():
            return self.live().behind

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
        with self.lock:
            self._closed = f"The project {self.log.location} is closed. Open it again."
            self._models.close()
            self.log.close()
        self.watcher.stop(self._closed)

    def _poll(self) -> int:
        """Return the revision for the watcher, and let the model start a fit."""
        with self.reading() as state:
            self._models.poll(state)
            return self.revision()

    def _save(self, batch: Batch) -> None:
        if batch.blobs:
            self.log.put_blobs(batch.blobs)
        if len(batch) <= CHUNK:
            self.log.append(batch.columns)
            return
        with Progress("Saving", len(batch), "events") as progress:
            for chunk in in_chunks(batch.columns):
                self.log.append(chunk)
                progress.update(len(chunk[0]))

    def _read_log(self) -> bool:
        """Apply the events that others have saved, and say whether there were any."""
        new = range(self._state.seq + 1, self.log.end() + 1)
        if new:
            self._apply(self.log.chunks_at(new), len(new))
        return bool(new)

    def _apply(self, chunks: Iterator[Columns], total: int) -> None:
        state = self._state
        try:
            if not self._models.will_follow(state, total):
                apply_chunks(state, chunks, total)
                return
            for entry in chain.from_iterable(map(entries_from, chunks)):
                self._models.follow(state, apply_entry(state, entry))
        except BaseException:
            # The state may be half changed. The log is whole, so the next call starts from there.
            self._state = ProjectState()
            self._models.forget()
            raise

    def _cache_if_due(self) -> None:
        behind = self._state.seq - self._cached_at
        if behind > max(cache.LARGE, self._cached_at) // 20 and (anchor := self.anchor()):
            cache_answers(self._state, anchor)
            self._cached_at = anchor.seq
