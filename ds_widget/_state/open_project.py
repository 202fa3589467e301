"""An open project: its log, its state and its models, behind one lock."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

from ds_widget._aggregate.online import OnlineDawidSkene
from ds_widget._base.errors import StoreError
from ds_widget._base.progress import Progress
from ds_widget._state import cache
from ds_widget._state.answer_cache import cache_answers, cached_state
from ds_widget._state.batch import Batch
from ds_widget._state.erasing import overwrite
from ds_widget._state.events import ImportedAnswer, Skip
from ds_widget._state.fit_cache import FitCache
from ds_widget._state.fits import ModelKeeper
from ds_widget._state.item_features import FeatureKeeper
from ds_widget._state.loading import apply_chunks, apply_entry
from ds_widget._state.lock import ProjectLock
from ds_widget._state.project_state import ProjectState, QuestionState
from ds_widget._state.size import check_size
from ds_widget._state.store import MemoryLog
from ds_widget._state.store.log import CHUNK, Columns, Log, entries_from, in_chunks
from ds_widget._state.watcher import Watcher


class OpenProject:
    """One process's hold on a project. State changes only by events that are already saved."""

    def __init__(self, log: Log, model: OnlineDawidSkene | None) -> None:
        self.log = log
        self.location = None if isinstance(log, MemoryLog) else log.location
        self.watcher = Watcher(self._poll)
        self.state = ProjectState()  # only while the lock is held
        self.closed = ""  # or the message that says so
        self.embed: Callable[[list[Any]], Any] | None = None  # this process's, for new items
        self._features = FeatureKeeper(log)
        self._lock = ProjectLock()
        self._paper_model = model
        self._keepers: dict[int, ModelKeeper] = {}  # by question, once its model is wanted
        self._cached_at = 0  # the last event that the cache of answers covers
        self._written_at = 0.0  # the time of this object's last batch
        self._log_is_pinned = False

    @contextmanager
    def reading(self) -> Iterator[ProjectState]:
        """Hold the lock, with everyone's events applied."""
        with self._lock:
            if self.closed:
                raise StoreError(self.closed)
            if not self.state.seq:
                self.state = cached_state(self.log) if self.location else self.state
                self._cached_at = self.state.seq
            if not (self._log_is_pinned and self.state.seq) and self._read_log():
                self._cache_if_due()
            self._catch_up()
            yield self.state

    @contextmanager
    def pinned_log(self) -> Iterator[None]:
        """Hold the lock through many quick readings, which then share one look at the log."""
        with self.reading():
            before, self._log_is_pinned = self._log_is_pinned, True
            try:
                yield
            finally:
                self._log_is_pinned = before

    @contextmanager
    def writing(self, position: int | None) -> Iterator[Batch]:
        """Yield a batch, about one question or all, while nobody else can write. Leaving saves."""
        # Most of the catching up comes before the write lock, where it holds up nobody,
        # and the model's steps for the rest come after it.
        with self.reading():
            with self.log.writing():
                self._read_log()
                batch = Batch(self.state, position)
                yield batch
                self._save(batch)
            if batch:
                self._written_at = batch.now
                self._apply(in_chunks(batch.columns), len(batch))
                self._cache_if_due()
            self._catch_up()

    def keeper(self, question: QuestionState) -> ModelKeeper:
        """Return what keeps a question's model. Only while the lock is held."""
        if question.position not in self._keepers:
            kept = FitCache(self.location, question.position) if self.location else None
            self._keepers[question.position] = ModelKeeper(
                self._paper_model, lambda: self.watcher.running, self._features, kept
            )
        return self._keepers[question.position]

    def revision(self) -> int:
        """Return a number that grows with each event, and with each fit that finishes."""
        with self.reading() as state:
            return state.seq + sum(keeper.revision for keeper in self._keepers.values())

    def close(self) -> None:
        with self._lock:
            self.closed = f"The project {self.log.location} is closed. Open it again."
            for keeper in self._keepers.values():
                keeper.close()
            self.log.close()
        self.watcher.stop(self.closed)

    def _poll(self) -> int:
        """Return the revision for the watcher, and let the models start a fit."""
        with self.reading() as state:
            for position, keeper in self._keepers.items():
                keeper.poll(state.questions[position])
            return self.revision()

    def _catch_up(self) -> None:
        for keeper in self._keepers.values():
            keeper.catch_up()

    def _save(self, batch: Batch) -> None:
        check_size(batch)
        if batch.blobs:
            self.log.put_blobs(batch.blobs)
        if len(batch) <= CHUNK:
            self.log.append(batch.columns)
        else:
            self._save_in_chunks(batch)
        if batch.erased:
            overwrite(self.log, batch.erased, batch.erased_blobs)

    def _save_in_chunks(self, batch: Batch) -> None:
        with Progress("Saving", len(batch), "events") as progress:
            for chunk in in_chunks(batch.columns):
                self.log.append(chunk)
                progress.update(len(chunk[0]))

    def _read_log(self) -> bool:
        """Apply the events that others have saved, and say whether there were any."""
        new = range(self.state.seq + 1, self.log.end() + 1)
        if new:
            self._apply(self.log.chunks_at(new), len(new))
        return bool(new)

    def _apply(self, chunks: Iterator[Columns], total: int) -> None:
        state = self.state
        try:
            following = [
                (self._keepers[question.position], question)
                for question in state.questions
                if question.position in self._keepers
                and self._keepers[question.position].will_follow(question, total)
            ]
            if not following:
                apply_chunks(state, chunks, total)
                return
            for entry in chain.from_iterable(map(entries_from, chunks)):
                change = apply_entry(state, entry)
                for keeper, question in following:
                    concerned = change is not None and change.question in (None, question.position)
                    keeper.follow(question, change if concerned else None)
        except BaseException:
            # The state may be half changed. The log is whole, so the next call starts from there.
            self.state = ProjectState()
            for keeper in self._keepers.values():
                keeper.forget()
            raise

    def _is_cached(self) -> bool:
        """Whether this is a project whose answers are kept in the user's cache."""
        return self.location is not None and self.state.seq >= cache.LARGE

    def _cache_if_due(self) -> None:
        behind = self.state.seq - self._cached_at
        if behind <= max(cache.LARGE, self._cached_at) // 20 or not self._is_cached():
            return
        [last] = entries_from(next(self.log.chunks_at([self.state.seq])))
        # An imported event may have its file's time, and so be the same in another history.
        if (
            last.event_type not in (ImportedAnswer.event_type, Skip.event_type)
            or last.time == self._written_at
        ):
            cache_answers(self.state, self.log)
            self._cached_at = last.seq
