"""Runs fits on a thread while a widget is open, and decides when."""

import logging
import threading
import time
from collections.abc import Callable

from ds_widget._model.em import OnRound

PAUSE = 0.3  # seconds without a change, at least, after which a fit catches up
REST = 2.0  # times a fit's own duration: the pause, or the rest after a fit, that earns another
LONG_REST = 20.0  # the same, after which a team that never pauses gets a fit anyway
LEAST_LONG_REST = 5.0  # seconds
SECONDS_A_NUMBER = 1e-6  # for each answer and class: the guess at a first fit's duration


class _Stopped(Exception):
    """Ends a fit whose project has been closed."""


class BackgroundFits:
    """One fit at a time. The longer they take, the rarer they are."""

    def __init__(self) -> None:
        self._thread: threading.Thread | None = None
        self._stopped = False
        self._duration: float | None = None
        self._changed_at = self._ended_at = time.monotonic()

    def note_change(self) -> None:
        """Note that the answers have just changed."""
        self._changed_at = time.monotonic()

    def is_time(self, size: int, *, due: bool) -> bool:
        """Whether to fit `size` answers * classes now. `due` says that much has changed."""
        if self._stopped or (self._thread is not None and self._thread.is_alive()):
            return False
        now, cost = time.monotonic(), self._duration or size * SECONDS_A_NUMBER
        rest = REST * cost if due else max(LONG_REST * cost, LEAST_LONG_REST)
        return now - self._changed_at >= max(PAUSE, REST * cost) or now - self._ended_at >= rest

    def start(self, fit: Callable[[OnRound], None]) -> None:
        """Run `fit` on a thread. It must call its argument now and then."""
        self._thread = threading.Thread(
            target=self._run, args=[fit], name="ds-widget-fit", daemon=True
        )
        self._thread.start()

    def stop(self) -> None:
        """End the fit that is running at its next round, and start no other."""
        self._stopped = True

    def _run(self, fit: Callable[[OnRound], None]) -> None:
        began = time.thread_time()
        try:
            fit(self._between_rounds)
        except _Stopped:
            pass
        except Exception:
            self._stopped = True  # it would fail again; asking for a table raises the error
            logging.getLogger("ds_widget").exception("The model could not be fitted")
        self._duration, self._ended_at = time.thread_time() - began, time.monotonic()

    def _between_rounds(self) -> None:
        if self._stopped:
            raise _Stopped
        time.sleep(0)  # lets a thread that waits for the interpreter have it
