"""Keeps the state and the live model level with the log, under one lock."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import Any

from ds_widget._base.errors import StoreError
from ds_widget._base.ids import Id
from ds_widget._estimators.online import OnlineDawidSkene
from ds_widget._model.answers import NONE
from ds_widget._model.live import LiveModel
from ds_widget._state.project_state import Effect, ProjectState
from ds_widget._state.watcher import Watcher
from ds_widget._store.log import CHUNK, Columns, Event, Log, chunks_of, events_from


class Batch:
    """Events that will be saved together, or not at all."""

    def __init__(self, state: ProjectState) -> None:
        self.state = state  # level with the log, and without this batch's events
        self.events: list[Event] = []
        self.blobs: dict[str, bytes] = {}
        self._now = time.time()

    def add(
        self,
        kind: str,
        item: Id | None = None,
        worker: Id | None = None,
        label: Id | None = None,
        detail: dict[str, Any] | None = None,
        time: float | None = None,
    ) -> Event:
        seq = self.state.seq + len(self.events) + 1
        event = Event(seq, self._now if time is None else time, kind, item, worker, label, detail)
        self.events.append(event)
        return event


class Session:
    """One process's hold on a project. State changes only by events that are already saved."""

    def __init__(self, log: Log, model: OnlineDawidSkene | None) -> None:
        self.log = log
        self.lock = threading.RLock()
        self.watcher = Watcher(self._version)
        self._model = model
        self._state = ProjectState()
        self._live: LiveModel | None = None
        self._owed: list[Callable[[], None]] = []  # the steps that the live model is behind
        self._closed = False

    @contextmanager
    def reading(self) -> Iterator[ProjectState]:
        """Hold the lock, with everyone's events taken in."""
        with self.lock:
            self._require_open()
            self._take_in(self.log.chunks(self._state.seq))
            self._step()
            yield self._state

    @contextmanager
    def writing(self) -> Iterator[Batch]:
        """Check against the state and add events while nobody else can write. Leaving saves."""
        # Most of the catching up comes before the write lock, where it holds up nobody,
        # and the model's steps for the rest come after it.
        with self.reading():
            with self.log.writing():
                self._take_in(self.log.chunks(self._state.seq))
                batch = Batch(self._state)
                yield batch
                if batch.blobs:
                    self.log.put_blobs(batch.blobs)
                if batch.events:
                    self.log.append(batch.events)
            self._take_in(chunks_of(batch.events))
            self._step()

    def live(self) -> LiveModel:
        """Return the live model, loading it on first use. Only while the lock is held."""
        state = self._state
        self._step()
        if self._live is None:
            scheme = self._model._new_scheme(len(state.classes)) if self._model else None
            self._live = LiveModel(
                state.coded_answers(), gold=state.gold_codes(), voice=state.voices(), scheme=scheme
            )
        return self._live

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

    def _version(self) -> int:
        with self.reading() as state:
            return state.seq

    def _require_open(self) -> None:
        if self._closed:
            raise StoreError(f"The project {self.log.location} is closed. Open it again.")

    def _take_in(self, chunks: Iterator[Columns]) -> None:
        first = next(chunks, None)
        if first is None:
            return
        chunks = chain([first], chunks)
        # Loading the model afresh costs about a hundredth of a single step for each answer.
        if len(first[0]) >= min(200 + self._state.answers.count // 100, CHUNK):
            self._live = None
        try:
            if self._live is None:
                self._state.apply_all(chunks)
                return
            for event in chain.from_iterable(map(events_from, chunks)):
                effect = self._state.apply(event)
                if self._live is not None:
                    self._follow(self._live, event, effect)
        except BaseException:
            # An interrupt can fall between two halves of an update. The log is whole, so the
            # next call starts again from there.
            self._state, self._live = ProjectState(), None
            raise

    def _follow(self, live: LiveModel, event: Any, effect: Effect) -> None:
        state = self._state
        if effect is Effect.RELOAD:
            self._live = None
            return
        owe = self._owed.append
        owe(partial(live.grow, n_items=len(state.items), n_workers=len(state.workers)))
        if effect is Effect.ANSWER:
            item, worker = state.items.codes[event.item], state.workers.codes[event.worker]
            owe(partial(live.answer, item, worker, state.answers.label_of(item, worker)))
        elif effect is Effect.GOLD:
            item = state.items.codes[event.item]
            owe(partial(live.set_gold, item, state.gold.get(item, NONE)))

    def _step(self) -> None:
        # The model is set aside meanwhile, so one that an interrupt leaves half done is dropped.
        live, self._live, steps, self._owed = self._live, None, self._owed, []
        if live is not None:
            for step in steps:
                step()
        self._live = live
