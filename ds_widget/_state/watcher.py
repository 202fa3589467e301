"""The one background thread: it notices changes, also while a cell is busy."""

import logging
import threading
from collections.abc import Callable

from ds_widget._base.errors import Error

INTERVAL = 0.2  # seconds


class Watcher:
    """Polls a version number while anyone is listening."""

    def __init__(self, version: Callable[[], int]) -> None:
        self.problem: str | None = None  # why the last poll failed
        self._version = version
        self._callbacks: list[Callable[[], None]] = []
        self._lock = threading.Lock()
        self._stop: threading.Event | None = None

    @property
    def running(self) -> bool:
        """Whether anyone is listening."""
        return self._stop is not None

    def watch(self, callback: Callable[[], None]) -> Callable[[], None]:
        """Call back, on the thread, when the version or `problem` changes. Returns the stop."""
        with self._lock:
            self._callbacks.append(callback)
            if self._stop is None:
                self._stop = threading.Event()
                threading.Thread(
                    target=self._run, args=[self._stop], name="ds-widget-watcher", daemon=True
                ).start()

        def stop() -> None:
            with self._lock:
                if callback in self._callbacks:
                    self._callbacks.remove(callback)
                if not self._callbacks:
                    self._end()

        return stop

    def stop(self, problem: str) -> None:
        """Stop for good, and tell the listeners why."""
        self.problem = problem
        self._notify()
        with self._lock:
            self._callbacks.clear()
            self._end()

    def _end(self) -> None:
        if self._stop is not None:
            self._stop.set()
            self._stop = None

    def _run(self, stop: threading.Event) -> None:
        seen: int | str | None = None
        while not stop.wait(INTERVAL):
            state: int | str
            try:
                state, self.problem = self._version(), None
            except Error as error:
                state = self.problem = str(error)
            if state != seen:
                seen = state
                self._notify()

    def _notify(self) -> None:
        for callback in list(self._callbacks):
            try:
                callback()
            except Exception:
                # One broken listener must not freeze the others.
                logging.getLogger("ds_widget").exception("A widget failed to follow the project")


class Gate:
    """Stands for a watcher. While it is shut, its listeners wait; they catch up when it opens."""

    def __init__(self, watcher: "Watcher | Gate") -> None:
        self._watcher = watcher
        self._open = True
        self._missed: dict[Callable[[], None], None] = {}

    @property
    def problem(self) -> str | None:
        return self._watcher.problem

    def watch(self, callback: Callable[[], None]) -> Callable[[], None]:
        def pass_on() -> None:
            self._missed[callback] = None
            if self._open:
                self._catch_up()

        unwatch = self._watcher.watch(pass_on)

        def stop() -> None:
            unwatch()
            self._missed.pop(callback, None)

        return stop

    def set_open(self, is_open: bool) -> None:
        self._open = is_open
        if is_open:
            self._catch_up()

    def _catch_up(self) -> None:
        for callback in list(self._missed):
            self._missed.pop(callback, None)
            callback()
